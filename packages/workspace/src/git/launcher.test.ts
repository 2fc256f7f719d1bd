import { spawnSync } from "node:child_process";
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { createProject } from "../project.fixture.ts";
import { git, toBytes, tryGit } from "./git.ts";
import { launch, MAX_INPUT } from "./launcher.ts";

const env = { PATH: process.env.PATH };
const hasEnded = (pid) => /^$|^Z/.test(String(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout));
const run = (script, more = {}, ...words) =>
	launch({ argv: ["sh", "-c", script, "sh", ...words], env, variables: {}, ...more });

it("passes words, variables and input on as they are", async () => {
	const awkward = fc.constantFrom(
		..."'\"\\$`%{}*;&|<>#~!-\n\r\t é😀7",
		"$(exit 3)",
		"'; exit 3; '",
	);
	const text = fc.string({ unit: awkward });
	const property = fc.asyncProperty(text, text, fc.uint8Array(), async (word, value, bytes) => {
		const input = Buffer.from(bytes).toString("latin1");
		const script = 'printf "%s" "$1"; cat; printf "%s" "$VALUE" >&2';
		expect(await run(script, { input, variables: { VALUE: value } }, word)).toEqual({
			exitCode: 0,
			signal: null,
			stdout: toBytes(word) + input,
			stderr: value,
		});
	});
	await fc.assert(property, { seed: 1, numRuns: 100 });
	await expect(run(":", {}, "a\0b")).rejects.toThrow("null byte");
});

it("leaves nothing of one command to the next in its shell", async () => {
	const report = 'echo "$PPID [$VALUE] [$(cat)]"';
	const shell = Number.parseInt((await run(report)).stdout, 10);
	await run("exit 3", { variables: { VALUE: "set" }, input: "unread\n" });
	expect((await run(report)).stdout).toBe(`${shell} [] []\n`);
	expect((await run(report, { env: { ...env, VALUE: "own" } })).stdout).toContain("[own]");
	expect((await run(report)).stdout).toContain("[] []");
});

it("keeps apart the long output of commands that run side by side", async () => {
	const letters = [..."abcdef"];
	const script = "head -c 300000 /dev/zero | tr '\\0' $1";
	const results = await Promise.all(letters.map((letter) => run(script, {}, letter)));
	expect(results.every(({ stdout }, at) => stdout === letters[at].repeat(300_000))).toBe(true);
});

it("tells an exit code from a signal, and goes on after its shell is killed", async () => {
	expect(await run("exit 129")).toMatchObject({ exitCode: 129, signal: null });
	expect(await run("kill -XFSZ $$")).toMatchObject({ exitCode: null, signal: "SIGXFSZ" });
	expect(await run("kill -KILL $PPID")).toMatchObject({ exitCode: null, signal: "SIGKILL" });
	expect(await run("echo on")).toMatchObject({ exitCode: 0, stdout: "on\n" });
});

it("runs a command whose shell had died unnoticed", async () => {
	for (const turns of [0, 1, 2]) {
		const shell = (await run("echo $PPID")).stdout.trim();
		process.kill(Number(shell), "SIGKILL");
		while (!hasEnded(shell));
		for (let turn = 0; turn < turns; turn++) await setImmediate();
		expect(await run("echo on")).toMatchObject({ exitCode: 0, stdout: "on\n" });
	}
});

it("keeps its process alive for a command, and leaves no shell behind", async () => {
	const code = `const { launch } = await import(${JSON.stringify(new URL("launcher.ts", import.meta.url))});
		const request = { argv: ["sh", "-c", "sleep 0.05; echo $PPID"], env: process.env, variables: {} };
		await launch(request);
		console.log((await launch(request)).stdout, process.getActiveResourcesInfo().includes("ProcessWrap"));`;
	const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", code]);
	const [shell, isHeld] = String(stdout).split(/\s+/);
	expect([Number(shell) > 0, isHeld]).toEqual([true, "false"]);
	await expect.poll(() => hasEnded(shell)).toBe(true);
});

it.for([10, MAX_INPUT + 1])(
	"gives git %i bytes of input, and says when it is missing",
	async (size) => {
		const { root } = createProject();
		const input = "\0\xff".repeat(size).slice(0, size);
		const id = await git({ root }, ["hash-object", "-w", "--stdin"], { input });
		expect(await git({ root }, ["cat-file", "blob", id.trim()])).toBe(input);
		vi.stubEnv("PATH", root);
		await expect(tryGit({ root }, ["status"], { input })).rejects.toMatchObject({
			code: "git_missing",
		});
	},
);
