import type { Store } from "@piw/store-sqlite";

export interface EarlierResult {
	/** The output, as JSON text. */
	output: string;
	artifactChunks: string[];
}

/** The results that a rerun may take over: its parent's and, failing that, those before it. */
export class EarlierResults {
	readonly #store: Store;
	readonly #force: readonly string[];
	readonly #found = new Map<string, { run: number; number: number }>();

	constructor(store: Store, parentRunId: string, force: readonly string[]) {
		this.#store = store;
		this.#force = force;
		let run = store.read.run(parentRunId);
		while (run) {
			for (const task of run.dryRun ? [] : store.read.tasks(run.id, { values: false })) {
				const id = `${task.inputHash} ${task.key}`;
				if (task.inputHash === null || this.#found.has(id)) continue;
				this.#found.set(id, { run: run.id, number: task.number });
			}
			run = run.relation === "rerun" ? store.read.run(run.parentRunId ?? "") : undefined;
		}
	}

	find(task: { key: string; group: string }, inputHash: string): EarlierResult | undefined {
		const forced = this.#force.some((id) => task.group === id || task.group.startsWith(`${id}.`));
		const place = forced ? undefined : this.#found.get(`${inputHash} ${task.key}`);
		const output = place && this.#store.read.task(place.run, place.number)?.output;
		if (!place || !output) return undefined;
		return { output, artifactChunks: this.#store.read.artifactChunks(place.run, place.number) };
	}
}
