import { createHash } from "node:crypto";
import { type GitPlace, git, toText } from "./git.ts";
import type { Commit } from "./repository.ts";

// What a run keeps in git. These names are a stored format.
//
//   refs/heads/pi-workflow/RUN-TASK   the task's branch
//   refs/piw/RUN/base                 the user's files when the run began
//   refs/piw/RUN/start/TASK           where the branch began; its own changes are start..branch
//   refs/piw/RUN/setup/TASK           the checkout after its set-up command
//   refs/piw/RUN/merges               the file merges that applying its tasks took

export const BRANCH_PREFIX = "pi-workflow/";
/** On a start commit, names each branch tip whose changes it already holds. */
export const INCLUDES_TRAILER = "Piw-Includes";

export interface TaskRefs {
	run: string;
	/** RUN-TASK, which also names the checkout's folder. */
	name: string;
	branch: string;
	head: string;
	start: string;
	setup: string;
}

export interface Ref extends Commit {
	parent: string | undefined;
	includes: string[];
	committedAt: number;
}

export interface TaskBranch {
	refs: TaskRefs;
	start: Ref;
	tip: Ref;
}

/** An id as it can stand in a ref and a file name. A hash keeps altered ids apart. */
export function slug(id: string): string {
	if (/^\w[\w-]*(\.[\w-]+)*$/.test(id) && id.length <= 100 && !id.endsWith(".lock")) return id;
	const hash = createHash("sha256").update(id).digest("hex").slice(0, 12);
	return `${id.replace(/\W+/g, "_").slice(0, 40)}_${hash}`;
}

export const runPrefix = (run: string): string => `refs/piw/${run}/`;
export const baseRef = (run: string): string => `${runPrefix(run)}base`;
export const mergesRef = (run: string): string => `${runPrefix(run)}merges`;

/** Both arguments are slugs. */
export function taskRefs(run: string, task: string): TaskRefs {
	const name = `${run}-${task}`;
	return {
		run,
		name,
		branch: `${BRANCH_PREFIX}${name}`,
		head: `refs/heads/${BRANCH_PREFIX}${name}`,
		start: `${runPrefix(run)}start/${task}`,
		setup: `${runPrefix(run)}setup/${task}`,
	};
}

const FORMAT = `--format=%(refname)%09%(objectname)%09%(tree)%09%(parent)%09%(committerdate:unix)%09%(trailers:key=${INCLUDES_TRAILER},valueonly,separator=%x20)`;

export async function readRefs(place: GitPlace, patterns: string[]): Promise<Map<string, Ref>> {
	const refs = new Map<string, Ref>();
	for (const line of toText(await git(place, ["for-each-ref", FORMAT, ...patterns])).split("\n")) {
		const [name, id, tree, parents, time, includes] = line.split("\t");
		if (!name || !id || !tree) continue;
		refs.set(name, {
			id,
			tree,
			parent: parents ? parents.split(" ")[0] : undefined,
			includes: includes ? includes.split(" ") : [],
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
	const found = await readRefs(place, [taskRefs(run, "*").start, taskRefs(run, "*").head]);
	const branches = new Map<string, TaskBranch>();
	for (const [name, start] of found) {
		const [, owner, task] = /^refs\/piw\/([^/]+)\/start\/(.+)$/.exec(name) ?? [];
		if (!owner || !task) continue;
		const refs = taskRefs(owner, task);
		const tip = found.get(refs.head);
		if (tip) branches.set(refs.branch, { refs, start, tip });
	}
	return branches;
}

/** The full names of the branches that some worktree has checked out. */
export async function checkedOutRefs(place: GitPlace): Promise<Set<string>> {
	const listing = toText(await git(place, ["worktree", "list", "--porcelain"]));
	return new Set(listing.match(/(?<=^branch ).+$/gm));
}
