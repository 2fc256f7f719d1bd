import type { Store } from "@piw/store-sqlite";
import { readSetup } from "./documents.ts";

export interface EarlierResult {
	/** The output, as JSON text. */
	output: string;
	artifactChunks: string[];
}

/** The results that a rerun may take over: its parent's and, failing that, those before it. */
export class EarlierResults {
	readonly #store: Store;
	readonly #found = new Map<string, { run: number; number: number }>();

	constructor(store: Store, parentRunId: string, force: readonly string[]) {
		this.#store = store;
		// A stage was forced because its results were stale, so none from before that comes back.
		const stale = [...force];
		let run = store.read.run(parentRunId);
		while (run) {
			for (const task of run.dryRun ? [] : store.read.tasks(run.id, { values: false })) {
				const id = `${task.inputHash} ${task.key}`;
				if (task.inputHash === null || this.#found.has(id)) continue;
				if (stale.some((group) => `${task.group}.`.startsWith(`${group}.`))) continue;
				this.#found.set(id, { run: run.id, number: task.number });
			}
			stale.push(...(readSetup(store, run.id).force ?? []));
			run = run.relation === "rerun" ? store.read.run(run.parentRunId ?? "") : undefined;
		}
	}

	find(task: { key: string }, inputHash: string): EarlierResult | undefined {
		const place = this.#found.get(`${inputHash} ${task.key}`);
		const output = place && this.#store.read.task(place.run, place.number)?.output;
		if (!place || !output) return undefined;
		return { output, artifactChunks: this.#store.read.artifactChunks(place.run, place.number) };
	}
}
