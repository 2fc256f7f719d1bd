import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { createReadStream, lstatSync, renameSync } from "node:fs";
import * as fs from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { WorktreeError } from "../errors.ts";
import { foldersOf } from "../git/changes.ts";
import { diskPath, namesIn, removeAll, stampOf, statOf, unlessMissing } from "../git/disk.ts";
import { toBytes, toText } from "../git/git.ts";
import { shellWord } from "../git/launcher.ts";
import type { Repository } from "../git/repository.ts";

// Changes many files, all or none. Every new file is first written in full in a folder of ours. Then
// a list of renames moves the old files into that folder and the new ones out. Each rename can be
// told from the disk to have happened or not, so anyone can take them back: this process if one
// fails, a watcher if this process dies, and the next command if both do.
//
// The folder's name is its state: draft-*, then pending, then done-TIME. `pending` is also the lock.

const KEPT_SWAPS = 20;
const STALE_DRAFT_MS = 3_600_000;
const PATIENCE_MS = 3_000;
const PATIENCE_PER_MOVE_MS = 3;

/** One file to write or remove. */
export interface Replacement {
	path: string;
	/** The `stampOf` the file that is there now. If that changes, nothing is done. */
	stamp: string;
	/** Its new content is at this path in the staging folder. */
	writes: boolean;
}

/** The `journal.json` of a swap. This is a stored format. */
export interface Journal {
	/** The task branches that it took. An undo has none. */
	branches: string[];
	/** In order. `own` is in the swap's folder: under `old/` a target, under `new/` a source. */
	moves: { path: string; own: string }[];
	/** `old` is where the earlier file went, and `hash` the `hashOf` the one that was written. */
	files: { path: string; old?: string; hash?: string }[];
}

export interface Recovered {
	keptAt?: string;
	/** What was cut short was an undo, so the files hold the apply again. */
	wasUndo: boolean;
}

/** Beside the repository's data, unless that is on another device, which no rename can reach. */
export async function swapsFolder({ root, gitDir }: Repository): Promise<string> {
	const [files, data] = await Promise.all([fs.stat(root), fs.stat(gitDir)]);
	return files.dev === data.dev ? join(gitDir, "piw-apply") : join(root, ".piw-apply");
}

export async function readJournal(folder: string): Promise<Journal | undefined> {
	const text = await unlessMissing(fs.readFile(join(folder, "journal.json"), "utf8"));
	const journal: Journal | undefined = text && JSON.parse(text);
	// One in the working tree could have come with a clone.
	const paths = [...(journal?.moves ?? []), ...(journal?.files ?? [])].flatMap(Object.values);
	return paths.some((path) => /(^|\/)\.(\.|git)(\/|$)/i.test(path)) ? undefined : journal;
}

/** Of a file's content or a link's target. Undefined when nothing, or a folder, is there. */
export async function hashOf(file: Buffer): Promise<string | undefined> {
	const stats = await statOf(file);
	if (!stats || stats.isDirectory()) return undefined;
	const hash = createHash("sha256");
	if (stats.isFile()) await pipeline(createReadStream(file), hash, { end: false });
	else hash.update(await fs.readlink(file, "buffer"));
	return hash.digest("hex");
}

async function flush(path: Buffer | string): Promise<void> {
	// Links cannot be opened, and neither can folders on some systems.
	const stats = await statOf(path);
	if (!stats || stats.isSymbolicLink() || process.platform === "win32") return;
	const file = await fs.open(path);
	await file.sync().finally(() => file.close());
}

async function planMoves(root: string, replacements: Replacement[]): Promise<Journal["moves"]> {
	const written = replacements.filter(({ writes }) => writes).map(({ path }) => path);
	const needed = new Set(written.flatMap(foldersOf));
	const isFile = ({ stamp }: Replacement): boolean => stamp !== "none" && stamp !== "folder";
	const displaced = new Set(replacements.filter(isFile).map(({ path }) => path));

	// A folder goes too if that leaves it empty, or if a file is to take its place.
	const displaceIfEmpty = async (folder: string, deep: boolean): Promise<void> => {
		const names = await fs.readdir(diskPath(root, folder), {
			encoding: "latin1",
			withFileTypes: true,
		});
		for (const entry of names) {
			const inner = `${folder}/${entry.name}`;
			if (deep && entry.isDirectory()) await displaceIfEmpty(inner, deep);
			if (!displaced.has(inner)) return;
		}
		displaced.add(folder);
	};
	const here = `${toBytes(process.cwd())}/`;
	const parents = [...new Set([...displaced].flatMap(foldersOf))].sort().reverse();
	for (const folder of parents) {
		if (needed.has(folder) || here.startsWith(`${toBytes(root)}/${folder}/`)) continue;
		await displaceIfEmpty(folder, false);
	}
	for (const { path, stamp, writes } of replacements) {
		if (!writes || stamp !== "folder") continue;
		await displaceIfEmpty(path, true);
		if (!displaced.has(path))
			throw new Error(`The folder ${toText(path)} is in the way of a file.`);
	}

	// A new folder arrives whole.
	const standing = new Set<string>();
	for (const folder of needed) {
		if (!displaced.has(folder) && (await statOf(diskPath(root, folder)))?.isDirectory()) {
			standing.add(folder);
		}
	}
	const arrivals = written.map((path) => foldersOf(path).find((up) => !standing.has(up)) ?? path);
	return [
		...Array.from(displaced, (path, at) => ({ path, own: `old/${at}` })),
		...Array.from(new Set(arrivals), (path) => ({ path, own: `new/${path}` })),
	];
}

function renamesOf(root: string, folder: string, { moves }: Journal): [Buffer, Buffer][] {
	return moves.map(({ path, own }) => {
		const [theirs, ours] = [diskPath(root, path), diskPath(folder, own)];
		return own.startsWith("old/") ? [theirs, ours] : [ours, theirs];
	});
}

function exists(path: Buffer): boolean {
	try {
		return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
	} catch (error) {
		if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return false;
		throw error;
	}
}

/** Safe to repeat, and to cut short. It overwrites nothing. */
function takeBack(renames: [Buffer, Buffer][]): void {
	for (const [from, to] of renames.toReversed()) {
		if (!exists(from) && exists(to)) renameSync(to, from);
	}
}

/** `takeBack` for the watcher, which cannot count on a JavaScript runtime. */
function watcherScript(renames: [Buffer, Buffer][], folder: string): Buffer {
	const quote = (path: Buffer): string => shellWord(path.toString("latin1"));
	const lines = [
		`has() { [ -e "$1" ] || [ -L "$1" ]; }`,
		`back() { has "$1" || ! has "$2" || mv -- "$2" "$1" || exit; }`,
		...renames.toReversed().map(([from, to]) => `back ${quote(from)} ${quote(to)}`),
		`: > ${quote(diskPath(folder, "taken-back"))}`,
	];
	return Buffer.from(`${lines.join("\n")}\n`, "latin1");
}

/** Runs the script, if it is still there, once this process calls the result or dies. */
function startWatcher(script: string): () => void {
	const watcher = spawn("/bin/sh", ["-c", 'read -r _; . "$0"', script], {
		detached: true,
		stdio: ["pipe", "ignore", "ignore"],
	});
	// Without one, the next command takes the renames back.
	watcher.on("error", () => {}).unref();
	return () => watcher.stdin?.destroy();
}

/**
 * Takes back a swap that was cut short. If no watcher did, it keeps the files that it moves and
 * gives their folder, since a person may have edited them in the meantime.
 */
export async function recoverSwap(repository: Repository): Promise<Recovered | undefined> {
	const home = await swapsFolder(repository);
	const [pending, seized] = [join(home, "pending"), join(home, "seized")];
	const underWay = await readJournal(pending);
	if (underWay) {
		const until = Date.now() + PATIENCE_MS + PATIENCE_PER_MOVE_MS * underWay.moves.length;
		const isLive = async (): Promise<boolean> =>
			(await statOf(pending)) !== undefined && !(await statOf(join(pending, "taken-back")));
		while (Date.now() < until && (await isLive())) await delay(20);
		// Under another name, it is out of reach of a process that was only asleep.
		await unlessMissing(fs.rename(pending, seized));
	}
	const journal = await readJournal(seized);
	if (!journal) return undefined;
	takeBack(renamesOf(repository.root, seized, journal));
	const keptAt = join(home, `interrupted-${Date.now()}`);
	const wasTakenBack = await statOf(join(seized, "taken-back"));
	await fs.rename(seized, keptAt);
	const wasUndo = journal.branches.length === 0;
	if (!wasTakenBack) return { keptAt, wasUndo };
	await removeAll(keptAt);
	return { wasUndo };
}

async function tidy(home: string): Promise<void> {
	const names = (await namesIn(home)).sort();
	const stale = names.filter((name) => name.startsWith("done-")).slice(0, -KEPT_SWAPS);
	for (const name of names.filter((name) => name.startsWith("draft-"))) {
		const { mtimeMs = Date.now() } = (await statOf(join(home, name))) ?? {};
		if (Date.now() - mtimeMs > STALE_DRAFT_MS) stale.push(name);
	}
	for (const name of stale) await removeAll(join(home, name));
}

async function writeJournal(
	root: string,
	draft: string,
	branches: string[],
	replacements: Replacement[],
): Promise<Journal> {
	const moves = await planMoves(root, replacements);
	const olds = new Map(
		moves.flatMap(({ path, own }) => (own.startsWith("old/") ? [[path, own]] : [])),
	);
	const files: Journal["files"] = [];
	for (const { path, stamp, writes } of replacements) {
		const staged = diskPath(draft, `new/${path}`);
		if (writes) await flush(staged);
		const old = stamp === "folder" ? undefined : olds.get(path);
		files.push({ path, old, hash: writes ? await hashOf(staged) : undefined });
	}
	const journal = { branches, moves, files };
	await fs.writeFile(join(draft, "journal.json"), JSON.stringify(journal), { flush: true });
	return journal;
}

// Synchronous, so that nothing else in this process runs between the check and the last rename.
function commit(
	root: string,
	{ draft, pending, done }: Record<"draft" | "pending" | "done", string>,
	renames: [Buffer, Buffer][],
	replacements: Replacement[],
): void {
	for (const { path, stamp } of replacements) {
		const file = diskPath(root, path);
		if (stampOf(exists(file) ? lstatSync(file) : undefined) === stamp) continue;
		throw new Error(`${toText(path)} has just been changed by something else. Try again.`);
	}
	if (exists(Buffer.from(pending))) throw new Error("Another apply is under way. Try again.");
	renameSync(draft, pending);
	try {
		for (const [from, to] of renames) renameSync(from, to);
		renameSync(pending, done);
	} catch (error) {
		takeBack(renames);
		renameSync(pending, draft);
		throw error;
	}
}

/**
 * `stage` writes the new files under the folder that it is given, and lists what is to be replaced.
 * Gives the folder that then holds the old files. If it rejects, every file is as it was.
 */
export async function swapFiles(
	repository: Repository,
	record: { kind: "done" | "undone"; branches: string[] },
	stage: (folder: string) => Promise<Replacement[]>,
): Promise<string> {
	const { root } = repository;
	const home = await swapsFolder(repository);
	const pending = join(home, "pending");
	const done = join(home, `${record.kind}-${Date.now()}`);
	let draft: string | undefined;
	let dismiss: (() => void) | undefined;
	try {
		await fs.mkdir(home, { recursive: true, mode: 0o700 });
		await fs.writeFile(join(home, ".gitignore"), "*\n");
		draft = await fs.mkdtemp(join(home, "draft-"));
		for (const part of ["old", "new"]) await fs.mkdir(join(draft, part));
		const replacements = await stage(join(draft, "new"));
		const journal = await writeJournal(root, draft, record.branches, replacements);
		const renames = renamesOf(root, pending, journal);
		const script = `${basename(draft)}.sh`;
		await fs.writeFile(join(draft, script), watcherScript(renames, pending));
		await flush(draft);
		dismiss = startWatcher(join(pending, script));
		commit(root, { draft, pending, done }, renames, replacements);
	} catch (cause) {
		const state = (await namesIn(pending)).includes(`${basename(draft ?? "")}.sh`)
			? "Some files could not be put back yet. The next apply does that first."
			: "Your files are as they were.";
		if (draft) await removeAll(draft).catch(() => {});
		const message = `${(cause as Error).message}\n${state}`;
		throw new WorktreeError("apply_failed", message, { cause });
	} finally {
		dismiss?.();
	}
	// The files are in place, and what is left over goes with the next swap.
	await Promise.allSettled([flush(home), tidy(home)]);
	return done;
}
