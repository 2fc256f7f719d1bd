import type { Connection } from "./connection.ts";
import { codeOf, explain, StoreError } from "./errors.ts";

/** A store that stays locked for this many retries, about a minute, is reported as busy. */
const MAX_BUSY_RETRIES = 6_000;
const MAX_RETRY_DELAY_MS = 16;

interface Job {
	write(): unknown;
	resolve(value: unknown): void;
	reject(error: unknown): void;
}

/** Runs the writes that are ready together in one transaction, and so with one fsync. */
export class GroupCommit {
	/** How many transactions this connection has committed. */
	commits = 0;
	readonly #connection: Connection;
	#queue: Job[] = [];
	#busyRetries = 0;

	constructor(connection: Connection) {
		this.#connection = connection;
	}

	/**
	 * Calls `write` at most once, inside the next transaction, and resolves after that commits.
	 * A write that throws is undone alone.
	 */
	enqueue<T>(write: () => T): Promise<T> {
		return new Promise((resolve, reject) => {
			if (this.#queue.push({ write, resolve, reject }) === 1) setImmediate(() => this.#flush());
		});
	}

	#flush(): void {
		const connection = this.#connection;
		try {
			if (!connection.db.open) {
				throw new StoreError("closed", `The store ${connection.path} is closed.`);
			}
			connection.prepare("BEGIN IMMEDIATE").run();
		} catch (error) {
			if (codeOf(error).startsWith("SQLITE_BUSY") && this.#busyRetries++ < MAX_BUSY_RETRIES) {
				setTimeout(() => this.#flush(), Math.random() * MAX_RETRY_DELAY_MS);
			} else {
				this.#fail(this.#take(), error);
			}
			return;
		}
		const jobs = this.#take();
		try {
			const outcomes = jobs.map((job) => (jobs.length > 1 ? this.#isolated(job) : run(job)));
			connection.prepare("COMMIT").run();
			this.commits++;
			for (const announce of outcomes) announce();
		} catch (error) {
			this.#fail(jobs, error);
			if (connection.db.inTransaction) connection.prepare("ROLLBACK").run();
		}
	}

	#take(): Job[] {
		const jobs = this.#queue;
		this.#queue = [];
		this.#busyRetries = 0;
		return jobs;
	}

	#isolated(job: Job): () => void {
		const connection = this.#connection;
		connection.prepare("SAVEPOINT job").run();
		try {
			const announce = run(job);
			connection.prepare("RELEASE job").run();
			return announce;
		} catch (error) {
			// After some failures, a full disk among them, SQLite has rolled everything back.
			if (!connection.db.inTransaction) throw error;
			connection.db.exec("ROLLBACK TO job; RELEASE job");
			return () => this.#fail([job], error);
		}
	}

	#fail(jobs: Job[], error: unknown): void {
		for (const job of jobs) job.reject(explain(error, this.#connection.path));
	}
}

function run(job: Job): () => void {
	const value = job.write();
	return () => job.resolve(value);
}
