import { lstatSync } from "node:fs";
import { join } from "node:path";
import { foldersOf, installerOf } from "../git/changes.ts";
import { diskPath, statOf } from "../git/disk.ts";
import { git, splitRecords, toText } from "../git/git.ts";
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
async function listIn(index: ScratchIndex, folder: string, flags: string[]): Promise<string[]> {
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

/** Neither installed packages nor a set-up's products are a task's change, whatever becomes of .gitignore. */
export async function stageCheckout(
	index: ScratchIndex,
	{ packages, nested }: Snapshot,
	products?: Products,
): Promise<Unstaged> {
	const installers = new Set<string | undefined>(packages);
	const made = new Set(products?.paths);
	const isProduct = (path: string): boolean =>
		[path, ...foldersOf(path)].some((step) => made.has(step)) &&
		lstatSync(diskPath(index.root, path)).ctimeMs <= (products?.beforeMs ?? 0);
	const skip = (path: string): boolean => installers.has(installerOf(path)) || isProduct(path);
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
