import { pack } from "./blobs.ts";
import { type Claim, claimLost } from "./claims.ts";
import type { Connection } from "./connection.ts";
import { identify } from "./liveness.ts";
import { insertNotice } from "./notices.ts";
import { insertMessage } from "./outbox.ts";
import type { Changes, NewUpdateRow, TaskRow, TaskStateRow } from "./rows.ts";
import { writeSteering } from "./steering.ts";

const NONE: readonly never[] = [];

/** Writes one transition. Throws, having written nothing, if the claim is no longer good. */
export function writeChanges(connection: Connection, claim: Claim, changes: Changes): void {
	writeHead(connection, claim, changes);
	const run = claim.id;
	for (const task of changes.tasks ?? NONE) writeTask(connection, run, task);
	for (const task of changes.taskStates ?? NONE) writeTaskState(connection, run, task);
	for (const attempt of changes.attempts ?? NONE) {
		connection
			.prepare(
				`INSERT OR IGNORE INTO earlier_attempts VALUES (@run, @task, @number, @attemptId, @model,
					@startedAt, @finishedAt, @outcome, @tokens, @costUsd)`,
			)
			.run({ run, ...attempt });
	}
	for (const { seq, at, type, task, attemptId, payload } of changes.events ?? NONE) {
		connection
			.prepare("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)")
			.run(run, seq, at, type, task, attemptId, payload);
	}
	for (const update of changes.updates ?? NONE) writeUpdate(connection, run, update);
	for (const { task, chunk } of changes.artifacts ?? NONE) {
		connection
			.prepare("INSERT INTO artifacts (run, task, chunk) VALUES (?, ?, ?)")
			.run(run, task, pack(connection, run, chunk));
	}
	for (const { task, attempt, conversation, at, turn, data } of changes.turns ?? NONE) {
		connection
			.prepare("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")
			.run(
				run,
				task,
				attempt,
				conversation,
				at,
				pack(connection, run, turn),
				pack(connection, run, data),
			);
	}
	writeSteering(connection, run, changes);
	changes.journal?.forEach((entry, position) => {
		connection
			.prepare("INSERT INTO journal VALUES (?, ?, ?, ?)")
			.run(run, claim.revision, position, pack(connection, run, entry));
	});
	for (const { name, text } of changes.documents ?? NONE) {
		connection
			.prepare("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)")
			.run(run, name, pack(connection, run, text));
	}
	for (const { key, at } of changes.timers ?? NONE) {
		if (at === null)
			connection.prepare("DELETE FROM timers WHERE run = ? AND key = ?").run(run, key);
		else connection.prepare("INSERT OR REPLACE INTO timers VALUES (?, ?, ?)").run(run, key, at);
	}
	for (const seq of changes.notices ?? NONE) insertNotice(connection, run, seq);
	for (const message of changes.outbox ?? NONE) insertMessage(connection, run, message);
	for (const { pid, running } of changes.processGroups ?? NONE) {
		connection.prepare("DELETE FROM process_groups WHERE run = ? AND pid = ?").run(run, pid);
		const leader = running && identify(pid);
		if (leader)
			connection.prepare("INSERT INTO process_groups VALUES (?, ?, ?)").run(run, pid, leader);
	}
	if (changes.handledRequest !== undefined) {
		connection
			.prepare("DELETE FROM control_requests WHERE run = ? AND id <= ?")
			.run(run, changes.handledRequest);
	}
}

// The lease is not checked: an owner that slept past it carries on if nobody took its place.
function writeHead(connection: Connection, claim: Claim, changes: Changes): void {
	const { head } = changes;
	const result = connection
		.prepare(
			`UPDATE runs SET revision = revision + 1, lease_until = ?, owner = iif(?, NULL, owner),
				status = ?, reason = ?, updated_at = ?, last_seq = ?, total_tasks = ?,
				completed_tasks = ?, failed_tasks = ?, running_tasks = ?, tokens = ?, cost_usd = ?,
				has_estimates = ?
			WHERE id = ? AND fence = ? AND revision = ? AND owner IS NOT NULL`,
		)
		.run(
			changes.leaseUntil,
			changes.release ? 1 : 0,
			head.status,
			head.reason,
			head.updatedAt,
			head.lastSeq,
			head.totalTasks,
			head.completedTasks,
			head.failedTasks,
			head.runningTasks,
			head.tokens,
			head.costUsd,
			head.hasEstimates,
			claim.id,
			claim.fence,
			claim.revision,
		);
	if (result.changes === 0) throw claimLost(claim);
}

function stateValues(connection: Connection, run: number, task: TaskStateRow): unknown[] {
	return [
		task.runner,
		task.status,
		task.detail,
		task.inputHash,
		task.reused,
		task.attempts,
		task.attemptId,
		task.startedAt,
		task.finishedAt,
		task.tokens,
		task.costUsd,
		task.hasEstimates,
		task.thread,
		task.inFlight,
		task.activity,
		task.activityAt,
		task.heardAt,
		task.waitedMs,
		task.error,
		pack(connection, run, task.output),
		run,
		task.number,
	];
}

const STATE_COLUMNS = `runner, status, detail, input_hash, reused, attempts, attempt_id, started_at,
	finished_at, tokens, cost_usd, has_estimates, thread, in_flight, activity, activity_at, heard_at,
	waited_ms, error, output`;
const WRITE_TASK = `INSERT OR REPLACE INTO tasks
	(key, group_id, model, structural, options, data, ${STATE_COLUMNS}, run, number)
	VALUES (${"?, ".repeat(27)}?)`;
const WRITE_TASK_STATE = `UPDATE tasks
	SET (${STATE_COLUMNS}) = (${"?, ".repeat(19)}coalesce(?, output))
	WHERE run = ? AND number = ?`;

function writeTask(connection: Connection, run: number, task: TaskRow): void {
	connection
		.prepare(WRITE_TASK)
		.run(
			task.key,
			task.group,
			task.model,
			task.structural,
			pack(connection, run, task.options),
			pack(connection, run, task.data),
			...stateValues(connection, run, task),
		);
}

function writeTaskState(connection: Connection, run: number, task: TaskStateRow): void {
	connection.prepare(WRITE_TASK_STATE).run(...stateValues(connection, run, task));
}

function writeUpdate(connection: Connection, run: number, update: NewUpdateRow): void {
	connection
		.prepare("INSERT INTO workflow_updates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
		.run(
			run,
			update.seq,
			update.previousSeq,
			update.at,
			update.updateId,
			update.nodeId,
			update.attemptId,
			update.idempotencyKey,
			update.type,
			update.key,
			pack(connection, run, update.data),
		);
	connection
		.prepare(
			`INSERT INTO current_updates VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET seq = excluded.seq, summary = excluded.summary`,
		)
		.run(run, update.type, update.key, update.seq, update.summary);
}
