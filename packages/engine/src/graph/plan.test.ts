import { describe, expect, it, vi } from "vitest";
import { chain, never, openEngine, until, virtualEngine } from "../engine.fixture.ts";
import {
	action,
	agent,
	checkpoint,
	compute,
	createScriptedWorker,
	defineWorkflow,
	notify,
} from "../index.ts";

const DAY_MS = 86_400_000;
const gives = (value) => compute({ run: () => value });
const fails = compute({ run: () => Promise.reject(new Error("Broken")) });

function branch(start, on, cases) {
	const targets = Object.values(cases).map((id) => [
		id,
		compute({ run: (c) => [id, c.results.start.outcome] }),
	]);
	return defineWorkflow({
		name: "branch",
		startAt: "start",
		nodes: { start, ...Object.fromEntries(targets) },
		edges: [{ from: "start", switch: { on, cases } }],
	});
}

describe("records", () => {
	it("shows a node the input, outputs, results and state so far", async () => {
		const { clock, engine, finish } = virtualEngine({ cwd: "/somewhere" });
		const workflow = chain(
			{
				a: action({ run: () => clock.sleep(250) }),
				b: compute({
					run: ({ input, outputs, results, state, cwd }) => ({
						input,
						outputs,
						results,
						state,
						cwd,
					}),
				}),
			},
			{
				input: (raw) => ({ n: Number(raw) }),
				title: ({ input, workflowName }) => `${workflowName} ${input.n}`,
			},
		);
		const { runId, state } = await finish(engine.start(workflow, "7"));
		const step = {
			attemptId: expect.any(String),
			nodeId: "a",
			nodeType: "action",
			outcome: "ok",
			startedAt: "2026-01-01T00:00:00.000Z",
			finishedAt: "2026-01-01T00:00:00.250Z",
			output: null,
		};
		expect(state.finalOutput).toMatchObject({
			input: { n: 7 },
			outputs: { a: null },
			results: { a: { ...step, durationMs: 250 } },
			state: {
				runId,
				runTitle: "chain 7",
				status: "running",
				currentNode: "b",
				currentAttemptId: state.results.b.attemptId,
			},
			cwd: "/somewhere",
		});
		expect(state.steps[0]).toEqual({ ...step, prompt: null, action: { actionType: "function" } });
		expect(state.finalOutput.state.steps).toEqual([state.steps[0]]);
		expect(state).toMatchObject({ status: "completed", finishedAt: step.finishedAt });
	});

	it("removes a node's output when a later visit fails", async () => {
		const run = ({ outputs }) => ("a" in outputs ? Promise.reject(new Error("Second")) : 1);
		const { state } = await openEngine().run(
			defineWorkflow({
				name: "twice",
				startAt: "a",
				nodes: { a: compute({ run }), b: compute({ run: (c) => [c.outputs, c.results.a.error] }) },
				edges: [{ from: "a", switch: { on: "$result.outcome", cases: { ok: "a", failed: "b" } } }],
			}),
		);
		expect(state.finalOutput).toEqual([{}, "Second"]);
	});

	it.each([new Date(), Number.NaN, undefined])(
		"refuses %s inside an input or an output",
		async (value) => {
			const engine = openEngine();
			const workflow = chain({ a: gives({ value }) });
			await expect(engine.run(workflow, { value })).rejects.toMatchObject({
				code: "invalid_input",
			});
			expect(engine.runs.list()).toEqual([]);
			expect((await engine.run(workflow)).state.error).toMatch(/^a failed: output\.value/);
		},
	);

	it("keeps the author's file and line for a failure", async () => {
		const { view } = await openEngine().run(chain({ a: fails }));
		expect(view.tasks[0].error.stack).toMatch(/plan\.test\.ts:\d+/);
	});

	it("tells a running node that a pause waits for it", async () => {
		const engine = openEngine();
		const run = (c) => until(() => c.state.paused);
		const { runId, done } = await engine.start(chain({ a: action({ run }), b: gives(1) }));
		await engine.pause(runId);
		expect((await done).state).toMatchObject({
			paused: true,
			outputs: { a: true },
			currentNode: "b",
		});
	});
});

describe("edges", () => {
	it.each([
		["$.a.b", "x"],
		["$output.a.b", 3],
		["$.a.b", false],
	])("switches on %s, which is %s", async (on, b) => {
		const { state } = await openEngine().run(
			branch(gives({ a: { b } }), on, { [b]: "hit", other: "miss" }),
		);
		expect(state.finalOutput).toEqual(["hit", "ok"]);
	});

	it.each(["z", "toString", null, {}])("fails the run when %o has no case", async (a) => {
		const { view } = await openEngine().run(branch(gives({ a }), "$.a", { x: "hit", null: "hit" }));
		expect(view).toMatchObject({ status: "failed", reason: { code: "no_route" } });
	});

	it.each([
		["failed", fails],
		["timed_out", action({ run: never, timeoutMs: 5 })],
	])("routes a node that %s only by $result", async (outcome, node) => {
		const { engine, finish } = virtualEngine();
		const end = async (on, cases) => (await finish(engine.start(branch(node, on, cases)))).state;
		expect((await end("$result.outcome", { [outcome]: "handler" })).finalOutput).toEqual([
			"handler",
			outcome,
		]);
		expect((await end("$result.outcome", { ok: "next" })).status).toBe(outcome);
		expect((await end("$.outcome", { [outcome]: "handler" })).status).toBe(outcome);
	});

	it("never routes a cancellation", async () => {
		const engine = openEngine();
		const { runId, done } = await engine.start(
			branch(action({ run: never }), "$result.outcome", { cancelled: "after" }),
		);
		await engine.cancel(runId);
		expect((await done).state).toMatchObject({
			status: "cancelled",
			steps: [{ outcome: "cancelled" }],
		});
	});

	it("fails a run that needs a 101st step", async () => {
		const { view, state } = await openEngine().run(
			chain({ a: gives(1) }, { edges: [{ from: "a", to: "a" }] }),
		);
		expect([view.reason.code, state.steps.length]).toEqual(["max_steps", 100]);
	});
});

describe("time", () => {
	it.each([
		["15 minutes by default", undefined, 900_000],
		["30 days", 30 * DAY_MS, 30 * DAY_MS],
		["what a callback says", ({ input }) => input.ms, 60_000],
		["30 seconds, if the callback hangs", never, 30_000],
	])("times a node out after %s, without waiting for it", async (_what, timeoutMs, afterMs) => {
		const { engine, finish } = virtualEngine();
		const { state } = await finish(
			engine.start(chain({ a: action({ timeoutMs, run: never }) }), { ms: 60_000 }),
		);
		expect(state).toMatchObject({ status: "timed_out", results: { a: { durationMs: afterMs } } });
	});

	it("has no limit for null, and sleeps until a wall time that a laptop's sleep may pass", async () => {
		const { clock, engine } = virtualEngine();
		const run = (c) => c.sleepUntil(c.now() + 100 * DAY_MS);
		const { runId, done } = await engine.start(chain({ a: action({ timeoutMs: null, run }) }));
		await clock.advance(50 * DAY_MS);
		expect(engine.runs.summary(runId).status).toBe("running");
		await clock.jump(50 * DAY_MS);
		expect((await done).view.status).toBe("completed");
	});

	it("lasts 30 days on the system clock, beyond what one setTimeout can", async () => {
		const { systemClock } = await import("../model/clock.ts");
		const queue = [];
		let elapsedMs = 0;
		let firedAtMs = 0;
		vi.stubGlobal("setTimeout", (fire, delayMs) =>
			queue.push({ fire, delayMs: delayMs < 2 ** 31 ? delayMs : 1 }),
		);
		systemClock.after(30 * DAY_MS, () => {
			firedAtMs = elapsedMs;
		});
		for (let timer = queue.pop(); timer; timer = queue.pop()) {
			elapsedMs += timer.delayMs;
			timer.fire();
		}
		vi.unstubAllGlobals();
		expect(firedAtMs).toBe(30 * DAY_MS);
	});

	it("refuses a start whose title hangs", async () => {
		const { clock, engine } = virtualEngine();
		await expect(
			clock.runUntil(engine.start(chain({ a: gives(1) }, { title: never }))),
		).rejects.toThrow("title took more than 30000 ms");
	});
});

describe("resuming", () => {
	it("retries only the node that failed", async () => {
		const engine = openEngine();
		const [a, b] = [
			vi.fn(() => 1),
			vi.fn(({ outputs }) => outputs.a).mockRejectedValueOnce(new Error("Once")),
		];
		const workflow = chain({ a: compute({ run: a }), b: compute({ run: b }) });
		const { state } = await (await engine.resume((await engine.run(workflow)).runId, workflow))
			.done;
		expect([state.status, state.finalOutput, state.error, a.mock.calls.length]).toEqual([
			"completed",
			1,
			undefined,
			1,
		]);
	});

	it.each(["resume", "answer"])(
		"refuses to %s under changed code or another workflow",
		async (command) => {
			const engine = openEngine();
			const workflow = chain({ gate: checkpoint() });
			const { runId } = await engine.run(
				workflow,
				{},
				{ sourceHash: "one", parked: command === "resume" },
			);
			const changed = { sourceHash: "two" };
			await expect(engine[command](runId, workflow, changed, changed)).rejects.toThrow(
				"has changed",
			);
			await expect(engine[command](runId, { ...workflow, name: "other" })).rejects.toThrow(
				'belongs to "chain"',
			);
		},
	);
});

describe("messages to the conversation", () => {
	it("queues one notification for each visit, until it is delivered", async () => {
		const engine = openEngine();
		const workflow = chain(
			{ say: notify({ message: (c) => `Visit ${c.state.steps.length + 1}` }) },
			{ edges: [{ from: "say", to: "say" }], maxSteps: 2 },
		);
		const { state } = await engine.run(workflow, {}, { conversationId: "c" });
		const [first, second] = engine.outbox.pending("c");
		expect([first, second]).toMatchObject([
			{ kind: "progress", message: "Visit 1" },
			{ message: "Visit 2" },
		]);
		expect(state.outputs.say).toEqual({
			notificationId: second.notificationId,
			targetSessionId: "c",
		});
		await engine.outbox.markDelivered([first.notificationId]);
		expect(engine.outbox.pending("c")).toEqual([second]);
	});

	it("fails a notification that is blank", async () => {
		expect(
			(await openEngine().run(chain({ a: notify({ message: () => " " }) }))).state.error,
		).toContain("not blank");
	});

	it("asks for a presentation of a result, cut to 50,000 characters, unless the prompt is empty", async () => {
		const engine = openEngine();
		const run = (node, presentationPrompt) =>
			engine.run(chain({ node }, { presentationPrompt }), {}, { conversationId: "c" });
		await run(gives(1), () => "");
		await run(fails, "Explain");
		await run(gives("x".repeat(60_000)), ({ state }) => `Explain ${state.status}`);
		const messages = engine.outbox.pending("c");
		expect(messages).toMatchObject([
			{ kind: "presentation", message: expect.stringMatching(/^Explain completed/) },
		]);
		expect(messages[0].message.match(/x{100,}/)[0]).toHaveLength(49_999);
	});

	it.each([
		["completed", gives(1)],
		["waiting", checkpoint()],
	])(
		"is not %s before its presentation is stored, and repeats no node to get it",
		async (status, node) => {
			const presentationPrompt = vi
				.fn(({ state }) => `Explain ${state.status}`)
				.mockImplementationOnce(never);
			const workflow = chain({ node }, { presentationPrompt });
			const engine = openEngine();
			const { runId } = await engine.start(workflow, {}, { conversationId: "c" });
			await until(() => presentationPrompt.mock.calls.length > 0);
			await engine.park(runId);
			expect(presentationPrompt.mock.calls[0][0].signal.aborted).toBe(true);
			expect(engine.runs.summary(runId).status).toBe("interrupted");

			const { view, state } = await (await engine.resume(runId, workflow)).done;
			expect(view).toMatchObject({ status, counts: { total: 1 }, tasks: [{ attempts: 1 }, {}] });
			expect(state.steps).toHaveLength(1);
			expect(engine.outbox.pending("c").map(({ message }) => message.split("\n")[0])).toEqual([
				`Explain ${status}`,
			]);
		},
	);

	it("presents each run of a continued checkpoint", async () => {
		const workflow = chain(
			{ a: checkpoint(), b: checkpoint() },
			{ presentationPrompt: ({ state }) => `At ${state.waitingOn ?? "the end"}` },
		);
		const engine = openEngine();
		let { runId } = await engine.run(workflow, {}, { conversationId: "c" });
		for (const answer of [1, 2])
			({ runId } = await (await engine.answer(runId, workflow, answer)).done);
		expect(engine.outbox.pending("c").map(({ message }) => message.split("\n")[0])).toEqual([
			"At a",
			"At b",
			"At the end",
		]);
		expect(engine.runs.state(runId).steps.map(({ nodeId }) => nodeId)).toEqual(["a", "b"]);
	});
});

it("refuses an agent before the run exists, if there is no worker or no such model", async () => {
	const workflow = chain({ a: gives(1), b: agent({ prompt: () => "Go" }) });
	const worker = {
		...createScriptedWorker(() => ""),
		check: () => Promise.reject(new Error("No model x")),
	};
	const engine = openEngine();
	await expect(engine.start(workflow)).rejects.toMatchObject({ code: "no_worker" });
	await expect(engine.start(workflow, {}, { worker })).rejects.toMatchObject({
		code: "agent_unavailable",
	});
	expect(engine.runs.list()).toEqual([]);
});
