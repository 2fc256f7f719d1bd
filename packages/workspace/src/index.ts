// Through the other entry, so that a project that emits declarations can name every type in these.

export {
	applyToBranch,
	applyToWorkingTree,
	createRunWorktrees,
	diffBranches,
	fingerprintWorkingTree,
	inspectRunBranches,
	listRunsInGit,
	pruneRunBranches,
	undoApply,
	WorktreeError,
} from "./internal.ts";
