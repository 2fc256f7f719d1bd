import { createHash } from "node:crypto";
import { readFile, stat, writeFile } from "node:fs/promises";
import { blobOf, type Change, isRegularFile } from "../git/changes.ts";
import { diskPath } from "../git/disk.ts";
import { git, gitFailure, gitId, toText, tryGit } from "../git/git.ts";
import type { ScratchIndex } from "../git/scratch-index.ts";

// A clean filter can keep part of a file from git, such as a local password or a notebook's output.
// No merge of blobs sees that part, so it is woven into the new content line by line.

/** A larger file does not fit in a string. It is replaced whole, and `--undo` has the old one. */
export const MAX_TEXT_BYTES = 400_000_000;

/** One side's changes, by the base's line numbers. */
interface Edits {
	before: Map<number, string[]>;
	instead: Map<number, string[]>;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

function isBlob(text: string, id: string): boolean {
	const hash = createHash(id.length === 40 ? "sha1" : "sha256");
	return hash.update(`blob ${text.length}\0${text}`, "latin1").digest("hex") === id;
}

async function editsOf(index: ScratchIndex, base: string, side: string): Promise<Edits> {
	const files = [`${index.indexFile}.base`, `${index.indexFile}.side`];
	await Promise.all(files.map((file, at) => writeFile(file, at ? side : base, "latin1")));
	const plain = [
		"--text",
		"--no-color",
		"--no-ext-diff",
		"--no-textconv",
		"--inter-hunk-context=0",
	];
	const result = await tryGit(index, ["diff", "--no-index", "-U0", ...plain, "--", ...files]);
	if (result.exitCode !== 0 && result.exitCode !== 1) throw gitFailure(index, "diff", result);
	const lines = linesOf(side);
	const edits: Edits = { before: new Map(), instead: new Map() };
	for (const hunk of result.stdout.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)) {
		const [from = 0, count = 0, to = 0, added = 0] = hunk.slice(1).map((n) => Number(n ?? 1));
		const own = lines.slice(to - 1, to - 1 + added);
		if (count === 0) edits.before.set(from, own);
		for (let at = 0; at < count; at++) {
			edits.instead.set(from - 1 + at, own.slice(at, at === count - 1 ? undefined : at + 1));
		}
	}
	return edits;
}

/** Unlike git's merge, it takes changes to neighbouring lines. Only the same line is a conflict. */
function weave(base: string, mine: Edits, theirs: Edits): string | undefined {
	if ([...mine.instead.keys()].some((at) => theirs.instead.has(at))) return undefined;
	const woven = [...linesOf(base), ""].flatMap((line, at) => [
		...(mine.before.get(at) ?? []),
		...(theirs.before.get(at) ?? []),
		...(mine.instead.get(at) ?? theirs.instead.get(at) ?? [line]),
	]);
	return woven.join("");
}

/** Gives the staged file the line ends of the one that it replaces, where git sees no difference. */
export async function keepLineEnds(
	index: ScratchIndex,
	{ path, after = "" }: Change,
	staged: Buffer,
): Promise<void> {
	if ((await stat(staged)).size > MAX_TEXT_BYTES) return;
	const files = [diskPath(index.root, path), staged];
	const [old = "", next = ""] = await Promise.all(files.map((file) => readFile(file, "latin1")));
	if (!old.includes("\n") || old.includes("\r\n") === next.includes("\r\n")) return;
	const input = old.includes("\r\n") ? next.replaceAll("\n", "\r\n") : withLf(next);
	const id = await gitId(index, ["hash-object", "--stdin", `--path=${toText(path)}`], { input });
	if (id === blobOf(after)) await writeFile(staged, input, "latin1");
}

/** Keeps what clean filters hide, through any number of changes to the working tree's files. */
export class HiddenLines {
	readonly #index: ScratchIndex;
	/** For each file that was looked at: if it hides anything, it as git and as the disk has it. */
	readonly #files = new Map<string, { base: string; disk: string } | undefined>();
	readonly #woven = new Map<string, string>();

	constructor(index: ScratchIndex) {
		this.#index = index;
	}

	/** Whether the change can be made without loss. The first for a path must start from the disk. */
	async canKeep({ path, before, after }: Change): Promise<boolean> {
		if (!this.#files.has(path)) this.#files.set(path, await this.#read(path, before));
		const file = this.#files.get(path);
		if (!file) return true;
		if (!isRegularFile(after)) return false;
		const index = this.#index;
		const [base, disk] = [withLf(file.base), withLf(file.disk)];
		const mine = await editsOf(index, base, disk);
		const theirs = await editsOf(index, base, withLf(await this.#checkedOut(path, after)));
		const merged = weave(base, mine, theirs);
		if (merged === undefined) return false;
		const input = disk === file.disk ? merged : merged.replaceAll("\n", "\r\n");
		const cleaned = await gitId(index, ["hash-object", "--stdin", `--path=${toText(path)}`], {
			input,
		});
		if (cleaned !== blobOf(after)) return false;
		this.#woven.set(`${after} ${path}`, input);
		return true;
	}

	/** What to write for a change, where git's own checkout would lose something. */
	contentFor({ path, after }: Change): Buffer | undefined {
		const text = this.#woven.get(`${after} ${path}`);
		return text === undefined ? undefined : Buffer.from(text, "latin1");
	}

	#checkedOut(path: string, entry: string): Promise<string> {
		return git(this.#index, ["cat-file", "--filters", `--path=${toText(path)}`, blobOf(entry)]);
	}

	async #read(
		path: string,
		entry: string | undefined,
	): Promise<{ base: string; disk: string } | undefined> {
		if (!isRegularFile(entry)) return undefined;
		const file = diskPath(this.#index.root, path);
		if ((await stat(file)).size > MAX_TEXT_BYTES) return undefined;
		const disk = await readFile(file, "latin1");
		if (isBlob(disk, blobOf(entry)) || isBlob(withLf(disk), blobOf(entry))) return undefined;
		const base = await this.#checkedOut(path, entry);
		return withLf(base) === withLf(disk) ? undefined : { base, disk };
	}
}
