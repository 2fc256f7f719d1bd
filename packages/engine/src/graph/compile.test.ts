import { describe, expect, it } from "vitest";
import { chain, openEngine } from "../engine.fixture.ts";
import {
	action,
	agent,
	assistantMessage,
	checkpoint,
	compute,
	decision,
	decisionEdge,
	defineWorkflow,
	defineWorkflowRegistry,
	includedResult,
	includeWorkflow,
	notify,
	shell,
	validateWorkflow,
} from "../index.ts";

const run = () => 1;
const a = compute({ run });
const to = (from, to) => ({ from, to });

it.each([
	["a reserved name", () => chain({ a }, { name: "status" }), /name must not be/],
	["a bad node id", () => chain({ a, "1b": a }), /nodes\.1b must be an id/],
	["a misspelt field", () => chain({ a }, { maxStep: 3 }), /maxStep is not a known field/],
	["a node that is none", () => chain({ a: { run } }), /nodes\.a: must be made by/],
	[
		"a bad switch path",
		() => chain({ a }, { edges: [{ from: "a", switch: { on: "route", cases: { x: "a" } } }] }),
		/on must be a path/,
	],
	["a timeout of zero", () => compute({ run, timeoutMs: 0 }), /timeoutMs must be/],
	["run beside exec", () => action({ run, exec: run }), /not both/],
	[
		"a parser that is missing",
		() => shell({ exec: run, updates: {} }),
		/updates\.parseLine is required/,
	],
	[
		"a validated reply",
		() => agent({ prompt: run, expectedOutput: assistantMessage(), validate: run }),
		/validate cannot be used/,
	],
	[
		"an unknown kind of notification",
		() => notify({ message: run, kind: "loud" }),
		/kind must be one of/,
	],
	["a repeated choice", () => decision({ question: "?", choices: ["x", "x"] }), /must not repeat/],
	[
		"a missing case",
		() => decisionEdge({ from: "a", choices: ["x", "y"], cases: { x: "a" } }),
		/no case for y/,
	],
	[
		"two workflows of one name",
		() => defineWorkflowRegistry({ x: chain({ a }), y: chain({ a }) }),
		/Two workflows/,
	],
])("throws at definition for %s", (_what, define, message) => {
	expect(define).toThrow(message);
});

const exits = { done: { from: "a" } };
const leaf = chain({ a }, { name: "leaf", exits, contractId: "leaf.v1" });
const including = (include, rest = {}) =>
	defineWorkflow({
		name: "outer",
		startAt: "m",
		nodes: { after: compute({ run: ({ outputs }) => outputs.m }) },
		includes: { m: include },
		edges: [to("m.done", "after")],
		...rest,
	});

it.each([
	["an unknown target", chain({ a }, { edges: [to("a", "b")] }), /edges\[0\]\.to: no node "b"/],
	["an unknown start", chain({ a }, { startAt: "b" }), /startAt: no node "b"/],
	["two edges from one node", chain({ a }, { edges: [to("a", "a"), to("a", "a")] }), /two edges/],
	["an unreachable node", chain({ a, b: a }, { edges: [] }), /no edge leads to b/],
	["an include with no exits", including(includeWorkflow(chain({ a }))), /must declare exits/],
	[
		"two exits from one node",
		including(includeWorkflow(chain({ a }, { exits: { ...exits, too: { from: "a" } } }))),
		/exits\.too\.from/,
	],
	[
		"an edge that leaves an include by no exit",
		including(includeWorkflow(leaf), { edges: [to("m", "after")] }),
		/by an exit/,
	],
	[
		"an include that cannot be found",
		including(includeWorkflow({ workflow: "gone" })),
		/cannot be looked up/,
	],
	[
		"another contract",
		including(includeWorkflow({ workflow: leaf, contract: "leaf.v2" })),
		/contractId/,
	],
])("refuses to start with %s", async (_what, workflow, message) => {
	await expect(openEngine().start(workflow)).rejects.toThrow(message);
	await expect(validateWorkflow(workflow)).rejects.toMatchObject({ code: "invalid_workflow" });
});

describe("an include", () => {
	it("runs within the run, sees only its current invocation, and leaves by an exit", async () => {
		const child = chain(
			{ a: compute({ run: (c) => [c.input, Object.keys(c.outputs), c.state.steps.length] }) },
			{
				input: (raw) => raw * 10,
				exits: { done: { from: "a", validate: (output) => ({ output }) } },
			},
		);
		const workflow = including(
			includeWorkflow(child, { input: ({ outputs }) => (outputs.m ? 2 : 1) }),
			{
				maxSteps: 4,
				nodes: { after: compute({ run: ({ outputs }) => ({ again: !outputs.after }) }) },
				edges: [
					to("m.done", "after"),
					{ from: "after", switch: { on: "$.again", cases: { true: "m" } } },
				],
			},
		);
		const { state, view } = await openEngine().run(workflow);
		expect(state.steps.map(({ nodeId }) => nodeId)).toEqual(["m/a", "after", "m/a", "after"]);
		expect(includedResult(child, state.outputs.m)).toEqual({
			exit: "done",
			output: { output: [20, [], 0] },
		});
		expect(() => includedResult(child, { exit: "other", output: 1 })).toThrow(
			"one of the exits done",
		);
		expect([view.counts.total, view.reason.code]).toEqual([4, "no_route"]);
	});

	it("is found by name, gets its parent's input by default, and may nest", async () => {
		const echo = chain({ a: compute({ run: ({ input }) => input }) }, { exits });
		const middle = including(includeWorkflow({ workflow: "echo" }), {
			name: "middle",
			nodes: {},
			edges: [],
			exits: { done: { from: "m.done" } },
		});
		const resolveWorkflow = (ref, from) => ref === "echo" && from === middle && echo;
		const { state } = await openEngine().run(including(includeWorkflow(middle)), "hello", {
			resolveWorkflow,
		});
		expect(state.finalOutput).toEqual({ exit: "done", output: { exit: "done", output: "hello" } });
		expect(state.steps[0].nodeId).toBe("m/m/a");
	});

	it("obeys its own step limit", async () => {
		const child = chain({ b: a, a }, { name: "tight", maxSteps: 1, exits });
		expect((await openEngine().run(including(includeWorkflow(child)))).state.error).toContain(
			'"tight" used all of its maxSteps (1)',
		);
	});

	it("may not include itself", async () => {
		const loop = including(includeWorkflow({ workflow: "outer" }), {
			exits: { done: { from: "after" } },
		});
		await expect(validateWorkflow(loop, { resolveWorkflow: () => loop })).rejects.toThrow("cycle");
	});

	it("takes the answer to its own checkpoint as its input", async () => {
		const engine = openEngine();
		const child = chain(
			{ gate: checkpoint(), a: compute({ run: ({ input }) => input }) },
			{ exits },
		);
		const workflow = including(includeWorkflow(child));
		const { runId } = await engine.run(workflow, "outer");
		const { state } = await (await engine.answer(runId, workflow, "inner")).done;
		expect([state.input, state.finalOutput.output]).toEqual(["outer", "inner"]);
	});
});

it("lists each branch together, before the node where the branches rejoin", async () => {
	const ids = ["start", "left", "leftMore", "right", "join"];
	const { groups } = await validateWorkflow({
		name: "diamond",
		startAt: "start",
		nodes: Object.fromEntries(ids.toSorted().map((id) => [id, compute({ run: () => id })])),
		edges: [
			{ from: "start", switch: { on: "$.side", cases: { l: "left", r: "right" } } },
			{ from: "left", to: "leftMore" },
			{ from: "leftMore", to: "join" },
			{ from: "right", to: "join" },
		],
	});
	expect(groups.map(({ id }) => id)).toEqual(ids);
});
