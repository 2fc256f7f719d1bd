import { isAbsolute, relative } from "node:path";
import type { Attempt, JsonObject, ToolUse } from "@piw/engine/internal";
import { hashFile, isInside, type TreeState } from "@piw/workspace/internal";
import { hashOf } from "../values/hash.ts";

// What a task has seen of the files, so that a rerun can tell whether its result still holds.

/** A task's artifact, with one `Read` a line. A result without it is never reused. */
export const READS = "reads.jsonl";

const MAX_NAMED_FILES = 30;

/** This is a stored format. A path is from the project's folder, unless it lies outside. */
export type Read =
	| {
			of: "file";
			path: string;
			offset?: number;
			limit?: number;
			hash: string;
			writes?: true;
			apart?: true;
	  }
	| { of: "search"; tool: string; path: string; input: JsonObject; hash: string }
	| { of: "source"; input: JsonObject; hash: string }
	/** `files` is there if they are few, to name the one that changed. No hash: it could not be told. */
	| ({ of: "tree"; hash?: string } & Partial<TreeState>);

export const SEARCHES: readonly string[] = ["grep", "find", "ls"];

export function hashOfTree({ head, files }: TreeState): string {
	return hashOf([head ?? null, Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1))]);
}

export function parseReads(text: string): Read[] {
	return text.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
}

export interface ReadPlace {
	/** The project's folder, or its counterpart in `root`. */
	folder: string;
	/** The root of the task's checkout, if it has one. */
	root?: string;
	tree(): Promise<TreeState | undefined>;
	/** Whether the checkout has another version of this file than the user's, from its start. */
	isApart?(path: string): boolean;
}

/** Writes one task's record as it works. Each line is stored no later than the turn that it is about. */
export class ReadRecord {
	/** The files that its tools have written, from the project's folder. */
	readonly written = new Set<string>();
	readonly #attempt: Pick<Attempt, "appendArtifact">;
	readonly #place: ReadPlace;
	readonly #lines: Set<string>;
	/** It has run something that could have read, or written, any file. */
	hasTree: boolean;
	#isClosed = false;

	/** `earlier` is the record so far of a task that goes on. */
	constructor(attempt: Attempt, place: ReadPlace, earlier = "") {
		this.#attempt = attempt;
		this.#place = place;
		this.#lines = new Set(earlier.split("\n"));
		const reads = parseReads(earlier);
		this.hasTree = reads.some(({ of }) => of === "tree");
		for (const read of reads) if (read.of === "file" && read.writes) this.written.add(read.path);
		if (earlier === "") attempt.saveArtifact(READS, "");
	}

	#add(read: Read): void {
		const line = JSON.stringify(read);
		if (this.#lines.has(line) || this.#isClosed) return;
		this.#lines.add(line);
		this.#attempt.appendArtifact(READS, `${line}\n`, { withNextCommit: true });
	}

	#nameOf(path: string): string {
		const { folder, root = folder } = this.#place;
		return isInside(root, path) ? relative(folder, path) || "." : path;
	}

	/** The task may have seen any file. With `alone`, that is all that will be recorded. */
	async wholeTree({ alone = false } = {}): Promise<void> {
		if (!this.hasTree) {
			this.hasTree = true;
			const state = await this.#place.tree();
			const isShort = state && Object.keys(state.files).length <= MAX_NAMED_FILES;
			const known = state && { hash: hashOfTree(state), head: state.head };
			this.#add({ of: "tree", ...known, ...(isShort && { files: state.files }) });
		}
		this.#isClosed ||= alone;
	}

	/** `hash` is for a file that was read on another machine. */
	file(
		absolute: string,
		{ offset, limit }: JsonObject = {},
		{ writes, hash }: { writes?: true; hash?: string } = {},
	): void {
		const path = this.#nameOf(absolute);
		// What it reads back is its own work. A checkout gets its packages only when it needs them.
		const isCopied = this.#place.root && /(^|\/)node_modules\//.test(path) && !isAbsolute(path);
		const mayBeOwn =
			this.written.has(path) || (this.#place.root && this.hasTree && !isAbsolute(path));
		// A runner's other files are as unknown as what its commands read.
		if (mayBeOwn || isCopied || (hash && this.hasTree)) return;
		const range = {
			...(typeof offset === "number" && { offset }),
			...(typeof limit === "number" && { limit }),
		};
		const apart = this.#place.isApart?.(absolute) || undefined;
		this.#add({
			of: "file",
			path,
			...range,
			hash: hash ?? hashFile(absolute, range),
			writes,
			apart,
		});
	}

	/** Before a call of any tool that is not the run's own. */
	async before({ name, path, input }: ToolUse): Promise<void> {
		if (path === undefined || !["read", "write", "edit", ...SEARCHES].includes(name)) {
			return this.wholeTree();
		}
		if (SEARCHES.includes(name)) {
			// A rerun's checkout will not have this task's edits, so the search could not be repeated.
			const within = this.#nameOf(path);
			const isTouched = [...this.written].some((own) => isInside(within, own));
			return this.#place.root && isTouched ? this.wholeTree() : undefined;
		}
		if (name === "read") return this.file(path, input);
		this.file(path, {}, { writes: true });
		this.written.add(this.#nameOf(path));
	}

	searched({ name, path, input = {} }: ToolUse, hash: string): void {
		if (path === undefined || (this.hasTree && this.#place.root)) return;
		const { path: _typed, ...rest } = input;
		this.#add({ of: "search", tool: name, path: this.#nameOf(path), input: rest, hash });
	}

	source(input: JsonObject, hash: string): void {
		this.#add({ of: "source", input, hash });
	}
}
