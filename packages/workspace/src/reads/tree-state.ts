import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import { stampOf, statOf } from "../git/disk.ts";
import { git, splitRecords, toText } from "../git/git.ts";
import { isIgnored, type Repository, repositoryIfAny } from "../git/repository.ts";
import { hashFile, isOpenDatabase } from "./file-hash.ts";

/** Outside git, a folder with more than this is not looked through. */
const MAX_PLAIN_FILES = 50_000;
const NOT_THE_PROJECTS = new Set([".git", ".pi", "node_modules"]);

/** All of a project's files, less those that git ignores. */
export interface TreeState {
	head?: string;
	/** A hash of each file that may differ from `head`, by its path from the project's folder. */
	files: Record<string, string>;
}

/** How many fields come before the path, in each kind of record of `git status`. */
const FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** Looks at one project as often as it is asked to, mostly with one git command each time. */
export class TreeWatch {
	readonly #cwd: string;
	readonly #hashes = new Map<string, [stamp: string, hash: string]>();
	#place: Promise<{ folder: string; repository?: Repository }> | undefined;
	#unlisted: { indexStamp: string; paths: string[] } | undefined;

	constructor(cwd: string) {
		this.#cwd = cwd;
	}

	/** Undefined where it cannot be told. */
	async look(): Promise<TreeState | undefined> {
		try {
			this.#place ??= this.#locate();
			const { folder, repository } = await this.#place;
			const files: TreeState["files"] = Object.create(null);
			const add: Add = (path, mark) => {
				if (!isOpenDatabase(path)) files[relative(folder, path)] = mark ?? this.#hashOf(path);
			};
			if (!repository)
				return walkPlain(folder, add, { left: MAX_PLAIN_FILES }) ? { files } : undefined;
			const [head, unlisted] = await Promise.all([
				readStatus(repository.root, add),
				this.#findUnlisted(repository),
			]);
			for (const path of unlisted) add(path);
			return { head, files };
		} catch {
			this.#place = undefined;
			return undefined;
		}
	}

	/** A project that its repository ignores, as one under a home folder in git may be, is outside git. */
	async #locate(): Promise<{ folder: string; repository?: Repository }> {
		const folder = await realpath(this.#cwd);
		const repository = await repositoryIfAny(folder);
		const isKnown = repository && !(await isIgnored(repository, relative(repository.root, folder)));
		return isKnown ? { folder, repository } : { folder };
	}

	/** The files whose edits `git status` never lists: those marked assume-unchanged or skip-worktree. */
	async #findUnlisted({ root, gitDir }: Repository): Promise<string[]> {
		const indexStamp = stampOf(await statOf(join(gitDir, "index")));
		if (this.#unlisted?.indexStamp === indexStamp) return this.#unlisted.paths;
		const records = splitRecords(await git({ root }, ["ls-files", "-z", "-v"]));
		const paths = records
			.filter((record) => /^[hsS]/.test(record))
			.map((record) => join(root, toText(record.slice(2))))
			.filter((path) => existsSync(path));
		this.#unlisted = { indexStamp, paths };
		return paths;
	}

	#hashOf(path: string): string {
		const stats = statSync(path, { throwIfNoEntry: false });
		const stamp = stampOf(stats);
		const known = this.#hashes.get(path);
		if (known?.[0] === stamp) return known[1];
		const hash = hashFile(path) + (stats && stats.mode & 0o100 ? "x" : "");
		// A file that was written just now may be written again within the same tick of the clock.
		if (stats && Date.now() - stats.ctimeMs > 2_000) this.#hashes.set(path, [stamp, hash]);
		return hash;
	}
}

type Add = (path: string, mark?: string) => void;

/** Adds what differs from HEAD, inside nested repositories too, and gives HEAD. */
async function readStatus(root: string, add: Add): Promise<string | undefined> {
	const flags = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
	const all = ["--untracked-files=all", "--ignore-submodules=none"];
	const env = { GIT_OPTIONAL_LOCKS: "0" };
	let head: string | undefined;
	for (const record of splitRecords(await git({ root }, ["status", ...flags, ...all], { env }))) {
		head ??= /^# branch\.oid (.*)/.exec(record)?.[1];
		const words = record.split(" ");
		const before = FIELDS[record.charAt(0)];
		if (before === undefined) continue;
		const path = join(root, toText(words.slice(before).join(" ")));
		const isRepository = statSync(join(path, ".git"), { throwIfNoEntry: false }) !== undefined;
		if (isRepository) add(path, (await readStatus(path, add)) ?? "");
		else add(path);
	}
	return head;
}

/** As run folders and many caches do. */
function hidesFromGit(folder: string): boolean {
	const file = join(folder, ".gitignore");
	const isFile = statSync(file, { throwIfNoEntry: false })?.isFile() === true;
	return isFile && readFileSync(file, "utf8").trim() === "*";
}

/** False if there are more files than `budget` allows. */
function walkPlain(folder: string, add: Add, budget: { left: number }): boolean {
	for (const entry of readdirSync(folder, { withFileTypes: true })) {
		if (NOT_THE_PROJECTS.has(entry.name)) continue;
		if (--budget.left < 0) return false;
		const path = join(folder, entry.name);
		if (!entry.isDirectory()) add(path);
		else if (!hidesFromGit(path) && !walkPlain(path, add, budget)) return false;
	}
	return true;
}
