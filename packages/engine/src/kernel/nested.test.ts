import { describe, expect, it } from "vitest";
import { openEngine, scratchStore, until, virtualEngine } from "../engine.fixture.ts";
import { createScriptedWorker } from "../index.ts";
import { add, agents, keys, manualWork, program } from "./plan.fixture.ts";

function parentOf(child, rest = {}) {
	return program({
		name: "parent",
		width: 1,
		start: () => [add("call")],
		async execute(task, attempt) {
			const view = await attempt.runNested(task.key, child, { from: task.key });
			if (view.status !== "completed") throw new Error(`The child is ${view.status}`);
			return view.finalOutput;
		},
		...rest,
	});
}

async function family(parentOptions = {}) {
	const storePath = scratchStore();
	const { clock, engine, finish } = virtualEngine({ storePath });
	const work = manualWork();
	const child = program({
		name: "child",
		width: 1,
		start: () => [add("a"), add("b")],
		execute: work.execute,
	});
	const parent = parentOf(child, parentOptions);
	const handle = await engine.start(parent);
	await until(() => work.started.length === 1);
	const childId = engine.runs.list()[0].runId;
	const other = openEngine({ storePath, clock });
	const both = () =>
		[handle.runId, childId]
			.map((id) => other.runs.summary(id))
			.map((run) => `${run.status} ${run.reason?.code ?? ""}`.trim());
	return { storePath, clock, engine, other, finish, work, child, parent, childId, both, ...handle };
}

describe("a nested run", () => {
	it("is linked to its parent, is never `last`, and cannot be resumed alone", async () => {
		const { engine, runId, childId, child } = await family();
		await engine.stop(runId);
		expect(engine.runs.summary(childId)).toMatchObject({ parentRunId: runId, relation: "nested" });
		expect(engine.runs.resolve("last")).toBe(runId);
		await expect(engine.resume(childId, child)).rejects.toThrow(`nested in ${runId}`);
		await engine.deleteRuns([runId]);
		expect(engine.runs.list()).toEqual([]);
	});

	it.each([
		["stop", "interrupted stopped"],
		["park", "interrupted parked"],
		["cancel", "cancelled cancelled"],
	])("shares its parent's %s", async (control, outcome) => {
		const { engine, runId, work, both } = await family();
		await engine[control](runId);
		expect(both()).toEqual([outcome, outcome]);
		expect(work.attempt("a").signal.aborted).toBe(true);
	});

	it.each(["runId", "childId"])(
		"pauses with its family by %s, and goes on where it was",
		async (target) => {
			const run = await family();
			const { engine, runId, work, parent, both } = run;
			await engine.pause(run[target]);
			work.finish("a");
			await run.done;
			expect(both()).toEqual(["paused requested", "paused requested"]);
			const { done } = await engine.resume(runId, parent);
			await until(() => work.started.length === 2);
			work.finish("b");
			expect((await done).view.finalOutput).toEqual({ call: { a: "a", b: "b" } });
			expect([work.started, engine.runs.list().length]).toEqual([["a", "b"], 2]);
		},
	);

	it("goes on when its parent's pause is called off", async () => {
		const { engine, runId, work, parent, both } = await family();
		await engine.pause(runId);
		await engine.resume(runId, parent);
		work.finish("a");
		await until(() => work.started.length === 2);
		expect(both()).toEqual(["running", "running"]);
	});

	it("goes on when the pause is called off just after it took hold of the child", async () => {
		const engine = openEngine();
		const work = manualWork();
		const closing = Promise.withResolvers();
		const parent = parentOf(
			program({
				width: 1,
				start: () => [add("a"), add("b")],
				execute: work.execute,
				close: () => closing.promise,
			}),
		);
		const { runId, done } = await engine.start(parent);
		await until(() => work.started.length === 1);
		await engine.pause(runId);
		work.finish("a");
		await until(() => engine.runs.list()[0].status === "paused");
		await engine.resume(runId, parent);
		closing.resolve();
		await until(() => work.started.length === 2);
		work.finish("b");
		expect((await done).view.status).toBe("completed");
	});

	it("that had already stopped is cancelled with its running parent", async () => {
		const { clock, engine, runId, both } = await family({
			start: () => [
				add("call", { timeoutMs: 1_000 }),
				{ type: "timer", key: "far", atMs: 2 ** 52 },
			],
		});
		await clock.advance(1_000);
		await engine.cancel(runId);
		expect(both()).toEqual(["cancelled cancelled", "cancelled cancelled"]);
	});

	it("is cancelled with a parent that nobody owns", async () => {
		const { engine, other, runId, both } = await family();
		await engine.close();
		await other.cancel(runId);
		expect(both()).toEqual(["cancelled cancelled", "cancelled cancelled"]);
	});

	it("hands its failure to the parent, whose resume retries only what failed", async () => {
		const { clock, engine, runId, work, parent, done, both } = await family();
		work.fail("a", new Error("Once"));
		await clock.advance(0);
		work.finish("b");
		await done;
		expect(both()).toEqual(["failed tasks", "failed tasks"]);
		await engine.resume(runId, parent);
		await until(() => work.started.length === 3);
		expect(work.started).toEqual(["a", "b", "a"]);
	});

	it("is parked when the task that called it times out", async () => {
		const run = await family({ start: () => [add("call", { timeoutMs: 1_000 })] });
		await run.finish(run);
		expect(run.both()).toEqual(["failed tasks", "interrupted parked"]);
	});

	it.each([
		["cancel", "cancelled"],
		["close", "interrupted"],
	])("that is still being set up at a %s starts no task", async (control, status) => {
		const storePath = scratchStore();
		const engine = openEngine({ storePath });
		const setUp = Promise.withResolvers();
		const child = program({ setUp: () => setUp.promise, start: () => [add("a")] });
		const { runId } = await engine.start(parentOf(child));
		const { runs } = openEngine({ storePath });
		const ended = engine[control](runId);
		await until(() => runs.summary(runId).status !== "running");
		setUp.resolve();
		await ended;
		expect(runs.view(runs.list()[0].runId)).toMatchObject({
			relation: "nested",
			status,
			tasks: [{ attempts: 0 }],
		});
	});

	it("is closed to an owner that has lost the parent", async () => {
		const { engine, runId, childId, work, done, parent, storePath } = await family({
			resume: () => [{ type: "end", status: "completed" }],
		});
		const later = virtualEngine({ storePath });
		await later.clock.jump(31_000);
		await later.finish(later.engine.resume(runId, parent));
		const events = engine.runs.events(childId);
		work.finish("a");
		await expect(done).rejects.toMatchObject({ code: "claim_lost" });
		expect([engine.runs.events(childId), work.started]).toEqual([events, ["a"]]);
	});

	it("cannot be started by an owner that has lost the parent", async () => {
		const storePath = scratchStore();
		const { engine } = virtualEngine({ storePath });
		const setUp = Promise.withResolvers();
		const { runId, done } = await engine.start(parentOf(program({ setUp: () => setUp.promise })));
		const later = virtualEngine({ storePath });
		await later.clock.jump(31_000);
		await later.engine.stop(runId);
		setUp.resolve();
		await expect(done).rejects.toMatchObject({ code: "claim_lost" });
		expect(engine.runs.list()).toHaveLength(1);
	});

	it("spends from its parent's budget, beside its siblings", async () => {
		const worker = createScriptedWorker(() => ({ text: "ok", usage: { tokens: 1, costUsd: 0.1 } }));
		const { engine, finish } = virtualEngine({ worker });
		const parent = parentOf(agents(5), { width: 4, start: () => keys(4).map((key) => add(key)) });
		const first = await finish(engine.start(parent, {}, { budget: { usd: 1 } }));
		expect(first.view).toMatchObject({
			status: "paused",
			reason: { code: "budget" },
			usage: { tokens: 10 },
		});
		const { view } = await finish(engine.resume(first.runId, parent, { budget: { usd: 5 } }));
		expect(view).toMatchObject({ status: "completed", usage: { tokens: 20 } });
		expect(worker.requests).toHaveLength(20);
	});
});
