export {
	applyToBranch,
	applyToWorkingTree,
	type BranchDiff,
	type BranchResult,
	createRunWorktrees,
	diffBranches,
	fingerprintWorkingTree,
	inspectRunBranches,
	listRunsInGit,
	type PruneResult,
	pruneRunBranches,
	type RunBranch,
	type RunWorktrees,
	type TaskOutcome,
	WorktreeError,
} from "@piw/workspace";
export { type AgentDefinition, type AgentFolders, listAgents } from "./agents/discovery.ts";
export {
	type DryRunReport,
	type DryRunResult,
	dryRunStageWorkflow,
	reportDryRun,
} from "./dry-run/dry-run.ts";
export { loadFixtures } from "./dry-run/fixtures.ts";
export { DIRECT_DYNAMIC_SPEC } from "./dynamic/direct/workflow.ts";
export type {
	AgentRequest,
	AgentResult,
	Controller,
	ControllerContext,
	ControllerResult,
} from "./dynamic/types.ts";
export { exportStageRun } from "./folder/export.ts";
export type { StageTaskOutput } from "./plan/result.ts";
export type { StageHost, StageRunInput } from "./plan/stage-run.ts";
export { type PreviewOptions, type PreviewTask, previewStageRun } from "./preview/preview.ts";
export { rerunStageProgram, stageProgram, storedStageProgram } from "./program.ts";
export { formatIssue, type SpecIssue, WorkflowValidationError } from "./spec/issues.ts";
export {
	loadStageWorkflow,
	type StageFolders,
	type StageValidation,
	type StageWorkflow,
	validateStageWorkflow,
} from "./spec/load.ts";
export type { HelperContext, SourceStatus, SupportHelper } from "./tasks/helper-context.ts";
