import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "@piw/engine/internal";
import { isInside, oldStorePathOf, realPath, shownPath } from "./folders.ts";
import { findTracked } from "./origin.ts";
import { readText, repositoryOf } from "./project-id.ts";

// In format 1, the store and its worktrees lie in the project, in .pi/workflows/.state.

const isFolder = (path: string): boolean =>
	fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

/** Why the store inside a project may not be the user's own, and what they can do if it is. */
export function whyDistrusted(cwd: string): string | undefined {
	const path = oldStorePathOf(cwd);
	const ignored = (why: string): string =>
		`${shownPath({ cwd }, path)} is ignored, since ${why}. If the runs in it are yours, set PIW_STATE_DIR to its folder.`;
	if (!isInside(realPath(cwd), realPath(path))) return ignored("a link leads out of the project");
	try {
		return findTracked(cwd, [path, `${path}-wal`]) && ignored("it came with the repository");
	} catch (error) {
		const [cause] = (String(Object(error).stderr ?? "") || messageOf(error)).split("\n");
		return ignored(`git cannot say whether it came with the repository (${cause})`);
	}
}

/** Afterwards `to` is whole. The original stays only if it is on another disk. */
function place(from: string, to: string): void {
	if (fs.existsSync(to)) return;
	try {
		fs.renameSync(from, to);
	} catch (error) {
		if (Object(error).code !== "EXDEV") throw error;
		const draft = join(dirname(to), ".moving");
		fs.rmSync(draft, { recursive: true, force: true });
		fs.cpSync(from, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
		fs.renameSync(draft, to);
	}
}

function replaceText(file: string, text: string): void {
	fs.writeFileSync(`${file}.moving`, text, { flush: true });
	fs.renameSync(`${file}.moving`, file);
}

/**
 * Moves the worktrees to `directory`, and tells git. A run's next owner saves the work in them. It
 * can be cut off anywhere and called again.
 */
export function moveOldWorktrees(cwd: string, directory: string): void {
	const old = join(dirname(oldStorePathOf(cwd)), "worktrees");
	if (!isFolder(old)) return;
	fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
	// A worktree that lacks its .in-use file counts as holding no work, so that is copied first.
	const entries = fs.readdirSync(old, { withFileTypes: true });
	for (const { name } of entries.filter((entry) => entry.isFile())) {
		replaceText(join(directory, name), fs.readFileSync(join(old, name), "utf8"));
	}
	for (const { name } of entries.filter((entry) => entry.isDirectory())) {
		place(join(old, name), join(directory, name));
	}
	// Not `git worktree repair`: in a copy of a project, that would change the original's records.
	const gitDir = repositoryOf(realPath(cwd))?.gitDir;
	const commonDir = gitDir && resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? "");
	for (const name of fs.readdirSync(directory)) {
		const record = commonDir && join(commonDir, "worktrees", name);
		if (!record || !isFolder(record) || !isFolder(join(directory, name))) continue;
		const link = join(realPath(directory), name, ".git");
		replaceText(link, `gitdir: ${record}\n`);
		replaceText(join(record, "gitdir"), `${link}\n`);
	}
	fs.rmSync(old, { recursive: true, force: true });
}

/** Once the store has moved. A folder that holds anything of the user's stays. */
export function removeOldFolder(cwd: string): void {
	const folder = dirname(oldStorePathOf(cwd));
	try {
		const isOurs = (name: string): boolean =>
			/^(\.gitignore|state\.sqlite-(wal|shm|(busy|disk_full)-\d+-\d+))$/.test(name);
		const names = fs.readdirSync(folder);
		if (!names.every(isOurs)) return;
		for (const name of names) fs.rmSync(join(folder, name), { force: true });
		fs.rmdirSync(folder);
	} catch {
		// Another process has removed it.
	}
}

/** Where a worktree that a format 1 result names is now. */
export function movedWorktree(path: string, directory: () => string): string {
	const name = /[\\/]\.state[\\/]worktrees[\\/]([^\\/]+)$/.exec(path)?.[1];
	const moved = name && join(directory(), name);
	return moved && fs.existsSync(moved) ? moved : path;
}
