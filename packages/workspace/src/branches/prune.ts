import { blobOf, type Change, parseChanges, RAW_DIFF } from "../git/changes.ts";
import { DraftTree } from "../git/draft-tree.ts";
import { git, toText, tryGit } from "../git/git.ts";
import { findRepository, type Repository, readCommit, updateRefs } from "../git/repository.ts";
import { lastIgnored } from "./combine.ts";
import { foundationsAmong, heldTips, type OwnChanges, ownChangesOf } from "./own-changes.ts";
import {
	checkedOutRefs,
	FORMAT_1_BRANCHES,
	readRefs,
	readTaskBranches,
	runPrefix,
	runRef,
	slug,
} from "./refs.ts";

export interface RunBranch {
	branch: string;
	/**
	 * `merged`: HEAD or an ordinary local branch has all its changes, and the working tree
	 * its ignored files. Uncommitted copies of the others don't count.
	 */
	status: "merged" | "unmerged" | "checked_out";
}

export interface PruneResult {
	removed: string[];
	kept: string[];
}

type Judged = OwnChanges & Pick<RunBranch, "status">;

/** The ids of the runs that have anything in git, found with one command. */
export async function listRunsInGit(cwd: string): Promise<string[]> {
	const refs = await readRefs(await findRepository(cwd), [`${runPrefix("*")}**`]);
	return [...new Set([...refs.keys()].flatMap((ref) => ref.split("/")[2] ?? []))];
}

/** Says what `pruneRunBranches` would do, and moves no ref. */
export async function inspectRunBranches(cwd: string, runId: string): Promise<RunBranch[]> {
	const tasks = await judge(await findRepository(cwd), slug(runId));
	return tasks.map(({ refs, status }) => ({ branch: refs.branch, status }));
}

/**
 * Removes a run's merged branches, and its other refs once no branch is left. Not for a live run.
 * `replaced` are branches whose work was done again, and they go too.
 */
export async function pruneRunBranches(
	cwd: string,
	runId: string,
	replaced: string[] = [],
): Promise<PruneResult> {
	const repository = await findRepository(cwd);
	const run = slug(runId);
	const tasks = await judge(repository, run);
	const merged = tasks.filter(
		({ status, refs }) => status === "merged" || replaced.includes(refs.branch),
	);
	const kept = tasks.filter((task) => !merged.includes(task));
	const shared = (["base", "merges", "owner", "discarded"] as const).map((name) =>
		runRef(run, name),
	);
	const needed = new Set(
		kept.flatMap(({ refs }) => [...shared, refs.start, refs.ignored, refs.left]),
	);
	for (const { refs } of tasks) needed.add(refs.head);
	const records = [...(await readRefs(repository, [runPrefix(run)])).keys()];
	await updateRefs(repository, [
		...merged.map(({ refs, tip }) => `delete ${refs.head} ${tip.id}`),
		...records.filter((ref) => !needed.has(ref)).map((ref) => `delete ${ref}`),
	]);
	return {
		removed: merged.map(({ refs }) => refs.branch),
		kept: kept.map(({ refs }) => refs.branch),
	};
}

async function judge(repository: Repository, run: string): Promise<Judged[]> {
	const branches = await readTaskBranches(repository, run);
	if (branches.size === 0) return [];
	const tasks = await ownChangesOf(repository, [...branches.values()]);
	const inUse = await checkedOutRefs(repository);
	const unmerged = new Set(await findUnmerged(repository, tasks));
	const ignored = lastIgnored(tasks.toSorted((a, b) => a.tip.committedAt - b.tip.committedAt));
	for (const task of tasks) {
		for (const change of task.ignoredFiles.changes) {
			if (ignored.get(change.path) !== change) continue;
			const onDisk = await tryGit(repository, ["hash-object", "--", toText(change.path)]);
			if (onDisk.stdout.trim() !== blobOf(change.after ?? "")) unmerged.add(task);
		}
	}
	const foundations = foundationsAmong(tasks);
	return tasks.map((task) => {
		if (inUse.has(task.refs.head)) return { ...task, status: "checked_out" };
		// It may take back part of an earlier task, and is then needed for as long as that one is.
		const isNeeded = [task, ...foundations(task)].some((one) => unmerged.has(one));
		return { ...task, status: isNeeded ? "unmerged" : "merged" };
	});
}

async function findUnmerged(repository: Repository, tasks: OwnChanges[]): Promise<OwnChanges[]> {
	const heads = await readRefs(repository, ["refs/heads/"]);
	const isTaskBranch = (ref: string): boolean => ref.startsWith(FORMAT_1_BRANCHES);
	// A branch that has not moved since the tasks ran cannot have taken their changes.
	const since = tasks.reduce((time, { tip }) => Math.min(time, tip.committedAt), Infinity);
	const head = await readCommit(repository, "HEAD");
	const onTaskBranch =
		tasks.some(({ tip }) => tip.id === head?.id) &&
		![...heads].some(([ref, { id }]) => !isTaskBranch(ref) && id === head?.id);
	const targets = [
		...(head && !onTaskBranch ? [head] : []),
		...[...heads].flatMap(([ref, tip]) =>
			isTaskBranch(ref) || tip.committedAt < since ? [] : tip,
		),
	];

	// History first: it still shows a change that was committed and has been edited since.
	const starts = new Set(tasks.map(({ start }) => `^${start.id}\n`));
	const range = [...targets.map(({ id }) => `${id}\n`), ...starts].join("");
	const commits = await git(repository, ["rev-list", "--stdin"], { input: range });
	const log = await git(
		repository,
		["diff-tree", "--stdin", "--root", "--no-commit-id", ...RAW_DIFF],
		{
			input: commits,
		},
	);
	const keyOf = ({ path, after }: Change): string => `${after} ${path}`;
	const committed = new Set(parseChanges(log).flat().map(keyOf));
	let rest = tasks.filter(
		({ changes }) => !changes.every((change) => committed.has(keyOf(change))),
	);

	for (const tree of new Set(targets.map((target) => target.tree))) {
		if (rest.length === 0) break;
		const draft = await DraftTree.read(repository, tree);
		const held = await heldTips(repository, draft, tasks);
		const lacking: OwnChanges[] = [];
		for (const task of rest) {
			if (!held.has(task.tip.id) && !(await draft.holds(task))) lacking.push(task);
		}
		rest = lacking;
	}
	return rest;
}
