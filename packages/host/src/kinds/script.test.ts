import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createScriptedWorker } from "@piw/engine";
import { expect, it } from "vitest";
import { graphFile, helperBundle, useHost } from "../host.fixture.ts";

const script = (body) =>
	`\uFEFFexport const meta = { name: "s", description: "It's ours." };\r\n${body}\r\n`;

it("lists a script, and passes over other JavaScript", async () => {
	const { piw } = await useHost({
		".claude/workflows/mine.js": script("return args;"),
		".claude/workflows/other.json": { schemaVersion: 1 },
		"workflows/util.js": "export const x = 1;",
		"g.js": graphFile("g", "return 7;"),
	});
	const { data } = await piw("list");
	expect(data.workflows.filter(({ scope }) => scope === "project")).toMatchObject([
		{ name: "mine", kind: "script", description: "It's ours." },
	]);
	expect((await piw('run mine "some text"')).data.finalOutput).toBe("some text");
	expect((await piw("run mine --input-json [1]")).data.finalOutput).toEqual([1]);
	expect((await piw("run g.js")).data.kind).toBe("graph");
});

it("validates with lines", async () => {
	const { piw } = await useHost({
		"a.js": script('await agent("x", { agentType: "nobody" });'),
		"b.js": script("\nlet let;"),
	});
	expect((await piw("validate a.js")).text).toMatch(/a.js:2:1 .*no agentType "nobody"/);
	expect(await piw("run b.js")).toMatchObject({
		exitCode: 2,
		text: expect.stringMatching(/b.js:3:5/),
	});
});

it("writes a starter that runs dry, and exports its run", async () => {
	const { piw, project } = await useHost();
	await piw("init study --script");
	const { data, text } = await piw("run study --dry-run");
	expect(data.status).toBe("completed");
	expect(data.finalOutput[0].answer).toMatch(/^Dry run/);
	expect(text).toContain("Prompt sizes");
	expect((await piw("export last --out out")).exitCode).toBe(0);
	const source = readFileSync(join(project, "workflows/study.js"), "utf8");
	const [, types] = /reference path="(.*)"/.exec(source);
	expect(readFileSync(join(project, "workflows", types), "utf8")).toContain("function agent");
});

it("exits with 1 when a throw became null, and runs the edited file on a rerun", async () => {
	const box = await useHost({ "s.js": script("return parallel([() => null.x, () => 2]);") });
	expect(await box.piw("run s.js")).toMatchObject({
		exitCode: 1,
		data: { finalOutput: [null, 2] },
		text: expect.stringMatching(/After editing the script: piw rerun \w+$/),
	});
	await box.write({ "s.js": script("return 3;") });
	expect((await box.piw("resume last")).data.finalOutput).toEqual([null, 2]);
	expect((await box.piw("rerun last")).data.finalOutput).toBe(3);
});

it("caps a model's run, and lets only a person raise the cap", async () => {
	const { piw } = await useHost({ "s.js": script("log(budget.total); throw 1;") });
	const model = { by: "model", hasShell: true };
	const budgetOf = async (line, caller?) => (await piw(line, caller)).data.budget;
	expect(await budgetOf("run s.js")).toBeUndefined();
	expect(await budgetOf("run s.js --budget-usd 2", model)).toMatchObject({ usd: 2 });
	expect(await budgetOf("run s.js", model)).toEqual({ usd: 10, unpricedTokens: 5e6 });
	for (const line of ["run s.js", "resume last", "rerun last"]) {
		expect((await piw(`${line} --budget-usd 11`, model)).error.code).toBe("consent_required");
	}
	const unpriced = await piw("resume last --budget-tokens 6000000", model);
	expect(unpriced.error.code).toBe("consent_required");
	expect(await budgetOf("resume last --budget-usd 11")).toMatchObject({ usd: 11 });
});

it("gives a model no new budget for a run that has reached its own", async () => {
	const worker = createScriptedWorker(() => ({ text: "ok", usage: { tokens: 9, costUsd: 0 } }));
	const box = await useHost({ "s.js": script('await agent("a"); await agent("b");') });
	const { piw } = box.open(box.project, box.agentDir, { worker });
	expect((await piw("run s.js --budget-tokens 5")).data.reason.code).toBe("budget");
	expect((await piw("rerun last", { by: "model" })).error?.code).toBe("consent_required");
	await piw("cancel last", { by: "model" });
	expect((await piw("retry last task-2", { by: "model" })).error?.code).toBe("consent_required");
	expect((await piw("rerun last")).error).toBeUndefined();
});

it("passes what a person allowed a run on to its rerun, and not to a model's script", async () => {
	const { piw, host } = await useHost({ "s.js": script("return 1;") });
	await piw("run s.js --unconfined --writable /srv --budget-usd 90 --max-turns 3");
	const { runId: run } = (await piw("rerun last")).data;
	const { runs } = host.engine;
	expect(runs.setup(run).metadata).toMatchObject({ unconfined: true, writable: ["/srv"] });
	expect(runs.rules(run).maxTurns).toBe(3);
	const { rerun } = host.operations({ by: "model" });
	const edited = { script: script("return 2;").slice(1) };
	await expect(rerun({ run, edited })).rejects.toThrow("higher budget");
	const { runId } = await (await rerun({ run, edited, budget: { usd: 4 } })).done;
	expect(runs.setup(runId).metadata).not.toHaveProperty("unconfined");
	expect(runs.setup(runId).metadata).not.toHaveProperty("writable");
});

it("reruns a script that has no file, and saves it only under a free name", async () => {
	const { piw, host } = await useHost({ "workflows/util.js": "" });
	const operations = host.operations({ by: "person" });
	await (await operations.startScript({ script: script("return args;").slice(1), input: 4 })).done;
	expect((await piw("rerun last")).data.finalOutput).toBe(4);
	expect((await piw("save last util")).text).toContain("already exists");
	await piw("save last mine");
	expect((await piw("run mine hello")).data.finalOutput).toBe("hello");
});

it("takes a label for its latest call, and redoes that from where its conversation began", async () => {
	const worker = createScriptedWorker(() => "ok");
	const box = await useHost({
		"s.js": script(`await agent("old", { label: "a" }); await agent("edit", { label: "a" });
			await agent("fix", { resume: "a" }); await parallel(["x", "y"].map((x) => () => agent(x, { label: "b" })));`),
	});
	const { piw } = box.open(box.project, box.agentDir, { worker });
	await piw("run s.js");
	expect((await piw("logs last a")).text).toMatch(/Follow-up\s+fix/);
	expect((await piw("logs last b")).text).toContain("fits 2 tasks");
	await piw("rerun last --from a");
	expect(worker.requests.slice(5).map(({ text }) => text.split("\n")[0])).toEqual(["edit", "fix"]);
});

it("notices a change in a folder called script, though a script without a file has that name", async () => {
	const box = await useHost({ "script/build": "1" });
	const source = script('return (await shell("cat script/build")).output;').slice(1);
	await (await box.host.start({ script: source })).done;
	await box.write({ "script/build": "2" });
	expect((await box.piw("rerun last")).data.finalOutput).toBe("2");
});

it("never leaves a run and its rerun to do the same work", async () => {
	const worker = createScriptedWorker(() => new Promise(() => {}));
	const box = await useHost({ "s.js": script('await agent("Look.");') });
	const first = box.open(box.project, box.agentDir, { worker });
	const { runId } = await first.host.start({ workflow: "s.js" });
	expect((await first.piw("rerun last")).text).toContain("is still running");
	await first.host.close();
	expect(box.host.dueRuns()).toMatchObject([{ runId }]);
	await box.write({ "s.js": script("return 1;") });
	expect((await box.piw("rerun last")).data.finalOutput).toBe(1);
	expect(box.host.dueRuns()).toEqual([]);
});

it("calls a stage workflow and a graph, with the consent that its starter would need", async () => {
	const { piw, write } = await useHost({
		...helperBundle("inner"),
		"workflows/g.workflow.ts": graphFile("g"),
		"s.js": script(
			'return [(await workflow("inner", "Go.")).digest, await workflow("g", { n: 1 })];',
		),
		"late.js": script('return workflow(["g"][0], 2);'),
	});
	expect((await piw("run s.js")).data.finalOutput).toEqual(["ok", { n: 1 }]);
	expect((await piw("run s.js --dry-run")).data.finalOutput).toEqual(["ok", null]);
	expect((await piw("run s.js", { by: "model" })).error.code).toBe("consent_required");
	const refused = (await piw("run late.js", { by: "model" })).data;
	expect(refused.reason.message).toContain("Only a person can allow that");
	expect((await piw(`resume ${refused.runId}`)).data.status).toBe("failed");
	const allowed = await piw(`resume ${refused.runId}`, { confirm: async () => true });
	expect(allowed.data.finalOutput).toBe(2);
	await write({ "workflows/g.workflow.ts": "export default (" });
	expect((await piw("run s.js")).text).toContain("g.workflow.ts:1");
});

it("takes a person's rerun of a model's text for no consent to what that calls", async () => {
	const { piw, host } = await useHost({ "workflows/g.workflow.ts": graphFile("g") });
	const source = script('return workflow(["g"][0], 2);').slice(1);
	await (await host.start({ script: source }, { by: "model" })).done;
	expect((await piw("rerun last")).data.reason?.message).toContain("Only a person can allow that");
	expect((await piw("rerun last", { confirm: async () => true })).data.finalOutput).toBe(2);
});

it("keeps nested workflows within its own width", async () => {
	const body = `globalThis.most = Math.max(globalThis.most ?? 0, (globalThis.now = (globalThis.now ?? 0) + 1));
		if (globalThis.now === 16) globalThis.full = true;
		while (!globalThis.full) await new Promise((done) => setTimeout(done, 5));
		await new Promise((done) => setTimeout(done, 100));
		globalThis.now--; return globalThis.most;`;
	const { piw } = await useHost({
		"workflows/g.workflow.ts": graphFile("g", body),
		"s.js": script('return Math.max(...await parallel(Array(20).fill(() => workflow("g"))));'),
	});
	expect((await piw("run s.js")).data.finalOutput).toBe(16);
});

it("refuses a pilot that would run everything", async () => {
	const body = 'return Promise.all(args.map((x) => agent("Check the pipeline of " + x)));';
	const { piw } = await useHost({ "s.js": script(body) });
	expect((await piw("run s.js --limit 1")).text).toContain("--limit has no effect");
});

it("tells a script that lacks its meta so, and takes a path in any letter case", async () => {
	const { piw } = await useHost({ "bare.js": "return 1;", "S.JS": script("return 1;") });
	expect((await piw("validate bare.js")).text).toContain("A script opens with");
	expect((await piw("validate S.JS")).data.ok).toBe(true);
});

it("runs the helpers of all the specs that it calls in one process, which ends with it", async () => {
	const { piw, project } = await useHost({
		...helperBundle("inner", "{ pid: process.pid }"),
		"s.js": script('return [await workflow("inner", "a"), await workflow("inner", "b")];'),
	});
	const { runId, finalOutput } = (await piw("run s.js")).data;
	expect(finalOutput[0].pid).toBe(finalOutput[1].pid);
	expect(() => process.kill(finalOutput[0].pid, 0)).toThrow("ESRCH");
	const inner = (await piw("status")).data.runs.find(({ workflow }) => workflow === "inner");
	const record = readFileSync(join(project, ".pi/workflows", inner.runId, "run.json"), "utf8");
	expect(JSON.parse(record).rootRunId).toBe(runId);
});
