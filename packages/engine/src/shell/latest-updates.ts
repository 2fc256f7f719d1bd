import { UPDATE_LIMITS, WorkflowUpdateError, type WorkflowUpdateInput } from "@piw/updates-core";
import type { Attempt } from "../model/plan.ts";

/** Publishes as fast as the rate limit allows, skipping updates that a newer one has replaced. */
export class LatestUpdates {
	readonly #attempt: Pick<Attempt, "publishUpdate">;
	readonly #onError: (error: unknown) => void;
	/** A key that is replaced keeps its place in line, so a busy key cannot starve a quiet one. */
	readonly #waiting = new Map<string, WorkflowUpdateInput>();
	#draining: Promise<void> | undefined;

	constructor(attempt: Pick<Attempt, "publishUpdate">, onError: (error: unknown) => void) {
		this.#attempt = attempt;
		this.#onError = onError;
	}

	/** Never waits. */
	offer(update: WorkflowUpdateInput): void {
		this.#waiting.set(`${update.type} ${update.key}`, update);
		if (this.#waiting.size > UPDATE_LIMITS.maxKeys) {
			throw new WorkflowUpdateError(
				"too_many_keys",
				`key would exceed a run's ${UPDATE_LIMITS.maxKeys} current keys`,
			);
		}
		this.#draining ??= this.#drain().catch(this.#onError);
	}

	/** Resolves once the newest update of every key is on disk, or `onError` has been told. */
	async drained(): Promise<void> {
		await this.#draining;
	}

	async #drain(): Promise<void> {
		for (const [id, update] of this.#waiting) {
			this.#waiting.delete(id);
			await this.#attempt.publishUpdate(update, { wait: true });
		}
		this.#draining = undefined;
	}
}
