import type { Changes, Claim, EventRow, RunIdentity, RunRow, Store } from "@piw/store-sqlite";
import type { Usage } from "../agents/port.ts";
import type { Clock } from "../clock.ts";
import type { JsonObject } from "../json.ts";
import type { RunReason, RunStatus, TaskCounts } from "../view/run-view.ts";
import { NO_USAGE, type TaskRecord } from "./task-record.ts";

export const LEASE_MS = 30_000;

type Lists = Omit<Changes, "head" | "leaseUntil" | "release" | "handledRequest">;

/** What one commit holds. */
export interface Batch {
	rows: Lists;
	/** True for a task whose definition must be written too. */
	tasks: Map<TaskRecord, boolean>;
	events: (EventRow & { group: string | null })[];
	release?: boolean;
	handledRequest?: number;
}

export interface WriterHooks {
	counts: TaskCounts;
	/** The last chance to add to the batch. */
	beforeCommit(): void;
	afterCommit(batch: Batch): void;
	/** A commit failed. Nothing more will be written. */
	onFailure(error: unknown): void;
}

/** Where a run's writer starts from: a claim on a stored run, or a run that is not stored yet. */
export type WriterOrigin = { claim: Claim; row: RunRow } | { continues?: string };

const newBatch = (): Batch => ({ rows: {}, tasks: new Map(), events: [] });

/** Gathers a run's changes until the store is ready to commit them. */
export class RunWriter {
	readonly identity: RunIdentity;
	status: RunStatus = "running";
	reason: RunReason | undefined;
	usage: Usage = NO_USAGE;
	/** Undefined until a new run's first commit. */
	claim: Claim | undefined;
	batch: Batch = newBatch();
	committedAt = 0;
	readonly #store: Store;
	readonly #clock: Clock;
	readonly #hooks: WriterHooks;
	readonly #continues: string | undefined;
	#lastSeq = 0;
	#updatedAt: number;
	#pending: Promise<void> | undefined;
	/** Once set, every further commit gives this answer. */
	#last: Promise<void> | undefined;

	constructor(
		services: { store: Store; clock: Clock },
		identity: RunIdentity,
		origin: WriterOrigin,
		hooks: WriterHooks,
	) {
		this.#store = services.store;
		this.#clock = services.clock;
		this.identity = identity;
		this.#hooks = hooks;
		this.#updatedAt = identity.createdAt;
		if ("claim" in origin) {
			this.claim = origin.claim;
			this.#lastSeq = origin.row.lastSeq;
			this.usage = { tokens: origin.row.tokens, costUsd: origin.row.costUsd };
		} else {
			this.#continues = origin.continues;
		}
	}

	get nextSeq(): number {
		return this.#lastSeq + 1;
	}

	push<List extends keyof Lists>(list: List, row: NonNullable<Lists[List]>[number]): void {
		this.batch.rows[list] ??= [];
		(this.batch.rows[list] as unknown[]).push(row);
	}

	touch(task: TaskRecord, withDefinition = false): void {
		if (withDefinition || !this.batch.tasks.has(task)) this.batch.tasks.set(task, withDefinition);
	}

	event(type: string, task?: TaskRecord, payload?: JsonObject, at = this.#clock.now()): void {
		this.#updatedAt = Math.floor(at);
		this.batch.events.push({
			seq: ++this.#lastSeq,
			at: this.#updatedAt,
			type,
			task: task?.number ?? null,
			group: task?.group ?? null,
			attemptId: task?.attemptId ?? null,
			payload: payload ? JSON.stringify(payload) : null,
		});
	}

	/**
	 * Resolves once everything gathered so far is on disk. A failure also goes to `onFailure`, so
	 * the promise may be ignored.
	 */
	commit(): Promise<void> {
		if (this.#last) return this.#last;
		if (this.#pending) return this.#pending;
		let batch: Batch;
		const build = (): Changes => {
			// Memory is ahead of the store after a failure, so nothing later may land.
			if (this.#last) throw new Error("An earlier commit of this run failed.");
			this.#hooks.beforeCommit();
			batch = this.batch;
			if (batch.release) this.#last = pending;
			this.batch = newBatch();
			this.#pending = undefined;
			return this.#toChanges(batch);
		};
		const written = this.claim
			? this.#store.commit(this.claim, build)
			: this.#store.create(this.identity, build, this.#continues).then((claim) => {
					this.claim = claim;
				});
		const pending = written.then(() => this.#hooks.afterCommit(batch));
		pending.catch((error: unknown) => {
			this.#last = pending;
			this.#hooks.onFailure(error);
		});
		this.#pending = pending;
		return pending;
	}

	#toChanges(batch: Batch): Changes {
		const { counts } = this.#hooks;
		this.committedAt = Math.floor(this.#clock.now());
		const changes: Changes = {
			head: {
				status: this.status,
				reason: this.reason ? JSON.stringify(this.reason) : null,
				updatedAt: this.#updatedAt,
				lastSeq: this.#lastSeq,
				totalTasks: counts.total,
				completedTasks: counts.completed,
				failedTasks: counts.failed,
				runningTasks: counts.running,
				tokens: this.usage.tokens,
				costUsd: this.usage.costUsd,
			},
			leaseUntil: this.committedAt + LEASE_MS,
			release: batch.release,
			handledRequest: batch.handledRequest,
			events: batch.events,
			tasks: [],
			taskStates: [],
			...batch.rows,
		};
		for (const [task, withDefinition] of batch.tasks) {
			if (withDefinition) changes.tasks?.push(task.toRow());
			else changes.taskStates?.push(task.toStateRow());
		}
		return changes;
	}
}
