import { describe, expect, it } from "vitest";
import { chain, openEngine, progress, scratchStore, virtualEngine } from "../engine.fixture.ts";
import {
	action,
	checkpoint,
	choice,
	compute,
	defineHumanChoices,
	defineWorkflow,
	humanDecision,
	humanDecisionEdge,
	textInput,
} from "../index.ts";

describe("a checkpoint", () => {
	const workflow = chain(
		{
			before: action({ run: async (c) => (await c.publishUpdate(progress(1))).key }),
			gate: checkpoint({ run: ({ input }) => ({ asked: input.n }) }),
			after: compute({ run: ({ input, outputs, state }) => [input, outputs, state.updates] }),
		},
		{
			input(raw) {
				if (!raw.n) throw new Error("n is required");
				return { n: Number(raw.n) };
			},
		},
	);

	it("takes the answer through input(), and keeps outputs but not updates", async () => {
		const engine = openEngine();
		const { runId, state } = await engine.run(workflow, { n: 1 });
		expect(state).toMatchObject({
			status: "waiting",
			waitingOn: "gate",
			finalOutput: { asked: 1 },
		});
		await expect(engine.answer(runId, workflow, {})).rejects.toThrow("n is required");
		await expect(engine.resume(runId, workflow)).rejects.toThrow("Answer it instead");
		const next = await (await engine.answer(runId, workflow, { n: "2" })).done;
		expect(next.state.finalOutput).toEqual([
			{ n: 2 },
			{ before: "overall", gate: { asked: 1 } },
			[],
		]);
		expect(next.state.steps.slice(0, 2)).toEqual(state.steps);
	});

	it("lets only one of two simultaneous answers through", async () => {
		const storePath = scratchStore();
		const engines = [openEngine({ storePath }), openEngine({ storePath })];
		const { runId } = await engines[0].run(workflow, { n: 1 });
		const answers = await Promise.allSettled(
			engines.map((engine) => engine.answer(runId, workflow, { n: 2 })),
		);
		const { continuedBy } = engines[0].runs.summary(runId);
		expect(answers.map(({ value, reason }) => value?.runId ?? reason.message).sort()).toEqual([
			`Run ${runId} was already answered. It goes on as ${continuedBy}.`,
			continuedBy,
		]);
		expect(engines[0].runs.list()).toHaveLength(2);
	});

	it("passes the step count on", async () => {
		const engine = openEngine();
		const tight = chain({ gate: checkpoint(), after: checkpoint() }, { maxSteps: 1 });
		const { runId, state } = await engine.run(tight);
		expect(state.finalOutput).toEqual({ summary: "checkpoint" });
		expect((await (await engine.answer(runId, tight, {})).done).view.reason.code).toBe("max_steps");
	});
});

describe("a human decision", () => {
	const choices = defineHumanChoices({
		ship: choice({ label: "Ship" }),
		redo: choice({
			label: "Redo",
			input: textInput({ name: "why", prompt: "Why?", maxLength: 5 }),
		}),
	});
	const presentation = {
		schema: "pi-workflows.decision-presentation.v1",
		summary: "Ready",
		blocks: [],
	};

	async function decide(request = {}, options = {}) {
		const made = virtualEngine();
		const report = compute({
			run: ({ input, outputs, state }) => [state.currentNode, input, outputs.ask],
		});
		const workflow = defineWorkflow({
			name: "release",
			startAt: "ask",
			nodes: {
				ask: humanDecision({
					audience: () => "owner",
					choices,
					request: () => ({
						title: "Ship?",
						subject: { token: "hunter2" },
						presentation,
						...request,
					}),
					...options,
				}),
				shipped: report,
				redone: report,
			},
			edges: [
				humanDecisionEdge({ from: "ask", choices, cases: { ship: "shipped", redo: "redone" } }),
			],
		});
		const { runId, view } = await made.engine.run(workflow, "input");
		const output = async (started) => (await made.finish(started)).view.finalOutput;
		return {
			...made,
			view,
			answer: (value, options) => output(made.engine.answer(runId, workflow, value, options)),
			resume: () => output(made.engine.resume(runId, workflow)),
		};
	}

	it("shows the choices and never the subject", async () => {
		const { view } = await decide();
		expect(view.waitingOn.decision).toMatchObject({
			audience: "owner",
			revision: 1,
			choices: [{ id: "ship" }, { id: "redo" }],
		});
		expect(JSON.stringify(view)).not.toContain("hunter2");
	});

	it("takes the first valid answer from a person as its output, and leaves the input", async () => {
		const { answer } = await decide();
		await expect(answer("ship", { by: "model" })).rejects.toMatchObject({ code: "human_required" });
		await expect(answer("maybe")).rejects.toThrow("one of ship, redo");
		await expect(answer("redo")).rejects.toThrow("input is required");
		await expect(answer({ choice: "redo", input: { why: "too long" } })).rejects.toThrow(
			"at most 5",
		);
		const response = { choice: "redo", input: { why: "bugs" } };
		expect(await answer(response)).toEqual(["redone", "input", response]);
		await expect(answer("ship")).rejects.toThrow("already answered");
	});

	it("applies its default once the time is up, and not before", async () => {
		const { clock, answer, resume } = await decide(
			{},
			{ onTimeout: { afterMs: 1_000, response: { choice: "ship" } } },
		);
		await expect(resume()).rejects.toMatchObject({ code: "wrong_status" });
		await clock.jump(1_000);
		await expect(answer("ship")).rejects.toThrow("ran out");
		expect(await resume()).toEqual(["shipped", "input", { choice: "ship" }]);
	});

	it("refuses an answer after it has expired", async () => {
		const { clock, answer } = await decide({ expiresAt: "2026-01-01T01:00:01+01:00" });
		await clock.jump(1_000);
		await expect(answer({ answer: "ship" })).rejects.toThrow("expired");
	});

	const blocks = (length, text) => ({
		presentation: { ...presentation, blocks: Array(length).fill({ kind: "paragraph", text }) },
	});
	it.each([
		["257 blocks", blocks(257, "x"), {}, "at most 256 blocks"],
		["too much text", blocks(2, "x".repeat(32_000)), {}, "at most 64000 characters"],
		[
			"two time limits",
			{ expiresAt: "2027-01-01T00:00:00Z" },
			{ onTimeout: { afterMs: 1, response: { choice: "ship" } } },
			"not both",
		],
		[
			"a default that is no choice",
			{},
			{ onTimeout: () => ({ afterMs: 1, response: { choice: "x" } }) },
			"onTimeout.response",
		],
	])("fails with %s", async (_what, request, options, message) => {
		expect((await decide(request, options)).view.reason.message).toContain(message);
	});

	it.each([{ ship: "a" }, { ship: "a", redo: "a", more: "a" }])(
		"needs exactly its choices as cases, not %o",
		(cases) => {
			expect(() => humanDecisionEdge({ from: "ask", choices, cases })).toThrow(/redo|more/);
		},
	);
});
