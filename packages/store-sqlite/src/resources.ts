import type { Connection } from "./connection.ts";
import type { RunRow } from "./rows.ts";

/** How many of a resource's events are kept. */
const KEPT_EVENTS = 100;

/** What a controller keeps in its wanted state. `terms`, `finalizers`, `spec` and `status` are JSON. */
export interface ResourceRow {
	uid: string;
	/** Tells apart the projects that share a store. */
	scope: string;
	controller: string;
	key: string;
	version: number;
	generation: number;
	deletedAt: number | null;
	/** When to reconcile it next. Null while it is settled. */
	dueAt: number | null;
	/** It was woken since its latest reconcile began. */
	isWoken: 0 | 1;
	/** The process that is in the middle of a reconcile. */
	reconciler: string | null;
	/** How many reconciles in a row have thrown. */
	failures: number;
	error: string | null;
	terms: string;
	finalizers: string;
	spec: string;
	status: string;
}

/** A run that a controller asked for. It is stored before the run is, and outlives it. */
export interface ResourceRunRow {
	uid: string;
	key: string;
	fingerprint: string;
	/** The last of the run's continuations. */
	runId: string;
	createdAt: number;
	capUsd: number | null;
	capTokens: number | null;
	/** The status of which the resource has been told. */
	seen: string;
	/** Why the run could not be resumed from that status. */
	refusal: string | null;
	/** The status that the run had when it was removed. */
	pruned: string | null;
	/** The spend that `runId` does not show: of the runs that it continues, or of a removed one. */
	tokens: number;
	costUsd: number;
}

export interface ResourceEffectRow {
	uid: string;
	key: string;
	kind: string;
	fingerprint: string;
	state: string;
	externalRef: string | null;
	error: string | null;
}

export interface ResourceEventRow {
	uid: string;
	at: number;
	type: string;
	message: string;
}

/** A process that hosts a scope's controllers, or stands by to. */
export interface ResourceHostRow {
	id: number;
	scope: string;
	process: string;
	/** Null for one that stands by. */
	leaseUntil: number | null;
}

const columnOf = (field: string): string => field.replace(/[A-Z]/g, "_$&").toLowerCase();

const equal = (row: object): string[] => Object.keys(row).map((field) => `${columnOf(field)} IS ?`);

/** Rows by the values of their fields. Writes belong inside `Store.transact`. */
class Table<Row extends object> {
	readonly #connection: Connection;
	readonly #name: string;
	#select: string | undefined;

	constructor(connection: Connection, name: string) {
		this.#connection = connection;
		this.#name = name;
	}

	/** `rest` is SQL, and follows the conditions of `where`. */
	all(where: Partial<Row>, rest = "", ...parameters: unknown[]): Row[] {
		this.#select ??= this.#connection
			.all<{ name: string }>("SELECT name FROM pragma_table_info(?)", this.#name)
			.map(({ name }) => `${name} AS ${name.replace(/_(.)/g, (_, next) => next.toUpperCase())}`)
			.join();
		return this.#connection.all(
			`SELECT ${this.#select} FROM ${this.#name} WHERE ${equal(where).join(" AND ")} ${rest}`,
			...Object.values(where),
			...parameters,
		);
	}

	get(where: Partial<Row>): Row | undefined {
		return this.all(where, "LIMIT 1")[0];
	}

	/** Gives the new row's id. */
	insert(row: Omit<Row, "id">): number {
		const columns = Object.keys(row).map(columnOf);
		const sql = `INSERT INTO ${this.#name} (${columns}) VALUES (${columns.map(() => "?")})`;
		return Number(this.#connection.prepare(sql).run(...Object.values(row)).lastInsertRowid);
	}

	update(where: Partial<Row>, set: Partial<Row>): void {
		const assignments = Object.keys(set).map((field) => `${columnOf(field)} = ?`);
		this.#connection
			.prepare(`UPDATE ${this.#name} SET ${assignments} WHERE ${equal(where).join(" AND ")}`)
			.run(...Object.values(set), ...Object.values(where));
	}

	delete(where: Partial<Row>): void {
		this.#connection
			.prepare(`DELETE FROM ${this.#name} WHERE ${equal(where).join(" AND ")}`)
			.run(...Object.values(where));
	}
}

export type QueuedResource = Pick<ResourceRow, "uid" | "reconciler"> & { dueAt: number };

/** The tables of resource controllers. */
export class ResourceTables {
	readonly resources: Table<ResourceRow>;
	readonly runs: Table<ResourceRunRow>;
	readonly effects: Table<ResourceEffectRow>;
	readonly hosts: Table<ResourceHostRow>;
	readonly #events: Table<ResourceEventRow>;
	readonly #connection: Connection;

	constructor(connection: Connection) {
		this.#connection = connection;
		this.resources = new Table(connection, "resources");
		this.runs = new Table(connection, "resource_runs");
		this.effects = new Table(connection, "resource_effects");
		this.hosts = new Table(connection, "resource_hosts");
		this.#events = new Table(connection, "resource_events");
	}

	hasAny(scope: string): boolean {
		return !!this.#connection.get("SELECT 1 FROM resources WHERE scope = ? LIMIT 1", scope);
	}

	list(scope: string): ResourceRow[] {
		return this.resources.all({ scope }, "ORDER BY controller, key");
	}

	/** The first resources that are to be reconciled, soonest first. */
	queue(scope: string, limit: number): QueuedResource[] {
		return this.#connection.all(
			`SELECT uid, due_at AS dueAt, reconciler FROM resources
			WHERE scope = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT ?`,
			scope,
			limit,
		);
	}

	wake(uid: string, now: number): void {
		this.#connection
			.prepare(
				"UPDATE resources SET is_woken = 1, due_at = min(coalesce(due_at, ?), ?) WHERE uid = ?",
			)
			.run(now, now, uid);
	}

	/** Its runs stay. */
	remove(uid: string): void {
		for (const table of [this.resources, this.runs, this.effects, this.#events]) {
			table.delete({ uid });
		}
	}

	/** The runs that may go on with nobody's help, and those with news for their resource. */
	openRuns(scope: string): ResourceRunRow[] {
		return this.#connection
			.all<{ runId: string }>(
				`SELECT run_id AS runId FROM resource_runs AS asked INDEXED BY open_resource_runs
				LEFT JOIN runs USING (run_id) CROSS JOIN resources USING (uid)
				WHERE seen NOT IN ('completed', 'cancelled') AND scope = ?
					AND (coalesce(pruned, runs.status) != seen
						OR runs.status IN ('running', 'interrupted', 'waiting'))`,
				scope,
			)
			.flatMap(({ runId }) => this.runs.all({ runId }));
	}

	/** Newest first. */
	runsOf(uid: string, limit: number): ResourceRunRow[] {
		return this.runs.all({ uid }, "ORDER BY created_at DESC, rowid DESC LIMIT ?", limit);
	}

	/** What a resource's runs that started from this time on have spent. */
	spentSince(uid: string, since: number): Record<"tokens" | "costUsd" | "unpricedTokens", number> {
		const sql = `SELECT total(tokens) AS tokens, total(cost) AS costUsd,
				total(tokens) FILTER (WHERE cost = 0) AS unpricedTokens
			FROM (SELECT asked.tokens + coalesce(runs.tokens, 0) AS tokens,
					asked.cost_usd + coalesce(runs.cost_usd, 0) AS cost
				FROM resource_runs AS asked LEFT JOIN runs USING (run_id)
				WHERE uid = ? AND asked.created_at >= ?)`;
		return this.#connection.get(sql, uid, since) ?? { tokens: 0, costUsd: 0, unpricedTokens: 0 };
	}

	/** A resource's runs that started from this time on, and have not ended. */
	unendedSince(uid: string, since: number): ResourceRunRow[] {
		const rest = `AND created_at >= ? AND (SELECT status FROM runs WHERE run_id = resource_runs.run_id)
			NOT IN ('completed', 'cancelled', 'failed', 'timed_out')`;
		return this.runs.all({ uid }, rest, since);
	}

	/** Newest first. */
	effectsOf(uid: string, limit: number): ResourceEffectRow[] {
		return this.effects.all({ uid }, "ORDER BY rowid DESC LIMIT ?", limit);
	}

	/** Newest first. */
	eventsOf(uid: string): ResourceEventRow[] {
		return this.#events.all({ uid }, "ORDER BY rowid DESC");
	}

	addEvent(event: ResourceEventRow): void {
		this.#events.insert(event);
		this.#connection
			.prepare(
				`DELETE FROM resource_events WHERE rowid IN (SELECT rowid FROM resource_events
					WHERE uid = ? ORDER BY rowid DESC LIMIT -1 OFFSET ${KEPT_EVENTS})`,
			)
			.run(event.uid);
	}
}

/** Keeps a controller's record true when its run gives way to a continuation, or is removed. */
export function leaveRun(connection: Connection, run: RunRow, continuation?: string): void {
	connection
		.prepare(
			`UPDATE resource_runs SET run_id = ?, pruned = ?, tokens = tokens + ?, cost_usd = cost_usd + ?
			WHERE run_id = ?`,
		)
		.run(
			continuation ?? run.runId,
			continuation ? null : run.status,
			run.tokens,
			run.costUsd,
			run.runId,
		);
}
