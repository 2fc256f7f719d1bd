import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { AgentMessage, AgentSettings, AgentTool, AgentTurn, ToolUse } from "../agents/port.ts";
import type { JsonValue } from "../json.ts";
import type { RunReason, RunView } from "../view/run-view.ts";
import type { Program } from "./plan.ts";
import type { Task } from "./task.ts";

export interface PublishOptions {
	/** A second publication with this key, in the same attempt, gets the first one's receipt. */
	idempotencyKey?: string;
	/** Waits for the rate limit instead of being rejected by it. */
	wait?: boolean;
}

export interface AgentOptions {
	settings: AgentSettings;
	tools?: AgentTool[];
	/** Attempts that give the same name share one conversation, for as long as this owner lasts. */
	shareAs?: string;
	/** Streamed text. `reply` counts model requests, so that a new reply can be told apart. */
	onText?(delta: string, reply: number): void;
	/** Awaited before each tool call. A rejection reaches the model as that call's error. */
	beforeTool?(use: ToolUse): Promise<void>;
}

/** A conversation under the kernel's gate, retries and budget. It closes with its attempt. */
export interface Agent {
	/**
	 * Throws a `TaskError` (`model_failure`) once retries are spent, and the abort reason when the
	 * attempt ends. The only failure that it returns is `aborted`, when a person cut the turn short.
	 */
	send(message: AgentMessage): Promise<AgentTurn>;
}

/** One try at a task. After it ends, whatever would write is refused or ignored. */
export interface Attempt {
	readonly attemptId: string;
	/** An earlier attempt at this task was cut short. */
	readonly resumed: boolean;
	/** Aborts on a timeout, a stop, a cancellation, parking or the loss of the claim. */
	readonly signal: AbortSignal;
	/** Replaces the deadline with one that starts now. `null` removes it. */
	setTimeout(timeoutMs: number | null): void;
	/** The receipt comes after the commit. Nothing is stored of an update that is refused. */
	publishUpdate(
		update: WorkflowUpdateInput,
		options?: PublishOptions,
	): Promise<WorkflowUpdateReceipt>;
	/** Resolves once the task's result is on disk, so `execute` itself must not await it. */
	whenSettled(): Promise<void>;
	/** Sends the plan a `signal` event, and resolves once its changes are on disk. */
	signalPlan(signal: JsonValue): Promise<void>;
	/** Resolves once these tasks have ended or are blocked. The attempt holds no slot meanwhile. */
	waitFor(keys: readonly string[]): Promise<Task[]>;
	/** Pauses the run, and resolves when it is resumed. The deadline keeps running. */
	hold(reason: RunReason): Promise<void>;
	/**
	 * Runs a child run under this run's owner, budget and cancellation, and resolves when it stops.
	 * The same `key` finds the same child again, and resumes it unless it completed. The attempt
	 * holds no slot meanwhile.
	 */
	runNested(key: string, program: Program, input: JsonValue): Promise<RunView>;
	openAgent(options: AgentOptions): Promise<Agent>;
	/**
	 * Sets a named text of the task. It is on disk with the result, or within a second. Front doors
	 * look for `task.md` (the prompt), `output.log` and `stderr.log`; agents fill the two logs.
	 */
	saveArtifact(name: string, text: string): void;
	appendArtifact(name: string, text: string): void;
	/** A few words on what the task is doing now. */
	reportActivity(text: string): void;
	/** Records a process group, so that a later owner can end it. Call the result when it ends. */
	trackProcessGroup(pid: number): () => void;
}
