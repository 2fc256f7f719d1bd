import { existsSync, statSync } from "node:fs";
import { IN_MEMORY, isWritable, Store, StoreError } from "@piw/store-sqlite/internal";
import { placeRuns, type RunSetup } from "./kernel/documents.ts";
import { WorkflowError } from "./model/errors.ts";

/** How long the copy of a read-only store serves before the file is looked at again. */
const COPY_FRESH_MS = 1_000;

/** For a host that settles on its store only when one is needed. */
export interface StoreLocation {
	/** Asked at each use, until a store is open for writing. The file need not exist. */
	forReading(): { path: string; readOnly?: boolean };
	forWriting(): string;
	/** Where a run works now, if that may not be where it began. */
	folderOf?(setup: RunSetup): string | undefined;
}

const inodeOf = (path: string): bigint | undefined =>
	path === IN_MEMORY ? undefined : statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;

/** Opens the store on first use, so that merely looking at a project leaves nothing behind. */
export class StoreHandle {
	readonly #location: StoreLocation;
	#open: { store: Store; path: string; inode: bigint | undefined } | undefined;
	#empty: Store | undefined;
	/** Of a read-only store, newest first. A reader may still hold the one before the newest. */
	#copies: Store[] = [];
	#copyCheckedAt = Number.NEGATIVE_INFINITY;
	#closed = false;

	constructor(where: string | StoreLocation) {
		this.#location =
			typeof where === "string"
				? { forReading: () => ({ path: where }), forWriting: () => where }
				: where;
	}

	/** The store, if something has opened it for writing already. */
	get opened(): Store | undefined {
		return this.#closed ? undefined : this.#open?.store;
	}

	forWriting(): Store {
		if (this.#closed) throw engineClosed();
		return this.#open?.store ?? this.#keepOpen(this.#location.forWriting());
	}

	/** SQLite goes on writing to a file that was deleted. No new run may. */
	leaveDeletedFile(isInUse: boolean): void {
		if (!this.#open || this.#open.inode === inodeOf(this.#open.path)) return;
		if (isInUse) {
			throw new StoreError(
				"io",
				`The store ${this.#open.path} was deleted or replaced while runs are using it. Let them end, and try again.`,
			);
		}
		this.#open.store.close();
		this.#open = undefined;
	}

	/** Stands in an empty store while the file does not exist, and a copy while it is read-only. */
	forReading(): Store {
		if (this.#closed || this.#open) return this.forWriting();
		const [copy] = this.#copies;
		if (copy && performance.now() - this.#copyCheckedAt < COPY_FRESH_MS) return copy;
		const { path, readOnly } = this.#location.forReading();
		if (path !== IN_MEMORY && !existsSync(path)) {
			this.#empty ??= new Store();
			return this.#empty;
		}
		if (path === IN_MEMORY || (!readOnly && isWritable(path))) return this.#keepOpen(path);
		if (!copy || copy.isOutdated()) {
			this.#copies.unshift(this.#placed(new Store(path, { readOnly: true })));
			for (const old of this.#copies.splice(2)) old.close();
		}
		this.#copyCheckedAt = performance.now();
		return this.#copies[0] as Store;
	}

	close(): void {
		this.#closed = true;
		for (const store of [this.#open?.store, this.#empty, ...this.#copies]) store?.close();
	}

	#keepOpen(path: string): Store {
		const store = this.#placed(new Store(path));
		this.#open = { store, path, inode: inodeOf(path) };
		return store;
	}

	#placed(store: Store): Store {
		placeRuns(store, (setup) => this.#location.folderOf?.(setup));
		return store;
	}
}

export function engineClosed(): WorkflowError {
	return new WorkflowError("engine_closed", "The engine is closed.");
}
