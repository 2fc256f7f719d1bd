import { type Change, type Delta, foldersOf, readDelta } from "./changes.ts";
import { type GitPlace, git, splitRecords } from "./git.ts";
import { alreadyHas, mergeTrees } from "./merge-trees.ts";
import { editTree } from "./scratch-index.ts";

/** What a delta would do to a draft. With conflicts, `changes` is empty. */
export interface Merge {
	changes: Change[];
	conflicts: string[];
}

/**
 * A tree that takes one delta after another, in memory. Git's own merge runs only for a delta whose
 * files have changed under it, so tasks that each keep to their own files start no process.
 */
export class DraftTree {
	readonly #place: GitPlace;
	readonly #entries = new Map<string, string>();
	readonly #filesInFolder = new Map<string, number>();
	readonly #unwritten = new Set<string>();
	#tree: string;

	private constructor(place: GitPlace, tree: string) {
		this.#place = place;
		this.#tree = tree;
	}

	static async read(place: GitPlace, tree: string): Promise<DraftTree> {
		const draft = new DraftTree(place, tree);
		for (const record of splitRecords(await git(place, ["ls-tree", "-r", "-z", tree]))) {
			const tab = record.indexOf("\t");
			draft.#set(record.slice(tab + 1), record.slice(0, tab).replace(/ \w+ /, " "));
		}
		return draft;
	}

	entry(path: string): string | undefined {
		return this.#entries.get(path);
	}

	/** Changes nothing: pass the result to `accept`. */
	async merge(delta: Delta): Promise<Merge> {
		const { changes } = delta;
		if (changes.every(({ path, after }) => this.entry(path) === after)) {
			return { changes: [], conflicts: [] };
		}
		const fits = ({ path, before }: Change): boolean =>
			this.entry(path) === before && (before !== undefined || this.hasRoomFor(path));
		return changes.every(fits) ? { changes, conflicts: [] } : this.#mergeInGit(delta);
	}

	/** Whether merging the delta would add nothing. */
	async holds(delta: Delta): Promise<boolean> {
		if (delta.changes.some(({ path, before }) => before && this.entry(path) === before)) {
			return false;
		}
		const { changes, conflicts } = await this.merge(delta);
		return changes.length === 0 && conflicts.length === 0;
	}

	accept(changes: Change[]): void {
		for (const { path, after } of changes) {
			this.#set(path, after);
			this.#unwritten.add(path);
		}
	}

	async write(): Promise<string> {
		const changes = [...this.#unwritten].map((path) => ({ path, after: this.entry(path) }));
		this.#tree = await editTree(this.#place, this.#tree, changes);
		this.#unwritten.clear();
		return this.#tree;
	}

	#set(path: string, entry: string | undefined): void {
		const growth = Number(entry !== undefined) - Number(this.#entries.has(path));
		if (entry === undefined) this.#entries.delete(path);
		else this.#entries.set(path, entry);
		for (const folder of foldersOf(path)) {
			this.#filesInFolder.set(folder, (this.#filesInFolder.get(folder) ?? 0) + growth);
		}
	}

	/** Whether no folder has this path, and no file the path of one of its folders. */
	hasRoomFor(path: string): boolean {
		return !this.#filesInFolder.get(path) && !foldersOf(path).some((up) => this.#entries.has(up));
	}

	async #mergeInGit(delta: Delta): Promise<Merge> {
		const ours = await this.write();
		const { tree, clean, paths } = await mergeTrees(this.#place, delta.from, ours, delta.to);
		if (!clean) {
			const conflicts = paths.length > 0 ? paths : delta.changes.map(({ path }) => path);
			return { changes: [], conflicts };
		}
		if (tree === ours || (await alreadyHas(this.#place, ours, delta))) {
			return { changes: [], conflicts: [] };
		}
		return { changes: (await readDelta(this.#place, ours, tree)).changes, conflicts: [] };
	}
}
