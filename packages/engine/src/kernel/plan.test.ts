import { describe, expect, it, vi } from "vitest";
import {
	eventTypes,
	never,
	openEngine,
	scratchStore,
	statuses,
	virtualEngine,
} from "../engine.fixture.ts";
import { TaskError } from "../index.ts";
import { add, keys, manualWork, program } from "./plan.fixture.ts";

describe("the plan contract", () => {
	it("tells a plan every event, and carries out every change", async () => {
		const { clock, engine, finish } = virtualEngine();
		const heard = [];
		const answers = {
			start: [
				...["runs", "given", "failed", "skipped", "cancelled", "blocked", "dropped"].map((key) =>
					add(key),
				),
				{ type: "adopt", task: { key: "adopted", group: "work" }, output: 1 },
				{ type: "journal", entry: "first" },
				{ type: "timer", key: "bell", atMs: clock.now() + 5_000 },
				{ type: "timer", key: "cleared", atMs: clock.now() + 1 },
				{ type: "timer", key: "cleared" },
			],
			"ready runs": [{ type: "hash", key: "runs", inputHash: "h" }],
			"ready given": [{ type: "complete", key: "given", output: 2, detail: "by_plan" }],
			"ready failed": [{ type: "fail", key: "failed", detail: "bad", message: "No." }],
			"ready skipped": [{ type: "skip", key: "skipped", detail: "unneeded" }],
			"ready cancelled": [{ type: "cancel", key: "cancelled", detail: "fail_fast" }],
			"ready blocked": [{ type: "block", key: "blocked", detail: "consent" }],
			"ready dropped": [{ type: "supersede", key: "dropped" }],
			"signal runs": [{ type: "journal", entry: "signalled" }],
			"timer bell": [1, 2].map((n) => ({
				type: "notify",
				key: "n",
				kind: "progress",
				message: `Ring ${n}`,
			})),
			idle: [{ type: "end", status: "blocked", reason: { code: "consent", message: "Ask." } }],
		};
		const on = (event) => {
			const name = [event.type, event.task?.key ?? event.key].filter(Boolean).join(" ");
			heard.push(event.type === "resume" ? event : name);
			return answers[name];
		};
		const handlers = ["start", "resume", "ready", "settled", "signal", "timer", "idle"];
		const plan = program({
			...Object.fromEntries(handlers.map((type) => [type, on])),
			execute: async (task, attempt) => {
				await attempt.signalPlan("half");
				return task.key;
			},
		});

		const first = await finish(engine.start(plan, {}, { conversationId: "c" }));
		expect(first.view).toMatchObject({
			status: "blocked",
			counts: { total: 7, completed: 3, failed: 1 },
		});
		expect(statuses(first.view)).toEqual({
			runs: "completed",
			given: "completed",
			failed: "failed",
			skipped: "skipped",
			cancelled: "cancelled",
			blocked: "blocked",
			adopted: "completed",
		});
		expect(heard.slice(0, 2)).toEqual(["start", "settled adopted"]);
		expect(heard.slice(-4)).toEqual(["signal runs", "settled runs", "timer bell", "idle"]);
		expect(engine.outbox.pending("c")).toMatchObject([{ message: "Ring 1" }]);

		Object.assign(answers, {
			resume: [{ type: "retry", key: "blocked" }, { type: "retry", key: "runs" }, add("dropped")],
			"ready blocked": [],
			"ready dropped": [],
			idle: [{ type: "end", status: "completed", finalOutput: "done" }],
		});
		const { view } = await finish(engine.resume(first.runId, plan));
		expect(heard).toContainEqual({ type: "resume", journal: ["first", "signalled"] });
		expect(view).toMatchObject({ status: "completed", finalOutput: "done" });
		expect(engine.runs.task(first.runId, "runs")).toMatchObject({
			status: "completed",
			attempts: 1,
		});
		expect(engine.runs.task(first.runId, "dropped")).toMatchObject({
			taskId: "task-7",
			output: "dropped",
		});
	});

	it("lets a parent await its children at a width of one", async () => {
		const { engine, finish } = virtualEngine();
		const plan = program({
			width: 1,
			start: () => [add("parent")],
			signal: ({ signal }) => signal.map((key) => add(key)),
			async execute(task, attempt) {
				if (task.key !== "parent") return task.key.toUpperCase();
				await attempt.signalPlan(["a", "b"]);
				return (await attempt.waitFor(["a", "b"])).map(({ output }) => output);
			},
		});
		expect((await finish(engine.start(plan))).view.finalOutput.parent).toEqual(["A", "B"]);
	});

	it("wakes a parent whose child the plan settles when idle", async () => {
		const { engine, finish } = virtualEngine();
		let idles = 0;
		const plan = program({
			start: () => [add("gate"), add("child", { dependsOn: ["gate"] }), add("parent")],
			ready: ({ task }) =>
				task.key === "gate" ? [{ type: "block", key: "gate", detail: "x" }] : [],
			idle: () => [
				idles++
					? { type: "end", status: "completed" }
					: { type: "skip", key: "child", detail: "x" },
			],
			execute: async (_task, attempt) => (await attempt.waitFor(["child"]))[0].status,
		});
		const { runId, view } = await finish(engine.start(plan));
		expect([view.status, engine.runs.task(runId, "parent").output]).toEqual([
			"completed",
			"skipped",
		]);
	});

	it("holds a pending parent back until the children that it was given have ended", async () => {
		const { engine, finish } = virtualEngine();
		const order = [];
		const plan = program({
			start: () => [add("fan", { structural: true }), add("after", { dependsOn: ["fan"] })],
			ready({ task }, run) {
				if (task.key !== "fan") return [];
				if (run.task("t0")) return [{ type: "complete", key: "fan", output: null }];
				return keys(3).map((key) => add(key, { parent: "fan" }));
			},
			execute: (task) => order.push(task.key),
		});
		expect((await finish(engine.start(plan))).view.counts.total).toBe(4);
		expect(order).toEqual(["t0", "t1", "t2", "after"]);
	});

	it("keeps to the widths of the run, of a group and of its container", async () => {
		const { clock, engine, finish } = virtualEngine();
		const now = { all: 0, box: 0, a: 0, b: 0, c: 0 };
		const most = { ...now };
		const plan = program({
			width: 5,
			groups: [
				{ id: "box", kind: "dag", width: 3 },
				{ id: "a", kind: "task", parent: "box", width: 2 },
				{ id: "b", kind: "task", parent: "box" },
				{ id: "c", kind: "task" },
			],
			start: () =>
				["a", "b", "c"].flatMap((group) => keys(9, group).map((key) => add(key, { group }))),
			async execute({ group }) {
				const places = ["all", group, ...(group === "c" ? [] : ["box"])];
				for (const place of places) most[place] = Math.max(most[place], ++now[place]);
				await clock.sleep(10);
				for (const place of places) now[place]--;
				return null;
			},
		});
		await finish(engine.start(plan));
		expect(most).toMatchObject({ all: 5, box: 3, a: 2 });
	});

	it.each(["complete", "fail", "cancel", "supersede"])(
		"aborts a running task on %s, and drops its late result",
		async (type) => {
			const { clock, engine, finish } = virtualEngine();
			const work = manualWork();
			const plan = program({
				start: () => [add("slow"), add("quick"), add("last")],
				settled: ({ task }) =>
					task.key === "quick" ? [{ type, key: "slow", detail: "x", output: "given" }] : [],
				execute: work.execute,
			});
			const handle = await engine.start(plan);
			work.finish("quick");
			await clock.advance(0);
			expect(work.attempt("slow").signal.aborted).toBe(true);
			work.finish("slow", "late");
			work.finish("last");
			await finish(handle);
			expect(engine.runs.task(handle.runId, "slow").output).toBe(
				type === "complete" ? "given" : undefined,
			);
		},
	);

	it("fires a timer for the next owner", async () => {
		const { clock, engine, finish } = virtualEngine();
		const atMs = clock.now() + 60_000;
		const plan = program({
			start: () => [{ type: "timer", key: "bell", atMs }],
			timer: () => [{ type: "end", status: "completed", finalOutput: clock.now() }],
		});
		const { runId } = await engine.start(plan);
		await engine.park(runId);
		await clock.advance(10_000);
		expect((await finish(engine.resume(runId, plan))).view.finalOutput).toBe(atMs);
	});

	it.each([
		["adds a key twice", { start: () => [add("a"), add("a")] }, /"a" twice/],
		[
			"names an unknown task",
			{ start: () => [add("a", { dependsOn: ["b"] })] },
			/"b", which does not exist/,
		],
		[
			"settles a task again",
			{ start: () => [add("a")], settled: () => [{ type: "skip", key: "a", detail: "x" }] },
			/which is completed/,
		],
		["has nothing to say when idle", { idle: () => [] }, /nothing to run/],
		["asks for a width of zero", { width: 0 }, /at least 1/],
	])("fails the run of a plan that %s", async (_what, handlers, message) => {
		const { view } = await openEngine().run(program(handlers));
		expect(view).toMatchObject({
			status: "failed",
			reason: { code: "plan_error", message: expect.stringMatching(message) },
		});
	});

	it("stores nothing for a start that the program refuses, and leaves a refused resume as it was", async () => {
		const engine = openEngine();
		const refusing = program({ setUp: () => Promise.reject(new Error("No such model")) });
		await expect(engine.start(refusing)).rejects.toThrow("No such model");
		expect(engine.runs.list()).toEqual([]);

		const plan = program({ start: () => [add("a")] });
		const { runId, view } = await engine.run(plan, {}, { parked: true });
		await expect(engine.resume(runId, refusing)).rejects.toThrow("No such model");
		expect(engine.runs.view(runId)).toEqual(view);
		expect((await (await engine.resume(runId, plan)).done).view.status).toBe("completed");
	});

	it("names a failure by its TaskError, and survives whatever else is thrown", async () => {
		const thrown = {
			named: new TaskError("schema", "Bad shape"),
			blocked: new TaskError("consent", "Ask first", { status: "blocked" }),
			bare: Object.create(null),
			text: "plain",
		};
		const plan = program({
			start: () => Object.keys(thrown).map((key) => add(key)),
			execute: (task) => Promise.reject(thrown[task.key]),
		});
		expect((await openEngine().run(plan)).view.tasks).toMatchObject([
			{ status: "failed", statusDetail: "schema", error: { message: "Bad shape" } },
			{ status: "blocked", statusDetail: "consent" },
			{ status: "failed", error: { message: expect.stringContaining("no text form") } },
			{ status: "failed", error: { message: "plain" } },
		]);
	});

	it("keeps artifacts and documents, and shows a running task's activity", async () => {
		const storePath = scratchStore();
		const engine = openEngine({ storePath });
		const plan = program({
			documents: { "spec.json": "{}" },
			start: () => [add("a")],
			async execute(_task, attempt, run) {
				attempt.appendArtifact("log", "lost");
				attempt.saveArtifact("log", "one ");
				attempt.appendArtifact("log", "two");
				attempt.reportActivity("reading");
				await run.saveDocument("sources/a", "é".repeat(20_000));
				return never();
			},
		});
		const { runId } = await engine.start(plan);
		const { runs } = openEngine({ storePath });
		await expect
			.poll(() => runs.task(runId, "a"))
			.toMatchObject({ artifacts: { log: "one two" }, activity: { text: "reading" } });
		expect(runs.documentNames(runId)).toEqual(["sources/a", "spec.json"]);
		expect(runs.document(runId, "sources/a")).toHaveLength(20_000);
	});

	it("announces events in order once they are stored, whatever a listener or a plan's hook throws", async () => {
		const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
		const engine = openEngine();
		const heard = [];
		const fail = () => {
			throw new Error("Oops");
		};
		engine.subscribe(fail);
		engine.subscribe((event) =>
			heard.push(engine.runs.events(event.runId)[event.seq - 1] && event),
		);
		const { runId } = await engine.run(
			program({ start: () => [add("a")], committed: fail, close: fail }),
		);
		expect(heard).toEqual(engine.runs.events(runId));
		expect(eventTypes(engine, runId)).toEqual([
			"run_started",
			"task_started",
			"task_completed",
			"run_completed",
		]);
		expect(warn).toHaveBeenCalled();
		warn.mockRestore();
	});
});
