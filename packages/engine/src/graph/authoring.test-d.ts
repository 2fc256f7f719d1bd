import { expectTypeOf, it } from "vitest";
import {
	action,
	agent,
	assistantMessage,
	checkpoint,
	choice,
	compute,
	decision,
	decisionEdge,
	defineHumanChoices,
	defineWorkflow,
	type HumanDecisionRequest,
	humanDecision,
	humanDecisionEdge,
	includedResult,
	includeWorkflow,
	notify,
	shell,
	WorkflowEngine,
	type WorkflowUpdateReceipt,
} from "../internal.ts";

interface Job {
	folder: string;
}
declare function readJob(raw: unknown): Job;
declare function requestFor(folder: string): HumanDecisionRequest;
const choices = defineHumanChoices({ yes: choice({ label: "Yes" }), no: choice({ label: "No" }) });

const child = defineWorkflow({
	name: "child",
	startAt: "a",
	input: readJob,
	nodes: { a: compute({ run: ({ input }) => input.folder }) },
	edges: [],
	exits: { found: { from: "a", validate: Number }, none: { from: "b" } },
});

it("gives every callback the type that input() returns", () => {
	defineWorkflow({
		name: "typed",
		startAt: "a",
		input: readJob,
		title: ({ input }) => input.folder,
		nodes: {
			a: compute({ run: ({ input }) => expectTypeOf(input).toEqualTypeOf<Job>() }),
			b: action({
				run: ({ input }) => input.folder,
				timeoutMs: ({ input }) => input.folder.length,
			}),
			c: shell({
				exec: ({ input }) => ({ command: input.folder }),
				parse: (r, c) => r.stdout + c.input.folder,
			}),
			d: agent({ prompt: ({ input }) => input.folder, validate: (_output, c) => c.input.folder }),
			e: notify({ message: ({ input }) => input.folder }),
			f: checkpoint({ run: ({ input }) => input.folder }),
			g: decision({ question: ({ input }) => input.folder, choices: ["a", "b"] }),
			h: humanDecision({
				audience: "me",
				choices,
				request: ({ input }) => requestFor(input.folder),
			}),
			i: checkpoint(),
		},
		includes: { m: includeWorkflow(child, { input: ({ input }) => input.folder }) },
		edges: [],
	});
});

it("does so for an input() that is written in place", () => {
	defineWorkflow({
		name: "inline",
		startAt: "a",
		input: async (raw: unknown) => ({ count: Number(raw) }),
		nodes: {
			a: compute({ run: ({ input }) => expectTypeOf(input).toEqualTypeOf<{ count: number }>() }),
		},
		edges: [],
	});
});

it("takes the type from a type argument, and is unknown without one", () => {
	const shared = action<Job>({ run: ({ input }) => input.folder });
	const plain = compute({ run: ({ input }) => expectTypeOf(input).toBeUnknown() });
	const nodes = { shared, plain };
	const workflow = defineWorkflow<Job>({
		name: "explicit",
		startAt: "a",
		nodes: {
			...nodes,
			a: compute({ run: ({ input }) => expectTypeOf(input).toEqualTypeOf<Job>() }),
		},
		edges: [],
	});
	new WorkflowEngine({ storePath: ":memory:" }).run(workflow, {});
	// @ts-expect-error The node needs a Job.
	defineWorkflow<number>({ name: "wrong", startAt: "a", nodes, edges: [] });
});

it("lets only actions publish", () => {
	action({
		run: (c) =>
			expectTypeOf(c.publishUpdate).returns.resolves.toEqualTypeOf<WorkflowUpdateReceipt>(),
	});
	compute({ run: (c) => expectTypeOf(c).not.toHaveProperty("publishUpdate") });
	checkpoint({ run: (c) => expectTypeOf(c).not.toHaveProperty("publishUpdate") });
	agent({ prompt: (c) => String(expectTypeOf(c).not.toHaveProperty("publishUpdate")) });
	notify({ message: (c) => String(expectTypeOf(c).not.toHaveProperty("publishUpdate")) });
});

it("refuses options that exclude each other", () => {
	// @ts-expect-error An action has run or exec.
	action({ run: () => 1, exec: () => ({ command: "ls" }) });
	// @ts-expect-error A reply is not validated.
	agent({ prompt: () => "Go", expectedOutput: assistantMessage(), validate: () => 1 });
});

it("wants a case for every choice", () => {
	decisionEdge({ from: "a", choices: ["x", "y"], cases: { x: "b", y: "c" } });
	// @ts-expect-error There is no case for y.
	decisionEdge({ from: "a", choices: ["x", "y"], cases: { x: "b" } });
	// @ts-expect-error There is no case for no.
	humanDecisionEdge({ from: "a", choices, cases: { yes: "b" } });
});

it("narrows an include's output by its exit", () => {
	const result = includedResult(child, null);
	expectTypeOf(result.exit).toEqualTypeOf<"found" | "none">();
	if (result.exit === "found") expectTypeOf(result.output).toBeNumber();
});
