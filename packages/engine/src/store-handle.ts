import { existsSync } from "node:fs";
import { Store } from "@piw/store-sqlite";
import { WorkflowError } from "./errors.ts";

/** Opens the store on first use, so that merely looking at a project leaves nothing in it. */
export class StoreHandle {
	readonly #path: string | undefined;
	#store: Store | undefined;
	#empty: Store | undefined;
	#closed = false;

	constructor(path: string | undefined) {
		this.#path = path;
	}

	forWriting(): Store {
		if (this.#closed) throw engineClosed();
		this.#store ??= new Store(this.#path);
		return this.#store;
	}

	/** Stands in an empty store while the file does not exist. */
	forReading(): Store {
		if (this.#closed || this.#store || this.#path === undefined || existsSync(this.#path))
			return this.forWriting();
		this.#empty ??= new Store();
		return this.#empty;
	}

	close(): void {
		this.#closed = true;
		this.#store?.close();
		this.#empty?.close();
	}
}

export function engineClosed(): WorkflowError {
	return new WorkflowError("engine_closed", "The engine is closed.");
}
