import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { isAlive, piwCommand, useSandbox, waitFor } from "../src/index.ts";
import { statusOf, untilRun } from "./cli.fixture.ts";
import { chain, decide, say, untilGo } from "./pi.fixture.ts";

const read = (box, name) => readFileSync(join(box.project, name), "utf8");
const appears = (box, name) =>
	waitFor(() => existsSync(join(box.project, name)) && read(box, name));
const preload = (code) => ({
	NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}`,
});

const FIRST = `compute({ run: (c) => appendFileSync(c.cwd + "/first.log", "x") })`;
const progress = (completed) =>
	`await c.publishUpdate({ type: "progress", key: "rows", data: { schema: "pi-workflows.progress.v1", status: "running", completed: ${completed}, total: 100, unit: "rows" } });`;
const HELD = chain("held", { first: FIRST, wait: untilGo(progress(40)), end: say("Finished.") });

it("reads interrupted at once after kill -9, and resumes with nothing lost, repeated or left alive", async () => {
	const script = "[ -e go ] && exit; echo $$ > child.pid; exec sleep 600";
	const box = await useSandbox({
		resident: false,
		files: chain("w", {
			first: FIRST,
			count: `action({ run: async (c) => { for (let n = 1; n <= 50; n++) ${progress("n")} } })`,
			child: `action({ exec: () => ({ command: "sh", args: ["-c", ${JSON.stringify(script)}] }) })`,
		}),
	});
	const owner = box.startPiw(["run", "w", "--json"]);
	const child = Number(await appears(box, "child.pid"));
	await untilRun(box, ({ status }) => status === "running");
	await owner.kill();
	expect(await statusOf(box)).toMatchObject({
		status: "interrupted",
		reason: { code: "owner_died" },
	});
	const events = (await box.piw(["events", "last"])).stdout
		.trim()
		.split("\n")
		.map((line) => JSON.parse(line));
	expect(events.filter(({ type }) => type === "update_published")).toHaveLength(50);

	await box.write({ go: "" });
	const { exitCode, json } = await box.piwJson(["resume", "last"]);
	expect([exitCode, json.tasks.map(({ attempts }) => attempts)]).toEqual([0, [1, 1, 2]]);
	expect(read(box, "first.log")).toBe("x");
	await expect.poll(() => isAlive(child)).toBe(false);
});

it("lets an owner that was frozen and replaced write nothing when it wakes", async () => {
	const box = await useSandbox({ resident: false, files: HELD });
	const owner = box.startPiw(["run", "held"]);
	await untilRun(box, ({ updates }) => updates.length > 0);
	process.kill(owner.pid, "SIGSTOP");
	await box.write({ go: "" });
	expect(await box.piw(["resume", "last"])).toMatchObject({ exitCode: 2 });

	const afterTheLease = preload("const { now } = Date; Date.now = () => now() + 60000;");
	expect((await box.piw(["resume", "last"], { env: afterTheLease })).exitCode).toBe(0);
	const events = (await box.piw(["events", "last"])).stdout;
	process.kill(owner.pid, "SIGCONT");
	expect(await owner.done).toMatchObject({
		exitCode: 1,
		stderr: expect.not.stringContaining("Finished."),
	});
	expect((await box.piw(["events", "last"])).stdout).toBe(events);
});

it.each([
	["SIGINT", 130],
	["SIGTERM", 143],
])("leaves the run resumable on %s, and exits %i", async (signal, exitCode) => {
	const box = await useSandbox({ resident: false, files: HELD });
	const owner = box.startPiw(["run", "held", "--json"]);
	await appears(box, "starts.log");
	const ended = await owner.kill(signal);
	expect([ended.exitCode, JSON.parse(ended.stdout).status]).toEqual([exitCode, "interrupted"]);
	await box.write({ go: "" });
	const resumed = await box.piw(["resume", "last"]);
	expect(resumed).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Finished.") });
	expect(read(box, "first.log")).toBe("x");
});

it("leaves a run alone when a wait for it is interrupted, and stops it from another process", async () => {
	const box = await useSandbox({ resident: false, files: HELD });
	const owner = box.startPiw(["run", "held"]);
	await appears(box, "starts.log");
	const waiting = box.startPiw(["wait", "last"]);
	await waiting.waitForOutput("Waiting for run workflow_");
	expect((await waiting.kill("SIGINT")).exitCode).toBe(130);
	expect((await statusOf(box)).status).toBe("running");
	await box.piw(["stop", "last"]);
	expect(await owner.done).toMatchObject({
		exitCode: 3,
		stdout: expect.stringContaining("piw resume"),
	});
});

it("prints one JSON document, whatever workflow code and its children print", async () => {
	const noisy = `action({ run: async () => {
		console.log("one"); process.stdout.write("two");
		(await import("node:fs")).writeSync(1, "three");
		(await import("node:child_process")).execSync("echo four", { stdio: "inherit" });
		setInterval(() => console.log("late"), 1);
		return [process.env["odd.name"], process.cwd(), "x".repeat(300_000).length, "y".repeat(300_000)];
	} })`;
	const box = await useSandbox({ resident: false, files: chain("w", { noisy }) });
	const { json, stderr } = await box.piwJson(["--cwd", box.project, "run", "w"], {
		cwd: box.home,
		env: { "odd.name": "kept" },
	});
	expect(json.finalOutput.slice(0, 2)).toEqual(["kept", box.project]);
	expect(stderr).toMatch(/one\ntwothree.*four/s);
	expect(await box.piwJson(["run", "nothing"])).toMatchObject({
		exitCode: 2,
		json: { error: { code: "invalid_workflow" } },
	});
	expect((await box.piw(["status", "--cwd", "nowhere"])).exitCode).toBe(2);
});

it("finishes a run whose reader has left, and ends a listing quietly", async () => {
	const box = await useSandbox({ resident: false, files: HELD });
	const closed = (args) => {
		const command = box.start(["sh", "-c", 'exec "$@" 2>&1', "sh", ...piwCommand(args)]);
		command.stdout.destroy();
		return command.done;
	};
	await box.write({ go: "" });
	expect((await closed(["run", "held"])).exitCode).toBe(0);
	expect((await closed(["run", "held", "--json"])).exitCode).toBe(0);
	expect((await closed(["events", "last"])).exitCode).toBe(0);
	expect((await statusOf(box)).status).toBe("completed");
});

it("parks the run when workflow code throws outside its task", async () => {
	const stray = untilGo('setTimeout(() => Promise.reject(new Error("stray")));');
	const box = await useSandbox({ resident: false, files: chain("w", { stray }) });
	expect(await box.piwJson(["run", "w"])).toMatchObject({
		exitCode: 1,
		stderr: expect.stringContaining("stray"),
		json: { status: "interrupted" },
	});
});

it("does not take Pi's model for a person", async () => {
	const box = await useSandbox({ resident: false, files: chain("w", { ask: decide() }) });
	const env = { PI_SESSION_ID: "s" };
	expect((await box.piw(["run", "w"], { env })).exitCode).toBe(3);
	expect((await box.piw(["answer", "last", "ship"], { env })).stderr).toContain("Only a person");
	expect((await box.piw(["answer", "last", "ship"])).exitCode).toBe(0);
});

it("draws bars on a terminal, keeps what the workflow prints, and opens the board", async () => {
	const box = await useSandbox({
		resident: false,
		files: chain("w", {
			wait: untilGo(progress(40)),
			end: `compute({ run: () => console.log("kept") })`,
		}),
	});
	const bars = await box.terminal(piwCommand(["run", "w"]), { env: { NO_COLOR: "1" } });
	await bars.waitFor(/█+░+.*40\/100 rows/);
	expect(await bars.screen({ colors: true })).not.toContain("\x1b[3");

	const board = await box.terminal(piwCommand());
	await board.waitFor(/w +running/);
	await box.write({ go: "" });
	await board.waitFor(/w +completed/);
	await board.press("q");
	expect([await board.waitForExit(), await bars.waitForExit()]).toEqual([0, 0]);
	expect(await bars.screen({ scrollback: true })).toMatch(/no budget\nkept\n✓ w +completed/);
});
