import { pack, unpack } from "./blobs.ts";
import { requireRun } from "./claims.ts";
import type { Connection } from "./connection.ts";
import type { GroupCommit } from "./group-commit.ts";
import type { NewOutboxRow, OutboxRow } from "./rows.ts";

const SELECT = `SELECT run_id AS runId, key, outbox.conversation_id AS conversationId, outbox.kind,
	message, outbox.created_at AS createdAt, delivered_at AS deliveredAt
	FROM outbox JOIN runs ON runs.id = outbox.run`;

/** Addresses a message to the run's conversation. A key that the run has used is ignored. */
export function insertMessage(connection: Connection, run: number, row: NewOutboxRow): void {
	connection
		.prepare(
			`INSERT OR IGNORE INTO outbox (run, key, conversation_id, kind, message, created_at)
			SELECT id, ?, conversation_id, ?, ?, ? FROM runs WHERE id = ?`,
		)
		.run(row.key, row.kind, pack(connection, run, row.message), row.createdAt, run);
}

/** Messages for conversations. None of this needs a claim. */
export class OutboxTable {
	readonly #connection: Connection;
	readonly #writes: GroupCommit;

	constructor(connection: Connection, writes: GroupCommit) {
		this.#connection = connection;
		this.#writes = writes;
	}

	post(runId: string, message: NewOutboxRow): Promise<void> {
		return this.#writes.enqueue(() =>
			insertMessage(this.#connection, requireRun(this.#connection, runId).id, message),
		);
	}

	pending(conversationId: string): OutboxRow[] {
		return this.#select("outbox.conversation_id = ? AND delivered_at IS NULL", conversationId);
	}

	forRun(runId: string): OutboxRow[] {
		return this.#select("run_id = ?", runId);
	}

	markDelivered(messages: { runId: string; key: string }[], at: number): Promise<void> {
		const sql = `UPDATE outbox SET delivered_at = ?
			WHERE run = (SELECT id FROM runs WHERE run_id = ?) AND key = ? AND delivered_at IS NULL`;
		return this.#writes.enqueue(() => {
			for (const { runId, key } of messages) this.#connection.prepare(sql).run(at, runId, key);
		});
	}

	#select(where: string, parameter: string): OutboxRow[] {
		return this.#connection
			.all<OutboxRow>(`${SELECT} WHERE ${where} ORDER BY outbox.id`, parameter)
			.map((row) => ({ ...row, message: unpack(this.#connection, row.message) }));
	}
}
