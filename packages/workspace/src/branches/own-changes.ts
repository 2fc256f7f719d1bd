import { type Change, type Delta, readDelta, readDeltas } from "../git/changes.ts";
import type { DraftTree } from "../git/draft-tree.ts";
import type { GitPlace } from "../git/git.ts";
import { emptyTree, readCommit } from "../git/repository.ts";
import { editTree } from "../git/scratch-index.ts";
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

/** Gives, for each of these tasks, those of them whose changes it started from. */
export function foundationsAmong<T extends TaskBranch>(tasks: T[]): (task: T) => T[] {
	const byTip = new Map(tasks.map((task) => [task.tip.id, task]));
	return ({ start }) => start.includes.flatMap((id) => byTip.get(id) ?? []);
}

/**
 * In the order of the names, except that no task comes before one that it started from. The names
 * are only looked up, never passed to git. One that is no task's branch has no value.
 */
export async function readOwnChanges(
	place: GitPlace,
	names: string[],
): Promise<Map<string, OwnChanges | undefined>> {
	const known = await readTaskBranches(place);
	const found = await ownChangesOf(
		place,
		[...new Set(names)].flatMap((name) => known.get(name) ?? []),
	);
	const byName = new Map(found.map((task) => [task.refs.branch, task]));
	const foundations = foundationsAmong(found);
	const tasks = new Map<string, OwnChanges | undefined>();
	const add = (name: string): void => {
		if (tasks.has(name)) return;
		const task = byName.get(name);
		for (const { refs } of task ? foundations(task) : []) add(refs.branch);
		tasks.set(name, task);
	};
	for (const name of names) add(name);
	return tasks;
}

/** A step of only these changes of a task. */
export async function partOf(place: GitPlace, { from }: Delta, changes: Change[]): Promise<Delta> {
	return { from, to: await editTree(place, from, changes), changes };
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
	const foundations = foundationsAmong(tasks);
	const isPresent = ({ path, before, after }: Change): boolean => {
		const entry = draft.entry(path);
		if (!entry || !after || entry === after) return entry === after;
		return entry !== before && madeFrom(entry, after);
	};

	/** The sum of the changes is not enough, since it leaves out whatever a later task took back. */
	async function holdsChain(task: OwnChanges): Promise<boolean> {
		const { start, tip } = task;
		const base =
			start.includes.length > 0 && start.parent && (await readCommit(place, start.parent));
		if (!base) return false;
		const sum = await readDelta(place, base.tree, tip.tree);
		if (!sum.changes.every(isPresent) && !(await draft.holds(sum))) return false;
		const rewritten = new Set<string>();
		for (const one of [...foundations(task), task].reverse()) {
			const unsure = one.changes.filter((own) => !rewritten.has(own.path) && !isPresent(own));
			if (unsure.length > 0 && !(await draft.holds(await partOf(place, one, unsure)))) return false;
			for (const { path } of one.changes) rewritten.add(path);
		}
		return true;
	}

	const tips = new Set<string>();
	const changing = tasks.filter(({ changes }) => changes.length > 0);
	for (const task of changing) {
		if (await holdsChain(task))
			for (const id of [task.tip.id, ...task.start.includes]) tips.add(id);
	}
	for (const task of changing.filter(({ changes }) => changes.every(isPresent))) {
		// A task that takes back an earlier one's change looks present until that change has landed.
		const paths = new Set(task.changes.map(({ path }) => path));
		const coming = foundations(task).filter(({ tip }) => !tips.has(tip.id));
		const mayUndo = coming.some(({ changes }) => changes.some(({ path }) => paths.has(path)));
		if (!mayUndo) tips.add(task.tip.id);
	}
	return tips;
}
