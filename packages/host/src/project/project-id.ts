import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { type Folders, isInside, realPath, type StoreFolders } from "./folders.ts";

// What piw keeps about a project lies in piw/projects/ID in Pi's agent folder.
//
// An id is made from the inode and the birth time of the project's folder. So it is known before
// anything is written, survives a rename and any cleaning, and differs for a copy or a clone.
//
// A folder can get a new inode and still be the project: on another disk, or from a backup. For
// that, the id is also listed in a file that a clone does not get. A copy does get it, so a listed
// id counts only if its record fits. The id that the new inode gives then becomes an alias.

const ID = /^[0-9a-z]+-[0-9a-z]+$/gm;
const RECORD = "project.json";

/** A project's `project.json`. This is a stored format. */
interface ProjectRecord {
	path: string;
	/** Where it was before each move. */
	earlierPaths: string[];
	device: string;
	inode: string;
	/** Of its repository, which may hold several projects. Without one, of the project itself. */
	rootInode: string;
	/** From that root. */
	inside: string;
}

export function readText(file: string): string | undefined {
	return fs.existsSync(file) && fs.statSync(file).isFile()
		? fs.readFileSync(file, "utf8")
		: undefined;
}

/** Found without starting git, since every command needs it. */
export function repositoryOf(folder: string): { root: string; gitDir: string } | undefined {
	const dotGit = join(folder, ".git");
	const linked = /^gitdir: (.+?)\r?$/m.exec(readText(dotGit) ?? "")?.[1];
	const gitDir = linked ? resolve(folder, linked) : dotGit;
	if (fs.existsSync(join(gitDir, "HEAD"))) return { root: folder, gitDir };
	return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

export const projectsDirOf = (agentDir: string): string => join(agentDir, "piw", "projects");

export function readRecord(folder: string): ProjectRecord | undefined {
	try {
		return JSON.parse(readText(join(folder, RECORD)) ?? "");
	} catch {
		return undefined;
	}
}

function statOf(path: string): Pick<fs.BigIntStats, "dev" | "ino" | "birthtimeNs"> {
	const missing = { dev: 0n, ino: 0n, birthtimeNs: 0n };
	return fs.existsSync(path) ? fs.statSync(path, { bigint: true }) : missing;
}

/** Whether the record is of this folder, and not of one that it is a copy of. */
function fits(record: ProjectRecord, here: Omit<ProjectRecord, "earlierPaths">): boolean {
	const isAtHome = record.path === here.path;
	if (isAtHome || (record.device === here.device && record.inode === here.inode)) return true;
	if (record.inside !== here.inside) return false;
	// Within one disk, a move keeps every inode.
	if (record.device === here.device) return record.rootInode === here.rootInode;
	return !fs.existsSync(record.path);
}

function locate({ cwd, agentDir }: Folders) {
	const path = realPath(cwd);
	const repository = repositoryOf(path);
	const root = repository?.root ?? path;
	const { dev, ino, birthtimeNs } = statOf(path);
	const here = {
		path,
		device: String(dev),
		inode: String(ino),
		rootInode: String(statOf(root).ino),
		inside: relative(root, path),
	};
	// Inodes are used again, and some file systems keep no birth time.
	const birth =
		birthtimeNs > 0n
			? birthtimeNs.toString(36)
			: process.getBuiltinModule("node:crypto").hash("sha256", path).slice(0, 12);
	const projects = projectsDirOf(agentDir);
	const natural = join(projects, `${ino.toString(36)}-${birth}`);
	const plainList = join(path, ".pi", "piw", "project-id");
	const list = repository ? join(repository.gitDir, "piw-project") : plainList;
	const foldersIn = (file: string): string[] =>
		(readText(file)?.match(ID) ?? []).map((id) => join(projects, id));
	const folder =
		[natural, ...foldersIn(`${natural}.alias`)].find((each) => fs.existsSync(each)) ??
		[...new Set([list, plainList])].flatMap(foldersIn).find((each) => {
			const record = readRecord(each);
			return record && fits(record, here);
		}) ??
		natural;
	return {
		folder,
		natural,
		here,
		list,
		isPlain: !repository,
		isListed: () => foldersIn(list).includes(folder),
	};
}

/** The project's own folder in Pi's agent folder, whether or not it exists. Writes nothing. */
export function projectFolderOf(folders: Folders): string {
	return locate(folders).folder;
}

function writeWhole(file: string, text: string): void {
	if (readText(file) === text) return;
	const draft = `${file}.${process.pid}`;
	fs.writeFileSync(draft, text, { flush: true, mode: 0o600 });
	fs.renameSync(draft, file);
}

/** Makes the project's folder if need be, and records where the project is now. */
export function keepProjectFolder(folders: Folders): string {
	const { folder, natural, here, list, isPlain, isListed } = locate(folders);
	const before = readRecord(folder);
	const paths = new Set(before && [...before.earlierPaths, before.path]);
	paths.delete(here.path);
	fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
	writeWhole(join(folder, RECORD), JSON.stringify({ ...here, earlierPaths: [...paths] }));
	if (folder !== natural) writeWhole(`${natural}.alias`, basename(folder));
	try {
		if (isListed()) return folder;
		if (isPlain) {
			fs.mkdirSync(dirname(list), { recursive: true });
			// The project may become a repository, and its clones must not get the id.
			writeWhole(join(dirname(list), ".gitignore"), "*\n");
		}
		fs.appendFileSync(list, `${basename(folder)}\n`, { flush: true });
	} catch {
		// A read-only project is still known by its inode.
	}
	return folder;
}

/** Outside the project's repository, so that no tool finds the user's files by walking up. */
export function worktreesDirOf(project: StoreFolders, { create = true } = {}): string {
	const { stateDir } = project;
	const cwd = realPath(project.cwd);
	const isOutside = (folder: string): boolean =>
		!isInside(repositoryOf(cwd)?.root ?? cwd, realPath(folder));
	if (stateDir !== undefined && isOutside(stateDir)) return join(stateDir, "worktrees");
	const own = create ? keepProjectFolder(project) : projectFolderOf(project);
	return isOutside(own) ? join(own, "worktrees") : join(tmpdir(), `piw-worktrees-${basename(own)}`);
}
