import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { chain, never, openEngine, progress, scratchStore } from "./engine.fixture.ts";
import {
	action,
	agent,
	checkpoint,
	compute,
	createScriptedWorker,
	notify,
	shell,
	WorkflowEngine,
} from "./index.ts";

describe("WorkflowEngine", () => {
	it("runs every kind of node, and a checkpoint's answer continues the run", async () => {
		const worker = createScriptedWorker(() => ({
			submit: { n: 2 },
			usage: { tokens: 7, costUsd: 0.5 },
		}));
		const engine = openEngine({ storePath: scratchStore(), worker });
		const workflow = chain({
			sum: compute({ run: ({ input }) => input.a + 1 }),
			report: action({ run: async (c) => (await c.publishUpdate(progress(5))).key }),
			echo: shell({ exec: () => ({ command: "echo", args: ["$HOME é"] }), parse: (r) => r.stdout }),
			ask: agent({ prompt: () => "Pick a number" }),
			tell: notify({ message: ({ outputs }) => `Picked ${outputs.ask.n}` }),
			gate: checkpoint({ summary: "Go on?" }),
			last: compute({ run: ({ input, outputs }) => [input, outputs.sum] }),
		});

		const first = await engine.run(workflow, { a: 1 }, { conversationId: "c1" });
		expect(first.view).toMatchObject({
			status: "waiting",
			waitingOn: { nodeId: "gate", summary: "Go on?" },
			usage: { tokens: 7, costUsd: 0.5 },
			progress: [{ key: "overall", data: { completed: 5 } }],
		});
		expect(first.state.outputs).toMatchObject({ sum: 2, report: "overall", echo: "$HOME é\n" });
		expect(engine.outbox.pending("c1")).toMatchObject([{ message: "Picked 2" }]);

		const second = await (await engine.answer(first.runId, workflow, { yes: true })).done;
		expect(second.view).toMatchObject({
			status: "completed",
			finalOutput: [{ yes: true }, 2],
			parentRunId: first.runId,
			relation: "continuation",
			updates: [],
		});
		expect(second.state.steps).toHaveLength(7);
		expect(engine.runs.summary(first.runId)).toMatchObject({
			status: "completed",
			continuedBy: second.runId,
		});
	});

	it("parks on close, and another engine repeats only the interrupted node", async () => {
		const storePath = scratchStore();
		const visits = [];
		const workflow = chain({
			a: compute({ run: () => visits.push("a") }),
			b: action({ run: () => (visits.push("b") === 2 ? never() : "done") }),
		});
		const first = openEngine({ storePath });
		const { runId, done } = await first.start(workflow);
		await expect.poll(() => visits).toEqual(["a", "b"]);
		await first.close();
		expect((await done).view).toMatchObject({ status: "interrupted", reason: { code: "parked" } });

		const { view } = await (await openEngine({ storePath }).resume(runId, workflow)).done;
		expect(view).toMatchObject({ status: "completed", tasks: [{ attempts: 1 }, { attempts: 2 }] });
		expect(visits).toEqual(["a", "b", "b"]);
	});

	it("stops a run that another engine drives", async () => {
		const storePath = scratchStore();
		const { runId, done } = await openEngine({ storePath }).start(
			chain({ a: action({ run: never }) }),
		);
		await openEngine({ storePath }).stop(runId);
		expect((await done).view).toMatchObject({ status: "interrupted", reason: { code: "stopped" } });
	});

	it("refuses to be made with no store, and makes no file for one in memory", async () => {
		for (const options of [undefined, {}, { storePath: undefined }]) {
			expect(() => new WorkflowEngine(options)).toThrow(/storePath is required.*":memory:"/);
		}
		const engine = openEngine({ storePath: ":memory:" });
		await engine.run(chain({ one: compute({ run: () => 1 }) }));
		expect([engine.runs.list().length, existsSync(":memory:")]).toEqual([1, false]);
	});

	it("refuses an option that it does not know, and starts nothing", async () => {
		expect(() => openEngine({ store: "runs.sqlite" })).toThrow(
			/store is not a known field.*storePath/,
		);
		expect(() => openEngine({ storePath: "" })).toThrow("storePath must not be blank");
		const engine = openEngine();
		const workflow = chain({ wait: checkpoint() });
		const refused = { code: "invalid_input", message: expect.stringContaining("budgetUsd") };
		await expect(engine.start(workflow, {}, { budgetUsd: 1 })).rejects.toMatchObject(refused);
		const { runId } = await engine.run(workflow);
		await expect(engine.resume(runId, workflow, { budgetUsd: 1 })).rejects.toMatchObject(refused);
		await expect(engine.answer(runId, workflow, 1, { budgetUsd: 1 })).rejects.toMatchObject(
			refused,
		);
		expect(engine.runs.list()).toMatchObject([{ status: "waiting" }]);
	});

	it("starts no run in a store that was deleted, and moves to the one that took its place", async () => {
		const storePath = scratchStore();
		const [engine, other] = [openEngine({ storePath }), openEngine({ storePath })];
		const quick = chain({ one: compute({ run: () => 1 }) });
		const busy = await engine.start(chain({ wait: action({ run: never }) }));
		rmSync(dirname(storePath), { recursive: true });
		await expect(engine.start(quick)).rejects.toThrow("was deleted or replaced");

		await engine.cancel(busy.runId);
		await busy.done;
		const runIds = [(await other.run(quick)).runId, (await engine.run(quick)).runId];
		const stored = openEngine({ storePath }).runs.list();
		expect(stored.map(({ runId }) => runId).reverse()).toEqual(runIds);
	});

	it("creates no file until something is written", () => {
		const storePath = scratchStore();
		expect(openEngine({ storePath }).runs.list()).toEqual([]);
		expect(existsSync(dirname(storePath))).toBe(false);
	});
});
