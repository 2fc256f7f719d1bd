import { rename } from "node:fs/promises";
import { join } from "node:path";
import { countFiles, type FileCounts } from "../branches/combine.ts";
import { WorktreeError } from "../errors.ts";
import { copyEntry, diskPath, namesIn, removeAll, stampOf, statOf } from "../git/disk.ts";
import { toText } from "../git/git.ts";
import { findRepository } from "../git/repository.ts";
import {
	hashOf,
	type Journal,
	type Recovered,
	type Replacement,
	readJournal,
	recoverSwap,
	swapFiles,
	swapsFolder,
} from "./swap.ts";

const MAX_NAMED_FILES = 10;

export interface UndoOptions {
	/** Only an apply that took one of these task branches. */
	branches?: string[];
	/** Also replaces files that have been edited since. */
	force?: boolean;
}

export interface Undone extends FileCounts {
	/** The edited files that `force` replaced, and where each is kept. */
	replaced: { path: string; keptAt: string }[];
}

/** Puts the files back if an apply was cut short. Undefined when none was. */
export async function recoverApply(cwd: string): Promise<Recovered | undefined> {
	return recoverSwap(await findRepository(cwd));
}

async function findLatest(
	home: string,
	branches: string[] | undefined,
): Promise<{ folder: string; journal: Journal }> {
	const wanted = branches && new Set(branches);
	const names = (await namesIn(home)).filter((name) => name.startsWith("done-"));
	for (const name of names.sort().reverse()) {
		const journal = await readJournal(join(home, name));
		if (journal?.branches.some((branch) => wanted?.has(branch) ?? true)) {
			return { folder: join(home, name), journal };
		}
	}
	throw new WorktreeError(
		"nothing_to_undo",
		`There is no apply ${branches ? "of these changes " : ""}to the working tree to undo. A branch that an apply made is yours to delete.`,
	);
}

/** Gives each file of the latest apply to the working tree its earlier bytes: all, or none. */
export async function undoApply(cwd: string, options: UndoOptions = {}): Promise<Undone> {
	const repository = await findRepository(cwd);
	await recoverSwap(repository);
	const home = await swapsFolder(repository);
	const { folder, journal } = await findLatest(home, options.branches);
	const files: (Replacement & { old?: string; now?: string })[] = [];
	const edited = new Set<string>();
	for (const { path, old, hash } of journal.files) {
		const file = diskPath(repository.root, path);
		const stamp = stampOf(await statOf(file));
		const now = await hashOf(file);
		if (now !== hash && now === (old && (await hashOf(diskPath(folder, old))))) continue;
		if (now !== hash) edited.add(path);
		files.push({ path, stamp, writes: old !== undefined, old, now });
	}
	if (edited.size > 0 && !options.force) {
		const named = [...edited].slice(0, MAX_NAMED_FILES).map(toText).join(", ");
		const more = edited.size > MAX_NAMED_FILES ? ` and ${edited.size - MAX_NAMED_FILES} more` : "";
		throw new WorktreeError(
			"edited_since",
			`Nothing was undone, since these have changed since the apply: ${named}${more}. To undo it all the same, and keep a copy of them, add --force.`,
		);
	}

	const undone = await swapFiles(repository, { kind: "undone", branches: [] }, async (staging) => {
		for (const { path, old } of files) {
			if (old) await copyEntry(diskPath(folder, old), diskPath(staging, path));
		}
		return files;
	});
	const moved = (await readJournal(undone))?.files ?? [];
	const replaced = moved.flatMap(({ path, old }) =>
		old && edited.has(path) ? { path: toText(path), keptAt: join(undone, old) } : [],
	);
	// In one step, so that no later undo meets half a record.
	const spent = join(home, `draft-spent-${Date.now()}`);
	await rename(folder, spent);
	await Promise.allSettled([removeAll(spent), replaced.length === 0 && removeAll(undone)]);
	const changes = files.map(({ path, now, old }) => ({ path, before: now, after: old }));
	return { ...countFiles(changes), replaced };
}
