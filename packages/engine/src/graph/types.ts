import type { ParsedLine, ShellLine } from "@piw/shell-parser/internal";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { ThinkingLevel } from "../model/port.ts";
import type { ShellResult, WorkflowNodeResult, WorkflowRunState } from "../model/run-state.ts";
import type { ShellCommand } from "../shell/run-command.ts";

export type MaybePromise<T> = T | Promise<T>;
export interface WorkflowNodeContext<Input = unknown> {
	input: Input;
	/** Each node's latest output, if its latest visit succeeded. */
	outputs: Record<string, unknown>;
	results: Record<string, WorkflowNodeResult>;
	state: WorkflowRunState;
	signal: AbortSignal;
	/** The run's working directory or its worktree, which may differ from the process's. */
	cwd: string;
	/** The engine's clock, in milliseconds since the epoch. */
	now(): number;
}

export interface WorkflowActionContext<Input = unknown> extends WorkflowNodeContext<Input> {
	/** The receipt comes after the commit. Nothing is stored of an update that is refused. */
	publishUpdate(update: WorkflowUpdateInput): Promise<WorkflowUpdateReceipt>;
	/**
	 * Resolves at a wall time. Take the time from an earlier output, and the wait survives a restart.
	 * With `endOnPause`, it resolves as soon as a pause is waiting for this node.
	 */
	sleepUntil(timeMs: number, options?: { endOnPause?: boolean }): Promise<void>;
}

export type FromContext<Input, Result> = (
	context: WorkflowNodeContext<Input>,
) => MaybePromise<Result>;

/**
 * The parameters of an overload that cannot be called. Because that overload returns a function,
 * TypeScript checks calls to its siblings last, when it already knows the type that a workflow's
 * `input` returns. That is what types `context.input` in a node written inside `defineWorkflow`.
 */
export type InferLast = [never, never, never];

export interface NodeOptions<Input = unknown> {
	/** Shown beside the node while it runs. */
	statusDetail?: string;
	/** The default is 15 minutes, and `null` means none. */
	timeoutMs?: number | null | FromContext<Input, number | null>;
}

export interface ComputeNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "compute";
	run: FromContext<Input, unknown>;
}

export interface FunctionActionNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "action";
	run: (context: WorkflowActionContext<Input>) => unknown;
	exec?: undefined;
}

export interface ShellUpdates<Input = unknown> {
	/** The default is stdout alone. */
	streams?: readonly ("stdout" | "stderr")[];
	parseLine: (line: ShellLine, context: WorkflowActionContext<Input>) => MaybePromise<ParsedLine>;
	/** Also ends a line at a lone carriage return, as progress bars do. */
	splitOnCarriageReturn?: boolean;
	/**
	 * What happens to updates that come faster than the rate limit: `wait` (the default) slows the
	 * command, `latest` keeps the newest of each key, and `fail` fails the node.
	 */
	onRateLimit?: "wait" | "latest" | "fail";
}

export interface ShellActionNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "action";
	exec: FromContext<Input, ShellCommand>;
	parse?: (result: ShellResult, context: WorkflowNodeContext<Input>) => unknown;
	updates?: ShellUpdates<Input>;
	run?: undefined;
}

export interface AssistantMessageOutput {
	kind: "assistant-message";
	maxChars?: number;
}

/** A node that sets any of these has a conversation of its own. */
export interface AgentChoices {
	model?: string;
	thinking?: ThinkingLevel;
	/** The default is Pi's own tools. */
	tools?: readonly string[];
}

export interface SubmittedAgentNode<Input = unknown> extends NodeOptions<Input>, AgentChoices {
	nodeType: "agent";
	prompt: FromContext<Input, string>;
	expectedOutput?: string;
	/** Returns the node's output. A throw goes back to the model, which may submit again. */
	validate?: (output: unknown, context: WorkflowNodeContext<Input>) => unknown;
}

export interface AssistantAgentNode<Input = unknown> extends NodeOptions<Input>, AgentChoices {
	nodeType: "agent";
	prompt: FromContext<Input, string>;
	expectedOutput: AssistantMessageOutput;
	validate?: undefined;
}

export type AgentNode<Input = unknown> = SubmittedAgentNode<Input> | AssistantAgentNode<Input>;

export interface NotifyNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "notify";
	message: FromContext<Input, string>;
	kind?: "progress" | "final";
}

export interface CheckpointNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "checkpoint";
	summary?: string;
	run?: FromContext<Input, unknown>;
	/** Set by `humanDecision`. */
	humanDecision?: true;
}

export type WorkflowNode<Input = unknown> =
	| ComputeNode<Input>
	| FunctionActionNode<Input>
	| ShellActionNode<Input>
	| AgentNode<Input>
	| NotifyNode<Input>
	| CheckpointNode<Input>;

export type WorkflowEdge =
	| { from: string; to: string }
	| { from: string; switch: { on: string; cases: Record<string, string> } };

export interface WorkflowExit<Output = unknown> {
	from: string;
	/** Returns the exit's output. */
	validate?: (output: unknown) => MaybePromise<Output>;
}

export type WorkflowExits = Record<string, WorkflowExit>;

export interface WorkflowInclude<Input = unknown> {
	/** A definition, a workflow's name, or a path relative to the including file. */
	workflow: AnyWorkflow | string;
	/** The default is the including workflow's own input. */
	input?: FromContext<Input, unknown>;
	/** The `contractId` that the workflow must have, or a definition that carries it. */
	contract?: AnyWorkflow | string;
}

export interface WorkflowDefinition<Input = unknown, Exits extends WorkflowExits = WorkflowExits> {
	name: string;
	startAt: string;
	nodes: Record<string, WorkflowNode<NoInfer<Input>>>;
	edges: readonly WorkflowEdge[];
	/** The default is 100. */
	maxSteps?: number;
	/**
	 * Normalises the input, or throws before a run exists. Write its parameter as `raw: unknown`,
	 * and what it returns types `input` in every callback.
	 */
	input?: (raw: unknown) => MaybePromise<Input>;
	title?:
		| string
		| ((run: { input: NoInfer<Input>; workflowName: string }) => MaybePromise<string | undefined>);
	/** Asks the conversation's model to present the result, once the run completes or waits. */
	presentationPrompt?:
		| string
		| ((run: {
				state: WorkflowRunState;
				finalOutput: unknown;
				signal: AbortSignal;
		  }) => MaybePromise<string | undefined>);
	/** Its steps work in one worktree, and not in the user's files. `setup` is a command that prepares it. */
	worktree?: boolean | { setup?: string };
	includes?: Record<string, WorkflowInclude<NoInfer<Input>>>;
	exits?: Exits;
	/** `import.meta.url`, against which included paths resolve. */
	source?: string;
	contractId?: string;
}

/** A workflow of whatever input type. */
export type AnyWorkflow = Omit<WorkflowDefinition<never>, "input"> & {
	input?: (raw: unknown) => unknown;
};
