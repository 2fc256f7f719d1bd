import { type Change, type Delta, readDelta, readDeltas } from "../git/changes.ts";
import type { DraftTree } from "../git/draft-tree.ts";
import type { GitPlace } from "../git/git.ts";
import { emptyTree, readCommit } from "../git/repository.ts";
import { readMerges } from "./merge-record.ts";
import { readTaskBranches, type TaskBranch } from "./refs.ts";

/** What a task did, without anything that its worktree started from. */
export interface OwnChanges extends TaskBranch, Delta {
	/** What it wrote to paths that git ignores, each as a new file. */
	ignoredFiles: Delta;
}

export async function ownChangesOf(place: GitPlace, branches: TaskBranch[]): Promise<OwnChanges[]> {
	const nothing = branches.some(({ ignored }) => ignored) ? await emptyTree(place) : "";
	const [own, ignored] = await Promise.all([
		readDeltas(
			place,
			branches.map((branch) => ({ ...branch, from: branch.start.tree, to: branch.tip.tree })),
		),
		readDeltas(
			place,
			branches.map((branch) => ({ from: nothing, to: branch.ignored?.tree ?? nothing })),
		),
	]);
	return own.map((task, at) => ({ ...task, ignoredFiles: ignored[at] as Delta }));
}

/** The names are only looked up, never passed to git. One that is no task's branch has no value. */
export async function readOwnChanges(
	place: GitPlace,
	names: string[],
): Promise<Map<string, OwnChanges | undefined>> {
	const known = await readTaskBranches(place);
	const tasks = new Map<string, OwnChanges | undefined>(names.map((name) => [name, undefined]));
	const found = [...tasks.keys()].flatMap((name) => known.get(name) ?? []);
	for (const task of await ownChangesOf(place, found)) tasks.set(task.refs.branch, task);
	return tasks;
}

/**
 * The tips of the tasks that the draft is known to hold, though a merge might not say so: their
 * files were merged with other changes, or rewritten by a later task that started from them.
 */
export async function heldTips(
	place: GitPlace,
	draft: DraftTree,
	tasks: OwnChanges[],
): Promise<Set<string>> {
	const madeFrom = await readMerges(place);
	const isPresent = ({ path, before, after }: Change): boolean => {
		const entry = draft.entry(path);
		if (!entry || !after || entry === after) return entry === after;
		return entry !== before && madeFrom(entry, after);
	};
	const tips = new Set<string>();
	for (const { start, tip, changes } of tasks) {
		if (changes.length === 0) continue;
		if (changes.every(isPresent)) tips.add(tip.id);
		const base =
			start.includes.length > 0 && start.parent && (await readCommit(place, start.parent));
		if (!base) continue;
		const chain = await readDelta(place, base.tree, tip.tree);
		if (chain.changes.every(isPresent) || (await draft.holds(chain))) {
			for (const id of [tip.id, ...start.includes]) tips.add(id);
		}
	}
	return tips;
}
