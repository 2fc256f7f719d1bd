import { WorktreeError } from "../errors.ts";
import type { Delta } from "./changes.ts";
import { askGit, type GitPlace, gitFailure, splitRecords, toText, tryGit } from "./git.ts";
import { commitTree } from "./repository.ts";

export interface TreeMerge {
	/** Has conflict markers unless `clean`. */
	tree: string;
	clean: boolean;
	/** The paths in conflict, where git names any. */
	paths: string[];
}

/**
 * Turns the user's merge drivers into plain merges. One such as `merge=ours` would drop a task's
 * change and report success, and others run commands in the user's checkout.
 */
async function plainDrivers(place: GitPlace): Promise<string[]> {
	const args = ["config", "-z", "--name-only", "--get-regexp", "^merge\\..+\\.driver$"];
	const keys = splitRecords((await askGit(place, args)) ?? "");
	return keys.map((key) => `${toText(key)}=git merge-file --quiet %A %O %B || exit 1`);
}

/** Git's three-way merge, with no index and no files. */
export async function mergeTrees(
	place: GitPlace,
	baseTree: string,
	ourTree: string,
	theirTree: string,
): Promise<TreeMerge> {
	// Before git 2.40 the base of a merge can only be set through ancestry.
	const base = await commitTree(place, baseTree, [], "base");
	const [ours, theirs, drivers] = await Promise.all([
		commitTree(place, ourTree, [base], "ours"),
		commitTree(place, theirTree, [base], "theirs"),
		plainDrivers(place),
	]);
	const result = await tryGit(
		place,
		["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours.id, theirs.id],
		{ config: ["merge.renames=true", "merge.directoryRenames=false", ...drivers] },
	);
	if (result.stderr.startsWith("usage:")) {
		const message = "Combining changes to the same file needs git 2.38 or later. Upgrade git.";
		throw new WorktreeError("git_failed", message);
	}
	const [tree, ...paths] = splitRecords(result.stdout);
	if (!tree || (result.exitCode !== 0 && result.exitCode !== 1))
		throw gitFailure(place, "merge-tree", result);
	// Git names a file that lost its place to a folder "PATH~COMMIT".
	const moved = new RegExp(`~(${ours.id}|${theirs.id})$`);
	const named = new Set(paths.map((path) => path.replace(moved, "")));
	return { tree, clean: result.exitCode === 0, paths: [...named] };
}

/**
 * Among repeated lines, git may place a change twice. A tree that comes back the same when the
 * change is undone and made again has it already.
 */
export async function alreadyHas(place: GitPlace, tree: string, delta: Delta): Promise<boolean> {
	const undone = await mergeTrees(place, delta.to, tree, delta.from);
	if (!undone.clean || undone.tree === tree) return false;
	return (await mergeTrees(place, delta.from, undone.tree, delta.to)).tree === tree;
}
