import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { callTool, inOrder, isAlive, waitFor } from "@piw/testing";
import { expect, it, vi } from "vitest";
import type { WorkerName } from "../internal.ts";
import { extensionWithTool, useWorker } from "./harness.fixture.ts";

const bash = (command: string, timeout?: number) => callTool("bash", { command, timeout });
const pidIn = (file: string) =>
	waitFor(() => existsSync(file) && Number(readFileSync(file, "utf8")));

export function processTests(name: WorkerName) {
	it("runs commands as Pi does, and ends their background jobs on closing", async () => {
		const { box, open, requests } = await useWorker(name, {
			script: inOrder(
				bash("echo out; echo é >&2; exit 3"),
				bash("sleep 600 & echo $! >job; echo started"),
				bash("sleep 600", 0.05),
				bash("seq 200000"),
				"ok",
			),
		});
		const { conversation, say, seen } = await open();
		await say("Go.");
		expect(requests[4].toolResults).toEqual([
			expect.stringMatching(/^out\né\s+Command exited with code 3/),
			"started\n",
			expect.stringContaining("timed out after 0.05 seconds"),
			expect.stringMatching(/199999\n200000\s+\[Showing/),
		]);
		const job = await pidIn(join(box.project, "job"));
		expect(isAlive(job)).toBe(true);
		await conversation.close();
		await waitFor(() => !isAlive(job));
		expect(seen.groups.size).toBe(0);
	});

	it("leaves no command and no Pi child behind when its owner is killed", async () => {
		const { box } = await useWorker(name, {
			script: inOrder(
				bash("sleep 600 >/dev/null 2>&1 & echo $! >background"),
				bash("trap '' TERM; echo $$ >foreground; sleep 600"),
			),
		});
		const program = fileURLToPath(new URL("./owner.fixture.ts", import.meta.url));
		const owner = box.start([process.execPath, "--conditions=piw-source", program, name], {
			env: { NODE_PATH: process.env.NODE_PATH },
		});
		const pids = await Promise.all(
			["background", "foreground"].map((file) => pidIn(join(box.project, file))),
		);
		const groups = () => owner.output.stdout.trim().split("\n").map(Number);
		await waitFor(() => groups().length === (name === "session" ? 2 : 3));
		expect(pids.map(isAlive)).toEqual([true, true]);
		await owner.kill("SIGKILL");
		await expect.poll(() => [...pids, ...groups()].filter(isAlive)).toEqual([]);
	});

	it("keeps the answer of an agent that never exits, and closes it", async () => {
		const stall = name === "session" ? "new Promise(() => {})" : "{ for (;;); }";
		const { open } = await useWorker(name, {
			files: {
				"stuck.ts": `export default (pi) => void pi.on("session_shutdown", (_, ctx) => {
				if (ctx.sessionManager.getEntries().some((e) => e.type === "message")) return (() => ${stall})();
			});`,
			},
		});
		const { conversation, say, seen } = await open({ extensions: ["stuck.ts"] });
		expect(await say("Go.")).toEqual({ text: "ok" });
		const children = [...seen.groups];
		await conversation.close();
		expect(children.filter(isAlive)).toEqual([]);
	});
}

/** What only the workers with a Pi child can promise. */
export function childTests(name: WorkerName) {
	it("survives a child that crashes, and says why the task failed", async () => {
		const crash = '(console.error("out of memory"), process.exit(70))';
		const { open } = await useWorker(name, {
			files: { "crash.ts": extensionWithTool("crash", crash) },
			script: () => callTool("crash"),
		});
		const { say } = await open({ extensions: ["crash.ts"] });
		expect((await say("Go.")).failure).toEqual({
			kind: "fatal",
			message: "Pi ended in mid-conversation (exit code 70: out of memory)",
		});
	});

	it("ends what the child's extensions have started", async () => {
		const spawns = 'require("node:child_process").spawn("sleep", ["600"], { stdio: "ignore" }).pid';
		const { open } = await useWorker(name, {
			files: { "server.ts": extensionWithTool("serve", spawns) },
			script: ({ toolResults }) => toolResults[0] ?? callTool("serve"),
		});
		const { conversation, say } = await open({ extensions: ["server.ts"] });
		const pid = Number((await say("Go.")).text);
		expect(isAlive(pid)).toBe(true);
		await conversation.close();
		await expect.poll(() => isAlive(pid)).toBe(false);
	});

	it("queues launches at the gate, and fails a boot error at once", async () => {
		const { box, open, requests } = await useWorker(name, {
			files: { "e.ts": "export default () => {};" },
		});
		vi.stubEnv("PI_WORKFLOW_MAX_CONCURRENT_LAUNCHES", "1");
		const [first, second, third] = await Promise.all(
			[1, 2, 3].map(() => open({ extensions: ["e.ts"] })),
		);
		await box.write({ "e.ts": 'console.error("bad config"); process.exit(78);' });
		const turns = [first.say("Go."), second.say("Go."), third.say("Go.")];
		expect(first.seen.activity).toEqual(["starting Pi"]);
		expect(third.seen.activity).toEqual(["waiting for a launch slot (1 at a time)"]);
		second.conversation.abort();
		const fatal = { kind: "fatal", message: "Pi did not start (exit code 78: bad config)" };
		const failures = (await Promise.all(turns)).map(({ failure }) => failure);
		expect(failures).toMatchObject([fatal, { kind: "aborted" }, fatal]);
		expect(second.seen.activity).not.toContain("starting Pi");
		expect(requests).toEqual([]);
	});
}
