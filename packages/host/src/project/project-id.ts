import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { type Folders, isInside, type Project, realPath } from "./folders.ts";

// What piw keeps about a project outside it lies in piw/projects/ID in Pi's agent folder. The ids are
// listed in a file that a clone does not get. A copy does get it, so each id's record says which
// folder it belongs to.

const ID_FILE = "piw-project";

/** A project's `project.json`. This is a stored format. */
interface ProjectRecord {
	path: string;
	inode: string | undefined;
	/** From the root of its repository, which may hold several projects. */
	inside: string;
}

function readText(file: string): string | undefined {
	return fs.statSync(file, { throwIfNoEntry: false })?.isFile()
		? fs.readFileSync(file, "utf8")
		: undefined;
}

const inodeOf = (path: string): string | undefined =>
	fs.statSync(path, { bigint: true, throwIfNoEntry: false })?.ino.toString();

/** Found without starting git, since every command needs it. */
function repositoryOf(folder: string): { root: string; gitDir: string } | undefined {
	const dotGit = join(folder, ".git");
	const linked = /^gitdir: (.+?)\r?$/m.exec(readText(dotGit) ?? "")?.[1];
	const gitDir = linked ? resolve(folder, linked) : dotGit;
	if (fs.existsSync(gitDir) && fs.existsSync(join(gitDir, "HEAD"))) return { root: folder, gitDir };
	return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

function writeRecord(folder: string, record: ProjectRecord): void {
	fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
	const draft = join(folder, `project.json.${process.pid}`);
	fs.writeFileSync(draft, JSON.stringify(record), { flush: true });
	fs.renameSync(draft, join(folder, "project.json"));
}

/** Whether the record is of this folder, here or before it was moved, and not of one that it is a copy of. */
function wasMovedHere(record: ProjectRecord, here: ProjectRecord): boolean {
	const there = inodeOf(record.path);
	if (there === record.inode) return false;
	return record.inode === here.inode || (there === undefined && record.inside === here.inside);
}

/** The project's own folder in Pi's agent folder. Without `create`, undefined if it has none yet. */
export function projectFolderOf({ cwd, agentDir }: Folders, create: boolean): string | undefined {
	const path = realPath(cwd);
	const repository = repositoryOf(path);
	const here = { path, inode: inodeOf(path), inside: relative(repository?.root ?? path, path) };
	const lists = [repository?.gitDir ?? [], join(path, ".pi")].flat().map((at) => join(at, ID_FILE));
	const folderOf = (id: string): string => join(agentDir, "piw", "projects", id);

	function find(): string | undefined {
		const known = lists
			.flatMap((list) => readText(list)?.match(/^[0-9a-f]{16}$/gm) ?? [])
			.flatMap((id) => {
				const text = readText(join(folderOf(id), "project.json"));
				return text ? { id, record: JSON.parse(text) as ProjectRecord } : [];
			});
		const found =
			known.find(({ record }) => record.path === path) ??
			known.find(({ record }) => wasMovedHere(record, here));
		if (!found) return undefined;
		const { id, record } = found;
		if (record.path !== path || record.inode !== here.inode) writeRecord(folderOf(id), here);
		return folderOf(id);
	}

	const found = find();
	if (found || !create) return found;
	const [list = ""] = lists;
	const id = randomBytes(8).toString("hex");
	writeRecord(folderOf(id), here);
	fs.mkdirSync(dirname(list), { recursive: true });
	fs.appendFileSync(list, `${id}\n`, { flush: true });
	// Of two processes that get here together, both take the first id.
	return find();
}

/** Outside the project's repository, so that no tool finds the user's files by walking up. */
export function worktreesDirOf(project: Omit<Project, "engine">, { create = true } = {}): string {
	const cwd = realPath(project.cwd);
	const isOutside = (folder: string): boolean =>
		!isInside(repositoryOf(cwd)?.root ?? cwd, realPath(folder));
	if (isOutside(project.stateDir)) return join(project.stateDir, "worktrees");
	const own = projectFolderOf(project, create) ?? join(project.agentDir, "piw", "projects", "none");
	return isOutside(own)
		? join(own, "worktrees")
		: join(tmpdir(), `piw-worktrees-${relative(dirname(own), own)}`);
}
