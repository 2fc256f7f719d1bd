// What piw's own packages share, the public names included. It may change in any release.

export { applyToBranch, type BranchOptions, type BranchResult } from "./apply/to-branch.ts";
export { applyToWorkingTree } from "./apply/to-working-tree.ts";
export { recoverApply, type Undone, type UndoOptions, undoApply } from "./apply/undo.ts";
export {
	chooseBranches,
	type Discarded,
	discardBranches,
	isDiscarded,
	leftBranches,
} from "./branches/choices.ts";
export type { FileCounts, TaskOutcome } from "./branches/combine.ts";
export {
	type BranchDiff,
	diffBranches,
	findHeadMove,
	type Head,
	listTaskBranches,
} from "./branches/diff.ts";
export { type FileStat, type NetDiff, netDiff } from "./branches/net-diff.ts";
export {
	inspectRunBranches,
	listRunsInGit,
	type PruneResult,
	pruneRunBranches,
	type RunBranch,
} from "./branches/prune.ts";
export { branchOf } from "./branches/refs.ts";
export type { Setup } from "./checkouts/checkout.ts";
export type { OpenOptions } from "./checkouts/pool.ts";
export {
	createRunWorktrees,
	inspectCheckouts,
	type LeftCheckouts,
	type RunWorktrees,
	type RunWorktreesOptions,
	type Worktree,
} from "./checkouts/run-worktrees.ts";
export type { SavedWork } from "./checkouts/save.ts";
export { snapshotAt } from "./checkouts/snapshot.ts";
export { type Clearance, Confinement } from "./confinement/confinement.ts";
export { realPathOf } from "./confinement/rules.ts";
export { probeSandbox, type SandboxState } from "./confinement/sandbox.ts";
export { WorktreeError, type WorktreeErrorCode } from "./errors.ts";
export { isInside, removeAll } from "./git/disk.ts";
export { fingerprintWorkingTree } from "./git/fingerprint.ts";
export { inheritedEnv, toBytes } from "./git/git.ts";
export { hashFile } from "./reads/file-hash.ts";
export { type TreeState, TreeWatch } from "./reads/tree-state.ts";
