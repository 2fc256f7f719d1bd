import { accessSync, constants } from "node:fs";
import { lstat } from "node:fs/promises";
import { type Change, foldersOf, isSubmodule } from "./changes.ts";
import { combine, type TaskOutcome } from "./combine.ts";
import { WorktreeError } from "./errors.ts";
import { git, gitFailure, gitId, splitRecords, tryGit } from "./git.ts";
import { inTurn } from "./locks.ts";
import { recordMerges } from "./merge-record.ts";
import { readOwnChanges } from "./own-changes.ts";
import { commitTree, findRepository, updateRefs } from "./repository.ts";
import {
	copyRealIndex,
	diskPath,
	type ScratchIndex,
	stageEverything,
	updateIndex,
	withScratchIndex,
} from "./scratch-index.ts";

/** The working tree as it was before the latest apply that changed it. */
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
			if (tree !== before) await writeFiles(index, before, tree);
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

async function writeFiles(index: ScratchIndex, before: string, after: string): Promise<void> {
	const backup = await commitTree(index, before, [], "The working tree before piw apply");
	await updateRefs(index, [`update ${BACKUP_REF} ${backup.id}`]);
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
