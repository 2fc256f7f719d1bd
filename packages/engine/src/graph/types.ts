import type { ParsedLine, ShellLine } from "@piw/shell-parser/internal";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { ThinkingLevel } from "../model/port.ts";
import type { ShellResult, WorkflowNodeResult, WorkflowRunState } from "../model/run-state.ts";
import type { ShellCommand } from "../shell/run-command.ts";

export type MaybePromise<T> = T | Promise<T>;
/** Do not change these objects. A change is not stored, so a resumed run would not see it. */
export interface WorkflowNodeContext<Input = unknown> {
	input: Input;
	/** Each node's latest output, if its latest visit succeeded. */
	outputs: Record<string, unknown>;
	/** How each node's latest visit ended: its `outcome`, `output`, `error` and times. */
	results: Record<string, WorkflowNodeResult>;
	/**
	 * The run so far, with every visit in `steps`. `paused` is true while a pause is waiting for this
	 * node, so a long action can return early.
	 */
	state: WorkflowRunState;
	/** Aborts on a timeout, a stop, a cancellation or parking. */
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
	/**
	 * The default is 15 minutes, and `null` means none. Time that the machine sleeps does not count.
	 */
	timeoutMs?: number | null | FromContext<Input, number | null>;
}

export interface ComputeNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "compute";
	/**
	 * Returns the node's output, as plain JSON. A `Date`, `NaN` or `undefined` inside it fails the
	 * node. Returning nothing gives `null`. The same holds for every node's output.
	 */
	run: FromContext<Input, unknown>;
}

export interface FunctionActionNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "action";
	run: (context: WorkflowActionContext<Input>) => unknown;
	exec?: undefined;
}

export interface ShellUpdates<Input = unknown> {
	/** The streams to parse. The default is stdout alone. Both are captured either way. */
	streams?: readonly ("stdout" | "stderr")[];
	/**
	 * Gets each line without its line end or a leading BOM. Returns an update, an array of them or
	 * `undefined`. In Pi, each call is a trip to a child process, so filter a command that prints
	 * hundreds of thousands of lines.
	 */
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
	/** Returns the node's output. Without it, the output is the command's result. */
	parse?: (result: ShellResult, context: WorkflowNodeContext<Input>) => unknown;
	updates?: ShellUpdates<Input>;
	run?: undefined;
}

export interface AssistantMessageOutput {
	kind: "assistant-message";
	/** A longer reply is cut between words, and ends in an ellipsis. */
	maxChars?: number;
}

/** A node that sets any of these has a conversation of its own. */
export interface AgentChoices {
	/** `--model` sets the model of the nodes that name none. */
	model?: string;
	thinking?: ThinkingLevel;
	/** The default is Pi's own tools. */
	tools?: readonly string[];
}

/**
 * The model ends the node by submitting through the `workflow` tool. A reply that is nothing but a
 * JSON object counts too. A submitted string is read as JSON if it holds any, and its slips are
 * mended. A turn with no submission gets a reminder, and after two reminders the node fails.
 */
export interface SubmittedAgentNode<Input = unknown> extends NodeOptions<Input>, AgentChoices {
	nodeType: "agent";
	prompt: FromContext<Input, string>;
	/** Tells the model what to submit. */
	expectedOutput?: string;
	/** Returns the node's output. A throw goes back to the model, which may submit again. */
	validate?: (output: unknown, context: WorkflowNodeContext<Input>) => unknown;
}

/**
 * The output is the model's first finished reply, without a leading `<think>` block. An empty reply
 * fails the node. So does one that reached the model's output limit, as `output_cut_off`.
 */
export interface AssistantAgentNode<Input = unknown> extends NodeOptions<Input>, AgentChoices {
	nodeType: "agent";
	prompt: FromContext<Input, string>;
	expectedOutput: AssistantMessageOutput;
	validate?: undefined;
}

export type AgentNode<Input = unknown> = SubmittedAgentNode<Input> | AssistantAgentNode<Input>;

/** Its output is `{notificationId, targetSessionId}`. */
export interface NotifyNode<Input = unknown> extends NodeOptions<Input> {
	nodeType: "notify";
	message: FromContext<Input, string>;
	kind?: "progress" | "final";
}

/**
 * Its output is what `run` returns, or `{summary}`. The answer passes through the workflow's
 * `input` function and becomes the input of the run that continues. Inside an include, it replaces
 * the included workflow's input. Only the first answer counts.
 */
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

/**
 * `on` is `$.a.b` or `$output.a.b` for the node's output, or `$result.outcome` for how it ended.
 * The value must be a string, a number or a boolean that names a case. A failure or a timeout
 * follows only a `$result.` switch. `decisionEdge` and `humanDecisionEdge` build switches that
 * cover every choice.
 */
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
	/** Anything but answer, cancel, list, pause, resume and status. */
	name: string;
	startAt: string;
	/**
	 * Ids match `[A-Za-z_][A-Za-z0-9_-]*`. Every node must be reachable, and has one edge at most.
	 */
	nodes: Record<string, WorkflowNode<NoInfer<Input>>>;
	edges: readonly WorkflowEdge[];
	/** How many node visits a run may make. The default is 100. */
	maxSteps?: number;
	/**
	 * Normalises the input, or throws before a run exists. Write its parameter as `raw: unknown`,
	 * and what it returns types `input` in every callback.
	 */
	input?: (raw: unknown) => MaybePromise<Input>;
	title?:
		| string
		| ((run: { input: NoInfer<Input>; workflowName: string }) => MaybePromise<string | undefined>);
	/**
	 * In Pi, the model replies to this once the run completes or waits. It is given the first 50,000
	 * characters of the result.
	 */
	presentationPrompt?:
		| string
		| ((run: {
				state: WorkflowRunState;
				finalOutput: unknown;
				signal: AbortSignal;
		  }) => MaybePromise<string | undefined>);
	/** Its steps work in one worktree, and not in the user's files. `setup` is a command that prepares it. */
	worktree?: boolean | { setup?: string };
	/**
	 * Workflows that run as part of this one, up to 32 deep and with no cycle. A child sees only its
	 * current invocation. Its nodes are stored as `mount/node`, and count against both workflows'
	 * `maxSteps`. `includedResult(child, outputs[mount])` checks and types its result.
	 */
	includes?: Record<string, WorkflowInclude<NoInfer<Input>>>;
	/** For a workflow that others include: one exit for each of its end nodes. */
	exits?: Exits;
	/** `import.meta.url`. Set it in a workflow that is imported and itself includes by path. */
	source?: string;
	/** What an include's `contract` is checked against. */
	contractId?: string;
}

/** A workflow of whatever input type. */
export type AnyWorkflow = Omit<WorkflowDefinition<never>, "input"> & {
	input?: (raw: unknown) => unknown;
};
