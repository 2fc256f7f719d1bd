import { accessSync, constants } from "node:fs";
import { chmod, lstat } from "node:fs/promises";
import { type Change, foldersOf, isSubmodule, readDelta } from "./changes.ts";
import { combine, type TaskOutcome } from "./combine.ts";
import { WorktreeError } from "./errors.ts";
import { git, gitFailure, gitId, splitRecords, tryGit } from "./git.ts";
import { inTurn } from "./locks.ts";
import { recordMerges } from "./merge-record.ts";
import { readOwnChanges } from "./own-changes.ts";
import { commitTree, findRepository, OWN_IDENTITY } from "./repository.ts";
import {
	copyRealIndex,
	diskPath,
	type ScratchIndex,
	stageEverything,
	updateIndex,
	withScratchIndex,
} from "./scratch-index.ts";

/** The working tree as it was before the latest apply that changed it. Its reflog has the rest. */
const BACKUP_REF = "refs/piw/before-apply";

/**
 * Merges the tasks' own changes into the user's files. The index and HEAD stay as they are. The
 * result is worked out in full before the first file is written, and a task lands whole or not at all.
 */
export async function applyToWorkingTree(cwd: string, branches: string[]): Promise<TaskOutcome[]> {
	const repository = await findRepository(cwd);
	const tasks = await readOwnChanges(repository, branches);
	const touched = [...tasks.values()].flatMap((task) => task?.changes ?? []);
	return inTurn(repository, () =>
		withScratchIndex(repository, async (index) => {
			await copyRealIndex(index, repository.gitDir);
			const { absent } = await stageEverything(index);
			await stageIgnoredObstacles(index, touched);
			const before = await gitId(index, ["write-tree"]);
			const cannotWrite = ({ path, before, after }: Change): boolean =>
				isSubmodule(before) || isSubmodule(after) || absent.has(path) || isLocked(index, path);
			const { tree, outcomes, merges } = await combine(repository, before, tasks, {
				result: cannotWrite,
			});
			await recordMerges(repository, merges);
			if (tree !== before) {
				const { changes } = await readDelta(repository, before, tree);
				await keepingPermissions(index, changes, () => writeFiles(index, before, tree));
			}
			return outcomes;
		}),
	);
}

/** Git overwrites ignored files without asking. Once staged, they take part in the merge instead. */
async function stageIgnoredObstacles(index: ScratchIndex, changes: Change[]): Promise<void> {
	const tracked = new Set(splitRecords(await git(index, ["ls-files", "-z"])));
	const files = new Set<string>();
	const folders = new Set<string>();
	for (const { path, after } of changes) {
		if (isSubmodule(after)) continue;
		for (const step of [...foldersOf(path), path]) {
			if (tracked.has(step)) break;
			const stats = await lstat(diskPath(index, step)).catch(() => undefined);
			if (!stats) break;
			if (!stats.isDirectory()) {
				files.add(step);
				break;
			}
			if (step === path && after) folders.add(step);
		}
	}
	if (folders.size > 0) {
		for (const path of splitRecords(await git(index, ["ls-files", "-z", "--others"]))) {
			if (foldersOf(path).some((folder) => folders.has(folder))) files.add(path);
		}
	}
	await updateIndex(index, ["--add"], [...files]);
}

/** Whether the nearest folder that exists above `path` is closed to writing. */
function isLocked(index: ScratchIndex, path: string): boolean {
	for (const folder of ["", ...foldersOf(path)].reverse()) {
		try {
			accessSync(diskPath(index, `${folder}/`), constants.W_OK);
			return false;
		} catch (error) {
			const { code } = error as NodeJS.ErrnoException;
			if (code !== "ENOENT" && code !== "ENOTDIR") return true;
		}
	}
	return false;
}

/** Git replaces a file with a new one, which would let everyone read what was private. */
async function keepingPermissions(
	index: ScratchIndex,
	changes: Change[],
	write: () => Promise<void>,
): Promise<void> {
	const kept: [file: Buffer, mode: number][] = [];
	for (const { path, before, after } of changes) {
		if (!before?.startsWith("100") || !after?.startsWith("100")) continue;
		const file = diskPath(index, path);
		const stats = await lstat(file).catch(() => undefined);
		if (stats?.isFile()) kept.push([file, stats.mode]);
	}
	try {
		await write();
	} finally {
		// The files are in place either way, and some file systems have no permissions.
		await Promise.allSettled(
			kept.map(async ([file, old]) => {
				const now = await lstat(file);
				const runs = now.mode & 0o100;
				const mode = runs === (old & 0o100) ? old : (old & ~0o111) | (runs && (old & 0o444) >> 2);
				if (now.isFile() && now.mode !== mode) await chmod(file, mode & 0o777);
			}),
		);
	}
}

async function writeFiles(index: ScratchIndex, before: string, after: string): Promise<void> {
	const backup = await commitTree(index, before, [], "The working tree before piw apply");
	await git(index, ["update-ref", "--create-reflog", BACKUP_REF, backup.id], { env: OWN_IDENTITY });
	const options = { config: ["core.sparseCheckout=false"] };
	// Refuses if a file has been edited since it was staged. Nothing then needs undoing.
	await git(index, ["read-tree", "-m", "-u", "--dry-run", before, after], options);
	const result = await tryGit(index, ["read-tree", "-m", "-u", before, after], options);
	// Git only warns about a file that it could not delete.
	if (result.exitCode === 0 && !result.stderr.includes("unable to unlink")) return;

	const failure = gitFailure(index, "read-tree", result);
	if (/not uptodate|would be overwritten/.test(result.stderr)) throw failure;
	// From an index that claims the full result, git undoes exactly the files that the tasks changed.
	await git(index, ["read-tree", after], options);
	const undo = await tryGit(index, ["read-tree", "--reset", "-u", after, before], options);
	const state =
		undo.exitCode === 0
			? "Your files are as they were."
			: `Some files may be changed or missing. ${BACKUP_REF} holds them all as they were.`;
	throw new WorktreeError("git_failed", `${failure.message}\n${state}`);
}
