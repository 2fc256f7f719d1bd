import {
	type Changes,
	type Claim,
	claimLost,
	type EventRow,
	type RunHead,
	type RunIdentity,
	type RunRow,
	type StallCause,
	type Store,
	StoreError,
} from "@piw/store-sqlite/internal";
import type { Clock } from "../model/clock.ts";
import type { JsonObject } from "../model/json.ts";
import { isNotice } from "../model/notice.ts";
import type { RunReason, RunStatus, TaskCounts } from "../model/run-view.ts";
import { NO_USAGE, storedUsage, type Usage } from "../model/usage.ts";
import type { TaskRecord } from "./task-record.ts";

export const LEASE_MS = 30_000;
/** Less than the lease, since a nested run also falls with its parent's, which may be older. */
const SURELY_OWNED_MS = LEASE_MS / 2;
const RETRY_MS = 1_000;
const PATIENCE_MS = 5 * 60_000;
/** The failures that a person can put right, and how long the store takes to report each. */
const STALLS: Readonly<Record<StallCause, { takesMs: number; cause: string }>> = {
	disk_full: { takesMs: 0, cause: "The disk is full, or a quota is used up. Free some space" },
	busy: {
		takesMs: 60_000,
		cause: "Another process has locked the store. End it or let it continue",
	},
};

export function stallReason(code: StallCause): RunReason {
	return {
		code,
		message: `${STALLS[code].cause} soon, or the results that are not saved yet will have to be redone.`,
	};
}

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

/** Where a run's changes are noted, to be written with its next commit. */
export type Recorder = Pick<RunWriter, "push" | "touch" | "event">;

interface WriterHooks {
	counts: TaskCounts;
	/** An engine that is closing does not wait for a stall to clear. */
	isClosing(): boolean;
	/** The last chance to add to the batch. */
	beforeCommit(): void;
	afterCommit(batch: Batch): void;
	/** A commit failed, or the claim was lost. Nothing more will be written. */
	onFailure(error: unknown): void;
}

/** Where a run's writer starts from: a claim on a stored run, or a run that is not stored yet. */
export type WriterOrigin = { claim: Claim; row: RunRow } | { continues?: string; within?: Claim };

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
	failed = false;
	/** Set while a commit waits for disk space or a lock. Only this engine can show it. */
	stalled: RunReason | undefined;
	readonly #store: Store;
	readonly #clock: Clock;
	readonly #hooks: WriterHooks;
	readonly #continues: string | undefined;
	readonly #within: Claim | undefined;
	#lastSeq = 0;
	#surelyOwnedUntil = 0;
	#updatedAt: number;
	/** The commit that is still gathering changes. */
	#pending: Promise<void> | undefined;
	/** The commit that has been built and is not on disk yet. The next one waits for it. */
	#landing: Promise<void> | undefined;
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
			this.usage = storedUsage(origin.row);
		} else {
			this.#continues = origin.continues;
			this.#within = origin.within;
		}
	}

	get nextSeq(): number {
		return this.#lastSeq + 1;
	}

	/**
	 * Whether another process has claimed the run, as one may while this one sleeps. Soon after a
	 * commit the answer is known without the store.
	 */
	get isReplaced(): boolean {
		const { claim } = this;
		if (!claim || this.#clock.now() < this.#surelyOwnedUntil) return false;
		return this.#store.read.run(claim.runId)?.fence !== claim.fence;
	}

	/** Reports a lost claim at once, without waiting for a commit to fail. */
	confirmClaim(): void {
		if (this.isReplaced) this.#hooks.onFailure(claimLost(this.claim as Claim));
	}

	push<List extends keyof Lists>(list: List, row: NonNullable<Lists[List]>[number]): void {
		this.batch.rows[list] ??= [];
		(this.batch.rows[list] as unknown[]).push(row);
	}

	touch(task: TaskRecord, withDefinition = false): void {
		if (withDefinition || !this.batch.tasks.has(task)) this.batch.tasks.set(task, withDefinition);
	}

	/** Call the result when the group has ended. */
	trackProcessGroup(pid: number): () => void {
		this.push("processGroups", { pid, running: true });
		this.commit();
		return () => this.push("processGroups", { pid, running: false });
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
		if (isNotice(this.identity, type, payload)) this.push("notices", this.#lastSeq);
	}

	/**
	 * Resolves once everything gathered so far is on disk. A failure also goes to `onFailure`, so
	 * the promise may be ignored.
	 */
	commit(): Promise<void> {
		if (this.#last) return this.#last;
		if (this.#pending) return this.#pending;
		let batch: Batch;
		let changes: Changes | undefined;
		const build = (): Changes => {
			if (changes) return changes;
			// Memory is ahead of the store after a failure, so nothing later may land.
			if (this.#last) throw new Error("An earlier commit of this run failed.");
			this.#hooks.beforeCommit();
			batch = this.batch;
			if (batch.release) this.#last = pending;
			this.batch = newBatch();
			this.#pending = undefined;
			this.#landing = pending;
			changes = this.#toChanges(batch);
			return changes;
		};
		const written = this.#landing?.then(() => this.#write(build)) ?? this.#write(build);
		const pending: Promise<void> = written.then(() => {
			this.#landing = undefined;
			this.#surelyOwnedUntil = batch.release ? 0 : this.committedAt + SURELY_OWNED_MS;
			this.#hooks.afterCommit(batch);
		});
		pending.catch((error: unknown) => {
			this.#last = pending;
			this.failed = true;
			this.#hooks.onFailure(error);
		});
		this.#pending = pending;
		return pending;
	}

	/** Fails every commit that has not been built yet. */
	discard(error: unknown): void {
		this.failed = true;
		this.#last = Promise.reject(error);
		this.#last.catch(() => {});
	}

	/** After a failure, gives the claim up. If that fails too, the claim lapses with its lease. */
	async abandon(): Promise<void> {
		if (this.claim) await this.#store.release(this.claim).catch(() => {});
	}

	// A commit may hold a paid result, so a stall gets time to clear. Nothing starts meanwhile.
	async #write(build: () => Changes): Promise<void> {
		if (!this.claim) {
			this.claim = await this.#store.create(this.identity, build, this.#continues, this.#within);
			return;
		}
		for (let waitedMs = 0; ; waitedMs += RETRY_MS) {
			try {
				await this.#store.commit(this.claim, build);
				if (this.stalled) this.#store.stalls.clear(this.claim);
				this.stalled = undefined;
				return;
			} catch (error) {
				const code = (error instanceof StoreError ? error.code : "") as StallCause;
				const stall = STALLS[code];
				const toldToStop =
					this.#hooks.isClosing() || this.status === "interrupted" || this.status === "cancelled";
				waitedMs += stall?.takesMs ?? 0;
				if (!stall || toldToStop || waitedMs >= PATIENCE_MS) {
					this.#store.stalls.clear(this.claim);
					throw error;
				}
				this.stalled = stallReason(code);
				this.#store.stalls.set(this.claim, code);
			}
			await new Promise<void>((resolve) => this.#clock.after(RETRY_MS, resolve));
		}
	}

	/** The run's state as the next commit would write it. */
	head(): RunHead {
		const { counts } = this.#hooks;
		return {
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
			hasEstimates: this.usage.estimated ? 1 : 0,
		};
	}

	#toChanges(batch: Batch): Changes {
		this.committedAt = Math.floor(this.#clock.now());
		const changes: Changes = {
			head: this.head(),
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
