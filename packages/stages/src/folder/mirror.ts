import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf, type Task } from "@piw/engine/internal";
import type { RunData } from "./records.ts";
import type { RunFolder } from "./run-folder.ts";

const SLICE_MS = 5;
const DELAY_MS = 250;
/** The wait before the next pass, as a multiple of the time that `run.json` took. */
const RUN_FILE_REST = 20;

/** Runs `write` on each item, letting other work in every few milliseconds. */
export async function inSlices<T>(items: Iterable<T>, write: (item: T) => void): Promise<void> {
	let until = performance.now() + SLICE_MS;
	for (const item of items) {
		write(item);
		if (performance.now() < until) continue;
		await nextTurn();
		until = performance.now() + SLICE_MS;
	}
}

interface Owner {
	isOwner(): boolean;
	warn(message: string): void;
}

/** Keeps a run folder up with the commits, while the run is ours. Its failures never reach the run. */
export class Mirror {
	readonly #folder: RunFolder;
	readonly #run: RunData;
	readonly #owner: Owner;
	readonly #tasks = new Set<Task>();
	readonly #documents = new Set<string>();
	/** The attempt under which each running task was written. Its logs follow when it ends. */
	readonly #shown = new WeakMap<Task, string | undefined>();
	#isWhole = false;
	#hasWarned = false;
	#runFileDueAt = 0;
	#timer: NodeJS.Timeout | undefined;
	#passes: Promise<void> = Promise.resolve();

	constructor(folder: RunFolder, run: RunData, owner: Owner) {
		this.#folder = folder;
		this.#run = run;
		this.#owner = owner;
	}

	committed(tasks: readonly Task[]): void {
		for (const task of tasks) this.#tasks.add(task);
		if (tasks.length > 0) this.#schedule(DELAY_MS);
	}

	/** Writes a document that was just saved, at once, since its path may be handed on. */
	saved(name: string): void {
		try {
			this.#folder.create();
			this.#folder.writeDocument(name);
		} catch {
			this.#documents.add(name);
			this.#schedule(DELAY_MS);
		}
	}

	/** Resolves when the folder is complete. */
	async close(): Promise<void> {
		await this.#passes;
		clearTimeout(this.#timer);
		await this.#pass(true);
	}

	#schedule(delayMs: number): void {
		this.#timer ??= setTimeout(() => {
			this.#passes = this.#pass(false);
		}, delayMs).unref();
	}

	async #pass(isLast: boolean): Promise<void> {
		const { isOwner } = this.#owner;
		if (!isOwner()) return;
		let isBehind = false;
		try {
			await this.#writeChanges();
			const start = performance.now();
			isBehind = !isLast && start < this.#runFileDueAt;
			if (!isBehind) {
				await this.#folder.writeRun(isOwner);
				const now = performance.now();
				this.#runFileDueAt = now + RUN_FILE_REST * (now - start);
			}
			isBehind ||= this.#tasks.size > 0;
		} catch (error) {
			this.#isWhole = false;
			// A folder that was deleted is simply written again.
			if (!this.#hasWarned && (isLast || (error as NodeJS.ErrnoException).code !== "ENOENT")) {
				this.#hasWarned = true;
				this.#owner.warn(
					`Cannot write the run folder: ${messageOf(error)}. The run itself is stored, and can be exported later.`,
				);
			}
		}
		if (isLast) return;
		this.#timer = undefined;
		if (isBehind) this.#schedule(DELAY_MS);
	}

	async #writeChanges(): Promise<void> {
		if (!this.#isWhole || !existsSync(`${this.#folder.path}/compiled.json`)) {
			this.#folder.create();
			for (const name of this.#run.documentNames("")) this.#documents.add(name);
			for (const task of this.#run.tasks()) this.#tasks.add(task);
			this.#isWhole = true;
		}
		await inSlices([...this.#documents], (name) => {
			this.#documents.delete(name);
			if (this.#owner.isOwner()) this.#folder.writeDocument(name);
		});
		for (const task of this.#tasks) this.#folder.siblingsOf(task);
		await inSlices([...this.#tasks], (task) => {
			this.#tasks.delete(task);
			if (task.status === "running") {
				// It is written once its prompt is stored, and not again for each line of its log.
				if (this.#shown.get(task) === task.attemptId) return;
				if (!task.model || this.#run.turns(task.key).length === 0) return;
				this.#shown.set(task, task.attemptId);
			}
			if (this.#owner.isOwner()) this.#folder.writeTask(task);
		});
	}
}
