import type {
	WorkflowUpdateInput,
	WorkflowUpdateReceipt,
	WorkflowUpdateRecord,
} from "@piw/updates-core";
import type { Clock } from "./clock.ts";
import type { JsonObject, JsonValue } from "./json.ts";
import type { Outline } from "./outline.ts";
import type { PilotRecord } from "./pilot.ts";
import type {
	AgentMessage,
	AgentSettings,
	AgentTool,
	AgentTurn,
	AgentWorker,
	CommandHost,
	ResolvedModel,
	ThinkingLevel,
	ToolUse,
} from "./port.ts";
import type { RunReason, RunStatus, RunSummary, RunView, WorkflowKind } from "./run-view.ts";
import type { Ask, Reply } from "./steering.ts";
import type { Task, TaskDefinition } from "./task.ts";
import type { Turn } from "./turn.ts";
import type { RemoteWorkspace } from "./workspace.ts";

export type PlanEvent =
	| { type: "start" }
	/** The run was claimed again. Tasks that were running or interrupted are pending once more. */
	| { type: "resume"; journal: JsonValue[] }
	/**
	 * A pending task's dependencies and children have all ended. It is queued to run unless the
	 * answer settles it or gives it children; in that case it is ready again when those end.
	 */
	| { type: "ready"; task: Task }
	/** A task ended or became blocked, whether by running, by reuse or by a change. */
	| { type: "settled"; task: Task }
	| { type: "signal"; task: Task; signal: JsonValue }
	| { type: "timer"; key: string }
	/** Nothing is running, queued or timed. The answer must add work or end the run. */
	| { type: "idle" };

export interface EarlierResult {
	output: JsonValue;
	artifacts: Record<string, string>;
	/** It was cut short, after calls of these tools. If it holds, the task goes on from its turns. */
	unfinished?: { tools: string[] };
}

export interface EarlierTask extends Pick<Task, "key" | "group"> {
	inputHash: string;
	output: JsonValue;
}

export interface RehearsedTask {
	task: Task;
	/** It reached the scheduler, so it would run. What depends on it stays pending. */
	runs: boolean;
	/** The hash of the inputs that it has now, if the plan gave one. */
	inputHash?: string;
	isForced: boolean;
	/** Why a result with that hash no longer holds. */
	staleBecause?: string;
	/** How it last fared, in this run or in one that it may reuse. */
	last?: { status: string; attempts: number; inputHash?: string | null };
}

export type PlanChange =
	/** Adding the key of a superseded task revives it, under its old `taskId`. */
	| { type: "add"; task: TaskDefinition }
	/** Adds a task that is already completed. */
	| { type: "adopt"; task: TaskDefinition; output: JsonValue }
	/**
	 * Answers `ready` with the hash of everything that the task's result depends on. The kernel
	 * completes it without running when that equals the hash of its own earlier result, or of the
	 * task with its key in the run that is being rerun. With `anyKey`, any task of its group will do.
	 * `check` is asked about each result of another run, and gives a reason if that no longer holds.
	 */
	| {
			type: "hash";
			key: string;
			inputHash: string;
			anyKey?: boolean;
			check?(earlier: EarlierResult): Promise<string | undefined>;
	  }
	/** Gives an unfinished task a result, aborting it if it is running. */
	| { type: "complete"; key: string; output: JsonValue; detail?: string }
	| {
			type: "fail" | "block" | "skip" | "cancel";
			key: string;
			detail: string;
			message?: string;
			rerunFrom?: string;
	  }
	/** Gives a task that has ended another status. A result that it has can still be reused. */
	| { type: "revise"; key: string; status: "failed" | "skipped"; detail: string; message: string }
	/** Takes a task out of the run. Without `forget`, its result is kept, in case it is added again. */
	| { type: "supersede"; key: string; forget?: boolean }
	/** Makes a task pending again. Its dependents are the plan's to retry. */
	| { type: "retry"; key: string }
	/** Sets or moves a durable timer. Without `atMs`, clears it. */
	| { type: "timer"; key: string; atMs?: number }
	| { type: "journal"; entry: JsonValue }
	| { type: "outline"; outline: Outline }
	/** Stores a message for the run's conversation. A key that was used before is ignored. */
	| { type: "notify"; key: string; kind: string; message: string }
	/**
	 * Ends the run, cancelling the tasks that are running. `blocked` waits for them instead, and
	 * launches nothing more.
	 */
	| {
			type: "end";
			status: Exclude<RunStatus, "running" | "paused" | "interrupted" | "cancelled">;
			reason?: RunReason;
			finalOutput?: JsonValue;
			waitingOn?: JsonObject;
			pilot?: PilotRecord;
	  };

/** Decides what comes next. The kernel does everything else. */
export interface Plan {
	/**
	 * Answers at once. All the changes that follow from one cause land in one commit. A throw
	 * fails the run.
	 */
	on(event: PlanEvent): PlanChange[];
	/** Does one attempt's work, once its start is on disk. Throw a `TaskError` to name a failure. */
	execute(task: Task, attempt: Attempt): Promise<JsonValue>;
	/** Whether a task that has ended can be made pending now, since nothing has gone on from it. */
	mayReopen?(task: Task): boolean;
	/** What a run that is about to pause has so far. It is the run's result until it goes on. */
	interim?(signal: AbortSignal): Promise<JsonValue | undefined>;
	/**
	 * For a plan whose own code is a task: plays that code in a rehearsal. `apply` carries changes
	 * out, and resolves once each task is reused or known to run.
	 */
	rehearse?(apply: (changes: PlanChange[]) => Promise<void>): Promise<void>;
	/** Hears of each commit, with the tasks that it touched. */
	committed?(tasks: readonly Task[]): void;
	/** Runs after the last commit, before those who wait for the run are told. */
	close?(): Promise<void>;
}

/** What a plan may know of its run. */
export interface PlanContext {
	readonly runId: string;
	readonly parentRunId?: string;
	readonly input: JsonValue;
	readonly title?: string;
	readonly cwd: string;
	/** Where the run began, if its folder has moved since. */
	readonly startedIn?: string;
	/** The choices that the run was started with. */
	readonly model?: string;
	readonly thinking?: ThinkingLevel;
	readonly conversationId?: string;
	readonly dryRun: boolean;
	/** It is a rerun that sends a finished task back to work. */
	readonly isFollowUp?: boolean;
	/** The most items of each fan-out that may run. */
	readonly limit?: number;
	readonly createdAt: number;
	readonly clock: Clock;
	/** The run as of its last commit. Before the first, as that one would store it. */
	summary(): RunSummary;
	/** False once the run has a new owner or a commit has failed. Its files are then not ours to write. */
	isOwner(): boolean;
	/** A pause has been asked for, and waits for the running tasks. */
	isPausing(): boolean;
	task(key: string): Task | undefined;
	/** Every task in order of creation, superseded ones included. */
	tasks(): Iterable<Task>;
	/** For a rerun: the completed tasks of the run before, less those of forced groups. */
	earlierTasks(): EarlierTask[];
	/** Plays the rest of the run as far as stored results go, under a plan of its own. */
	rehearse?(createPlan: (run: PlanContext) => Promise<Plan>): Promise<RehearsedTask[]>;
	/** The current record of each update type and key. */
	updates(): WorkflowUpdateRecord[];
	/** A task's artifacts, by name. Those of a running task may lag by a second. */
	artifacts(key: string): Record<string, string>;
	/** An agent's conversation, as far as it is on disk. */
	turns(key: string): Turn[];
	document(name: string): string | undefined;
	documentNames(prefix: string): string[];
	/** Stores text under a name for as long as the run exists. Resolves once it is on disk. */
	saveDocument(name: string, text: string): Promise<void>;
}

export interface Closable {
	close(): Promise<void>;
}

/** What a program may use while it sets a plan up. Nothing is stored yet for a new run. */
export interface ProgramSetup {
	run: PlanContext;
	/** The outermost run, which may be this one. A preview has none. */
	root?: {
		runId: string;
		/** Gives one instance to all the runs inside it, and closes that when it stops. */
		share<T extends Closable>(kind: new () => T): T;
	};
	/** Resolves an agent's model, and rejects if it cannot run or the budget cannot price it. */
	checkAgent(settings: AgentSettings): Promise<ResolvedModel>;
	/** The worker's own. One that has none does not report what its agents read either. */
	search?: AgentWorker["search"];
	/** The worker's `shell`. A preview has none. */
	shell?: {
		check(settings: AgentSettings): Promise<void>;
		run(settings: AgentSettings, command: string, host: CommandHost): Promise<number>;
	};
}

/** Anything that the kernel can run. Graph and stage workflows each compile to one. */
export interface Program {
	readonly name: string;
	readonly kind: WorkflowKind;
	/** Documents stored in the run's first commit, such as a snapshot of its source. */
	readonly documents?: Readonly<Record<string, string>>;
	/** Called on each start and resume. A rejection refuses it, with nothing spent or changed. */
	createPlan(setup: ProgramSetup): Promise<Plan>;
}

export interface PublishOptions {
	/** A second publication with this key, in the same attempt, gets the first one's receipt. */
	idempotencyKey?: string;
	/** Waits for the rate limit instead of being rejected by it. */
	wait?: boolean;
}

export interface AgentOptions {
	settings: AgentSettings;
	tools?: AgentTool[];
	/** Attempts that give the same name share one conversation, one after another. */
	shareAs?: string;
	/**
	 * It begins as a copy of another task's conversation, of this run or an earlier one, as
	 * `conversationOf` names it. That task's own turns stay as they are.
	 */
	after?: string;
	/** Sees the task's stored turns before it goes on. False makes it start afresh instead. */
	canContinue?(turns: readonly Turn[]): boolean;
	/** The most replies that the task may get. The run's own limit applies too. */
	maxTurns?: number;
	/** Streamed text, and stored text when a conversation continues. `reply` counts model requests, so that a new reply can be told apart. */
	onText?(delta: string, reply: number): void;
	/** Awaited before each tool call. A rejection reaches the model as that call's error. */
	beforeTool?(use: ToolUse): Promise<void>;
	onSearched?(use: ToolUse, hash: string): void;
	remote?: RemoteWorkspace;
}

/** A conversation under the kernel's gate, retries and budget. It closes with its attempt. */
export interface Agent {
	/**
	 * Throws a `TaskError` (`model_failure`) once retries are spent, and the abort reason when the
	 * attempt ends. The only failure that it returns is `aborted`, when a person cut the turn short.
	 *
	 * An attempt that `continues` sends its messages from the first again. Those that were answered
	 * get their stored replies, and the last one goes on where it was cut short. One that `follows` a
	 * result begins with an empty text, in whose place the agent gets what sent it back to work.
	 */
	send(message: AgentMessage): Promise<AgentTurn>;
	/** Whether someone has sent the task a message that its agent has not been given. */
	hasUnheard?(): boolean;
	/** Says that an answer was accepted in the middle of a turn, so no message can change it now. */
	onAnswered?(): void;
}

/** One try at a task. After it ends, whatever would write is refused or ignored. */
export interface Attempt {
	readonly attemptId: string;
	/** An earlier attempt at this task was cut short. */
	readonly resumed: boolean;
	/** Its agents go on with their stored conversations, so what they did must still be there. */
	readonly continues: boolean;
	/** The id of the attempt in which those conversations began, or else its own. */
	readonly firstAttemptId: string;
	/** The task's finished result, if a message has sent it back to work. It goes on from there. */
	readonly follows: JsonValue | undefined;
	readonly ended: boolean;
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
	/** Counts as at work until this ends, although it waits for tasks too. */
	meanwhile<T>(work: Promise<T>): Promise<T>;
	/**
	 * Waits for an answer, with no slot and its deadline stopped. A later attempt that asks the same
	 * gets the stored answer. Undefined if the run takes no questions.
	 */
	ask(question: Ask): Promise<Reply | undefined>;
	/** Pauses the run, and resolves when it is resumed. The deadline keeps running. */
	hold(reason: RunReason): Promise<void>;
	/**
	 * Runs a child run under this run's owner, budget and cancellation, and resolves when it stops.
	 * The same `key` finds the same child again, and resumes it unless it completed. The attempt
	 * holds no slot meanwhile. The key is the task's own, with anything more after a colon.
	 * With `sharesWidth`, the child's tasks take slots of this run too.
	 */
	runNested(
		key: string,
		program: Program,
		input: JsonValue,
		options?: { sharesWidth?: boolean },
	): Promise<RunView>;
	openAgent(options: AgentOptions): Promise<Agent>;
	/** Makes the next attempt start afresh, since what this one's agents did is lost. */
	dropConversations(): void;
	/**
	 * Sets a named text of the task. It is on disk with the result, or within a second. Front doors
	 * look for `output.log` and `stderr.log`. An agent's prompt and replies are in its turns instead.
	 */
	saveArtifact(name: string, text: string): void;
	/** It is stored within a second, or sooner with `withNextCommit`. */
	appendArtifact(name: string, text: string, options?: { withNextCommit?: boolean }): void;
	/** A few words on what the task is doing now. */
	reportActivity(text: string): void;
	/** The machine that it works on from now. One with no sandbox marks the run `unconfined`. */
	reportRunner(runner: { name: string; isUnconfined: boolean } | undefined): void;
	/**
	 * Waits for something that is not the attempt's fault. The deadline stands still meanwhile. With
	 * `isIdle`, no work is under way, so a pause interrupts the attempt.
	 */
	excuse<T>(wait: Promise<T>, options?: { isIdle: boolean }): Promise<T>;
	/** Records a process group, so that a later owner can end it. Call the result when it ends. */
	trackProcessGroup(pid: number): () => void;
}
