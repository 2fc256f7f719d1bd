import { type Delta, readDelta, readDeltas } from "./changes.ts";
import type { DraftTree } from "./draft-tree.ts";
import type { GitPlace } from "./git.ts";
import { readTaskBranches, type TaskBranch } from "./refs.ts";
import { readCommit } from "./repository.ts";

/** What a task did, without anything that its worktree started from. */
export interface OwnChanges extends TaskBranch, Delta {}

export function ownChangesOf(place: GitPlace, branches: TaskBranch[]): Promise<OwnChanges[]> {
	return readDeltas(
		place,
		branches.map((branch) => ({ ...branch, from: branch.start.tree, to: branch.tip.tree })),
	);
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
 * A task that started from other tasks' changes may have rewritten them, and they would then look
 * like conflicts. Gives the tips of all such chains whose end result the draft already holds.
 */
export async function tipsHeldAsChains(
	place: GitPlace,
	draft: DraftTree,
	tasks: OwnChanges[],
): Promise<Set<string>> {
	const tips = new Set<string>();
	for (const { start, tip, changes } of tasks) {
		if (start.includes.length === 0 || changes.length === 0 || !start.parent) continue;
		const base = await readCommit(place, start.parent);
		if (base && (await draft.holds(await readDelta(place, base.tree, tip.tree)))) {
			for (const id of [tip.id, ...start.includes]) tips.add(id);
		}
	}
	return tips;
}
