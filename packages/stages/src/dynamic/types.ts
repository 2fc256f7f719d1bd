import type { JsonObject, JsonValue, RunStatus, TaskStatus, ThinkingLevel } from "@piw/engine";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { ReadRule } from "../spec/field-shapes.ts";
import type { ToolEntry } from "../spec/shape-parts.ts";
import type { BudgetFigures } from "./budget.ts";
import type { OutputProfile } from "./decision/profiles.ts";
import type { Decision, LoopConfig } from "./decision/rules.ts";
import type { StateIndex } from "./decision/state-index.ts";

/** Names a source of the stage, or a generated task, as an input of an agent. */
export interface ArtifactRef {
	kind: "workflow-artifact-ref";
	name: string;
	options?: {
		/** True makes the agent read it. False lets it be absent. */
		required?: boolean;
		/** Dot paths of its control to show in the prompt. */
		include?: string[];
		maxChars?: number;
	};
}

export interface AgentRequest {
	/** Unique within the stage. The task's key is `STAGE.id`. */
	id: string;
	prompt: string;
	agent?: string;
	/** One of the spec's `roles`, or else another word for `agent`. */
	role?: string;
	/** Takes the settings of this name from `decisionLoop`. */
	profile?: "planner" | "worker" | "workerDefaults" | "verifier" | "synthesis";
	tools?: ToolEntry[];
	readOnly?: boolean;
	model?: string;
	thinking?: ThinkingLevel;
	maxRuntimeMs?: number;
	outputProfile?: OutputProfile;
	/** Replaces the stage's sources. */
	inputs?: (string | ArtifactRef)[];
	requiredReads?: (string | ReadRule)[];
	/** Agents to wait for and to receive: earlier ones, or others of the same `parallel`. */
	dependsOn?: string[];
	branchId?: string;
	/** Asks for a short answer. */
	compact?: boolean;
}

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

/** What the planner of a round is told. */
export interface PlannerInput {
	round: number;
	maxRounds: number;
	task: string;
	config: LoopConfig;
	decisions: { round: number; decisionId: string; status: Decision["status"] }[];
	generatedTaskIds: string[];
	stateIndex?: StateIndex;
	/** Rounds in a row that brought nothing new. */
	stallCount: number;
	/** Present when its last decision was refused. */
	repair?: { attempt: number; errors: string[]; decision: JsonObject };
	defaultPrompt: string;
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
		}): Promise<Required<ControllerResult>>;
	};
	decision: {
		validateAndPersist(
			raw: unknown,
			context?: { expectedRound?: number; maxActions?: number; knownFindingIds?: string[] },
		): Promise<{
			ok: boolean;
			errors: string[];
			decision?: Decision;
			decisionHash?: string;
			artifacts: Record<string, string>;
		}>;
	};
	stateIndex: {
		extractAndPersist(request: {
			round: number;
			tasks: { taskId: string; outputProfile?: OutputProfile }[];
			maxFindings?: number;
		}): Promise<{ digest: string; index: StateIndex; artifacts: Record<string, string> }>;
	};
	fanout: {
		plan(plan: { round: number; decisionHash?: string; branches: JsonObject[] }): Promise<void>;
	};
}

/** The default export of a controller. It returns a result, or a bare control. */
export type Controller = (
	ctx: ControllerContext,
) => Promise<ControllerResult | JsonObject> | ControllerResult | JsonObject;
