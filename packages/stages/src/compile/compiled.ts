// A compiled workflow is plain JSON. It is stored with each run, and a resume works from it.

import type { JsonSchema, JsonValue } from "@piw/engine/internal";
import type {
	AgentDefinition,
	Block,
	CheckpointOptions,
	CompiledAgent,
	CompiledCommand,
	InputRules,
	OutputRules,
	Placement,
} from "@piw/tasks/internal";
import { canWrite } from "@piw/tasks/internal";
import { leavesOf } from "../spec/conditions.ts";
import type { DynamicSpec } from "../spec/dynamic-shape.ts";
import type { Condition, ConditionLeaf } from "../spec/field-shapes.ts";
import type { Settings } from "../spec/shape.ts";
import type { CompiledRole } from "./roles.ts";

/** All that defines an agent's tasks, but for their sources and items. */
export interface AgentWork {
	agent: CompiledAgent;
	prompt: string;
	textFields?: string[];
	/** Whether the prompt carries the person's task text. */
	showsTask: boolean;
	/** The keys of the input that the prompt shows, if the spec chooses them. */
	inputKeys?: string[];
	/** Whether the prompt shows the changes that the task starts from. */
	diff?: true;
	inputs: InputRules;
	output: OutputRules;
}

/** Stage ids are qualified by their containers, as in `analysis.scan`. */
export interface StageBase {
	id: string;
	container?: string;
	/** Stages that it waits for and receives. */
	sources: string[];
	/** Stages that it only waits for. */
	after: string[];
	/** Whether it runs although something that it waited for failed. */
	partial: boolean;
	/** Each leaf has a qualified `stage`. */
	when?: Condition;
}

export interface AgentStage extends StageBase, AgentWork {
	kind: "single" | "reduce";
}

export interface ForeachStage extends StageBase, AgentWork {
	kind: "foreach";
	items: { source: string; path: string; maxItems?: number };
	/** Present when items start before their source has ended. */
	streaming?: { minChunk: number };
	width?: number;
}

export interface SupportStage extends StageBase, Placement {
	kind: "support";
	uses: string;
	/** Of the helper and the bundle files that it reaches. */
	codeHash: string;
	options?: JsonValue;
	/** False makes it run again in every rerun. */
	reuse?: boolean;
	/** It touches no file of the project. */
	reads?: "sources";
	diff?: true;
	/** It is also called when the run pauses before it. */
	interim?: boolean;
	cwd?: string;
	maxRuntimeMs: number;
	output: OutputRules;
}

export interface ShellStage extends StageBase {
	kind: "shell";
	/** Its command still has its `${input.KEY}` tokens. */
	shell: CompiledCommand;
}

export interface CheckpointStage extends StageBase, CheckpointOptions {
	kind: "checkpoint";
	prompt: string;
	/** Paths in its sources' controls. */
	show: string[];
}

/** A stage that is one task, and so can be a step of a loop. */
export type StepStage = AgentStage | SupportStage | ShellStage | CheckpointStage;

export interface LoopStage extends StageBase {
	kind: "loop";
	steps: StepStage[];
	until: Condition;
	maxRounds: number;
	progressPath: string;
	onExhausted?: StepStage;
}

export interface DynamicStage extends StageBase {
	kind: "dynamic";
	dynamic: DynamicSpec;
	codeHash: string;
	/** By their refs. */
	helperSchemas: Record<string, JsonSchema | undefined>;
	/** The built-in workflow, which checks the sources that its agents cite. */
	isDirect?: true;
	/** What generated agents are made from. */
	defaults: Settings;
	agents: AgentDefinition[];
	inputs: InputRules;
	output: OutputRules;
}

export type Stage = StepStage | ForeachStage | LoopStage | DynamicStage;

export interface CompiledWorkflow {
	format: 1;
	name: string;
	description?: string;
	defaultTask?: string;
	/** Where the spec was read from. */
	specPath: string;
	input?: JsonValue;
	width: number;
	failFast?: { siblings: boolean; descendants: boolean };
	roles: CompiledRole[];
	/** In an order where each comes after those that it waits for. A dag is replaced by its children. */
	stages: Stage[];
	dags: { id: string; container?: string; output: string }[];
}

const LEAD_SUFFIX = { foreach: "item", loop: "loop", dynamic: "controller" };

/** The key of the task that stands for a stage. It ends when the whole stage has. */
export function leadKey(stage: Stage): string {
	return `${stage.id}.${LEAD_SUFFIX[stage.kind as keyof typeof LEAD_SUFFIX] ?? "main"}`;
}

/** A stage, followed by the steps inside it. */
export function withSteps(stage: Stage): Stage[] {
	if (stage.kind !== "loop") return [stage];
	return [stage, ...stage.steps, ...(stage.onExhausted ? [stage.onExhausted] : [])];
}

export function blockOf(stage: Stage): Block | undefined {
	const blocks = withSteps(stage).flatMap((step) => ("agent" in step && step.agent.block) || []);
	return blocks.find(({ detail }) => detail === "needs_attention") ?? blocks[0];
}

/** A loop's steps share one place. A controller's agents each have their own. */
export function placementOf(stage: Stage): Placement {
	if (stage.kind === "dynamic") return {};
	if (stage.kind === "shell") return stage.shell;
	// It opens no worktree, but its answer holds only for the changes before it.
	if (stage.kind === "checkpoint") return { follows: {} };
	if (stage.kind !== "loop") return stage.kind === "support" ? stage : stage.agent;
	const steps = withSteps(stage)
		.slice(1)
		.filter(({ kind }) => kind !== "checkpoint")
		.map(placementOf);
	const following = steps.flatMap(({ follows }) => follows ?? []);
	return {
		worktree: steps.find(({ worktree }) => worktree)?.worktree,
		follows: following.find(({ setup }) => setup) ?? following[0],
	};
}

/** Whether any task of the stage can get a worktree without having changes to follow. */
export const mayIsolate = (stage: Stage): boolean =>
	stage.kind === "dynamic" || placementOf(stage).worktree !== undefined;

export function mayLeaveChanges(stage: Stage): boolean {
	if (stage.kind === "shell" && !stage.shell.keepChanges) return false;
	return mayIsolate(stage) && !("agent" in stage && !canWrite(stage.agent));
}

/** The tests of a stage's `when`, and of a loop's `until`. */
export function testsOf(stage: Stage): ConditionLeaf[] {
	return [...leavesOf(stage.when), ...(stage.kind === "loop" ? leavesOf(stage.until) : [])];
}
