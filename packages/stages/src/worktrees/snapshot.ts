import { gitId } from "./git.ts";
import { clearRefLocks } from "./locks.ts";
import { baseRef } from "./refs.ts";
import { type Commit, commitTree, type Repository, readCommit, updateRefs } from "./repository.ts";
import { copyRealIndex, stageEverything, withScratchIndex } from "./scratch-index.ts";

/** The commit that a run's worktrees start from: made by the first call, read by the rest. */
export async function ensureSnapshot(repository: Repository, run: string): Promise<Commit> {
	const existing = await readCommit(repository, baseRef(run));
	if (existing) return existing;
	const head = await readCommit(repository, "HEAD");
	const tree = await withScratchIndex(repository, async (index) => {
		await copyRealIndex(index, repository.gitDir);
		await stageEverything(index);
		return gitId(index, ["write-tree"]);
	});
	const message = `Uncommitted files at the start of ${run}`;
	const base =
		head?.tree === tree ? head : await commitTree(repository, tree, head ? [head.id] : [], message);
	await clearRefLocks(repository, [baseRef(run)]);
	await updateRefs(repository, [`create ${baseRef(run)} ${base.id}`]);
	return base;
}
