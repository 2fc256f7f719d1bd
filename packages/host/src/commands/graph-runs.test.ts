import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createScriptedWorker } from "@piw/engine";
import { expect, it } from "vitest";
import { graphFile, HELD, useHost } from "../host.fixture.ts";

const ASK = `import { checkpoint, compute, defineWorkflow } from "@piw/engine";
export default defineWorkflow({
	name: "ask", startAt: "ask", edges: [{ from: "ask", to: "end" }], input: (raw) => ({ raw }),
	nodes: { ask: checkpoint({ run: (c) => c.input }), end: compute({ run: (c) => c.input.raw }) },
});`;

const decision = (more = "") => `import * as w from "@piw/engine";
const choices = w.defineHumanChoices({ yes: w.choice({ label: "Yes" }), no: w.choice({ label: "No" }) });
const presentation = { schema: "pi-workflows.decision-presentation.v1", summary: "Ship?", blocks: [] };
export default w.defineWorkflow({
	name: "decide", startAt: "ask", edges: [{ from: "ask", to: "end" }],
	nodes: {
		ask: w.humanDecision({ audience: "me", choices, request: () => ({ title: "Ship", subject: {}, presentation }), ${more} }),
		end: w.compute({ run: (c) => c.outputs.ask.choice }),
	},
});`;

it("controls a run from another host, with an exit code for each status", async () => {
	const box = await useHost({ "workflows/held.workflow.ts": HELD });
	const other = box.open();
	const { handle } = await box.start("run held");
	expect(await other.piw("wait last 1")).toMatchObject({
		exitCode: 3,
		data: { status: "running" },
	});
	expect(await other.piw("resume last")).toMatchObject({ exitCode: 2, error: { code: "claimed" } });
	expect((await other.piw("pause last")).data.pausing.code).toBe("requested");
	const { lines } = await other.piw("events last --follow");
	const followed = Array.fromAsync(lines, (line) => JSON.parse(line).type);
	expect(await other.piw("stop last")).toMatchObject({
		exitCode: 0,
		data: { reason: { code: "stopped" } },
	});
	expect((await handle.done).exitCode).toBe(3);
	expect((await followed).at(-1)).toBe("run_interrupted");
	expect((await other.piw("resume last --preview")).data.tasks).toEqual([
		{ key: "only#1", action: "run", why: "it was cut short" },
	]);
	await other.piw("cancel last");
	expect((await other.piw("wait last")).exitCode).toBe(1);
	expect((await other.piw("resume last")).exitCode).toBe(2);
	expect((await other.piw("resume last --preview")).exitCode).toBe(2);
});

it("says that a run is pausing, resuming or continuing", async () => {
	const box = await useHost({
		"workflows/held.workflow.ts": HELD,
		"workflows/ask.workflow.ts": ASK,
	});
	const { handle } = await box.start("run held");
	expect((await box.piw("pause last")).text).toMatch(
		/\nPausing on request\. Waiting for its running tasks to finish\.$/,
	);
	await box.piw("stop last");
	expect((await box.start("resume last")).text).toBe(
		`Resuming run ${handle.runId} of held · no budget`,
	);
	await box.piw("run ask");
	expect((await box.start("answer last yes")).text).toMatch(/^Answered\. Continuing as run \S+ of/);
});

it("takes an answer as text or JSON, once, and never broken JSON", async () => {
	const { piw } = await useHost({ "workflows/ask.workflow.ts": ASK });
	const { runId } = (await piw("run ask")).data;
	expect((await piw("answer last {a: 1}")).text).toContain("not valid JSON");
	expect((await piw("answer last go on")).data.finalOutput).toEqual({ answer: "go on" });
	expect((await piw(`answer ${runId} again`)).text).toContain("already answered");
	await piw("run ask");
	expect((await piw('answer last {"a": 1}')).data.finalOutput).toEqual({ a: 1 });
});

it("reruns a continued graph from its start, with the input that it was first given", async () => {
	const { piw, host } = await useHost({ "workflows/ask.workflow.ts": ASK });
	await piw("run ask first");
	await piw("answer last second");
	const preview = (await piw("rerun last --preview")).data.tasks;
	expect(preview.map(({ action }) => action)).toEqual(["run", "unknown"]);
	const { runId, relation } = (await piw("rerun last")).data;
	expect(relation).toBe("rerun");
	expect(host.engine.runs.setup(runId).input).toEqual({ raw: { task: "first" } });
});

it("means the conversation's own run when /workflow names none", async () => {
	const { piw } = await useHost({ "workflows/ask.workflow.ts": ASK }, "/workflow");
	const [mine, other] = [{ conversationId: "mine" }, { conversationId: "other" }];
	const { runId } = (await piw("ask", mine)).data;
	await piw("ask", other);
	expect((await piw("answer last", mine)).data).toMatchObject({
		parentRunId: runId,
		finalOutput: { answer: "last" },
	});
	expect((await piw("cancel", mine)).text).toContain("This conversation has no run");
});

it("resumes the conversation's stopped run before its newer running one", async () => {
	const { piw, start } = await useHost({ "workflows/held.workflow.ts": HELD }, "/workflow");
	const caller = { conversationId: "c" };
	const { runId } = (await start("held", caller)).handle;
	await piw("stop", caller);
	await start("held", caller);
	expect((await start("resume", caller)).handle.runId).toBe(runId);
});

it("says that a model is of no use to a graph with no agent step", async () => {
	const { piw, logged } = await useHost({ "workflows/ask.workflow.ts": ASK });
	await piw("run ask --model acme/large");
	expect(logged).toEqual(["--model has no effect: this workflow has no agent step."]);
});

it("sends agent steps to the conversation's worker", async () => {
	const { piw } = await useHost({
		"workflows/a.workflow.ts": `import { agent, assistantMessage, defineWorkflow } from "@piw/engine";
export default defineWorkflow({ name: "a", startAt: "a", edges: [],
	nodes: { a: agent({ prompt: () => "Hi", expectedOutput: assistantMessage() }) } });`,
	});
	const caller = { conversationId: "c", worker: createScriptedWorker(() => "Hello") };
	expect((await piw("run a", caller)).data.finalOutput).toBe("Hello");
});

it("says how to free a run that Escape paused in another process", async () => {
	const box = await useHost({
		"workflows/a.workflow.ts": `import { agent, defineWorkflow } from "@piw/engine";
export default defineWorkflow({ name: "a", startAt: "a", edges: [], nodes: { a: agent({ prompt: () => "Hi" }) } });`,
	});
	const worker = createScriptedWorker(() => ({ failure: { kind: "aborted", message: "Escape" } }));
	const { runId } = (await box.start("run a", { conversationId: "c", worker })).handle;
	await expect.poll(() => box.host.engine.runs.summary(runId).status).toBe("paused");
	const other = box.open();
	const { text, exitCode } = await other.piw("resume last", { conversationId: "c", worker });
	expect([exitCode, text.split(": ").at(-1)]).toEqual([2, `piw stop ${runId}`]);
	expect((await other.piw(`stop ${runId}`)).data.status).toBe("interrupted");
});

it("does not offer a notification's receipt as the result", async () => {
	const { piw } = await useHost({
		"workflows/n.workflow.ts": `import { defineWorkflow, notify } from "@piw/engine";
export default defineWorkflow({ name: "n", startAt: "n", edges: [], nodes: { n: notify({ message: () => "Hi" }) } });`,
	});
	const { text, data } = await piw("run n");
	expect(data.finalOutput).toHaveProperty("notificationId");
	expect(text).not.toContain("Result");
});

it("lets only a person decide, and a supervisor apply the default when it is due", async () => {
	const { piw } = await useHost({
		"workflows/open.workflow.ts": decision(),
		"workflows/timed.workflow.ts": decision(
			'onTimeout: { afterMs: 200, response: { choice: "no" } }',
		),
	});
	await piw("run open");
	expect((await piw("answer last yes", { by: "model" })).error.code).toBe("human_required");
	expect((await piw("answer last yes")).data.finalOutput).toBe("yes");
	await piw("run timed");
	expect(await piw("supervise last")).toMatchObject({ exitCode: 0, data: { finalOutput: "no" } });
});

it("supervises past a run that cannot go on, and parks its runs when time is up", async () => {
	const box = await useHost({ "workflows/a.workflow.ts": HELD, "workflows/b.workflow.ts": HELD });
	await box.start("run a");
	await box.start("run b");
	await box.host.close();
	await box.write({ "workflows/a.workflow.ts": `${HELD}\n// edited` });
	const { piw, host } = box.open();
	expect((await piw("supervise --all --max-runtime-ms 100")).exitCode).toBe(3);
	expect(host.dueRuns()).toHaveLength(2);
	await box.write({ go: "" });
	const { runs } = (await piw("supervise --all")).data;
	expect(runs.map(({ status }) => status)).toEqual(["completed", "interrupted"]);
	expect(box.logged.join("\n")).toMatch(/cannot go on: workflows\/a\.workflow\.ts.* has changed/);
});

it("keeps a workflow's control characters out of the terminal", async () => {
	const { piw } = await useHost({
		"workflows/w.workflow.ts": `/** a\x1b[2Jb */${graphFile("w", 'return { reportPath: "\\x1b[2J\\x9b2J" };')}`,
	});
	for (const line of ["run w", "status last --json", "show w", "list", "run \x1b[2J"]) {
		const { text } = await piw(line);
		expect([..."\x1b\x9b"].filter((char) => text.includes(char))).toEqual([]);
	}
});

it("writes a private report, and exports a graph run only to a folder that is free", async () => {
	const { piw, project } = await useHost({ "workflows/w.workflow.ts": graphFile("w") });
	const { runId } = (await piw("run w")).data;
	const { data, text } = await piw("report last");
	expect(text).toContain("private run data");
	expect(statSync(data.path).mode & 0o777).toBe(0o600);
	expect(readFileSync(join(data.path, "../.gitignore"), "utf8")).toBe("*\n");
	expect((await piw("export last --out workflows")).exitCode).toBe(2);
	await piw("export last --out saved");
	expect(JSON.parse(readFileSync(join(project, "saved/run.json"), "utf8")).runId).toBe(runId);
});

it.each([
	[{ findings: [{ severity: "High" }, { severity: "low" }] }, "high", 4],
	[{ findings: [{ severity: "medium" }] }, "high", 0],
	[{ findings: [{ severity: "critical", verdict: "DROP" }] }, "low", 0],
	[{ findings: [{ severity: "blocker" }] }, "critical", 4],
	[{ findings: [] }, "info", 0],
	[{ findings: null }, "high", 1],
	[{ findings: [], complete: false }, "high", 1],
	[{ findings: [{ severity: "high" }], complete: false }, "high", 4],
])("with the result %j, --fail-on %s exits %i", async (result, severity, exitCode) => {
	const { piw } = await useHost({ "workflows/echo.workflow.ts": graphFile("echo") });
	for (const line of [`run echo --input-json ${JSON.stringify(result)}`, "wait last"]) {
		expect((await piw(`${line} --fail-on ${severity}`)).exitCode).toBe(exitCode);
	}
});
