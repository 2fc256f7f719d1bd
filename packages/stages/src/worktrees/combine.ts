import { type Change, pathsOf } from "./changes.ts";
import { DraftTree } from "./draft-tree.ts";
import { type GitPlace, toText } from "./git.ts";
import type { FileMerge } from "./merge-record.ts";
import { heldTips, type OwnChanges } from "./own-changes.ts";

export interface TaskOutcome {
	branch: string;
	/** A task in `conflict` is left out whole. `missing`: no task has that branch (any more). */
	status: "applied" | "already_applied" | "conflict" | "empty" | "missing";
	/** The files that the task changed, from the repository's root. */
	files: string[];
	conflicts: string[];
}

/** A target's own grounds for calling a path a conflict. */
export interface Refusals {
	/** Judges a change as the task made it. */
	source?(change: Change, draft: DraftTree): boolean;
	/** Judges a change as it would land. */
	result?(change: Change): boolean;
}

/** Merges each task's own changes into `tree`, in order. Writes objects only. */
export async function combine(
	place: GitPlace,
	tree: string,
	tasks: Map<string, OwnChanges | undefined>,
	refusals: Refusals = {},
): Promise<{ tree: string; outcomes: TaskOutcome[]; merges: FileMerge[] }> {
	const draft = await DraftTree.read(place, tree);
	const found = [...tasks.values()].filter((task) => task !== undefined);
	const held = await heldTips(place, draft, found);
	const merges: FileMerge[] = [];

	const take = async (task?: OwnChanges): Promise<[TaskOutcome["status"], string[]?]> => {
		if (!task) return ["missing"];
		if (task.changes.length === 0) return ["empty"];
		if (held.has(task.tip.id)) return ["already_applied"];
		const unfit = task.changes.filter((change) => refusals.source?.(change, draft));
		if (unfit.length > 0) return ["conflict", pathsOf(unfit)];
		const { changes, conflicts } = await draft.merge(task);
		const refused = changes.filter((change) => refusals.result?.(change));
		const blocked = [...conflicts.map(toText), ...pathsOf(refused)];
		if (blocked.length > 0) return ["conflict", blocked];
		const wanted = new Map(task.changes.map(({ path, after }) => [path, after]));
		for (const { path, before: ours, after: merged } of changes) {
			const theirs = wanted.get(path);
			if (ours && merged && theirs && merged !== theirs) {
				merges.push({ run: task.refs.run, merged, ours, theirs });
			}
		}
		draft.accept(changes);
		return [changes.length > 0 ? "applied" : "already_applied"];
	};

	const outcomes: TaskOutcome[] = [];
	for (const [branch, task] of tasks) {
		const [status, conflicts = []] = await take(task);
		outcomes.push({ branch, status, files: pathsOf(task?.changes ?? []), conflicts });
	}
	return { tree: await draft.write(), outcomes, merges };
}
