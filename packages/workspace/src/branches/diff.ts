import { pathsOf } from "../git/changes.ts";
import { git } from "../git/git.ts";
import { currentBranch, findRepository, readCommit } from "../git/repository.ts";
import { type ExcludeOption, readWithout } from "./exclude.ts";
import { readTaskBranches } from "./refs.ts";

export const PATCH_CONFIG: string[] = ["core.quotePath=false", "diff.suppressBlankEmpty=false"];

export interface BranchDiff {
	branch: string;
	missing: boolean;
	/** From the repository's root. A rename lists both names. */
	files: string[];
	/** The files that the task wrote to paths that git ignores. */
	ignored: string[];
	/** As `git apply` reads it. Bytes, because files need not be UTF-8. */
	patch: Uint8Array;
}

/**
 * Each task's own changes, without the uncommitted files that its worktree started from. With
 * `ignored`, the patch is of its ignored files instead.
 */
export async function diffBranches(
	cwd: string,
	branches: string[],
	options: { ignored?: boolean } & ExcludeOption = {},
): Promise<BranchDiff[]> {
	const repository = await findRepository(cwd);
	const tasks = await readWithout(repository, cwd, branches, options);
	const deltas = Array.from(tasks.values(), (task) => {
		const delta = options.ignored ? task?.ignoredFiles : task;
		return delta?.changes.length ? `${delta.from} ${delta.to}\n` : "";
	});
	const output = await git(repository, ["diff-tree", "--stdin", "-r", "-p", "-M", "--binary"], {
		input: deltas.join(""),
		config: PATCH_CONFIG,
	});
	// Git echoes each pair of trees above its patch, and no line of a patch has that shape.
	const patches = output
		.split(/(?<=^|\n)[0-9a-f]{40,} [0-9a-f]{40,}\n/)
		.slice(1)
		.values();
	return Array.from(tasks, ([branch, task], at) => ({
		branch,
		missing: !task,
		files: pathsOf(task?.changes ?? []),
		ignored: pathsOf(task?.ignoredFiles.changes ?? []),
		patch: Buffer.from((deltas[at] && patches.next().value) ?? "", "latin1"),
	}));
}

/** The names of all tasks' branches. */
export async function listTaskBranches(cwd: string): Promise<Set<string>> {
	return new Set((await readTaskBranches(await findRepository(cwd))).keys());
}

/** Where the user stands. There is no branch on a detached `HEAD`, and no commit before the first. */
export interface Head {
	branch?: string;
	commit?: string;
}

export const formatHead = ({ commit = "-", branch = "" }: Head): string => `${commit} ${branch}`;

/** Where the user stood when the last of these tasks' run began, if they stand elsewhere now. */
export async function findHeadMove(
	cwd: string,
	branches: string[],
): Promise<{ from: Head; to: Head } | undefined> {
	const repository = await findRepository(cwd);
	const known = await readTaskBranches(repository);
	const began = branches.map((name) => known.get(name)?.tip.began).findLast(Boolean);
	if (!began) return undefined;
	const [commit, branch] = began.split(" ");
	const from = { branch, commit: commit === "-" ? undefined : commit };
	const now = await readCommit(repository, "HEAD");
	const to = { branch: await currentBranch(repository), commit: now?.id };
	return formatHead(from) === formatHead(to) ? undefined : { from, to };
}
