import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "pg";
import { type Database, RunnersError } from "./database.ts";
import { newConnection } from "./libraries.ts";

// Who is alive. DBOS does not know that, so each owner and runner holds an advisory lock on a
// connection of its own. PostgreSQL frees it when the process dies, or has been silent for too long.

const LOCK_CLASS = 0x706977;
const TICK_MS = 500;
const MAX_SILENCE_MS = 10_000;
/** Time is counted in our own answered questions, so an outage or a sleep of ours condemns nobody. */
const GRACE_TICKS = 5;
const TICKS_TO_RECONNECT = 20;
const TICKS_REMEMBERED = 1_000;

/** A query for the ids of all who are alive. */
export const PRESENT = `SELECT objid::int AS id FROM pg_locks
	WHERE locktype = 'advisory' AND classid = ${LOCK_CLASS} AND objsubid = 2
	AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

export interface Listeners {
	/** Hears what others `tell` this process. */
	onNotice(text: string): void;
	/** With the reason when the database has gone out of reach, and with nothing when it is back. */
	onOutage(why: string | undefined, isMissing: boolean): void;
}

/** Does `work` again and again until the signal aborts. A failure is left to the next round. */
export async function repeat(
	pauseMs: number,
	signal: AbortSignal,
	work: () => Promise<void>,
): Promise<void> {
	while (!signal.aborted) {
		await work().catch(() => {});
		await sleep(pauseMs, undefined, { signal }).catch(() => {});
	}
}

export class Presence {
	readonly id: number = randomInt(1, 2 ** 31);
	/** Resolves at the first connection. Rejects if the database turns this user away before that. */
	readonly joined: Promise<void>;
	readonly #database: Database;
	readonly #listeners: Listeners;
	readonly #leaving = new AbortController();
	readonly #lastSeen = new Map<number, number>();
	#connection: Client | undefined;
	#queries: Promise<unknown> = Promise.resolve();
	#state: "reached" | "unreachable" | "missing" = "reached";
	#tick = 0;
	#lenientUntil = 0;

	constructor(database: Database, listeners: Listeners) {
		this.#database = database;
		this.#listeners = listeners;
		const { promise, resolve, reject } = Promise.withResolvers<void>();
		this.joined = promise;
		promise.catch(() => {});
		void repeat(TICK_MS, this.#leaving.signal, async () => {
			const wasConnected = this.#connection !== undefined;
			try {
				if (!wasConnected) await this.#connect();
				await this.#look();
				resolve();
				this.#report(undefined);
			} catch (error) {
				this.#disconnect();
				// The next try either connects, or has the real reason.
				if (wasConnected) return;
				const why = `${database.shown}: ${database.describe(error)}`;
				// A wrong password, or a server too old for the settings below.
				const isFinal = /^(28|42704)/.test(Object(error).code) || /SASL/.test(why);
				if (isFinal && this.#tick === 0) reject(new RunnersError(`PostgreSQL at ${why}`));
				else this.#report(why, Object(error).code === "3D000");
			}
		});
	}

	async #connect(): Promise<void> {
		const connection = newConnection(this.#database);
		this.#connection = connection;
		connection.on("notification", ({ payload = "" }) => this.#listeners.onNotice(payload));
		await connection.connect();
		// Shared, since the server may not have noticed that our last connection is gone.
		await this.query(`SET idle_session_timeout = ${MAX_SILENCE_MS}; LISTEN piw_${this.id};
			SELECT pg_advisory_lock_shared(${LOCK_CLASS}, ${this.id})`);
		if (this.#tick > 0) this.#lenientUntil = this.#tick + TICKS_TO_RECONNECT;
	}

	#disconnect(): void {
		this.#connection?.end().catch(() => {});
		this.#connection = undefined;
	}

	async #look(): Promise<void> {
		const present = await this.query<{ id: number }>(PRESENT);
		this.#tick++;
		for (const { id } of present) this.#lastSeen.set(id, this.#tick);
		for (const [id, tick] of this.#lastSeen)
			if (this.#tick - tick > TICKS_REMEMBERED) this.#lastSeen.delete(id);
	}

	/** `isMissing` says that the server answers, and has no such database. */
	#report(why: string | undefined, isMissing = false): void {
		const state = why === undefined ? "reached" : isMissing ? "missing" : "unreachable";
		const isNews = state !== this.#state && !this.#leaving.signal.aborted;
		this.#state = state;
		if (isNews) this.#listeners.onOutage(why, isMissing);
	}

	/** Rejects while the database is out of reach. */
	query<Row extends object>(text: string, values?: unknown[]): Promise<Row[]> {
		const result = this.#queries.then(async () => {
			if (!this.#connection) throw new Error("There is no connection.");
			return (await this.#connection.query<Row>(text, values)).rows;
		});
		this.#queries = result.catch(() => {});
		return result;
	}

	/** Only a hint to look now. It may be lost, so the other side looks by itself as well. */
	async tell(id: number, text: string): Promise<void> {
		await this.query("SELECT pg_notify($1, $2)", [`piw_${id}`, text]).catch(() => {});
	}

	/** For other signs of life than its lock, which one that wakes up takes again only a moment later. */
	sawAlive(id: number): void {
		this.#lastSeen.set(id, this.#tick);
	}

	/** It has been absent for longer than it would need to reconnect. Ask again until you know. */
	isGone(id: number): boolean {
		const seen = this.#lastSeen.get(id) ?? this.#tick;
		this.#lastSeen.set(id, seen);
		return this.#tick - seen > GRACE_TICKS && this.#tick > this.#lenientUntil;
	}

	leave(): void {
		this.#leaving.abort();
		this.#disconnect();
	}
}
