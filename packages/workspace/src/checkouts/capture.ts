import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { foldersOf, installerOf } from "../git/changes.ts";
import { diskPath, statOf } from "../git/disk.ts";
import { type GitPlace, git, splitRecords, toText } from "../git/git.ts";
import {
	type ScratchIndex,
	stageEverything,
	type Unstaged,
	updateIndex,
} from "../git/scratch-index.ts";
import type { Snapshot } from "./snapshot.ts";

// Which of a checkout's files count as the project's. The agent's indexes are read here, but always
// under the project's configuration.

/** The ignored files and folders that a set-up command made, and when it had ended. */
export interface Products {
	paths: string[];
	beforeMs: number;
}

async function filesAmong(root: string, paths: string[]): Promise<string[]> {
	const stats = await Promise.all(paths.map((path) => statOf(diskPath(root, path))));
	return paths.filter((_, at) => stats[at]?.isDirectory() === false);
}

/** Lists by the index and the ignore rules of the repository in `folder`. */
export async function listIn(
	index: ScratchIndex,
	folder: string,
	flags: string[],
): Promise<string[]> {
	const root = join(index.root, toText(folder));
	const indexFile = join(root, ".git", "index");
	if (!(await statOf(indexFile))) return [];
	const listing = ["ls-files", "-z", "--exclude-standard", ...flags];
	const names = splitRecords(await git({ ...index, root, indexFile }, listing));
	return names.map((name) => (folder ? `${folder}/${name}` : name));
}

/** The ignored files that the agent has added to git all the same. */
export async function listForced(index: ScratchIndex): Promise<string[]> {
	return filesAmong(index.root, await listIn(index, "", ["--cached", "--ignored"]));
}

/** What git ignores now, with a folder standing for all that is in it if a rule names that folder. */
export async function listIgnored(index: ScratchIndex): Promise<string[]> {
	const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
	const paths = splitRecords(await git(index, listing)).map((path) => path.replace(/\/$/, ""));
	const holders = new Set(paths.flatMap(foldersOf));
	return paths.filter((path) => !holders.has(path));
}

/** The user's ignored files that these patterns name. They are git's, from the folder `cwd`. */
export async function listNamed(
	project: GitPlace,
	cwd: string,
	patterns: readonly string[],
): Promise<string[]> {
	if (patterns.length === 0) return [];
	const names = patterns.map((pattern) => `:(glob)${posix.join(cwd, pattern)}`);
	const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"];
	return filesAmong(project.root, splitRecords(await git(project, [...listing, ...names])));
}

/** Neither installed packages nor a set-up's products are a task's change, whatever becomes of .gitignore. */
export function notTheTasks(
	root: string,
	{ packages }: Snapshot,
	products?: Products,
): (untracked: string) => boolean {
	const installers = new Set<string | undefined>(packages);
	const made = new Set(products?.paths);
	const isProduct = (path: string): boolean =>
		[path, ...foldersOf(path)].some((step) => made.has(step)) &&
		lstatSync(diskPath(root, path)).ctimeMs <= (products?.beforeMs ?? 0);
	return (path) => installers.has(installerOf(path)) || isProduct(path);
}

export async function stageCheckout(
	index: ScratchIndex,
	snapshot: Snapshot,
	products?: Products,
): Promise<Unstaged> {
	const { nested } = snapshot;
	const skip = notTheTasks(index.root, snapshot, products);
	// The checkout's names began as git's own, so one in another letter case has been renamed.
	const unstaged = await stageEverything({ ...index, exactNames: true }, { skip });
	if (nested.length === 0) return unstaged;

	// The project's ignore rules do not reach into a submodule.
	const staged = new Set(splitRecords(await git(index, ["ls-files", "-z"])));
	for (const { path: folder } of nested) {
		const own = await listIn(index, folder, ["--cached", "--others"]);
		const fresh = await filesAmong(
			index.root,
			own.filter((path) => !staged.has(path)),
		);
		await updateIndex(
			index,
			["--add", "--replace"],
			fresh.filter((path) => !skip(path)),
		);
	}
	return unstaged;
}
