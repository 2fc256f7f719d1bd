import type { JsonObject, JsonValue, RunStatus, TaskStatus } from "@piw/engine/internal";
import type { Sections } from "@piw/tasks/internal";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { OutputProfile } from "../../spec/dynamic-shape.ts";
import type { LoopConfig, PlannerInput } from "../decision/rules.ts";
import type { DecisionContext, Judgement, StoredIndex } from "../decision/validate.ts";
import type { AgentRequest, ArtifactRef } from "../execution/agent-request.ts";
import type { BudgetFigures } from "../execution/budget.ts";

export interface AgentResult {
	status: "completed";
	taskId: string;
	specId: string;
	control: JsonObject;
}

export interface TaskResult {
	status: TaskStatus;
	statusDetail?: string;
	taskId: string;
	specId: string;
	/** Its `schema` and `digest`, and what `include` asked for. */
	control?: JsonObject;
	/** Paths in the run folder. */
	artifacts: Record<string, string>;
	scope: "generated" | "source";
}

export interface NestedResult {
	status: RunStatus;
	runId: string;
	/** The task of this run that stands for the nested one. */
	specId: string;
	taskSummary: Record<string, number>;
	tasks: {
		taskId: string;
		specId: string;
		stageId: string;
		status: TaskStatus;
		statusDetail?: string;
		control?: JsonObject;
	}[];
}

export interface ControllerResult {
	control: JsonObject;
	analysis?: string;
	refs?: JsonValue[];
}

/**
 * All values cross a thread as JSON, of up to 32 MiB. Members that return no promise answer at
 * once.
 *
 * On a resume, the calls of `agent`, `helper`, `workflow` and `result` must come unchanged and in
 * order. Their results arrive in the order in which they first did. So do not order them by your
 * own timers or I/O, or by the time that is left. In a run that was stopped, paused or killed, an
 * agent that had failed fails again. A run that had ended retries what failed: the order binds only
 * up to the first failure, and after that each call is reused if its request is the same.
 */
export interface ControllerContext {
	/** What the person asked for. */
	task: string;
	/** The spec's `input` after the run's override, or `{}`. */
	input: JsonValue;
	/** The controls of the stage's completed sources, by name. */
	sources: Record<string, JsonObject>;
	dryRun: boolean;
	/** Shown as the activity of the task `STAGE.controller`. */
	phase(name: string): void;
	/**
	 * Adds a line to `dynamic/controller.log`. With `phase`, it keeps up to 10,000 records. What the
	 * controller prints goes to its own task's logs.
	 */
	log(...values: unknown[]): void;
	/** A replay publishes it again. */
	publishUpdate(update: WorkflowUpdateInput): Promise<WorkflowUpdateReceipt>;
	/** Makes an entry for a request's `inputs`. */
	artifact(name: string, options?: ArtifactRef["options"]): ArtifactRef;
	/** Rejects if the task does not complete. */
	agent(request: AgentRequest): Promise<AgentResult>;
	/** Waits for all. Rejects with an `AggregateError` if any failed. */
	parallel<T>(thunks: (() => T | Promise<T>)[]): Promise<{ status: "fulfilled"; value: T }[]>;
	/**
	 * Calls one of `dynamic.helpers`, in the controller's thread. An input of `{sources, options}` is
	 * passed as it is. Any other object becomes `options`, and any other value `options.value`.
	 * `sources` defaults to the stage's.
	 */
	helper(name: string, input?: unknown): Promise<JsonValue>;
	/**
	 * Runs one of `dynamic.workflows`, and resolves even if that run failed. With `wait: false` it
	 * resolves once the run has started, and `result(specId)` waits for it.
	 */
	workflow(
		name: string,
		request?: string | { task?: string; input?: JsonValue; wait?: boolean },
	): Promise<NestedResult>;
	/** The result of a generated task or a source. `include` names dot paths of its control. */
	result(
		task: string | { taskId?: string; specId?: string; include?: string[]; allowFailed?: boolean },
	): Promise<TaskResult>;
	graph: {
		/** Task keys, in the order of their requests. */
		generatedTaskIds(): string[];
		/** The keys of those that have a `branchId`. */
		generatedBranchTaskIds(): string[];
		/** The key that a request with this id would get. */
		generatedTaskSpecId(id: string): string;
	};
	/** What is left of each of `dynamic.budget`, and whether all are above zero. */
	budget: { remaining(): BudgetFigures; check(): boolean };
	tools: { available(): { name: string; classification?: string; builtin: boolean }[] };
	dynamic: {
		/** The spec's `decisionLoop`, with its defaults. */
		config(): LoopConfig;
		/** Leaves a note in `dynamic/state.json`. */
		recordDecisionLoopStatus(status: { stallCount?: number; replanCount?: number }): void;
		/**
		 * Gives a result to return. Its control has `status` (synthesized, stopped, blocked or
		 * exhausted), `decisions`, `generatedTasks`, `outputTasks`, `stateIndexes`, `blockers`,
		 * `omissions` and `caveats`. The planner's tasks are `decide-r0`, `decide-r0-repair-1` and so
		 * on. Resuming a blocked loop asks the planner again.
		 */
		runDecisionLoop(options?: {
			maxRounds?: number;
			/** The JSON Schema of a decision is added to what it returns. */
			buildPlannerPrompt?(input: PlannerInput): string | Promise<string>;
		}): Promise<Sections>;
	};
	decision: {
		/** Checks a planner's decision, for a loop of your own, and stores it with its verdict. */
		validateAndPersist(raw: unknown, context?: DecisionContext): Promise<Judgement>;
	};
	stateIndex: {
		/** Makes and stores an index of these tasks' findings, for the next planner. */
		extractAndPersist(request: {
			round: number;
			tasks: { taskId: string; outputProfile?: OutputProfile }[];
			maxFindings?: number;
		}): Promise<StoredIndex>;
	};
	fanout: {
		/** Only records the plan, in `dynamic/state.json`. */
		plan(plan: { round: number; decisionHash?: string; branches: JsonObject[] }): Promise<void>;
	};
}

/**
 * The default export of a controller. It returns a result, or a bare control. `schema` defaults to
 * `dynamic-controller-result-v1`, and `summary` stands in for the digest and the analysis. Later
 * stages receive the control as `STAGE`. They receive the agents in its `outputTasks`, or
 * `outputTaskIds`, as `STAGE.output`, `STAGE.output.2` and so on.
 *
 * The stage can also end in these ways. Running agents then finish, and the rest do not start.
 * - `dynamic_blocked`: the control's status is `blocked`, or it has `blockers` and is not
 *   `stopped`.
 * - `dynamic_incomplete`: the control has `omissions`.
 * - `dynamic_controller_failed`: it threw, exited, or awaited something that cannot happen.
 * - `agent_unavailable`: a request named a model or a tool that Pi lacks.
 * - `needs_attention`: an agent has a tool with no classification.
 */
export type Controller = (
	ctx: ControllerContext,
) => Promise<ControllerResult | JsonObject> | ControllerResult | JsonObject;
