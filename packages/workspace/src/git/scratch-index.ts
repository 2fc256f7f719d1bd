import { copyFile, mkdtemp, rm, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Change, isSubmodule } from "./changes.ts";
import { diskPath, statOf } from "./disk.ts";
import { type GitPlace, git, gitId, joinRecords, splitRecords, toText } from "./git.ts";
import { borrowObjects, type Repository } from "./repository.ts";

export interface ScratchIndex extends GitPlace {
	indexFile: string;
}

/** What an index could not take from the disk. */
export interface Unstaged {
	/** Untracked folders that are repositories of their own. */
	repositories: string[];
	submodules: string[];
	/** Tracked files that a sparse checkout leaves out. */
	absent: Set<string>;
}

/** Runs `use` with an empty index of its own. The real one is never locked or written. */
export async function withScratchIndex<T>(
	place: GitPlace,
	use: (index: ScratchIndex) => Promise<T>,
): Promise<T> {
	const folder = await mkdtemp(join(tmpdir(), "piw-index-"));
	try {
		return await use({ ...place, indexFile: join(folder, "index") });
	} finally {
		await rm(folder, { recursive: true, force: true });
	}
}

/** The same, and its new objects go with it, so that nothing is written to the repository. */
export function withScratchObjects<T>(
	repository: Repository,
	use: (index: Repository & ScratchIndex) => Promise<T>,
): Promise<T> {
	return withScratchIndex(repository, async ({ indexFile }) => {
		const objects = join(dirname(indexFile), "objects");
		await borrowObjects(objects, join(repository.commonDir, "objects"));
		return use({ ...repository, indexFile, objects });
	});
}

/** Starts from another index, whose cached file times spare git from reading unchanged files. */
export async function copyIndex(source: string, target: string): Promise<boolean> {
	const stats = await statOf(source);
	if (!stats) return false;
	await copyFile(source, target);
	// Git re-reads files that are as new as the index. A newer copy would hide their edits.
	const seconds = Math.floor(stats.mtimeMs / 1_000);
	await utimes(target, seconds, seconds);
	return true;
}

/** A partial clone may lack the content of files that its sparse checkout leaves out. */
export function writeTree(index: ScratchIndex): Promise<string> {
	return gitId(index, ["write-tree", "--missing-ok"]);
}

/** The tree with these entries set or removed. An entry replaces any file or folder in its way. */
export function editTree(
	place: GitPlace,
	tree: string,
	changes: Omit<Change, "before">[],
): Promise<string> {
	if (changes.length === 0) return Promise.resolve(tree);
	const removal = `0 ${"0".repeat(tree.length)}`;
	const input = joinRecords(changes.map(({ path, after }) => `${after ?? removal}\t${path}`));
	return withScratchIndex(place, async (index) => {
		await git(index, ["read-tree", tree]);
		await git(index, ["update-index", "-z", "--index-info"], { input });
		return writeTree(index);
	});
}

/** Writes these files of the index, as a checkout would, in the working tree or under `folder`. */
export async function checkOut(
	index: ScratchIndex,
	paths: string[],
	folder?: string,
): Promise<void> {
	if (paths.length === 0) return;
	const args = ["checkout-index", "--force", ...(folder ? [`--prefix=${folder}/`] : [])];
	await git(index, [...args, "-z", "--stdin"], { input: joinRecords(paths) });
}

export async function updateIndex(
	index: ScratchIndex,
	flags: string[],
	paths: string[],
): Promise<void> {
	if (paths.length === 0) return;
	await git(index, ["update-index", ...flags, "-z", "--stdin"], { input: joinRecords(paths) });
}

/** On a disk that ignores letter case, a file that was renamed in case alone still answers to its old name. */
async function findRecased(root: string, tracked: string[], fresh: string[]): Promise<string[]> {
	const byFolded = new Map(fresh.map((path) => [toText(path).toLowerCase(), path]));
	const old: string[] = [];
	for (const path of fresh.length > 0 ? tracked : []) {
		const twin = byFolded.get(toText(path).toLowerCase());
		if (!twin) continue;
		const [one, other] = await Promise.all(
			[path, twin].map((name) => statOf(diskPath(root, name))),
		);
		if (one?.ino === other?.ino && one?.nlink === 1) old.push(path);
	}
	return old;
}

/**
 * Makes the index match the files on disk, except for untracked files that are ignored. Unlike
 * `git add --all`, it sees edits hidden by assume-unchanged or skip-worktree, and copes with nested
 * repositories. With `hashOnly`, no content is stored. `skip` leaves untracked files out.
 */
export async function stageEverything(
	index: ScratchIndex,
	{ hashOnly, skip }: { hashOnly?: boolean; skip?(path: string): boolean } = {},
): Promise<Unstaged> {
	const unstaged: Unstaged = { repositories: [], submodules: [], absent: new Set() };
	const changed: string[] = [];
	const assumed: string[] = [];
	const skipped: string[] = [];
	const tracked: string[] = [];
	const listing = ["ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"];
	for (const record of splitRecords(await git(index, listing))) {
		const tag = record.charAt(0);
		if (tag === "?") {
			if (skip?.(record.slice(2))) continue;
			if (record.endsWith("/")) unstaged.repositories.push(record.slice(2, -1));
			else changed.push(record.slice(2));
			continue;
		}
		const path = record.slice(record.indexOf("\t") + 1);
		tracked.push(path);
		if (isSubmodule(record.slice(2))) unstaged.submodules.push(path);
		if (tag === "h" || tag === "s") assumed.push(path);
		if (tag !== "S" && tag !== "s") continue;
		if (await statOf(diskPath(index.root, path))) skipped.push(path);
		else unstaged.absent.add(path);
	}
	await updateIndex(index, ["--no-assume-unchanged"], assumed);
	await updateIndex(index, ["--no-skip-worktree"], skipped);

	const renamed = index.exactNames ? await findRecased(index.root, tracked, changed) : [];
	await updateIndex(index, ["--force-remove"], renamed);

	const deleted: string[] = [];
	const compare = [
		"diff-files",
		"-z",
		"--name-status",
		"--no-renames",
		"--ignore-submodules=dirty",
	];
	for (const [, status, path = ""] of (await git(index, compare)).matchAll(/(\w)\0([^\0]*)\0/gy)) {
		(status === "D" ? deleted : changed).push(path);
	}
	await updateIndex(index, ["--force-remove"], deleted);
	const flags = ["--add", "--remove", "--replace", ...(hashOnly ? ["--info-only"] : [])];
	await updateIndex(index, flags, changed);
	return unstaged;
}
