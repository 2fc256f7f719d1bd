import { watch } from "node:fs";
import { resolve } from "node:path";
import {
	type Claim,
	handOver,
	insertRun,
	releaseClaim,
	requireFence,
	requireRun,
	requireUnclaimed,
	takeClaim,
} from "./claims.ts";
import { writeChanges } from "./commit.ts";
import { Connection, IN_MEMORY } from "./connection.ts";
import { changedAt } from "./copies.ts";
import { deleteRuns, shrink } from "./deletion.ts";
import { Drafts } from "./drafts.ts";
import { GroupCommit } from "./group-commit.ts";
import { Notices } from "./notices.ts";
import { OutboxTable } from "./outbox.ts";
import { Queries } from "./queries.ts";
import { ResourceTables } from "./resources.ts";
import type { Changes, RunIdentity, RunRow } from "./rows.ts";
import { StallMarks } from "./stalls.ts";
import { SteeringTables } from "./steering.ts";

/** How long a watcher gathers commits. */
const GATHER_MS = 100;
/** For a system that has no file watch to spare. */
const UNWATCHED_POLL_MS = 2_000;

/** One SQLite file. Reads are synchronous; no write's promise resolves before its commit. */
export class Store {
	readonly read: Queries;
	readonly stalls: StallMarks;
	readonly drafts: Drafts;
	readonly notices: Notices;
	readonly outbox: OutboxTable;
	readonly steering: SteeringTables;
	readonly controllers: ResourceTables;
	/** Where it lies on disk. */
	readonly files: readonly string[];
	readonly #connection: Connection;
	readonly #writes: GroupCommit;
	/** For a read-only store: when the file had last been written. */
	readonly #copyOf: number | undefined;

	/**
	 * Creates or migrates the file as needed. Without a path, the store lives in memory. With
	 * `readOnly`, it leaves the file alone, and reads a copy of it as it is now.
	 */
	constructor(path: string = IN_MEMORY, { readOnly = false } = {}) {
		this.#copyOf = readOnly ? changedAt(path) : undefined;
		this.#connection = new Connection(path, { readOnly });
		this.drafts = new Drafts(path);
		const { folder } = this.drafts;
		this.files = folder ? [...["", "-wal", "-shm"].map((end) => resolve(path + end)), folder] : [];
		this.#writes = new GroupCommit(this.#connection);
		this.read = new Queries(this.#connection);
		this.notices = new Notices(this.#connection, this.#writes);
		this.outbox = new OutboxTable(this.#connection, this.#writes);
		this.stalls = new StallMarks(path);
		this.steering = new SteeringTables(this.#connection, this.#writes);
		this.controllers = new ResourceTables(this.#connection);
	}

	/**
	 * Stores a new run, claimed by this process, with its first changes. With `continues`, that
	 * waiting run completes in the same commit. A nested run gives its parent's claim as `within`.
	 */
	async create(
		run: RunIdentity,
		build: () => Changes,
		continues?: string,
		within?: Claim,
	): Promise<Claim> {
		const claim = await this.#writes.enqueue(() => {
			if (within) requireFence(this.#connection, within);
			if (continues) handOver(this.#connection, continues, run);
			const claim = insertRun(this.#connection, run);
			writeChanges(this.#connection, claim, build());
			return claim;
		});
		claim.revision++;
		return claim;
	}

	/** Takes a run that no live owner holds. `accept` sees it under the lock, and may throw. */
	claim(
		runId: string,
		lease: { now: number; until: number; within?: Claim },
		accept?: (run: RunRow) => void,
	): Promise<Claim> {
		return this.#writes.enqueue(() => {
			if (lease.within) requireFence(this.#connection, lease.within);
			const run = requireRun(this.#connection, runId);
			requireUnclaimed(run, lease.now);
			accept?.(run);
			return takeClaim(this.#connection, run, lease.until);
		});
	}

	/**
	 * Commits one transition. `build` is called as late as can be, so that whatever happens while
	 * the write waits its turn shares the commit. A claim has one commit under way at a time.
	 */
	async commit(claim: Claim, build: () => Changes): Promise<void> {
		await this.#writes.enqueue(() => writeChanges(this.#connection, claim, build()));
		claim.revision++;
	}

	/** Gives a claim up and changes nothing else. A claim that was lost is left alone. */
	release(claim: Claim): Promise<void> {
		return this.#writes.enqueue(() => releaseClaim(this.#connection, claim));
	}

	/** Leaves a request for the run's owner. It lapses when the run is next claimed. */
	request(runId: string, action: string): Promise<void> {
		return this.#writes.enqueue(() => {
			this.#connection
				.prepare("INSERT INTO control_requests (run, action) VALUES (?, ?)")
				.run(requireRun(this.#connection, runId).id, action);
		});
	}

	/** Deletes all of the runs or, if one of them has a live owner, none. */
	async deleteRuns(runIds: string[], now: number): Promise<void> {
		await this.#writes.enqueue(() => deleteRuns(this.#connection, runIds, now));
		shrink(this.#connection, now);
	}

	/** Commits what `write` does to the tables of controllers. If it throws, nothing is written. */
	transact<T>(write: (tables: ResourceTables) => T): Promise<T> {
		return this.#writes.enqueue(() => write(this.controllers));
	}

	/** Hears when any process has committed, until the function that it gives is called. */
	watch(listener: () => void): () => void {
		let timer: NodeJS.Timeout | undefined;
		let isOver = false;
		// The log grows before its commit can be read. An empty write waits until it can.
		const tell = async (): Promise<void> => {
			timer = undefined;
			await this.#writes.enqueue(() => {}).catch(() => {});
			if (!isOver) listener();
		};
		const hear = (): void => {
			timer ??= setTimeout(tell, GATHER_MS);
		};
		let source: { close(): unknown } | undefined;
		const poll = (): void => {
			source = setInterval(hear, UNWATCHED_POLL_MS);
		};
		try {
			// SQLite holds no lock on the log, so opening and closing it drops none.
			source = watch(this.files[1] ?? "", hear).once("error", poll);
		} catch {
			poll();
		}
		return () => {
			isOver = true;
			clearTimeout(timer);
			source?.close();
		};
	}

	/** Changes when another connection commits. Reading it takes microseconds. */
	externalVersion(): number {
		return this.#connection.get<{ data_version: number }>("PRAGMA data_version")?.data_version ?? 0;
	}

	/** Changes when any connection commits, this one included. */
	version(): number {
		return this.#copyOf ?? this.externalVersion() + this.#writes.commits;
	}

	/** Whether the file has been written since a read-only store copied it. */
	isOutdated(): boolean {
		return this.#copyOf !== undefined && this.#copyOf !== changedAt(this.#connection.path);
	}

	/** The problems that SQLite finds. A sound store has none. */
	checkIntegrity(): string[] {
		return this.#connection
			.all<{ integrity_check: string }>("PRAGMA integrity_check")
			.map((row) => row.integrity_check)
			.filter((line) => line !== "ok");
	}

	/** Writes that have not been committed yet are rejected. */
	close(): void {
		this.drafts.close();
		this.#connection.db.close();
	}
}
