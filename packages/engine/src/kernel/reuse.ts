import type { RunIdentity, Store, TaskRow } from "@piw/store-sqlite/internal";
import { readSetup } from "./documents.ts";

/** Whether a group is one of those named, or lies inside one. */
export function isForced(force: readonly string[], group: string): boolean {
	return force.some((id) => `${group}.`.startsWith(`${id}.`));
}

/** The results that a rerun may take over: its parent's and, failing that, those before it. */
export class EarlierResults {
	readonly #store: Store;
	/** Each key's tasks, newest first. */
	readonly #byKey = new Map<string, { run: number; task: TaskRow }[]>();

	/** Undefined for a run that may reuse nothing of other runs. */
	static of(
		store: Store,
		{ relation, parentRunId, dryRun }: RunIdentity,
		force: readonly string[] = [],
	): EarlierResults | undefined {
		if (relation !== "rerun" || !parentRunId || dryRun) return undefined;
		return new EarlierResults(store, parentRunId, force);
	}

	private constructor(store: Store, parentRunId: string, force: readonly string[]) {
		this.#store = store;
		// A stage was forced because its results were stale, so none from before that comes back.
		const stale = [...force];
		let run = store.read.run(parentRunId);
		while (run) {
			for (const task of run.dryRun ? [] : store.read.tasks(run.id, { values: false })) {
				if (isForced(stale, task.group)) continue;
				this.#byKey.set(task.key, [...(this.#byKey.get(task.key) ?? []), { run: run.id, task }]);
			}
			stale.push(...(readSetup(store, run.id).force ?? []));
			run = run.relation === "rerun" ? store.read.run(run.parentRunId ?? "") : undefined;
		}
	}

	latest(key: string): TaskRow | undefined {
		return this.#byKey.get(key)?.[0]?.task;
	}

	/** `output` is JSON text. */
	find(key: string, inputHash: string): { output: string; artifactChunks: string[] } | undefined {
		const found = this.#byKey.get(key)?.find(({ task }) => task.inputHash === inputHash);
		if (!found) return undefined;
		const { read } = this.#store;
		const output = read.task(found.run, found.task.number)?.output;
		if (!output) return undefined;
		return { output, artifactChunks: read.artifactChunks(found.run, found.task.number) };
	}
}
