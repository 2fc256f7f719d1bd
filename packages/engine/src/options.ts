import * as v from "valibot";
import type { AgentStepExecutor } from "./agents/executor.ts";
import type { ResolveWorkflow } from "./graph/compile.ts";
import type { GraphWorktrees } from "./graph/place.ts";
import type { Clock } from "./model/clock.ts";
import { WorkflowError } from "./model/errors.ts";
import type { Ids } from "./model/ids.ts";
import type { JsonObject } from "./model/json.ts";
import type { AgentWorker, ThinkingLevel } from "./model/port.ts";
import type { WorkflowRunState } from "./model/run-state.ts";
import type { Budget, RunView } from "./model/run-view.ts";
import { callback, checkShape, count, fields, flag, list, oneOf, text } from "./model/shapes.ts";
import type { Speaker, Steering } from "./model/steering.ts";
import type { StoreLocation } from "./store-handle.ts";

export interface WorkflowEngineOptions {
	/** The SQLite file. With `":memory:"`, runs are gone when the engine is. */
	storePath: string | StoreLocation;
	/** Runs agents. Give this or `executor`, or neither if no workflow has an agent. */
	worker?: AgentWorker;
	/**
	 * The short way to bring a model for graphs. It reports no usage, so a run with a budget is
	 * refused.
	 */
	executor?: AgentStepExecutor;
	/** The default working directory of runs. */
	cwd?: string;
	clock?: Clock;
	ids?: Ids;
}

export interface ResumeOptions {
	/** Takes the place of the engine's worker for this run. */
	worker?: AgentWorker;
	/** On a resume or an answer, replaces the run's cap of the same kind. */
	budget?: Budget;
	/**
	 * On a start, the model of agents that name none. On a resume or an answer, every agent goes on
	 * with this one from then on, in the conversation that it has.
	 */
	model?: string;
	thinking?: ThinkingLevel;
	/** The most replies that one task may get. The default is 1,000. */
	maxTurns?: number;
	/**
	 * Gives agents an `ask` tool. If true, their questions and those of guards wait for `reply`. If
	 * false, agents are told to decide. A run keeps its choice.
	 */
	questions?: boolean;
	/** Answers each checkpoint of a spec or a script with its first choice. */
	yes?: boolean;
	/** Identifies the workflow's code. A run that has one refuses to go on under another. */
	sourceHash?: string;
	/** Looks up includes that are given by name or path. */
	resolveWorkflow?: ResolveWorkflow;
	/** For a graph with `worktree`. `@piw/host` supplies it. */
	worktrees?: GraphWorktrees;
	/** Stores the run and starts no task, so that another process can resume it. */
	parked?: boolean;
}

export interface AnswerOptions extends ResumeOptions {
	/** The default is `person`. A human decision refuses the model. */
	by?: "person" | "model";
}

/** A message or a retry for a finished task. `within` is its run, if that is a nested one. */
export type FollowUpOptions = Steering & { by?: Speaker; within?: string };

export interface StartOptions extends ResumeOptions {
	cwd?: string;
	/** An id that the host has already recorded. A second start with it is refused. */
	runId?: string;
	/** Takes the place of the workflow's own title. */
	title?: string;
	/** Where the run's notifications go. */
	conversationId?: string;
	/** Labels a run whose worker is not real, and keeps it out of reuse and forecasts. */
	dryRun?: boolean;
	/** Makes it a pilot, which runs at most this many items of each fan-out. */
	limit?: number;
	/** Kept with the run, for the host's own use. */
	metadata?: JsonObject;
	/** Links the run to an earlier one, whose results it may reuse except in the `force` groups. */
	rerun?: { runId: string; force?: string[]; keep?: string[]; followUp?: FollowUpOptions };
}

export interface RunResult {
	runId: string;
	view: RunView;
	state: WorkflowRunState;
}

export interface RunHandle {
	runId: string;
	/** Resolves when the run stops, in any status. Rejects only if the store or the claim failed. */
	done: Promise<RunResult>;
}

// JavaScript callers have no compiler to catch a misspelt option, and one that was ignored would
// leave a run with no store or no cap.

type Shapes<Options> = Record<keyof Options, v.GenericSchema>;

const object = () => v.looseObject({}, "must be an object");
const string = () => v.string("must be a string");

const location = () =>
	v.looseObject({ forReading: callback(), forWriting: callback() }, "must be a file's name");

const resume = () => ({
	worker: object(),
	budget: object(),
	model: text(),
	thinking: text(),
	maxTurns: count(),
	questions: flag(),
	yes: flag(),
	sourceHash: string(),
	resolveWorkflow: callback(),
	worktrees: callback(),
	parked: flag(),
});

const SHAPES = {
	WorkflowEngine: (): Shapes<WorkflowEngineOptions> => ({
		storePath: v.lazy((given) => (typeof given === "object" ? location() : text())),
		worker: object(),
		executor: object(),
		cwd: text(),
		clock: object(),
		ids: object(),
	}),
	start: (): Shapes<StartOptions> => ({
		...resume(),
		cwd: text(),
		runId: text(),
		title: string(),
		conversationId: string(),
		dryRun: flag(),
		limit: count(),
		metadata: object(),
		rerun: v.looseObject(
			{ runId: text(), force: v.optional(list(text())), keep: v.optional(list(text())) },
			"must name a run",
		),
	}),
	resume,
	answer: (): Shapes<AnswerOptions> => ({ ...resume(), by: oneOf(["person", "model"]) }),
};

export function checkOptions(of: keyof typeof SHAPES, options: unknown = {}): void {
	const shape = v.partial(fields<v.ObjectEntries>(SHAPES[of]()));
	checkShape(shape, options, `The options of ${of}()`, "invalid_input");
	if (of !== "WorkflowEngine" || Object(options).storePath !== undefined) return;
	throw new WorkflowError(
		"invalid_input",
		'The options of WorkflowEngine(): storePath is required. Name the SQLite file that keeps the runs, or give ":memory:" in a test.',
	);
}
