import { existsSync, statSync } from "node:fs";
import { IN_MEMORY, Store, StoreError } from "@piw/store-sqlite/internal";
import { WorkflowError } from "./model/errors.ts";

/** Opens the store on first use, so that merely looking at a project leaves nothing in it. */
export class StoreHandle {
	readonly #path: string;
	#store: Store | undefined;
	#inode: bigint | undefined;
	#empty: Store | undefined;
	#closed = false;

	constructor(path: string) {
		this.#path = path;
	}

	forWriting(): Store {
		if (this.#closed) throw engineClosed();
		if (!this.#store) {
			this.#store = new Store(this.#path);
			this.#inode = this.#inodeOnDisk();
		}
		return this.#store;
	}

	/** SQLite goes on writing to a file that was deleted, as by `git clean -x`. No new run may. */
	leaveDeletedFile(isInUse: boolean): void {
		if (!this.#store || this.#inode === this.#inodeOnDisk()) return;
		if (isInUse) {
			throw new StoreError(
				"io",
				`The store ${this.#path} was deleted or replaced while runs are using it. Let them end, and try again.`,
			);
		}
		this.#store.close();
		this.#store = undefined;
	}

	/** Stands in an empty store while the file does not exist. */
	forReading(): Store {
		if (this.#closed || this.#store || this.#path === IN_MEMORY || existsSync(this.#path))
			return this.forWriting();
		this.#empty ??= new Store();
		return this.#empty;
	}

	close(): void {
		this.#closed = true;
		this.#store?.close();
		this.#empty?.close();
	}

	#inodeOnDisk(): bigint | undefined {
		if (this.#path === IN_MEMORY) return undefined;
		return statSync(this.#path, { bigint: true, throwIfNoEntry: false })?.ino;
	}
}

export function engineClosed(): WorkflowError {
	return new WorkflowError("engine_closed", "The engine is closed.");
}
