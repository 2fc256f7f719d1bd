import { checkpoint, compute, defineWorkflow, WorkflowEngine } from "@piw/engine";
import { expect, it, onTestFinished } from "vitest";
import { describeUnfinished } from "./unfinished.ts";

const DAY_MS = 24 * 3_600_000;
const single = (name, only) =>
	defineWorkflow({ name, startAt: "only", nodes: { only }, edges: [] });
const broken = single("broken", compute({ run: () => Promise.reject(new Error("no")) }));

function useEngine() {
	const engine = new WorkflowEngine({ storePath: ":memory:" });
	onTestFinished(() => engine.close());
	return engine;
}

it("names what could go on, with the command, for seven days", async () => {
	const engine = useEngine();
	await engine.run(single("fine", compute({ run: () => 1 })));
	const failed = await engine.run(broken);
	const waiting = await engine.run(single("asks", checkpoint()));
	expect(describeUnfinished(engine.runs, Date.now() + 6.9 * DAY_MS)?.split("\n")).toEqual([
		"Unfinished workflow runs:",
		`  asks (waiting): /workflow answer ${waiting.runId}`,
		`  broken (failed): /workflow resume ${failed.runId}`,
	]);
	expect(describeUnfinished(engine.runs, Date.now() + 7.1 * DAY_MS)).toBeUndefined();
});

it("leaves out a run that was rerun, and counts those past the fifth", async () => {
	const engine = useEngine();
	for (let count = 0; count < 6; count++) await engine.run(broken);
	const runId = engine.runs.resolve("last");
	await engine.run(broken, {}, { rerun: { runId } });
	const text = describeUnfinished(engine.runs);
	expect(text).not.toContain(runId);
	expect(text).toContain("and 1 more");
});
