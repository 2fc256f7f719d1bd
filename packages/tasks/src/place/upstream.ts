import type { Task } from "@piw/engine/internal";
import { snapshotAt } from "@piw/workspace/internal";
import { outputOf, type TaskBranch } from "../output/result.ts";
import { hashOf } from "../values/hash.ts";

interface WorktreeRule {
	/** A shell command that prepares a new checkout. */
	setup?: string;
	/** It starts from the changes of the tasks before it, even without `follows`. */
	fromUpstream: boolean;
}

/** Where an agent or a helper works. With neither field, that is the project itself. */
export interface Placement {
	/** It always has a worktree. */
	worktree?: WorktreeRule;
	/** It starts from the changes of the tasks before it, and gets a worktree if there are any. */
	follows?: Pick<WorktreeRule, "setup">;
	/** Patterns of the user's ignored files that its worktree gets a copy of. */
	worktreeFiles?: string[];
	/** The label that its runner must have. With `local`, it gets none. */
	runsOn?: string;
}

/** Each completed task's changes, in task order. The steps of a loop repeat one branch. */
export function changesOf(tasks: Iterable<Pick<Task, "key" | "status" | "output">>): TaskBranch[] {
	return Array.from(tasks).flatMap((task) => {
		const { worktree, branches = [] } = outputOf(task) ?? {};
		const others = branches.map((one) => ({ ...one, key: `${task.key}/${one.key}` }));
		if (!worktree) return others;
		const { path: _path, ...own } = worktree;
		return [...others, { key: task.key, ...own }];
	});
}

/** Each branch once, with the last task that wrote to it. */
export function lastOfEach(changes: TaskBranch[]): TaskBranch[] {
	return [...new Map(changes.map((change) => [change.branch, change])).values()];
}

/** What the tasks before a task have done to the files. */
export type Upstream = {
	changes: TaskBranch[];
	/** One mark for each task that edited the project itself. */
	inPlace: string[];
	/** A commit under review. A task that only reads gets its files in place of the user's. */
	commit?: string;
};

/** The name of the snapshot that a task's worktree is made from, unless that is the run's first. */
export function snapshotFor({ inPlace, commit }: Upstream): string | undefined {
	if (commit) return snapshotAt(commit);
	return inPlace.length > 0 ? hashOf(inPlace) : undefined;
}

export function doneBy(tasks: Task[]): Upstream {
	return {
		changes: changesOf(tasks),
		inPlace: tasks.flatMap((task) => outputOf(task)?.editedInPlace ?? []),
	};
}

export function joinUpstreams(parts: Upstream[]): Upstream {
	const commit = parts.find((part) => part.commit)?.commit;
	return {
		...(commit && { commit }),
		changes: parts.flatMap(({ changes }) => changes),
		inPlace: parts.flatMap(({ inPlace }) => inPlace),
	};
}

/** What a task in this place starts from. */
export function seenFrom({ worktree, follows }: Placement, upstream: Upstream): Upstream {
	return follows || worktree?.fromUpstream ? upstream : doneBy([]);
}

/** For the hash of a task that starts from them. */
export function commitsOf({ changes }: Upstream): string[] | undefined {
	return changes.length > 0 ? changes.map(({ commit = "" }) => commit) : undefined;
}
