import { type Change, isInDependencies, pathsOf } from "../git/changes.ts";
import { DraftTree, type Merge } from "../git/draft-tree.ts";
import { type GitPlace, toText } from "../git/git.ts";
import type { FileMerge } from "./merge-record.ts";
import { foundationsAmong, heldTips, type OwnChanges, partOf } from "./own-changes.ts";

/** Paths from the repository's root, by what happened to each. */
export interface FileCounts {
	added: string[];
	changed: string[];
	deleted: string[];
}

export interface TaskOutcome extends FileCounts {
	branch: string;
	/** A task in `conflict` is left out whole. `missing`: no task has that branch (any more). */
	status: "applied" | "already_applied" | "conflict" | "empty" | "missing";
	/** The files that the task changed. `added`, `changed` and `deleted` are what landed just now. */
	files: string[];
	conflicts: string[];
	/** Why it is in conflict, where no other change is the cause. */
	why?: string;
	/** The files that it wrote to ignored paths, and those of them that did not land. */
	ignored: string[];
	ignoredLeft: string[];
}

/** A target's own rules. A refusal is a reason, and makes the path a conflict. */
export interface Target {
	/** Judges a change as the task made it. */
	refuseSource?(change: Change, draft: DraftTree): string | undefined;
	/** Judges a change as it would land. */
	refuseResult?(change: Change): Promise<string | undefined>;
	/** Adds the tasks' ignored files to the tree, where it has nothing in their way. */
	takesIgnored?: boolean;
}

export interface Combined {
	tree: string;
	outcomes: TaskOutcome[];
	merges: FileMerge[];
}

type Verdict = Pick<TaskOutcome, "status" | "why"> & { conflicts?: string[]; landed?: Change[] };

export function countFiles(changes: Change[]): FileCounts {
	return {
		added: pathsOf(changes.filter(({ before }) => !before)),
		changed: pathsOf(changes.filter(({ before, after }) => before && after)),
		deleted: pathsOf(changes.filter(({ after }) => !after)),
	};
}

async function refusalOf(
	changes: Change[],
	refuse: (change: Change) => Promise<string | undefined> | string | undefined,
): Promise<Verdict | undefined> {
	const refused: Change[] = [];
	let why: string | undefined;
	for (const change of changes) {
		const reason = await refuse(change);
		if (reason) refused.push(change);
		why ??= reason;
	}
	return why ? { status: "conflict", conflicts: pathsOf(refused), why } : undefined;
}

/** The tasks' ignored files, each as the last one left it. Edits in `node_modules` never travel. */
export function lastIgnored(tasks: OwnChanges[]): Map<string, Change> {
	const all = tasks.flatMap(({ ignoredFiles }) => ignoredFiles.changes);
	return new Map(all.filter(({ path }) => !isInDependencies(path)).map((one) => [one.path, one]));
}

export const isTaken = ({ status }: Pick<TaskOutcome, "status">): boolean =>
	status !== "conflict" && status !== "missing";

/** Merges each task's own changes into `tree`, in order. Writes objects only. */
export async function combine(
	place: GitPlace,
	tree: string,
	tasks: Map<string, OwnChanges | undefined>,
	target: Target = {},
): Promise<Combined> {
	const draft = await DraftTree.read(place, tree);
	const found = [...tasks.values()].filter((task) => task !== undefined);
	const held = await heldTips(place, draft, found);
	const merges: FileMerge[] = [];
	const foundations = foundationsAmong(found);
	const verdicts = new Map<OwnChanges | undefined, Verdict>([[undefined, { status: "missing" }]]);

	/** A file that is already as a later task left it, as after an earlier apply, is no conflict. */
	const merge = async (task: OwnChanges): Promise<Merge> => {
		const whole = await draft.merge(task);
		if (whole.conflicts.length === 0) return whole;
		const later = found.filter(({ start }) => start.includes.includes(task.tip.id));
		const landed = later.flatMap(({ changes }) =>
			changes.filter(({ path, after }) => draft.entry(path) === after),
		);
		const passed = new Set(landed.map(({ path }) => path));
		if (!whole.conflicts.every((path) => passed.has(path))) return whole;
		const rest = task.changes.filter(({ path }) => !whole.conflicts.includes(path));
		return draft.merge(await partOf(place, task, rest));
	};

	const take = async (task: OwnChanges): Promise<Verdict> => {
		if (task.changes.length === 0) return { status: "empty" };
		if (held.has(task.tip.id)) return { status: "already_applied" };
		if (foundations(task).some((earlier) => verdicts.get(earlier)?.status === "conflict")) {
			return { status: "conflict", why: "it builds on a task that is left out" };
		}
		const unfit = await refusalOf(task.changes, (one) => target.refuseSource?.(one, draft));
		if (unfit) return unfit;
		const { changes, conflicts } = await merge(task);
		if (conflicts.length > 0) return { status: "conflict", conflicts: conflicts.map(toText) };
		const refused = await refusalOf(changes, (one) => target.refuseResult?.(one));
		if (refused) return refused;
		const wanted = new Map(task.changes.map(({ path, after }) => [path, after]));
		for (const { path, before: ours, after: merged } of changes) {
			const theirs = wanted.get(path);
			if (ours && merged && theirs && merged !== theirs) {
				merges.push({ run: task.refs.run, merged, ours, theirs });
			}
		}
		draft.accept(changes);
		return { status: changes.length > 0 ? "applied" : "already_applied", landed: changes };
	};
	for (const task of found) verdicts.set(task, await take(task));

	const taken = found.filter((task) => isTaken(verdicts.get(task) as Verdict));
	const ignored = lastIgnored(target.takesIgnored ? taken : []);
	const fits = ({ path }: Change): boolean => !draft.entry(path) && draft.hasRoomFor(path);
	const placed = new Set<Change>();
	for (const change of ignored.values()) {
		if (!fits(change) || (await target.refuseResult?.(change))) continue;
		draft.accept([change]);
		placed.add(change);
	}
	const isLeft = ({ path }: Change): boolean =>
		!ignored.has(path) || draft.entry(path) !== ignored.get(path)?.after;

	const outcomes = Array.from(tasks, ([branch, task]): TaskOutcome => {
		const { status, why, conflicts = [], landed = [] } = verdicts.get(task) as Verdict;
		const own = task?.ignoredFiles.changes ?? [];
		const all = [...landed, ...own.filter((change) => placed.has(change))];
		return {
			branch,
			status: all.length > 0 ? "applied" : status,
			files: pathsOf(task?.changes ?? []),
			...countFiles(all),
			conflicts,
			...(why && { why }),
			ignored: pathsOf(own),
			ignoredLeft: pathsOf(own.filter(isLeft)),
		};
	});
	return { tree: await draft.write(), outcomes, merges };
}
