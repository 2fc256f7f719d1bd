import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import { stampOf, statOf } from "../git/disk.ts";
import { type GitPlace, git, splitRecords, toText } from "../git/git.ts";
import { repositoryIn, withOwnSettings } from "../git/nested.ts";
import { isIgnored, type Repository, repositoryIfAny } from "../git/repository.ts";
import { hashFile, isOpenDatabase, statIfAny } from "./file-hash.ts";

/** Outside git, a folder with more than this is not looked through. */
const MAX_PLAIN_FILES = 50_000;
const NOT_THE_PROJECTS = new Set([".git", ".pi", "node_modules"]);

/** All of a project's files, less those that git ignores. */
export interface TreeState {
	head?: string;
	/** A hash of each file that may differ from `head`, by its path from the project's folder. */
	files: Record<string, string>;
}

/** Where `git status` lists no edits. */
interface Unlisted {
	indexStamp: string;
	/** Those marked assume-unchanged or skip-worktree. */
	files: string[];
	submodules: string[];
}

/** How many fields come before the path, in each kind of record of `git status`. */
const FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** Looks at one project as often as it is asked to, mostly with one git command each time. */
export class TreeWatch {
	readonly #cwd: string;
	readonly #hashes = new Map<string, [stamp: string, hash: string]>();
	readonly #unlisted = new Map<string, Unlisted>();
	#place: Promise<{ folder: string; repository?: Repository }> | undefined;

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
			const indexFile = join(repository.gitDir, "index");
			return { head: await this.#read(repository, indexFile, add, [repository.root]), files };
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

	/**
	 * Adds what differs from HEAD, inside nested repositories too, and gives HEAD. `entered` are the
	 * roots on the way here, to which a link may lead back.
	 */
	async #read(
		place: GitPlace,
		indexFile: string,
		add: Add,
		entered: string[],
	): Promise<string | undefined> {
		const [{ head, paths }, { files, submodules }] = await Promise.all([
			readStatus(place),
			this.#findUnlisted(place, indexFile),
		]);
		const listed = new Set([...paths, ...files]);
		for (const path of new Set([...listed, ...submodules])) {
			const nested = await repositoryIn(path);
			if (!nested || entered.includes(nested.root)) {
				// A submodule that is not checked out differs from one that is.
				if (listed.has(path) || existsSync(path)) add(path);
				// Git lists nothing that is put in its folder.
				const isHollow = submodules.includes(path) && (await statOf(path))?.isDirectory();
				if (isHollow && !walkPlain(path, add, { left: MAX_PLAIN_FILES }))
					throw new Error(`${path} has too many files to look through.`);
				continue;
			}
			let differs = listed.has(path);
			const addInside: Add = (...file) => {
				differs = true;
				add(...file);
			};
			const nestedHead = await withOwnSettings(nested, (own) =>
				this.#read({ ...own, root: path }, own.indexFile, addInside, [...entered, nested.root]),
			);
			if (differs) add(path, nestedHead ?? "");
		}
		return head;
	}

	async #findUnlisted(place: GitPlace, indexFile: string): Promise<Unlisted> {
		const indexStamp = stampOf(await statOf(indexFile));
		const known = this.#unlisted.get(indexFile);
		if (known?.indexStamp === indexStamp) return known;
		const records = splitRecords(await git(place, ["ls-files", "-z", "-v", "--stage"]));
		const pathsOf = (pattern: RegExp): string[] =>
			records
				.filter((record) => pattern.test(record))
				.map((record) => join(place.root, toText(record.slice(record.indexOf("\t") + 1))));
		const files = pathsOf(/^[hsS]/).filter((path) => existsSync(path));
		const found = { indexStamp, files, submodules: pathsOf(/^. 160000 /) };
		this.#unlisted.set(indexFile, found);
		return found;
	}

	#hashOf(path: string): string {
		const stats = statIfAny(path);
		if (stats?.isDirectory() && lstatSync(path).isSymbolicLink()) return `> ${readlinkSync(path)}`;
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

/** It looks into no submodule, since git would do so under that one's own settings. */
async function readStatus(place: GitPlace): Promise<{ head?: string; paths: string[] }> {
	const flags = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
	const all = ["--untracked-files=all", "--ignore-submodules=dirty"];
	const env = { GIT_OPTIONAL_LOCKS: "0" };
	const paths: string[] = [];
	let head: string | undefined;
	for (const record of splitRecords(await git(place, ["status", ...flags, ...all], { env }))) {
		head ??= /^# branch\.oid (.*)/.exec(record)?.[1];
		const before = FIELDS[record.charAt(0)];
		if (before === undefined) continue;
		paths.push(join(place.root, toText(record.split(" ").slice(before).join(" "))));
	}
	return { head, paths };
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
