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

/** All values cross a thread as JSON. Members that return no promise answer at once. */
export interface ControllerContext {
	/** What the person asked for. */
	task: string;
	/** The spec's `input` after the run's override, or `{}`. */
	input: JsonValue;
	/** The controls of the stage's completed sources, by name. */
	sources: Record<string, JsonObject>;
	dryRun: boolean;
	phase(name: string): void;
	log(...values: unknown[]): void;
	publishUpdate(update: WorkflowUpdateInput): Promise<WorkflowUpdateReceipt>;
	artifact(name: string, options?: ArtifactRef["options"]): ArtifactRef;
	/** Rejects if the task does not complete. */
	agent(request: AgentRequest): Promise<AgentResult>;
	/** Waits for all. Rejects with an `AggregateError` if any failed. */
	parallel<T>(thunks: (() => T | Promise<T>)[]): Promise<{ status: "fulfilled"; value: T }[]>;
	helper(name: string, input?: unknown): Promise<JsonValue>;
	workflow(
		name: string,
		request?: string | { task?: string; input?: JsonValue; wait?: boolean },
	): Promise<NestedResult>;
	result(
		task: string | { taskId?: string; specId?: string; include?: string[]; allowFailed?: boolean },
	): Promise<TaskResult>;
	graph: {
		/** Task keys, in the order of their requests. */
		generatedTaskIds(): string[];
		generatedBranchTaskIds(): string[];
		generatedTaskSpecId(id: string): string;
	};
	budget: { remaining(): BudgetFigures; check(): boolean };
	tools: { available(): { name: string; classification?: string; builtin: boolean }[] };
	dynamic: {
		config(): LoopConfig;
		recordDecisionLoopStatus(status: { stallCount?: number; replanCount?: number }): void;
		runDecisionLoop(options?: {
			maxRounds?: number;
			buildPlannerPrompt?(input: PlannerInput): string | Promise<string>;
		}): Promise<Sections>;
	};
	decision: {
		validateAndPersist(raw: unknown, context?: DecisionContext): Promise<Judgement>;
	};
	stateIndex: {
		extractAndPersist(request: {
			round: number;
			tasks: { taskId: string; outputProfile?: OutputProfile }[];
			maxFindings?: number;
		}): Promise<StoredIndex>;
	};
	fanout: {
		plan(plan: { round: number; decisionHash?: string; branches: JsonObject[] }): Promise<void>;
	};
}

/** The default export of a controller. It returns a result, or a bare control. */
export type Controller = (
	ctx: ControllerContext,
) => Promise<ControllerResult | JsonObject> | ControllerResult | JsonObject;
