import type { ProgressEstimate, WorkflowUpdateRecord } from "@piw/updates-core/internal";
import type { JsonObject, JsonValue } from "./json.ts";
import type { Outline } from "./outline.ts";
import type { Pilot } from "./pilot.ts";
import type { Question, SteeringMessage } from "./steering.ts";
import type { TaskFailure, TaskStatus } from "./task.ts";
import type { Usage } from "./usage.ts";

export type WorkflowKind = "graph" | "stages" | "script";

export type RunStatus =
	| "running"
	| "paused"
	| "waiting"
	| "blocked"
	| "interrupted"
	| "completed"
	| "failed"
	| "timed_out"
	| "cancelled";

/**
 * Why a run is not running. The message names no command, since each front door has its own.
 * The kernel's codes are `requested`, `budget`, `quota`, `auth` and `throttled` (paused);
 * `stopped`, `parked` and `owner_died` (interrupted); `question` (blocked); `cancelled`; and
 * `plan_error` (failed).
 */
export interface RunReason {
	code: string;
	message: string;
	/** The key of the task that blocked the run. Runs stored in format 1 lack this and the next. */
	task?: string;
	/** The group whose result is at fault, so that only a rerun from there gets past the block. */
	rerunFrom?: string;
	/** Of a budget: what is spent, plus the worst case of the request that did not fit. */
	needs?: { tokens: number; costUsd: number };
}

export type RunRelation = "continuation" | "nested" | "rerun";

export interface Budget {
	usd?: number;
	tokens?: number;
	/** Becomes `tokens` once a model has no price. Without it, `usd` refuses such a model. */
	unpricedTokens?: number;
	/** While `tokens` comes from `unpricedTokens`: the cache reads so far, each of which raised it. */
	cacheReads?: number;
}

/** Counts leave out structural and superseded tasks. */
export interface TaskCounts {
	total: number;
	completed: number;
	failed: number;
	running: number;
}

export interface RunSummary {
	runId: string;
	workflow: string;
	kind: WorkflowKind;
	title?: string;
	status: RunStatus;
	reason?: RunReason;
	/** Set while a running run waits for its tasks to finish before it pauses, or for the store. */
	pausing?: RunReason;
	/** In a list of runs: how many questions a running run has open. */
	asking?: number;
	parentRunId?: string;
	relation?: RunRelation;
	/** The run that carries on from this one's answered checkpoint. */
	continuedBy?: string;
	/** The conversation that started the run, and that receives its notifications. */
	conversationId?: string;
	dryRun?: true;
	/** It is a pilot, which runs at most this many items of each fan-out. */
	limit?: number;
	/** It visits one group at a time, along routes, so its number of tasks is not known ahead. */
	stepwise?: true;
	createdAt: string;
	updatedAt: string;
	counts: TaskCounts;
	/** Includes nested runs. */
	usage: Usage;
}

export interface TaskView {
	taskId: string;
	key: string;
	/** What people call it, where the key is a hash or a position. */
	label?: string;
	group: string;
	status: TaskStatus;
	statusDetail?: string;
	attempts: number;
	reused?: true;
	structural?: true;
	dependsOn?: string[];
	parent?: string;
	model?: string;
	/** The other machine on which its latest attempt works, or last worked. */
	runner?: string;
	/** Of the latest attempt. */
	attemptId?: string;
	startedAt?: string;
	finishedAt?: string;
	/** How much of that time it waited for answers. */
	waitedMs?: number;
	usage: Usage;
	error?: TaskFailure;
	/** What it waits to be told. */
	question?: Question;
	/** What a running task is doing, and since when. */
	activity?: {
		text: string;
		at: string;
		/** An agent's last sign of life, to within ten seconds. A known wait has none. */
		heardAt?: string;
	};
}

export interface AttemptView {
	attemptId: string;
	model?: string;
	startedAt: string;
	finishedAt?: string;
	/** Absent while it runs, or if its owner died. */
	outcome?: TaskStatus;
	usage: Usage;
}

export interface TaskResult extends TaskView {
	/** The latest result, which a task keeps while it waits to be redone. */
	output?: JsonValue;
	/** The hash of the inputs that produced `output`. */
	inputHash?: string;
	/** The plan's own description of the work. */
	data?: JsonValue;
}

export interface TaskDetail extends TaskResult {
	history: AttemptView[];
	/** The messages that an unfinished task has yet to hear. */
	unheard?: SteeringMessage[];
	artifacts: Record<string, string>;
}

/**
 * A stopped run is forecast from the moment it resumes. A dry run has no forecast. The same state
 * always gives the same one. If a progress track under way says that more time is left, the
 * forecast is raised to its ETA.
 *
 * What is not known yet is drawn from earlier completed runs. Without those:
 * - A fan-out's size, a controller's size or a graph's choice of route makes it unavailable.
 * - A script's further calls are left out, and `atLeast` is set.
 * - Every round of a loop, up to `maxRounds`, is equally likely.
 * - A stage that has finished nothing takes the pace of other tasks on its model.
 *
 * Steps with no agent or command count as instant until they have been timed. A graph is forecast
 * as far as its next checkpoint. A stage with `when` is taken to run, and a streaming fan-out that
 * is not yet at work to wait for its source.
 */
export interface Forecast {
	/** What the figures rest on, in words. */
	basis: string;
	remainingMedianMs?: number;
	/** The 10th and 90th percentiles. */
	remainingLowMs?: number;
	remainingHighMs?: number;
	/** The expected final cost, including what is spent. */
	costUsd?: number;
	/** The figures cover only the tasks so far, and more may come. */
	atLeast?: true;
	unavailableReason?: string;
}

/** The checkpoint at which a run is waiting. */
export interface WaitingOn {
	nodeId: string;
	summary: string;
	/** Present when only a person may answer. */
	decision?: {
		audience: string;
		title: string;
		presentation: JsonObject;
		revision: number;
		choices: {
			id: string;
			label: string;
			input?: { name: string; prompt: string; minLength: number; maxLength: number };
		}[];
		/** Later answers are refused. */
		expiresAt?: string;
		/** From this time on, resuming the run applies the workflow's default answer. */
		defaultsAt?: string;
	};
}

/** The one read model. Every display renders it. */
export interface RunView extends RunSummary {
	finalOutput?: JsonValue;
	waitingOn?: WaitingOn;
	/** Those that wait for an answer, oldest first, with those of nested runs. */
	questions?: Question[];
	/** The default model of the run's agents. */
	model?: string;
	budget?: Budget;
	/** Some of its agents' commands run, or ran, with no sandbox. */
	unconfined?: true;
	/** For a script, or a graph that works in a worktree: where its changes are, earliest first. */
	branches?: { key: string; branch: string }[];
	outline: Outline;
	tasks: TaskView[];
	/** The current record of each type and key, oldest first. */
	updates: WorkflowUpdateRecord[];
	progress: ProgressEstimate[];
	forecast?: Forecast;
	pilot?: Pilot;
}

/** A numbered fact about a run. `nodeId` is the task's group. */
export interface TraceEvent {
	seq: number;
	at: string;
	scope: "run" | "node";
	type: string;
	runId: string;
	nodeId?: string;
	taskId?: string;
	attemptId?: string;
	payload: JsonObject;
}

export interface WorkflowNotification {
	notificationId: string;
	runId: string;
	conversationId?: string;
	/** `progress` or `final` from a notify node; `presentation` asks the model for a reply. */
	kind: string;
	message: string;
	createdAt: string;
	deliveredAt?: string;
}
