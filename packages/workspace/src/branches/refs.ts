import { createHash } from "node:crypto";
import { type GitPlace, git, toText } from "../git/git.ts";
import type { Commit } from "../git/repository.ts";

// What a run keeps in the project's repository. These names are a stored format.
//
//   refs/piw/RUN/task/TASK      the task's branch
//   refs/piw/RUN/start/TASK     where the branch began; its own changes are start..branch
//   refs/piw/RUN/ignored/TASK   the ignored files that it wrote, and nothing else
//   refs/piw/RUN/left/TASK      the tip that a person chose to leave
//   refs/piw/RUN/discarded      there once a person has discarded the run
//   refs/piw/RUN/owner          the claim under which the others may be written
//   refs/piw/RUN/merges         the file merges that applying its tasks took
//
// A run in store format 1 has its branches at refs/heads/pi-workflow/RUN-TASK, and all of the
// user's files as it found them at refs/piw/RUN/base.

export const FORMAT_1_BRANCHES = "refs/heads/pi-workflow/";
/** On a start commit, names each branch tip whose changes it already holds. */
export const INCLUDES_TRAILER = "Piw-Includes";
/** On a branch's tip: the user's commit when the run began, and their branch if they were on one. */
export const BEGAN_TRAILER = "Piw-Began";

export interface TaskRefs {
	run: string;
	task: string;
	/** The name by which results and people know it. */
	branch: string;
	head: string;
	start: string;
	ignored: string;
	left: string;
}

export interface Ref extends Commit {
	parent: string | undefined;
	includes: string[];
	began: string | undefined;
	committedAt: number;
}

export interface TaskBranch {
	refs: TaskRefs;
	start: Ref;
	tip: Ref;
	ignored?: Ref;
	isLeft?: boolean;
}

/** An id as it can stand in a ref and a file name. A hash keeps altered ids apart. */
export function slug(id: string): string {
	if (/^\w[\w-]*(\.[\w-]+)*$/.test(id) && id.length <= 100 && !id.endsWith(".lock")) return id;
	const hash = createHash("sha256").update(id).digest("hex").slice(0, 12);
	return `${id.replace(/\W+/g, "_").slice(0, 40)}_${hash}`;
}

export const runPrefix = (run: string): string => `refs/piw/${run}/`;
export const runRef = (run: string, name: "owner" | "merges" | "base" | "discarded"): string =>
	`${runPrefix(run)}${name}`;

/** Both names are slugs. */
export function taskRefs(run: string, task: string, format: 1 | 2 = 2): TaskRefs {
	const prefix = runPrefix(run);
	const head = format === 1 ? `${FORMAT_1_BRANCHES}${run}-${task}` : `${prefix}task/${task}`;
	return {
		run,
		task,
		branch: head.replace(/^refs\/heads\//, ""),
		head,
		start: `${prefix}start/${task}`,
		ignored: `${prefix}ignored/${task}`,
		left: `${prefix}left/${task}`,
	};
}

/** The name that a task's branch has, or will have once the task changes something. */
export const branchOf = (runId: string, taskId: string): string =>
	taskRefs(slug(runId), slug(taskId)).branch;

const FORMAT =
	"--format=%(refname)%09%(objectname)%09%(tree)%09%(parent)%09%(committerdate:unix)%09%(trailers:only,unfold,separator=%x09)";

export async function readRefs(place: GitPlace, patterns: string[]): Promise<Map<string, Ref>> {
	const refs = new Map<string, Ref>();
	for (const line of toText(await git(place, ["for-each-ref", FORMAT, ...patterns])).split("\n")) {
		const [name, id, tree, parents, time, ...trailers] = line.split("\t");
		if (!name || !id || !tree) continue;
		const valuesOf = (key: string): string[] =>
			trailers.flatMap((one) => (one.startsWith(`${key}: `) ? one.slice(key.length + 2) : []));
		refs.set(name, {
			id,
			tree,
			parent: parents ? parents.split(" ")[0] : undefined,
			includes: valuesOf(INCLUDES_TRAILER),
			began: valuesOf(BEGAN_TRAILER)[0],
			committedAt: Number(time),
		});
	}
	return refs;
}

/** The task branches of one run, or of all, by branch name. */
export async function readTaskBranches(
	place: GitPlace,
	run = "*",
): Promise<Map<string, TaskBranch>> {
	const found = await readRefs(place, [`${runPrefix(run)}*/*`, taskRefs(run, "*", 1).head]);
	const branches = new Map<string, TaskBranch>();
	for (const [name, start] of found) {
		const [, owner, task] = /^refs\/piw\/([^/]+)\/start\/(.+)$/.exec(name) ?? [];
		if (!owner || !task) continue;
		const refs = taskRefs(owner, task, found.has(taskRefs(owner, task).head) ? 2 : 1);
		const tip = found.get(refs.head);
		if (!tip) continue;
		const isLeft = found.get(refs.left)?.id === tip.id;
		branches.set(refs.branch, { refs, start, tip, ignored: found.get(refs.ignored), isLeft });
	}
	return branches;
}

/** The full names of the branches that some worktree has checked out. */
export async function checkedOutRefs(place: GitPlace): Promise<Set<string>> {
	const listing = toText(await git(place, ["worktree", "list", "--porcelain"]));
	return new Set(listing.match(/(?<=^branch ).+$/gm));
}
