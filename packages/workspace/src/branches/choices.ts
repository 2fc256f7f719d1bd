import { tryGit } from "../git/git.ts";
import { commitTree, emptyTree, findRepository, updateRefs } from "../git/repository.ts";
import { foundationsAmong, type OwnChanges, readOwnChanges } from "./own-changes.ts";
import { readRefs, readTaskBranches, runPrefix, runRef, slug } from "./refs.ts";

// What a person has decided about changes. It is kept beside the branches, so it holds in each rerun
// that reuses one, and lapses when the work is done again.

/** Marks these branches as left, or clears the mark. */
export async function chooseBranches(
	cwd: string,
	branches: string[],
	take: boolean,
): Promise<void> {
	const repository = await findRepository(cwd);
	const known = await readTaskBranches(repository);
	const found = [...new Set(branches)].flatMap((name) => known.get(name) ?? []);
	await updateRefs(
		repository,
		found.map(({ refs, tip }) => (take ? `delete ${refs.left}` : `update ${refs.left} ${tip.id}`)),
	);
}

/**
 * Those of the branches that are left, each with the branch whose choice is the cause. A task that
 * went on to edit a left task's file goes with it, or that file would get half of a change.
 */
export async function leftBranches(cwd: string, branches: string[]): Promise<Map<string, string>> {
	const repository = await findRepository(cwd);
	const left = new Map<string, string>();
	if ((await readRefs(repository, [`${runPrefix("*")}left/*`])).size === 0) return left;
	const all = await readOwnChanges(repository, branches);
	const tasks = [...all.values()].filter((task) => task !== undefined);
	const foundations = foundationsAmong(tasks);
	for (const task of tasks) {
		const paths = new Set(task.changes.map(({ path }) => path));
		const drags = ({ refs, changes }: OwnChanges): boolean =>
			left.has(refs.branch) && changes.some(({ path }) => paths.has(path));
		const { branch } = task.refs;
		const cause = task.isLeft ? branch : left.get(foundations(task).find(drags)?.refs.branch ?? "");
		if (cause) left.set(branch, cause);
	}
	return left;
}

/** False where there is no repository. */
export async function isDiscarded(cwd: string, runId: string): Promise<boolean> {
	const args = ["rev-parse", "--quiet", "--verify", runRef(slug(runId), "discarded")];
	return (await tryGit({ root: cwd }, args).catch(() => undefined))?.exitCode === 0;
}

export interface Discarded {
	branch: string;
	/** Git keeps it until it next collects garbage. */
	commit: string;
}

/** Deletes the runs' own branches and those in `reused`, but for the `spared`, and marks the runs. */
export async function discardBranches(
	cwd: string,
	runIds: string[],
	{ reused, spared }: { reused: ReadonlySet<string>; spared: ReadonlySet<string> },
): Promise<Discarded[]> {
	const repository = await findRepository(cwd);
	const runs = new Set(runIds.map(slug));
	const doomed = [...(await readTaskBranches(repository)).values()].filter(
		({ refs }) => (runs.has(refs.run) || reused.has(refs.branch)) && !spared.has(refs.branch),
	);
	const mark = await commitTree(repository, await emptyTree(repository), [], "Discarded");
	await updateRefs(repository, [
		...Array.from(runs, (run) => `update ${runRef(run, "discarded")} ${mark.id}`),
		...doomed.flatMap(({ refs, tip }) => [
			`delete ${refs.head} ${tip.id}`,
			...[refs.start, refs.ignored, refs.left].map((ref) => `delete ${ref}`),
		]),
	]);
	return doomed.map(({ refs, tip }) => ({ branch: refs.branch, commit: tip.id }));
}
