import { describe, expect, it } from "vitest";
import { chain, never, openEngine, progress, virtualEngine } from "../engine.fixture.ts";
import {
	agent,
	assistantMessage,
	compute,
	createScriptedWorker,
	decision,
	decisionEdge,
	extractJsonValue,
} from "../index.ts";

const prompt = () => "Pick one";
const ESCAPE = { failure: { kind: "aborted", message: "Escape" } };

/** Gives the replies in turn, and never answers after them. */
function scripted(...replies) {
	const worker = createScriptedWorker((request) => {
		const reply = replies.shift() ?? never;
		return typeof reply === "function" ? reply(request) : reply;
	});
	return {
		...virtualEngine({ worker }),
		worker,
		kinds: () => worker.requests.map(({ step }) => step.kind),
	};
}

const submit = ({ step: { contract }, callTool }, output) =>
	callTool("workflow", {
		action: "submit",
		step: contract.nodeId,
		attempt: contract.attemptId,
		output,
	});

describe("an agent that submits", () => {
	it("gets the prompt with its contract, and shares one conversation with later steps", async () => {
		const { engine, worker } = scripted(
			{ submit: 'Here: ```json\n{"n":1}\n```' },
			{ submit: "plain words" },
		);
		const { state } = await engine.run(
			chain({ a: agent({ prompt, expectedOutput: "a number" }), b: agent({ prompt }) }),
		);
		expect(state.outputs).toEqual({ a: { n: 1 }, b: "plain words" });
		const [first, second] = worker.requests;
		expect(first.text).toMatch(
			new RegExp(`^Pick one\n.*${state.results.a.attemptId}.*Expected output: a number`, "s"),
		);
		expect([state.steps[0].prompt, second.turn]).toEqual([first.text, 2]);
	});

	it("hears why validate refused, and then outputs what validate returns", async () => {
		const results = [];
		const { engine } = scripted(async (request) => {
			for (const output of [1, 2, 4]) results.push(await submit(request, output));
			return "";
		});
		const validate = (n) => (n % 2 ? Promise.reject(new Error("must be even")) : n * 10);
		const { state } = await engine.run(chain({ a: agent({ prompt, validate }) }));
		expect([results[0], state.finalOutput]).toEqual([{ isError: true, text: "must be even" }, 20]);
	});

	it("is reminded twice, and then fails", async () => {
		const { engine, kinds } = scripted("Hm", "Hm", "Hm");
		expect((await engine.run(chain({ a: agent({ prompt }) }))).view.tasks).toMatchObject([
			{ statusDetail: "not_submitted" },
		]);
		expect(kinds()).toEqual(["step", "reminder", "reminder"]);
	});

	it("has its turn aborted by a timeout, and cannot submit after it", async () => {
		const { engine, finish, worker } = scripted();
		expect((await finish(engine.start(chain({ a: agent({ prompt }) })))).view.status).toBe(
			"timed_out",
		);
		expect(worker.requests[0].signal.aborted).toBe(true);
		expect(await submit(worker.requests[0], 1)).toMatchObject({ isError: true });
	});

	it("must make one of a decision's choices", async () => {
		const { engine } = scripted({ submit: { way: "up" } }, { submit: { way: "left" } });
		const options = { choices: ["left", "right"], field: "way" };
		const side = compute({ run: (c) => c.state.currentNode });
		const edges = [decisionEdge({ from: "pick", ...options, cases: { left: "l", right: "r" } })];
		const { state } = await engine.run(
			chain({ pick: decision({ question: "Which?", ...options }), l: side, r: side }, { edges }),
		);
		expect(state.finalOutput).toBe("l");
	});
});

describe("a turn that a person cuts short", () => {
	const workflow = chain({ a: agent({ prompt }), b: compute({ run: () => "end" }) });
	async function held(...replies) {
		const made = scripted(ESCAPE, ...replies);
		const handle = await made.engine.start(workflow);
		await made.clock.advance(1_000);
		return { ...made, ...handle };
	}

	it("pauses the run with no reminder, and a resume resends the step", async () => {
		const { engine, runId, finish, kinds } = await held({ submit: 1 });
		expect(engine.runs.summary(runId)).toMatchObject({
			status: "paused",
			reason: { code: "turn_aborted" },
		});
		const { view } = await finish(engine.resume(runId, workflow));
		expect([view.status, view.tasks[0].attempts, kinds()]).toEqual([
			"completed",
			1,
			["step", "resume"],
		]);
	});

	it("keeps its timeout running", async () => {
		const run = await held();
		expect((await run.finish(run)).view.status).toBe("timed_out");
	});

	it("still takes a submission, and then stays paused at the next node", async () => {
		const { worker, done } = await held();
		await submit(worker.requests[0], 1);
		expect((await done).state).toMatchObject({
			status: "paused",
			outputs: { a: 1 },
			currentNode: "b",
		});
	});

	it("can be resumed with a new budget", async () => {
		const { engine, runId, finish } = await held({ submit: 1 });
		expect((await finish(engine.resume(runId, workflow, { budget: { usd: 1 } }))).view.status).toBe(
			"completed",
		);
	});
});

describe("an untidy answer", () => {
	const pick = chain({ a: decision({ question: "Ship?", choices: ["ship", "needs_work"] }) });
	const typed = ({ step: { contract } }) =>
		JSON.stringify({
			action: "submit",
			step: "a",
			attempt: contract.attemptId,
			output: { route: "ship" },
		});

	it.each([
		[{ submit: '{"route": "ship",}' }, "ship", "punctuation"],
		[{ submit: { route: "Needs work" } }, "needs_work", 'output.route: read as "needs_work"'],
		[{ submit: "SHIP" }, "ship", 'read as "ship"'],
		['<think>{"route":"needs_work"}</think>\n```json\n{"route":"ship"}\n```', "ship", "reasoning"],
		[typed, "ship", "took the output from the reply"],
	])("costs one request, and is logged: %o", async (reply, route, logged) => {
		const { engine, kinds } = scripted(reply);
		const { view } = await engine.run(pick);
		expect([view.finalOutput, kinds()]).toEqual([{ route }, ["step"]]);
		expect(engine.runs.task(view.runId, "task-1").artifacts["stderr.log"]).toContain(logged);
	});

	it.each([
		['{"route":"maybe"}', "must be one of"],
		[{ text: '{"route":"ship"}', cutOff: true }, "cut off at the model's output limit"],
	])("tells the model and the person why %o is of no use", async (reply, cause) => {
		const { engine, worker } = scripted(reply, reply, reply);
		const { view } = await engine.run(pick);
		expect(worker.requests[1].text).toContain(cause);
		expect(view.reason.message).toContain(cause);
	});

	it("is cut between words when it is a reply over its limit", async () => {
		const { engine } = scripted("<think>Hm.</think> All of the tests pass now.");
		const expectedOutput = assistantMessage({ maxChars: 20 });
		const { view } = await engine.run(chain({ a: agent({ prompt, expectedOutput }) }));
		expect(view.finalOutput).toBe("All of the tests…");
	});
});

describe("an agent that replies", () => {
	const workflow = chain({
		a: agent({ prompt, expectedOutput: assistantMessage({ maxChars: 5 }) }),
	});

	it("outputs its text, may publish, and may not submit", async () => {
		const { engine } = scripted(async (request) => {
			await request.update(progress(1));
			return String((await submit(request, 1)).isError);
		});
		expect((await engine.run(workflow)).view).toMatchObject({
			finalOutput: "true",
			updates: [{ key: "overall" }],
		});
	});

	it.each([
		[" ", "empty_reply"],
		["<think>Hm.</think>", "empty_reply"],
		[{ text: "ok", cutOff: true }, "output_cut_off"],
		[{ text: "ok", failure: { kind: "fatal", message: "No" } }, "model_failure"],
	])("fails on %o, with no reminder", async (reply, statusDetail) => {
		const { engine, kinds } = scripted(reply);
		expect([(await engine.run(workflow)).view.tasks[0].statusDetail, kinds()]).toEqual([
			statusDetail,
			["step"],
		]);
	});

	it.each([
		["keeps its attempt id on resume", workflow, 1],
		["unlike one that submits", chain({ a: agent({ prompt }) }), 2],
	])("%s", async (_what, workflow, ids) => {
		const { clock, engine, worker, kinds } = scripted();
		const { runId } = await engine.start(workflow);
		await clock.advance(0);
		await engine.park(runId);
		await engine.resume(runId, workflow);
		await clock.advance(0);
		expect(kinds()).toEqual(["step", "resume"]);
		expect(new Set(worker.requests.map(({ step }) => step.contract.attemptId)).size).toBe(ids);
	});
});

describe("an executor", () => {
	const even = (n) => (n % 2 ? Promise.reject(new Error("must be even")) : n * 10);
	const run = (runAgentStep, options = {}) =>
		openEngine({ executor: { runAgentStep } }).run(chain({ a: agent({ prompt, ...options }) }));

	it("may publish, and offer outputs until one is accepted", async () => {
		const seen = [];
		const { state } = await run(
			async ({ contract, accept, publishUpdate }) => {
				seen.push(contract.nodeId, (await publishUpdate(progress(1))).key, await accept(1));
				return { output: (await accept(2)).value };
			},
			{ validate: even },
		);
		expect([seen, state.finalOutput]).toEqual([
			["a", "overall", { ok: false, error: "must be even" }],
			20,
		]);
	});

	it("may simply return its output, which is validated too", async () => {
		expect((await run(async () => ({ output: 2 }), { validate: even })).state.finalOutput).toBe(20);
		expect((await run(async () => ({ output: 1 }), { validate: even })).state.error).toContain(
			"must be even",
		);
		expect(
			(await run(async () => ({ output: "Hi" }), { expectedOutput: assistantMessage() })).state
				.finalOutput,
		).toBe("Hi");
	});

	it("has its signal aborted by a timeout", async () => {
		const signals = [];
		const { state } = await run((_request, signal) => never(signals.push(signal)), {
			timeoutMs: 20,
		});
		expect([state.status, signals[0].aborted]).toEqual(["timed_out", true]);
	});
});

it.each([
	['{"a":1}', { a: 1 }],
	['See [this]:\r\n```JSON\r\n{"a":1}\r\n```', { a: 1 }],
	['A {brace} and {"a":"}"} and [2]', { a: "}" }],
])("extracts the JSON from %j", (text, value) => {
	expect(extractJsonValue(text)).toEqual(value);
	expect(() => extractJsonValue("{".repeat(100_000))).toThrow("no JSON");
});
