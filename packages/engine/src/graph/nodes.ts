import * as v from "valibot";
import { WorkflowError } from "../model/errors.ts";
import { THINKING_LEVELS } from "../model/port.ts";
import {
	callback,
	checkShape,
	count,
	fields,
	flag,
	list,
	oneOf,
	positive,
	text,
} from "../model/shapes.ts";
import type {
	AgentNode,
	AssistantAgentNode,
	AssistantMessageOutput,
	CheckpointNode,
	ComputeNode,
	FunctionActionNode,
	InferLast,
	NotifyNode,
	ShellActionNode,
	SubmittedAgentNode,
	WorkflowNode,
} from "./types.ts";

type Options<Node> = Omit<Node, "nodeType" | "humanDecision">;

function node(entries: v.ObjectEntries): v.GenericSchema {
	return fields({
		...entries,
		nodeType: v.string(),
		statusDetail: v.optional(text()),
		timeoutMs: v.nullish(
			v.union([positive(), callback()], "must be a positive number, null or a function"),
		),
	});
}

const assistantMarker = () =>
	fields({ kind: v.literal("assistant-message"), maxChars: v.optional(count()) });

const choices = (): v.ObjectEntries => ({
	model: v.optional(text()),
	thinking: v.optional(oneOf(THINKING_LEVELS)),
	tools: v.optional(list(text())),
});

const SHAPES = {
	compute: () => node({ run: callback() }),
	action: () => node({ run: callback() }),
	shell: () =>
		node({
			exec: callback(),
			parse: v.optional(callback()),
			updates: v.optional(
				fields({
					streams: v.optional(
						v.pipe(list(oneOf(["stdout", "stderr"])), v.nonEmpty("must name a stream")),
					),
					parseLine: callback(),
					splitOnCarriageReturn: v.optional(flag()),
					onRateLimit: v.optional(oneOf(["wait", "latest", "fail"])),
				}),
			),
		}),
	agent: () =>
		node({
			...choices(),
			prompt: callback(),
			expectedOutput: v.optional(text()),
			validate: v.optional(callback()),
		}),
	assistant: () =>
		node({
			...choices(),
			prompt: callback(),
			expectedOutput: assistantMarker(),
			validate: v.optional(v.undefined("cannot be used with assistantMessage()")),
		}),
	notify: () => node({ message: callback(), kind: v.optional(oneOf(["progress", "final"])) }),
	checkpoint: () =>
		node({
			summary: v.optional(text()),
			run: v.optional(callback()),
			humanDecision: v.optional(v.literal(true)),
		}),
};

/** The node types, with the two forms of `action` and of `agent` told apart. */
export type NodeKind = keyof typeof SHAPES;

export function kindOf<Input>(node: WorkflowNode<Input>): NodeKind {
	if (node.nodeType === "action" && node.exec !== undefined) return "shell";
	if (node.nodeType === "agent" && typeof node.expectedOutput === "object") return "assistant";
	return node.nodeType;
}

export function checkNode<Input>(node: WorkflowNode<Input>, subject: string): void {
	const kind = node && kindOf(node);
	if (!Object.hasOwn(SHAPES, kind)) {
		throw new WorkflowError(
			"invalid_workflow",
			`${subject}: must be made by agent, compute, action, shell, notify or checkpoint`,
		);
	}
	checkShape(SHAPES[kind](), node, subject);
}

function checked<Input, Node extends WorkflowNode<Input>>(node: Node, subject: string): Node {
	checkNode<Input>(node, subject);
	return node;
}

export function compute<Input>(..._: InferLast): () => Input;
/** A local calculation. */
export function compute<Input = unknown>(options: Options<ComputeNode<Input>>): ComputeNode<Input>;
export function compute<Input = unknown>(options: Options<ComputeNode<Input>>): unknown {
	return checked<Input, ComputeNode<Input>>({ ...options, nodeType: "compute" }, "compute()");
}

export function action<Input>(..._: InferLast): () => Input;
/** Reads or changes the world, as a function (`run`) or a command (`exec`). It may publish updates. */
export function action<Input = unknown>(
	options: Options<FunctionActionNode<Input>> | Options<ShellActionNode<Input>>,
): FunctionActionNode<Input> | ShellActionNode<Input>;
export function action<Input = unknown>(
	options: Options<FunctionActionNode<Input>> | Options<ShellActionNode<Input>>,
): unknown {
	const node = { ...options, nodeType: "action" as const };
	if (node.run !== undefined && node.exec !== undefined) {
		throw new WorkflowError("invalid_workflow", "action(): give run or exec, not both");
	}
	return checked<Input, typeof node>(node, "action()");
}

export function shell<Input>(..._: InferLast): () => Input;
/** Runs a command, whose output lines may become updates. */
export function shell<Input = unknown>(
	options: Options<ShellActionNode<Input>>,
): ShellActionNode<Input>;
export function shell<Input = unknown>(options: Options<ShellActionNode<Input>>): unknown {
	const node = { ...options, nodeType: "action" as const };
	checkShape(SHAPES.shell(), node, "shell()");
	return node;
}

export function agent<Input>(..._: InferLast): () => Input;
/** Asks the model. */
export function agent<Input = unknown>(
	options: Options<SubmittedAgentNode<Input>> | Options<AssistantAgentNode<Input>>,
): AgentNode<Input>;
export function agent<Input = unknown>(
	options: Options<SubmittedAgentNode<Input>> | Options<AssistantAgentNode<Input>>,
): unknown {
	return checked<Input, AgentNode<Input>>({ ...options, nodeType: "agent" }, "agent()");
}

/** As an agent's `expectedOutput`, makes the model's visible reply the output. */
export function assistantMessage(options: { maxChars?: number } = {}): AssistantMessageOutput {
	const marker = { ...options, kind: "assistant-message" as const };
	checkShape(assistantMarker(), marker, "assistantMessage()");
	return marker;
}

export function notify<Input>(..._: InferLast): () => Input;
/** Leaves a durable message for the conversation that started the run. */
export function notify<Input = unknown>(options: Options<NotifyNode<Input>>): NotifyNode<Input>;
export function notify<Input = unknown>(options: Options<NotifyNode<Input>>): unknown {
	return checked<Input, NotifyNode<Input>>({ ...options, nodeType: "notify" }, "notify()");
}

export function checkpoint<Input>(..._: InferLast): () => Input;
/** Ends the run as `waiting`. An answer starts the run that continues it. */
export function checkpoint<Input = unknown>(
	options?: Options<CheckpointNode<Input>>,
): CheckpointNode<Input>;
export function checkpoint<Input = unknown>(options: Options<CheckpointNode<Input>> = {}): unknown {
	return checked<Input, CheckpointNode<Input>>(
		{ ...options, nodeType: "checkpoint" },
		"checkpoint()",
	);
}
