import { requireRun } from "./claims.ts";
import type { Connection } from "./connection.ts";
import type { GroupCommit } from "./group-commit.ts";
import type { Changes, QuestionRow, SteeringRow } from "./rows.ts";

/** The owner's side, as part of its commit. */
export function writeSteering(connection: Connection, run: number, changes: Changes): void {
	for (const { id, isTaken } of changes.steering ?? []) {
		connection.prepare("UPDATE steering SET is_taken = ? WHERE id = ?").run(Number(isTaken), id);
	}
	for (const { id, task, question, answer = null } of changes.questions ?? []) {
		connection.prepare("DELETE FROM questions WHERE run = ? AND id = ?").run(run, id);
		if (question === null) continue;
		connection
			.prepare("INSERT INTO questions VALUES (?, ?, ?, ?, ?)")
			.run(run, id, task, question, answer);
	}
}

/** What passes between a run and the people around it. It needs no claim, and outlasts every owner. */
export class SteeringTables {
	readonly #connection: Connection;
	readonly #writes: GroupCommit;

	constructor(connection: Connection, writes: GroupCommit) {
		this.#connection = connection;
		this.#writes = writes;
	}

	/** Gives the request's id. */
	add(runId: string, request: string): Promise<number> {
		return this.#writes.enqueue(() => {
			const { lastInsertRowid } = this.#connection
				.prepare("INSERT INTO steering (run, request) VALUES (?, ?)")
				.run(requireRun(this.#connection, runId).id, request);
			return Number(lastInsertRowid);
		});
	}

	/** Turns down a request that no owner has decided on. */
	withdraw(id: number): Promise<void> {
		return this.#writes.enqueue(() => {
			this.#connection
				.prepare("UPDATE steering SET is_taken = 0 WHERE id = ? AND is_taken IS NULL")
				.run(id);
		});
	}

	/** In the order in which they were made. */
	requests(run: number, afterId = 0): SteeringRow[] {
		const sql = `SELECT id, request, is_taken AS isTaken FROM steering
			WHERE run = ? AND id > ? ORDER BY id`;
		return this.#connection.all(sql, run, afterId);
	}

	/** Those of a run and of the runs nested in it. */
	questions(runId: string): QuestionRow[] {
		return this.#connection.all(
			`WITH RECURSIVE family (id, run_id) AS (
				SELECT id, run_id FROM runs WHERE run_id = ?
				UNION ALL
				SELECT runs.id, runs.run_id FROM family JOIN runs ON parent_run_id = family.run_id
				WHERE nested_key IS NOT NULL)
			SELECT family.run_id AS runId, questions.id, task, key, status, question, answer
			FROM family CROSS JOIN questions ON questions.run = family.id
			CROSS JOIN tasks ON tasks.run = family.id AND number = task ORDER BY questions.rowid`,
			runId,
		);
	}

	/** False if the question has an answer already, or is gone. */
	answer(runId: string, id: string, answer: string): Promise<boolean> {
		return this.#writes.enqueue(() => {
			const { changes } = this.#connection
				.prepare("UPDATE questions SET answer = ? WHERE run = ? AND id = ? AND answer IS NULL")
				.run(answer, requireRun(this.#connection, runId).id, id);
			return changes > 0;
		});
	}
}
