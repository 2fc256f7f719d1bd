import { pack, type Stored, unpack } from "./blobs.ts";
import type { Connection } from "./connection.ts";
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

export function markDelivered(
	connection: Connection,
	runId: string,
	key: string,
	at: number,
): void {
	connection
		.prepare(
			`UPDATE outbox SET delivered_at = ?
			WHERE run = (SELECT id FROM runs WHERE run_id = ?) AND key = ? AND delivered_at IS NULL`,
		)
		.run(at, runId, key);
}

function select(connection: Connection, where: string, parameter: string): OutboxRow[] {
	return connection
		.all<Omit<OutboxRow, "message"> & { message: Stored }>(
			`${SELECT} WHERE ${where} ORDER BY outbox.id`,
			parameter,
		)
		.map((row) => ({ ...row, message: unpack(connection, row.message) }));
}

export function pendingMessages(connection: Connection, conversationId: string): OutboxRow[] {
	return select(connection, "outbox.conversation_id = ? AND delivered_at IS NULL", conversationId);
}

export function runMessages(connection: Connection, runId: string): OutboxRow[] {
	return select(connection, "run_id = ?", runId);
}
