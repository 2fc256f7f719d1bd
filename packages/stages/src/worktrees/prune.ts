import { type Change, parseChanges, RAW_DIFF } from "./changes.ts";
import { DraftTree } from "./draft-tree.ts";
import { git } from "./git.ts";
import { inTurn } from "./locks.ts";
import { heldTips, type OwnChanges, ownChangesOf } from "./own-changes.ts";
import {
	BRANCH_PREFIX,
	baseRef,
	checkedOutRefs,
	mergesRef,
	readRefs,
	readTaskBranches,
	runPrefix,
	slug,
} from "./refs.ts";
import { findRepository, type Repository, readCommit, updateRefs } from "./repository.ts";

export interface RunBranch {
	branch: string;
	/** `merged`: HEAD or an ordinary local branch has all its changes. Uncommitted copies don't count. */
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

/** Removes a run's merged branches, and its snapshot once no branch is left. Not for a live run. */
export async function pruneRunBranches(cwd: string, runId: string): Promise<PruneResult> {
	const repository = await findRepository(cwd);
	const run = slug(runId);
	const tasks = await judge(repository, run);
	const merged = tasks.filter(({ status }) => status === "merged");
	const kept = tasks.filter(({ status }) => status !== "merged");
	const needed = new Set(
		kept.flatMap(({ refs }) => [baseRef(run), mergesRef(run), refs.start, refs.setup]),
	);
	const records = [...(await readRefs(repository, [runPrefix(run)])).keys()];
	await inTurn(repository, () =>
		updateRefs(repository, [
			...merged.map(({ refs, tip }) => `delete ${refs.head} ${tip.id}`),
			...records.filter((ref) => !needed.has(ref)).map((ref) => `delete ${ref}`),
		]),
	);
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
	return tasks.map((task) => {
		if (inUse.has(task.refs.head)) return { ...task, status: "checked_out" };
		return { ...task, status: unmerged.has(task) ? "unmerged" : "merged" };
	});
}

async function findUnmerged(repository: Repository, tasks: OwnChanges[]): Promise<OwnChanges[]> {
	const heads = await readRefs(repository, ["refs/heads/"]);
	const isTaskBranch = (ref: string): boolean => ref.startsWith(`refs/heads/${BRANCH_PREFIX}`);
	// A branch that has not moved since the tasks ran cannot have taken their changes.
	const since = tasks.reduce((time, { tip }) => Math.min(time, tip.committedAt), Infinity);
	const head = await readCommit(repository, "HEAD");
	const onTaskBranch = [...heads].some(([ref, { id }]) => isTaskBranch(ref) && id === head?.id);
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
