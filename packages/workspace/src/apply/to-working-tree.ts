import { accessSync, constants } from "node:fs";
import { chmod, chown, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { combine, lastIgnored, type TaskOutcome } from "../branches/combine.ts";
import { type ExcludeOption, readWithout } from "../branches/exclude.ts";
import { recordMerges } from "../branches/merge-record.ts";
import { WorktreeError } from "../errors.ts";
import { type Change, foldersOf, isRegularFile, isSubmodule, readDelta } from "../git/changes.ts";
import { diskPath, stampOf, statOf } from "../git/disk.ts";
import { git, splitRecords } from "../git/git.ts";
import { stageNested } from "../git/nested.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import {
	checkOut,
	copyIndex,
	type ScratchIndex,
	stageEverything,
	updateIndex,
	withScratchObjects,
	writeTree,
} from "../git/scratch-index.ts";
import { HiddenLines, keepLineEnds, MAX_TEXT_BYTES } from "./hidden-lines.ts";
import { recoverSwap, swapFiles } from "./swap.ts";

const OPERATIONS = {
	MERGE_HEAD: "merge",
	CHERRY_PICK_HEAD: "cherry-pick",
	REVERT_HEAD: "revert",
	"rebase-merge": "rebase",
	"rebase-apply/applying": "am",
	"rebase-apply": "rebase",
};

/** Aborting such an operation would take the applied changes with it. */
export async function refuseDuringMerge(repository: Repository): Promise<void> {
	const refuse = (why: string): WorktreeError =>
		new WorktreeError("unresolved_merge", `Nothing was applied: ${why}, then apply again.`);
	for (const [name, command] of Object.entries(OPERATIONS)) {
		if (!(await statOf(join(repository.gitDir, name)))) continue;
		throw refuse(`a git ${command} is under way. Finish it or run "git ${command} --abort"`);
	}
	if ((await git(repository, ["ls-files", "--unmerged"])) !== "") {
		throw refuse(
			'some files have unresolved merge conflicts. Settle those that "git status" lists',
		);
	}
}

/**
 * Merges the tasks' own changes into the user's files. The index and HEAD stay as they are. A task
 * lands whole or is left out, and the files are written all together or not at all.
 */
export async function applyToWorkingTree(
	cwd: string,
	branches: string[],
	options: ExcludeOption = {},
): Promise<TaskOutcome[]> {
	const repository = await findRepository(cwd);
	await recoverSwap(repository);
	await refuseDuringMerge(repository);
	const tasks = await readWithout(repository, cwd, branches, options);
	const found = [...tasks.values()].filter((task) => task !== undefined);
	const touched = [...found.flatMap(({ changes }) => changes), ...lastIgnored(found).values()];
	const stamps = new Map<string, string>();
	const stamp = async (path: string): Promise<void> => {
		if (!stamps.has(path)) stamps.set(path, stampOf(await statOf(diskPath(repository.root, path))));
	};
	for (const { path } of touched) await stamp(path);

	return withScratchObjects(repository, async (index) => {
		const mayBeRenamed = touched.some(({ path, before }) => before && stamps.get(path) === "none");
		const absent = await stageUserFiles(index, repository, touched, mayBeRenamed);
		const before = await writeTree(index);
		const hidden = new HiddenLines(index);
		const { tree, outcomes, merges } = await combine(index, before, tasks, {
			takesIgnored: true,
			async refuseResult(change) {
				const { path, before, after } = change;
				await stamp(path);
				if (isSubmodule(before) || isSubmodule(after)) return "it moves a submodule";
				if (absent.has(path)) return "it is outside your sparse checkout";
				if (isLocked(repository.root, path)) return "its folder cannot be written";
				if (await hidden.canKeep(change)) return undefined;
				return "it would lose lines that a git filter hides";
			},
		});
		await recordMerges(repository, merges);
		if (tree === before) return outcomes;

		const { changes } = await readDelta(index, before, tree);
		const applied = outcomes.flatMap(({ branch, status }) => (status === "applied" ? branch : []));
		await swapFiles(repository, { kind: "done", branches: applied }, async (folder) => {
			await stageFiles(index, tree, changes, folder, hidden);
			return changes.map(({ path, after }) => ({
				path,
				stamp: stamps.get(path) ?? "none",
				writes: after !== undefined,
			}));
		});
		return outcomes;
	});
}

/** Stages what the merge needs of the working tree, and gives the files outside a sparse checkout. */
async function stageUserFiles(
	index: ScratchIndex,
	repository: Repository,
	touched: Change[],
	withUntracked: boolean,
): Promise<Set<string>> {
	await copyIndex(join(repository.gitDir, "index"), index.indexFile);
	const { absent, submodules } = await stageEverything(index, { skip: () => !withUntracked });
	const folders = new Set(touched.flatMap(({ path }) => foldersOf(path)));
	await stageNested(
		index,
		repository,
		submodules.filter((path) => folders.has(path)),
	);
	await stageObstacles(index, touched);
	return absent;
}

/** Whatever lies on the way to a changed path takes part in the merge, though git ignores it. */
async function stageObstacles(index: ScratchIndex, changes: Change[]): Promise<void> {
	const tracked = new Set(splitRecords(await git(index, ["ls-files", "-z"])));
	const files = new Set<string>();
	const folders = new Set<string>();
	for (const { path, after } of changes) {
		if (isSubmodule(after)) continue;
		for (const step of [...foldersOf(path), path]) {
			if (tracked.has(step)) break;
			const stats = await statOf(diskPath(index.root, step));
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
function isLocked(root: string, path: string): boolean {
	for (const folder of ["", ...foldersOf(path)].reverse()) {
		try {
			accessSync(diskPath(root, `${folder}/`), constants.W_OK);
			return false;
		} catch (error) {
			const { code } = error as NodeJS.ErrnoException;
			if (code !== "ENOENT" && code !== "ENOTDIR") return true;
		}
	}
	return false;
}

/** Writes the new content of each changed file under `folder`. */
async function stageFiles(
	index: ScratchIndex,
	tree: string,
	changes: Change[],
	folder: string,
	hidden: HiddenLines,
): Promise<void> {
	const written = changes.filter(({ after }) => after);
	const paths = written.map(({ path }) => path);
	await git(index, ["read-tree", tree]);
	// Git prefers the attributes that it finds on disk, so new ones need an empty working tree.
	if (changes.some(({ path }) => /(^|\/)\.gitattributes$/.test(path))) {
		await checkOut({ ...index, root: folder }, paths);
	} else await checkOut(index, paths, folder);

	for (const change of written) {
		if (!isRegularFile(change.before) || !isRegularFile(change.after)) continue;
		const staged = diskPath(folder, change.path);
		const content = hidden.contentFor(change);
		if (content) await writeFile(staged, content);
		// A new file in its place would let everyone read what was private.
		const old = await statOf(diskPath(index.root, change.path));
		if (!old) continue;
		if (!content && old.size <= MAX_TEXT_BYTES) await keepLineEnds(index, change, staged);
		const [ran, runs] = [change.before, change.after].map((entry) => entry.startsWith("100755"));
		const mode =
			ran === runs ? old.mode : (old.mode & ~0o111) | (runs ? (old.mode & 0o444) >> 2 : 0);
		// Some file systems have no permissions, and only root can give a file away.
		await Promise.allSettled([chmod(staged, mode & 0o777), chown(staged, old.uid, old.gid)]);
	}
}
