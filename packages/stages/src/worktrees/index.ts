export { applyToBranch, type BranchOptions, type BranchResult } from "./apply-to-branch.ts";
export { applyToWorkingTree } from "./apply-to-working-tree.ts";
export type { TaskOutcome } from "./combine.ts";
export { type BranchDiff, diffBranches } from "./diff.ts";
export { WorktreeError, type WorktreeErrorCode } from "./errors.ts";
export { fingerprintWorkingTree } from "./fingerprint.ts";
export type { OpenOptions } from "./lifecycle.ts";
export {
	inspectRunBranches,
	listRunsInGit,
	type PruneResult,
	pruneRunBranches,
	type RunBranch,
} from "./prune.ts";
export {
	createRunWorktrees,
	type RunWorktrees,
	type RunWorktreesOptions,
	type Worktree,
} from "./run-worktrees.ts";
export type { SavedWork } from "./save.ts";
