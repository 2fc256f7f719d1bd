import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WorkflowEngine } from "@piw/engine";
import { isAlive } from "@piw/testing";
import { expect, it, vi } from "vitest";
import { graphFile, HELD, helperBundle, TRIPWIRE, useHost } from "../host.fixture.ts";

const controllerFile = (body, head = "") => `${head}
import { conditionTrue, defineController } from "@osolmaz/pi-workflows/controllers";
export default defineController({
	name: "demo", timeoutMs: 30_000, initialStatus: (spec) => ({ first: spec }),
	async reconcile(ctx, { spec }) { ${body} },
});`;

const FILE = ".pi/controllers/my file.controller.ts";
const ECHO = { "workflows/echo.workflow.ts": graphFile("echo") };
const HOST = { by: "schedule" };
const quickly = { interval: 20 };

it("runs nothing of a project's controller until a person applies it, nor after it changes", async () => {
	const body = `const run = await ctx.workflows.ensure({ requestKey: "k", workflow: "echo", input: spec });
		return ctx.settled({ workflowRun: run, conditions: [conditionTrue("Pid", "p" + process.pid, process.cwd())] });`;
	const { piw, host, project, write } = await useHost({
		...ECHO,
		[FILE]: `\ufeff${controllerFile(body, TRIPWIRE).replaceAll("\n", "\r\n")}`,
	});
	const get = async () => (await piw("controller get demo café")).data;
	expect((await piw("controller list")).text).toContain("review-commits, my file");
	await piw("supervise --all");
	const asModel = await piw('controller apply demo café {"n": 1}', { by: "model", hasShell: true });
	expect(asModel.text).toContain("Only a person");
	expect(existsSync(join(project, "imported"))).toBe(false);

	const applied = await piw('controller apply demo cafe\u0301 {"n": 1} --budget-tokens 5');
	expect(applied.text).toContain("Nothing is hosting");
	await host.hostControllers(HOST);
	await expect.poll(async () => (await get()).status.workflowRun?.state, quickly).toBe("succeeded");
	const { status, lastRun } = await get();
	expect(status.controllerStatus).toEqual({ first: { n: 1 } });
	expect(status.conditions[0].message).toBe(project);
	expect(status.conditions[0].reason).not.toBe(`p${process.pid}`);
	expect(host.engine.runs.view(lastRun.runId)).toMatchObject({
		finalOutput: { n: 1 },
		budget: { tokens: 5 },
	});

	await write({ [FILE]: controllerFile('return ctx.settled({ controllerStatus: "new" });') });
	const store = WorkflowEngine.storeOf(host.engine).forWriting();
	await store.transact((tables) => tables.wake(applied.data.metadata.uid, 0));
	await expect.poll(async () => (await get()).error, quickly).toContain("has changed since you");
	await piw("controller reconcile demo café");
	await expect.poll(async () => (await get()).status.controllerStatus, quickly).toBe("new");
});

it("outlives a controller that exits, throws or never yields, and ends its commands", async () => {
	const body = `const note = new URL("note", import.meta.url);
		if (!existsSync(note)) process.exit(writeFileSync(note, "") ?? 7);
		if (!globalThis.hasThrown) throw globalThis.hasThrown = new Error("No luck.");
		writeFileSync(note, String(spawn("sleep", ["600"]).pid));
		for (;;);`;
	const head = `import { spawn } from "node:child_process"; import { existsSync, writeFileSync } from "node:fs";`;
	const { piw, host, agentDir, write } = await useHost();
	const folder = join(agentDir, "controllers");
	await write({ [join(folder, "demo.controller.ts")]: controllerFile(body, head) });
	await piw("controller apply demo a {}");
	await host.hostControllers(HOST);
	const pid = () => existsSync(join(folder, "note")) && +readFileSync(join(folder, "note"), "utf8");
	await expect.poll(pid).toBeTruthy();
	expect((await piw("controller get demo a")).data.events).toMatchObject([
		{ message: expect.stringMatching(/demo\.controller\.ts:7.*No luck/) },
		{ message: expect.stringContaining("exited with 7") },
		{ type: "applied" },
	]);
	await host.close();
	await expect.poll(() => isAlive(pid())).toBe(false);
});

it("keeps a schedule to the workflow and the code that were approved, also in a moved project", async () => {
	const { piw, host, open, project, write } = await useHost({
		...ECHO,
		...helperBundle("job"),
		"workflows/calls.js":
			'export const meta = { name: "calls", description: "Calls." }; return workflow("echo", args);',
	});
	const added = await piw('schedule add graph calls --every 1s --input-json {"n": 1}');
	expect(added.text).toContain("Added graph");
	await piw("schedule add stages job Do it. --every 1s --daily-budget-tokens 500");
	await write({
		"workflows/echo.workflow.ts": graphFile("echo", "return 2;"),
		"workflows/job.workflow.ts": graphFile("job", undefined, TRIPWIRE),
	});
	await host.close();
	renameSync(project, `${project} moved`);
	const moved = open(`${project} moved`);
	const stop = new AbortController();
	const supervised = moved.piw("supervise --all", { signal: stop.signal });
	const list = async () => (await moved.piw("schedule list")).data.schedules;
	await expect
		.poll(list, quickly)
		.toMatchObject([
			{ error: expect.stringContaining("piw controller reconcile schedule graph") },
			{ lastRun: { status: "completed", digest: "ok" } },
		]);
	await moved.piw("schedule remove stages");
	await moved.piw("controller reconcile schedule graph");
	await expect.poll(async () => (await list())[0].lastRun?.status, quickly).toBe("completed");
	expect((await moved.piw("schedule list")).text).not.toContain("Nothing is hosting");
	await moved.piw("schedule remove graph");
	expect((await supervised).exitCode).toBe(0);
	expect(new Set(moved.host.engine.runs.list().map(({ kind }) => kind)).size).toBe(3);
});

it("holds a scheduled script that has changed until a person approves it again", async () => {
	const script = (result) =>
		`export const meta = { name: "s", description: "S." }; return ${result};`;
	const { piw, host, write } = await useHost({ "workflows/s.js": script(1) });
	await piw("schedule add s s --every 1s");
	await write({ "workflows/s.js": script(2) });
	await host.hostControllers(HOST);
	const get = async () => (await piw("schedule list")).data.schedules[0];
	await expect.poll(async () => (await get()).error, quickly).toContain("has changed since you");
	expect(host.engine.runs.list()).toEqual([]);
	await piw("controller reconcile schedule s");
	await expect.poll(async () => (await get()).lastRun?.status, quickly).toBe("completed");
});

it("lets a scheduled script call the code that was approved, whoever resumes it", async () => {
	const { piw, host, open, write } = await useHost({
		"workflows/held.workflow.ts": HELD,
		"workflows/calls.js":
			'export const meta = { name: "calls", description: "Calls." }; return workflow("held");',
	});
	await piw("schedule add s calls --every 1s");
	await host.hostControllers(HOST);
	await expect.poll(() => host.engine.runs.list().length, quickly).toBeGreaterThan(0);
	const { runId } = host.engine.runs.list().at(-1);
	await host.close();
	await write({ go: "" });
	expect((await open().piw(`supervise ${runId}`)).data).toMatchObject({ finalOutput: "done" });
});

it("lets no run of a schedule go on while another is running", async () => {
	const { piw, host } = await useHost({ "workflows/held.workflow.ts": HELD });
	await piw("schedule add s held --every 1s");
	await host.hostControllers(HOST);
	const running = () => host.engine.runs.list({ statuses: ["running"] }).map(({ runId }) => runId);
	await expect.poll(running, quickly).toHaveLength(1);
	const [first] = running();
	await piw(`stop ${first}`);
	await expect.poll(running, quickly).toHaveLength(1);
	expect((await piw(`resume ${first}`)).text).toContain(`cannot go on while ${running()} runs`);
});

it("says at once that a dollar budget cannot hold a model with no price", async () => {
	const { piw, write, agentDir, logged } = await useHost(ECHO);
	vi.stubEnv("PI_CODING_AGENT_DIR", agentDir);
	await write({
		[join(agentDir, "settings.json")]: { defaultProvider: "scripted", defaultModel: "free" },
	});
	const add = (flags) => piw(`schedule add s echo --every 1h ${flags}`);
	expect((await add("--budget-usd 2 --model scripted/free")).text).toMatch(/^scripted.free has no/);
	expect([(await add("")).exitCode, logged]).toEqual([0, []]);
	await add("--budget-usd 2");
	vi.unstubAllEnvs();
	expect(logged).toEqual([expect.stringContaining("default model scripted/free has no price")]);
});

it("waits for a first schedule with --standing, and leaves a person's parked run alone", async () => {
	const { piw, start, host, open } = await useHost({ ...ECHO, "workflows/held.workflow.ts": HELD });
	const { runId } = (await start("run held")).handle;
	await host.engine.park(runId);
	const stop = new AbortController();
	const supervised = open().piw("supervise --all --standing", { signal: stop.signal });
	await piw("schedule add s echo --every 1s");
	const lastRun = async () => (await piw("schedule list")).data.schedules[0].lastRun?.status;
	await expect.poll(lastRun, quickly).toBe("completed");
	expect(host.engine.runs.summary(runId).reason.code).toBe("parked");
	stop.abort();
	await supervised;
	expect((await piw("schedule list")).data.host).toBeNull();
});

it("caps each run and each day, and keeps the caps when a schedule is replaced", async () => {
	const { piw } = await useHost(ECHO);
	const add = async (flags) => {
		const { budget, dailyBudget } = (await piw(`schedule add s echo --every 1h ${flags}`)).data;
		return [budget, dailyBudget];
	};
	expect(await add("")).toEqual([
		{ usd: 10, unpricedTokens: 5_000_000 },
		{ usd: 50, unpricedTokens: 25_000_000 },
	]);
	expect(await add("--daily-budget-usd 4")).toEqual([{ usd: 4 }, { usd: 4 }]);
	expect(await add("--budget-usd 1")).toEqual([{ usd: 1 }, { usd: 4 }]);
	expect(await add("")).toEqual([{ usd: 1 }, { usd: 4 }]);
	await piw("schedule remove s");
	expect(await add("--budget-tokens 900")).toEqual([{ tokens: 900 }, { tokens: 25_000_000 }]);
});

it("shows a project only its own schedules in a store that it shares", async () => {
	const { open, root, project, agentDir } = await useHost(ECHO);
	vi.stubEnv("PIW_STATE_DIR", join(root, "shared"));
	const count = async (...where) =>
		(await open(...where).piw("schedule list")).data.schedules.length;
	await open().piw("schedule add s echo --every 1h");
	expect([await count(), await count(root), await count(project, `${agentDir}2`)]).toEqual([
		1, 0, 0,
	]);
	vi.unstubAllEnvs();
});

it("refuses what cannot work, and stores nothing", async () => {
	const { piw, host } = await useHost({
		...ECHO,
		...helperBundle("job"),
		".pi/controllers/bare.controller.ts": "export default { name: 'bare' };",
	});
	for (const [line, message] of [
		["schedule add s echo", "either --cron"],
		["schedule add s echo --every 1h --cron @daily", "either --cron"],
		["schedule add s echo --every 2", "--every must be a time"],
		["schedule add s echo --cron 0 3 * * *", "five fields"],
		["schedule add s echo --cron @daily --time-zone Mars", "no time zone"],
		["schedule add s ecko --every 1h", 'Did you mean "echo"'],
		["schedule add s job --every 1h", "needs a task"],
		["schedule add s echo --every 1h --budget-usd 5 --daily-budget-usd 2", "is more than"],
		["schedule add s", "The workflow is missing"],
		["schedule list --every 1h", "--every has no effect with list"],
		["schedule remove s", 'no schedule "s"'],
		["schedule ad", 'Did you mean "add"'],
		["controller get a b c", "Too many arguments"],
		["controller apply schedule s {}", "piw schedule add"],
		["controller apply bar k {}", 'Did you mean "bare"'],
		["controller apply bare k {}", "initialStatus is required"],
		["controller apply bare k {} --no-project", 'no controller "bare"'],
		["controller apply review-commits k {branch:1}", "not valid JSON"],
		["supervise last --standing", "--standing has no effect"],
	]) {
		expect(await piw(line), line).toMatchObject({
			exitCode: 2,
			text: expect.stringContaining(message),
		});
	}
	expect((await host.operations(HOST).listResources()).resources).toEqual([]);
});

it("prints units that hold no key, and that systemd accepts whatever the project's path", async () => {
	const { open, root, write, run } = await useHost();
	const cwd = join(root, `100% "a" & <b> $HOME\\c'`);
	await write({ [join(cwd, "x")]: "" });
	vi.stubEnv("OPENAI_API_KEY", "sk-secret");
	const operations = open(cwd, join(cwd, "agent")).host.operations({ by: "person" });
	const [unit, plist] = await Promise.all(
		["linux", "darwin"].map((os) => operations.describeService(os)),
	);
	vi.unstubAllEnvs();
	expect(unit.text + plist.text).not.toContain("sk-secret");
	expect(unit.text).toContain(`/100%% \\"a\\" & <b> $HOME\\\\c'/agent"`);
	expect(plist.text).toContain(`/100% "a" &#38; &#60;b&#62; $HOME\\c'</string>`);
	if (!existsSync("/usr/bin/systemd-analyze")) return;
	writeFileSync(join(root, unit.fileName), unit.text);
	const verified = await run(["systemd-analyze", "verify", join(root, unit.fileName)]);
	expect(verified).toMatchObject({ exitCode: 0, stderr: "" });
});
