// What piw's own packages share, the public names included. It may change in any release.

export type { StageTaskOutput } from "@piw/tasks/internal";
export {
	type AgentDefinition,
	type AgentFolders,
	changedSince,
	listAgents,
} from "@piw/tasks/internal";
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
} from "@piw/workspace/internal";
export {
	type DryRunReport,
	type DryRunResult,
	dryRunStageWorkflow,
	reportDryRun,
} from "./dry-run.ts";
export type {
	AgentResult,
	Controller,
	ControllerContext,
	ControllerResult,
} from "./dynamic/controller/types.ts";
export type { AgentRequest } from "./dynamic/execution/agent-request.ts";
export { exportStageRun } from "./folder/stored-run.ts";
export { DIRECT_DYNAMIC_SPEC } from "./load/direct.ts";
export { loadFixtures } from "./load/fixtures.ts";
export {
	loadStageWorkflow,
	type StageFolders,
	type StageValidation,
	type StageWorkflow,
	validateStageWorkflow,
} from "./load/load.ts";
export { type PreviewOptions, type PreviewTask, previewStageRun } from "./preview.ts";
export { rerunStageProgram, stageProgram, storedStageProgram } from "./program.ts";
export { formatIssue, type SpecIssue, WorkflowValidationError } from "./spec/issues.ts";
export type { HelperContext, SourceStatus, SupportHelper } from "./steps/helper-context.ts";
export type { StageHost, StageRunInput } from "./steps/stage-run.ts";
