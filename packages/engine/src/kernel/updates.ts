import type { Store } from "@piw/store-sqlite";
import {
	createProgressTracker,
	createTokenBucket,
	createUpdateProjection,
	type ProgressSample,
	UPDATE_LIMITS,
	validateWorkflowUpdate,
	WorkflowUpdateError,
	type WorkflowUpdateInput,
	type WorkflowUpdateReceipt,
	type WorkflowUpdateRecord,
} from "@piw/updates-core/internal";
import { type Clock, sleepFor } from "../model/clock.ts";
import type { PublishOptions } from "../model/plan.ts";
import { toUpdateRecord } from "../model/trace.ts";
import type { TaskRecord } from "./task-record.ts";
import type { RunWriter } from "./writer.ts";

export interface Publisher {
	readonly attemptId: string;
	readonly task: TaskRecord;
	readonly ended: boolean;
	readonly signal: AbortSignal;
}

export function inactiveAttempt(): WorkflowUpdateError {
	return new WorkflowUpdateError(
		"inactive_attempt",
		"attempt must be one that is running here; this one has ended or is unknown",
	);
}

function toReceipt({ updateId, seq, at, type, key }: WorkflowUpdateRecord): WorkflowUpdateReceipt {
	return { updateId, seq, at, type, key };
}

/** The receipt of a committed update that carried this idempotency key. */
export function storedReceipt(
	store: Store,
	run: { id: number; runId: string },
	attemptId: string,
	idempotencyKey: string,
): WorkflowUpdateReceipt | undefined {
	const row = store.read.updateByIdempotencyKey(run.id, attemptId, idempotencyKey);
	return row && toReceipt(toUpdateRecord(run.runId, row));
}

/** Validates, limits and records one run's updates. */
export class RunUpdates {
	readonly #store: Store;
	readonly #clock: Clock;
	readonly #writer: RunWriter;
	readonly #bucket = createTokenBucket();
	readonly #projection = createUpdateProjection();
	readonly #trackers = new Map<string, ReturnType<typeof createProgressTracker>>();
	/** Publications with an idempotency key that the store does not know of yet. */
	readonly #underWay = new Map<string, Promise<WorkflowUpdateReceipt>>();

	constructor(services: { store: Store; clock: Clock }, writer: RunWriter) {
		this.#store = services.store;
		this.#clock = services.clock;
		this.#writer = writer;
		for (const row of writer.claim ? this.#store.read.currentUpdates(writer.claim.id) : []) {
			this.#projection.apply(toUpdateRecord(writer.identity.runId, row));
			if (row.summary === null) continue;
			this.#trackers.set(row.key, createProgressTracker(row.key, JSON.parse(row.summary)));
		}
	}

	records(): WorkflowUpdateRecord[] {
		return this.#projection.records();
	}

	/** How long until the rate limit lets another update through. */
	waitMs(): number {
		return this.#bucket.waitMs(this.#clock.now());
	}

	publish(
		from: Publisher,
		update: WorkflowUpdateInput,
		options: PublishOptions = {},
	): Promise<WorkflowUpdateReceipt> {
		const { idempotencyKey } = options;
		const { claim } = this.#writer;
		if (!idempotencyKey || !claim) return this.#publish(from, update, options);
		const id = `${from.attemptId} ${idempotencyKey}`;
		const first =
			this.#underWay.get(id) ?? storedReceipt(this.#store, claim, from.attemptId, idempotencyKey);
		if (first) return Promise.resolve(first);
		const receipt = this.#publish(from, update, options).finally(() => this.#underWay.delete(id));
		this.#underWay.set(id, receipt);
		return receipt;
	}

	async #publish(
		from: Publisher,
		update: WorkflowUpdateInput,
		options: PublishOptions,
	): Promise<WorkflowUpdateReceipt> {
		if (from.ended) throw inactiveAttempt();
		const { type, key, data } = validateWorkflowUpdate(update);
		const json = JSON.stringify(data);
		for (let waitMs = this.waitMs(); waitMs > 0; waitMs = this.waitMs()) {
			if (!options.wait) {
				throw new WorkflowUpdateError(
					"rate_limited",
					`update rate must stay within ${UPDATE_LIMITS.ratePerSecond} a second, with bursts of ${UPDATE_LIMITS.burst}`,
				);
			}
			await sleepFor(this.#clock, waitMs, from.signal);
			if (from.ended) throw inactiveAttempt();
		}
		const now = Math.floor(this.#clock.now());
		const seq = this.#writer.nextSeq;
		const row = {
			seq,
			at: now,
			updateId: `upd_${seq}`,
			nodeId: from.task.group,
			attemptId: from.attemptId,
			type,
			key,
			data: json,
			previousSeq: this.#projection.get(type, key)?.seq ?? null,
			idempotencyKey: options.idempotencyKey || null,
			summary: null as string | null,
		};
		const record = toUpdateRecord(this.#writer.identity.runId, row);
		this.#projection.apply(record);
		this.#bucket.take(this.#clock.now());
		if (type === "progress") row.summary = this.#track(record);
		this.#writer.event("update_published", from.task, undefined, now);
		this.#writer.push("updates", row);
		await this.#writer.commit();
		return toReceipt(record);
	}

	#track({ key, at, data }: WorkflowUpdateRecord): string {
		let tracker = this.#trackers.get(key);
		if (!tracker) {
			tracker = createProgressTracker(key);
			this.#trackers.set(key, tracker);
		}
		tracker.add({ at, data } as ProgressSample);
		return JSON.stringify(tracker.save());
	}
}
