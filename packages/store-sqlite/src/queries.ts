import { type Stored, unpack } from "./blobs.ts";
import type { Connection } from "./connection.ts";
import type {
	AttemptRow,
	CurrentUpdateRow,
	EventRow,
	GroupSizeRow,
	RunRow,
	TaskRow,
	TaskSampleRow,
	TurnRow,
	UpdateRow,
} from "./rows.ts";

const SELECT_RUN = `SELECT id, run_id AS runId, workflow, kind, title,
	conversation_id AS conversationId, parent_run_id AS parentRunId, relation,
	nested_key AS nestedKey, dry_run AS dryRun, item_limit AS itemLimit, created_at AS createdAt,
	continued_by AS continuedBy, revision, fence, owner, lease_until AS leaseUntil, status, reason,
	updated_at AS updatedAt, last_seq AS lastSeq, total_tasks AS totalTasks,
	completed_tasks AS completedTasks, failed_tasks AS failedTasks, running_tasks AS runningTasks,
	tokens, cost_usd AS costUsd, has_estimates AS hasEstimates FROM runs`;

const TASK_COLUMNS = `number, key, group_id AS "group", model, structural, status, detail,
	input_hash AS inputHash, reused, attempts, attempt_id AS attemptId, started_at AS startedAt,
	finished_at AS finishedAt, tokens, cost_usd AS costUsd, activity, activity_at AS activityAt,
	heard_at AS heardAt, waited_ms AS waitedMs, has_estimates AS hasEstimates, thread,
	in_flight AS inFlight, runner, error, options`;

const UPDATE_COLUMNS = `u.seq, u.at, u.update_id AS updateId, u.node_id AS nodeId,
	u.attempt_id AS attemptId, u.type, u.key, u.data`;

/** A workflow's latest runs, without dry runs. */
export interface HistoryWindow {
	/** Only runs older than this one. */
	before?: number;
	runs: number;
	/** No older run is read once the newer ones have this many tasks. */
	tasks: number;
}

function latestRuns(condition: string): string {
	return `SELECT id FROM (
		SELECT id, sum(total_tasks) OVER (ORDER BY id DESC) - total_tasks AS newerTasks FROM (
			SELECT id, total_tasks FROM runs
			WHERE workflow = @workflow AND id < @before AND NOT dry_run AND ${condition}
			ORDER BY id DESC LIMIT @runs)
	) WHERE newerTasks < @tasks`;
}

export interface RunFilter {
	conversationId?: string;
	updatedSince?: number;
	limit?: number;
}

/** Some of a run's turns: a task's, a conversation's, or those of both. */
export interface TurnFilter {
	task?: number;
	conversation?: string;
	/** Only turns with a higher id. */
	after?: number;
	/** Without this, `data` is left unread, as null. */
	data?: boolean;
}

export function findRun(connection: Connection, runId: string): RunRow | undefined {
	return connection.get(`${SELECT_RUN} WHERE run_id = ?`, runId);
}

export function findNestedRuns(connection: Connection, parentRunId: string): RunRow[] {
	const sql = `${SELECT_RUN} WHERE parent_run_id = ? AND nested_key IS NOT NULL ORDER BY id`;
	return connection.all(sql, parentRunId);
}

/** Reads. They never wait for a writer. A `run` is a `RunRow`'s `id`. */
export class Queries {
	readonly #connection: Connection;

	constructor(connection: Connection) {
		this.#connection = connection;
	}

	/** Makes the reads inside `read` see one moment, whatever other processes commit. */
	snapshot<T>(read: () => T): T {
		const { db } = this.#connection;
		if (db.inTransaction || !db.open) return read();
		this.#connection.prepare("BEGIN").run();
		try {
			return read();
		} finally {
			// After a read that met damage, COMMIT would throw again and hide the first error.
			if (db.inTransaction) this.#connection.prepare("ROLLBACK").run();
		}
	}

	run(runId: string): RunRow | undefined {
		return findRun(this.#connection, runId);
	}

	/** Newest first. */
	runs(filter: RunFilter = {}): RunRow[] {
		return this.#connection.all(
			`${SELECT_RUN} WHERE (@conversationId IS NULL OR conversation_id = @conversationId)
				AND updated_at >= @updatedSince ORDER BY id DESC LIMIT @limit`,
			{
				conversationId: filter.conversationId ?? null,
				updatedSince: filter.updatedSince ?? Number.MIN_SAFE_INTEGER,
				limit: filter.limit ?? -1,
			},
		);
	}

	/** The newest run that is not nested in another. */
	lastRun(): RunRow | undefined {
		return this.#connection.get(`${SELECT_RUN} WHERE nested_key IS NULL ORDER BY id DESC LIMIT 1`);
	}

	runsWithPrefix(prefix: string, limit: number): RunRow[] {
		return this.#connection.all(
			`${SELECT_RUN} WHERE run_id >= ? AND run_id < ? LIMIT ?`,
			prefix,
			`${prefix}\u{10ffff}`,
			limit,
		);
	}

	nestedRun(parentRunId: string, key: string): RunRow | undefined {
		const sql = `${SELECT_RUN} WHERE parent_run_id = ? AND nested_key = ?`;
		return this.#connection.get(sql, parentRunId, key);
	}

	nestedRuns(parentRunId: string): RunRow[] {
		return findNestedRuns(this.#connection, parentRunId);
	}

	/** In order of creation. Without `values`, `data` and `output` are left unread, as null. */
	tasks(run: number, options: { values: boolean }): TaskRow[] {
		const values = options.values ? "data, output" : "NULL AS data, NULL AS output";
		return this.#tasks(`SELECT ${TASK_COLUMNS}, ${values} FROM tasks WHERE run = ?`, run);
	}

	task(run: number, numberOrKey: number | string): TaskRow | undefined {
		const column = typeof numberOrKey === "number" ? "number" : "key";
		const sql = `SELECT ${TASK_COLUMNS}, data, output FROM tasks WHERE run = ? AND ${column} = ?`;
		return this.#tasks(sql, run, numberOrKey)[0];
	}

	#tasks(sql: string, ...parameters: unknown[]): TaskRow[] {
		const rows = this.#connection.all<TaskRow>(`${sql} ORDER BY number`, ...parameters);
		for (const row of rows) {
			row.options = unpack(this.#connection, row.options);
			row.data = unpack(this.#connection, row.data);
			row.output = unpack(this.#connection, row.output);
		}
		return rows;
	}

	earlierAttempts(run: number, task: number): AttemptRow[] {
		return this.#connection.all(
			`SELECT task, number, attempt_id AS attemptId, model, started_at AS startedAt,
				finished_at AS finishedAt, outcome, tokens, cost_usd AS costUsd
			FROM earlier_attempts WHERE run = ? AND task = ? ORDER BY number`,
			run,
			task,
		);
	}

	/** Tasks that really ran in a workflow's latest runs, at most `perGroup` of a group in each run. */
	taskSamples(workflow: string, window: HistoryWindow & { perGroup: number }): TaskSampleRow[] {
		return this.#connection.all(
			`SELECT run, "group", model, durationMs, tokens, costUsd FROM (
				SELECT run, group_id AS "group", model, tokens, cost_usd AS costUsd,
					max(0, finished_at - started_at - coalesce(waited_ms, 0)) AS durationMs,
					row_number() OVER (PARTITION BY run, group_id ORDER BY number) AS position
				FROM tasks WHERE run IN (${latestRuns("completed_tasks > 0")})
					AND status = 'completed' AND NOT reused AND NOT structural AND finished_at >= started_at
			) WHERE position <= @perGroup`,
			{ ...window, workflow, before: window.before ?? Number.MAX_SAFE_INTEGER },
		);
	}

	/** How many tasks each group had in a workflow's latest runs that reached their end. */
	groupSizes(workflow: string, window: HistoryWindow): GroupSizeRow[] {
		return this.#connection.all(
			`SELECT run, group_id AS "group", count(*) AS size
			FROM tasks WHERE run IN (${latestRuns("status IN ('completed', 'waiting') AND item_limit IS NULL")})
				AND status <> 'superseded' AND NOT structural
			GROUP BY run, group_id`,
			{ ...window, workflow, before: window.before ?? Number.MAX_SAFE_INTEGER },
		);
	}

	artifactChunks(run: number, task: number): string[] {
		const sql = "SELECT chunk AS text FROM artifacts WHERE run = ? AND task = ? ORDER BY id";
		return this.#texts(sql, run, task);
	}

	/** In the order in which they were stored. */
	turns(run: number, { task, conversation, after = 0, data }: TurnFilter): TurnRow[] {
		const rows = this.#connection.all<TurnRow>(
			`SELECT id, task, attempt, conversation, at, turn, ${data ? "data" : "NULL AS data"} FROM turns
			WHERE run = @run AND ${task === undefined ? "@task IS NULL" : "task = @task"} AND id > @after
				AND (@conversation IS NULL OR conversation = @conversation) ORDER BY id`,
			{ run, task: task ?? null, conversation: conversation ?? null, after },
		);
		for (const row of rows) {
			row.turn = unpack(this.#connection, row.turn);
			row.data = unpack(this.#connection, row.data);
		}
		return rows;
	}

	/** What each of a run's tasks has in flight. */
	inFlight(run: number): string[] {
		const sql = "SELECT in_flight AS text FROM tasks WHERE run = ? AND in_flight IS NOT NULL";
		return this.#texts(sql, run);
	}

	journal(run: number): string[] {
		const sql = "SELECT entry AS text FROM journal WHERE run = ? ORDER BY revision, position";
		return this.#texts(sql, run);
	}

	document(run: number, name: string): string | undefined {
		return this.#texts("SELECT text FROM documents WHERE run = ? AND name = ?", run, name)[0];
	}

	documentNames(run: number, prefix: string): string[] {
		const sql = "SELECT name AS text FROM documents WHERE run = ? AND name >= ? AND name < ?";
		return this.#texts(`${sql} ORDER BY name`, run, prefix, `${prefix}\u{10ffff}`);
	}

	#texts(sql: string, ...parameters: unknown[]): string[] {
		return this.#connection
			.all<{ text: Stored }>(sql, ...parameters)
			.map((row) => unpack(this.#connection, row.text));
	}

	timers(run: number): { key: string; at: number }[] {
		return this.#connection.all("SELECT key, at FROM timers WHERE run = ? ORDER BY at", run);
	}

	controlRequests(run: number): { id: number; action: string }[] {
		const sql = "SELECT id, action FROM control_requests WHERE run = ? ORDER BY id";
		return this.#connection.all(sql, run);
	}

	events(run: number, afterSeq: number, limit: number): (EventRow & { group: string | null })[] {
		return this.#connection.all(
			`SELECT seq, at, type, task, events.attempt_id AS attemptId, payload, group_id AS "group"
			FROM events LEFT JOIN tasks ON tasks.run = events.run AND number = task
			WHERE events.run = ? AND seq > ? ORDER BY seq LIMIT ?`,
			run,
			afterSeq,
			limit,
		);
	}

	/** Those of some types, from a time on. No older event is read. */
	eventsSince(run: number, since: number, types: readonly string[]): EventRow[] {
		return this.#connection.all(
			`SELECT seq, at, type, task, attempt_id AS attemptId, payload FROM events
			WHERE run = @run AND type IN (SELECT value FROM json_each(@types)) AND seq > coalesce(
				(SELECT seq FROM events WHERE run = @run AND at < @since ORDER BY seq DESC LIMIT 1), 0)
			ORDER BY seq`,
			{ run, since, types: JSON.stringify(types) },
		);
	}

	update(run: number, seq: number): UpdateRow | undefined {
		const sql = `SELECT ${UPDATE_COLUMNS} FROM workflow_updates u WHERE run = ? AND seq = ?`;
		return this.#updates(sql, run, seq)[0];
	}

	updateByIdempotencyKey(run: number, attemptId: string, key: string): UpdateRow | undefined {
		const sql = `SELECT ${UPDATE_COLUMNS} FROM workflow_updates u
			WHERE run = ? AND attempt_id = ? AND idempotency_key = ?`;
		return this.#updates(sql, run, attemptId, key)[0];
	}

	/** The latest update of each type and key, oldest first. */
	currentUpdates(run: number): CurrentUpdateRow[] {
		return this.#updates(
			`SELECT ${UPDATE_COLUMNS}, summary
			FROM current_updates c CROSS JOIN workflow_updates u ON u.run = c.run AND u.seq = c.seq
			WHERE c.run = ? ORDER BY c.seq`,
			run,
		);
	}

	/** A key's latest updates, oldest first, found by walking back from the current one. */
	updateHistory(run: number, type: string, key: string, limit: number): UpdateRow[] {
		return this.#updates(
			`WITH RECURSIVE chain (seq) AS (
				SELECT seq FROM current_updates WHERE run = @run AND type = @type AND key = @key
				UNION ALL
				SELECT previous_seq FROM chain CROSS JOIN workflow_updates u
				WHERE u.run = @run AND u.seq = chain.seq AND previous_seq IS NOT NULL
				LIMIT @limit)
			SELECT ${UPDATE_COLUMNS} FROM chain CROSS JOIN workflow_updates u
			WHERE u.run = @run AND u.seq = chain.seq ORDER BY u.seq`,
			{ run, type, key, limit },
		);
	}

	#updates<Row extends UpdateRow>(sql: string, ...parameters: unknown[]): Row[] {
		const rows = this.#connection.all<Row>(sql, ...parameters);
		for (const row of rows) row.data = unpack(this.#connection, row.data);
		return rows;
	}
}
