import { existsSync } from "node:fs";
import { Store } from "@piw/store-sqlite";
import { describe, expect, it, vi } from "vitest";
import {
	chain,
	never,
	openEngine,
	scratchStore,
	statuses,
	until,
	virtualEngine,
} from "../engine.fixture.ts";
import { action, type ConversationHost, checkpoint, compute, TaskError } from "../internal.ts";
import { add, keys, manualWork, program } from "./plan.fixture.ts";

async function threeTasks(options = {}) {
	const { clock, engine, finish } = virtualEngine(options);
	const work = manualWork();
	const plan = program({
		width: 2,
		start: () => keys(3).map((key) => add(key)),
		execute: work.execute,
	});
	const handle = await engine.start(plan);
	return { clock, engine, finish, work, plan, ...handle };
}

describe.each(["its owner", "another engine"])("control by %s", (who) => {
	async function controlled() {
		const storePath = scratchStore();
		const run = await threeTasks({ storePath });
		return {
			...run,
			remote: who === "its owner" ? run.engine : openEngine({ storePath, clock: run.clock }),
		};
	}

	it("pauses once the running tasks have finished, and keeps their results", async () => {
		const { remote, runId, work, done } = await controlled();
		await remote.pause(runId);
		expect(remote.runs.view(runId)).toMatchObject({
			status: "running",
			pausing: { code: "requested" },
		});
		work.finish("t0");
		work.finish("t1");
		expect(statuses((await done).view)).toEqual({
			t0: "completed",
			t1: "completed",
			t2: "pending",
		});
		expect(await remote.wait(runId)).toMatchObject({
			status: "paused",
			reason: { code: "requested" },
		});
	});

	it("stops at once, and a resume takes up what was unfinished", async () => {
		const { remote, runId, work, plan, done } = await controlled();
		work.finish("t0");
		await until(() => work.started.length === 3);
		await remote.stop(runId);
		expect(statuses((await done).view)).toEqual({
			t0: "completed",
			t1: "interrupted",
			t2: "interrupted",
		});
		expect(work.attempt("t1").signal.aborted).toBe(true);
		await remote.resume(runId, plan);
		expect(work.started.slice(3)).toEqual(["t1", "t2"]);
		expect(work.attempt("t1").resumed).toBe(true);
	});

	it("cancels for good", async () => {
		const { remote, runId, plan, done } = await controlled();
		await remote.cancel(runId);
		expect(Object.values(statuses((await done).view))).toEqual(Array(3).fill("cancelled"));
		for (const refused of [
			() => remote.resume(runId, plan),
			() => remote.pause(runId),
			() => remote.stop(runId),
		]) {
			await expect(refused()).rejects.toMatchObject({ code: "wrong_status" });
		}
	});

	it("refuses to resume a run that is running", async () => {
		const { remote, runId, plan } = await controlled();
		await expect(remote.resume(runId, plan)).rejects.toMatchObject({ code: "claimed" });
	});
});

describe("a pause", () => {
	it("is called off by a resume that comes before it has taken hold", async () => {
		const { clock, engine, runId, work, plan, done } = await threeTasks();
		await engine.pause(runId);
		work.finish("t0");
		await clock.advance(0);
		expect((await engine.resume(runId, plan)).done).toBe(done);
		expect(work.started).toEqual(["t0", "t1", "t2"]);
		expect(engine.runs.view(runId).pausing).toBeUndefined();
	});

	it("lets a run complete whose last task was running", async () => {
		const { engine, runId, work, done } = await threeTasks();
		work.finish("t0");
		await until(() => work.started.length === 3);
		await engine.pause(runId);
		work.finish("t1");
		work.finish("t2");
		expect((await done).view.status).toBe("completed");
	});

	it("stays a pause when the last task turns out blocked", async () => {
		const engine = openEngine();
		const work = manualWork();
		const { runId, done } = await engine.start(
			program({ start: () => [add("a")], execute: work.execute }),
		);
		await engine.pause(runId);
		work.fail("a", new TaskError("consent", "Ask first", { status: "blocked" }));
		expect((await done).view.status).toBe("paused");
	});

	it("survives the engine's closing, so that nothing resumes the run unasked", async () => {
		const { engine, runId, done } = await threeTasks();
		await engine.pause(runId);
		await engine.close();
		expect((await done).view.status).toBe("paused");
	});
});

describe("a resume that is refused", () => {
	const broken = () => {
		throw new Error("Broken");
	};

	it.each([
		["its set-up", { setUp: broken }],
		["its plan", { resume: broken }],
		["its tasks", {}, "tasks"],
		["its journal", {}, "journal"],
	])("changes nothing when %s cannot be taken up", async (_what, faults, unreadable) => {
		const { clock, engine, runId, work, finish } = await threeTasks();
		await engine.stop(runId);
		const stored = () => [engine.runs.view(runId), engine.runs.events(runId)];
		const before = stored();
		const queries = Object.getPrototypeOf(new Store().read);
		const damage = unreadable && vi.spyOn(queries, unreadable).mockImplementation(broken);
		const refused = engine.resume(runId, program({ execute: work.execute, ...faults }));
		await expect(refused).rejects.toThrow("Broken");
		damage?.mockRestore();
		expect(stored()).toEqual(before);

		await clock.advance(60_000);
		await engine.pause(runId);
		expect(work.started).toEqual(["t0", "t1"]);
		const { view } = await finish(engine.resume(runId, program({})));
		expect(view.status).toBe("completed");
	});

	it.each([
		[{ name: "other" }, {}],
		[{}, { budget: { usd: -1 } }],
	])("does not call a pause off: %o, %o", async (workflow, options) => {
		const { engine, runId, work, plan, done } = await threeTasks();
		await engine.pause(runId);
		await expect(engine.resume(runId, { ...plan, ...workflow }, options)).rejects.toThrow();
		work.finish("t0");
		work.finish("t1");
		expect((await done).view).toMatchObject({ status: "paused", counts: { completed: 2 } });
	});
});

it("gives a plan its run's summary from the start", async () => {
	const start = (_event, run) => [{ type: "end", status: "completed", finalOutput: run.summary() }];
	const { runId, view } = await openEngine().run(program({ start }));
	expect(view.finalOutput).toMatchObject({ runId, workflow: "test", status: "running" });
});

describe("a run that nobody owns", () => {
	it.each([
		["pause", "paused", "requested"],
		["stop", "interrupted", "stopped"],
		["cancel", "cancelled", "cancelled"],
	])("obeys %s", async (control, status, code) => {
		const { engine, runId } = await threeTasks();
		await engine.park(runId);
		await engine[control](runId);
		expect(engine.runs.summary(runId)).toMatchObject({ status, reason: { code } });
	});

	it("can be cancelled at a checkpoint, and then takes no answer", async () => {
		const engine = openEngine();
		const workflow = chain({ gate: checkpoint() });
		const { runId } = await engine.run(workflow);
		await engine.cancel(runId);
		await expect(engine.answer(runId, workflow, {})).rejects.toMatchObject({
			code: "wrong_status",
		});
	});

	it("can be deleted, unlike one that is running", async () => {
		const { engine, runId } = await threeTasks();
		await expect(engine.deleteRuns([runId])).rejects.toMatchObject({ code: "claimed" });
		await engine.stop(runId);
		await engine.deleteRuns([runId]);
		expect(engine.runs.list()).toEqual([]);
	});
});

it("stores a run once, even if it is stopped from within the transaction that creates it", async () => {
	const engine = openEngine();
	let firstId = "";
	const first = program({
		start(_event, run) {
			firstId = run.runId;
			return [add("a")];
		},
		execute: never,
	});
	// An idle plan is asked while its commit is being built.
	const second = program({
		idle: () => engine.stop(firstId) && [{ type: "end", status: "completed" }],
	});
	const results = await Promise.all([engine.run(first), engine.run(second)]);
	expect(results.map(({ view }) => view.status)).toEqual(["interrupted", "completed"]);
});

it("counts a cancellation as done when the owner gets there first", async () => {
	const storePath = scratchStore();
	const { clock, engine, runId } = await threeTasks({ storePath });
	const spy = vi.spyOn(Store.prototype, "claim").mockImplementationOnce(async function (...args) {
		spy.mockRestore();
		await engine.cancel(runId);
		return this.claim(...args);
	});
	await expect(openEngine({ storePath, clock }).cancel(runId)).resolves.toBeUndefined();
});

it("creates no store for a command on a run that does not exist", async () => {
	const storePath = scratchStore();
	const engine = openEngine({ storePath });
	const workflow = chain({ gate: checkpoint() });
	for (const command of ["stop", "resume", "answer"]) {
		await expect(engine[command]("workflow_x", workflow, {})).rejects.toMatchObject({
			code: "run_not_found",
		});
	}
	expect(existsSync(storePath)).toBe(false);
});

describe("closing the engine", () => {
	const timers = () => process.getActiveResourcesInfo().filter((name) => name === "Timeout").length;

	it("leaves a resumable run, whichever turn of the event loop it comes in", async () => {
		for (let turns = 0; turns < 8; turns++) {
			const storePath = scratchStore();
			const step = compute({ run: ({ state }) => state.steps.length });
			const workflow = chain({ a: step, b: step, c: step, d: step });
			const engine = openEngine({ storePath });
			const started = engine.start(workflow);
			for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
			await Promise.all([engine.close(), engine.close()]);
			let result = await (await started).done;
			if (result.view.status !== "completed") {
				expect(result.view.reason.code).toBe("parked");
				result = await (await openEngine({ storePath }).resume(result.runId, workflow)).done;
			}
			expect(result.state.outputs).toEqual({ a: 0, b: 1, c: 2, d: 3 });
		}
	});

	it("may be asked for by a node or by a listener", async () => {
		const engine = openEngine();
		engine.subscribe(({ type }) => type === "run_interrupted" && engine.close());
		const { view } = await engine.run(chain({ a: action({ run: () => engine.close() }) }));
		expect(view.reason.code).toBe("parked");
	});

	it("leaves no timer, and refuses new work", async () => {
		const before = timers();
		const engine = openEngine();
		const workflow = chain({ a: action({ run: never }) });
		await engine.start(workflow);
		expect(timers()).toBeGreaterThan(before);
		await engine.close();
		expect(timers()).toBeLessThanOrEqual(before);
		await expect(engine.start(workflow)).rejects.toMatchObject({ code: "engine_closed" });
	});
});

it("refuses a woken owner its next request, tool call and command, before any commit fails", async () => {
	const storePath = scratchStore();
	let host: ConversationHost | undefined;
	const worker = {
		name: "idle",
		check: async () => ({ model: "test/idle", priced: true }),
		async open(_settings, given) {
			host = given;
			return { send: never, retry: never, abort() {}, async close() {} };
		},
	};
	const { clock, engine } = virtualEngine({ storePath, worker });
	const opened = Promise.withResolvers();
	const execute = async (_task, attempt) => {
		await attempt.openAgent({ settings: { cwd: "." } });
		opened.resolve(attempt.signal);
		return never();
	};
	const { runId, done } = await engine.start(program({ start: () => [add("t")], execute }));
	const signal = await opened.promise;
	await expect(host.beforeTool({ name: "bash" })).resolves.toBeUndefined();

	const other = new Store(storePath);
	const later = clock.now() + 32_000;
	await other.claim(runId, { now: later, until: later + 30_000 });
	other.close();
	vi.spyOn(clock, "now").mockReturnValue(later);
	expect(() => signal.throwIfAborted()).toThrow("no longer owns");
	await expect(host.beforeTool({ name: "bash" })).rejects.toThrow("no longer owns");
	await expect(host.admit()).rejects.toThrow("no longer owns");
	await expect(done).rejects.toThrow("no longer owns");
});
