import type { WorkflowUpdateRecord } from "@piw/updates-core";
import type { AgentSettings, ResolvedModel, ThinkingLevel } from "../agents/port.ts";
import type { Clock } from "../clock.ts";
import type { JsonObject, JsonValue } from "../json.ts";
import type { RunReason, RunStatus, RunSummary, WorkflowKind } from "../view/run-view.ts";
import type { Attempt } from "./attempt-context.ts";
import type { Outline } from "./outline.ts";
import type { Task, TaskDefinition } from "./task.ts";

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

export type PlanChange =
	/** Adding the key of a superseded task revives it, under its old `taskId`. */
	| { type: "add"; task: TaskDefinition }
	/** Adds a task that is already completed. */
	| { type: "adopt"; task: TaskDefinition; output: JsonValue }
	/**
	 * Answers `ready` with the hash of everything that the task's result depends on. The kernel
	 * completes it without running when that equals the hash of its own earlier result, or of the
	 * task with its key in the run that is being rerun.
	 */
	| { type: "hash"; key: string; inputHash: string }
	/** Gives an unfinished task a result, aborting it if it is running. */
	| { type: "complete"; key: string; output: JsonValue; detail?: string }
	| { type: "fail" | "block" | "skip" | "cancel"; key: string; detail: string; message?: string }
	/** Takes a task out of the run. Its result is kept, in case it is added again. */
	| { type: "supersede"; key: string }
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
	/** The choices that the run was started with. */
	readonly model?: string;
	readonly thinking?: ThinkingLevel;
	readonly conversationId?: string;
	readonly dryRun: boolean;
	readonly createdAt: number;
	readonly clock: Clock;
	/** The run as of its last commit, so not before the first. */
	summary(): RunSummary;
	/** Rises with each new owner of the run. */
	readonly fence: number;
	/** False once the run has a new owner or a commit has failed. Its files are then not ours to write. */
	isOwner(): boolean;
	/** A pause has been asked for, and waits for the running tasks. */
	isPausing(): boolean;
	task(key: string): Task | undefined;
	/** Every task in order of creation, superseded ones included. */
	tasks(): Iterable<Task>;
	/** The current record of each update type and key. */
	updates(): WorkflowUpdateRecord[];
	/** A task's artifacts, by name. Those of a running task may lag by a second. */
	artifacts(key: string): Record<string, string>;
	document(name: string): string | undefined;
	documentNames(prefix: string): string[];
	/** Stores text under a name for as long as the run exists. Resolves once it is on disk. */
	saveDocument(name: string, text: string): Promise<void>;
}

/** What a program may use while it sets a plan up. Nothing is stored yet for a new run. */
export interface ProgramSetup {
	run: PlanContext;
	/** Resolves an agent's model, and rejects if it cannot run or the budget cannot price it. */
	checkAgent(settings: AgentSettings): Promise<ResolvedModel>;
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
