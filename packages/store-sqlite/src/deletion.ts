import { requireRun, requireUnclaimed } from "./claims.ts";
import type { Connection } from "./connection.ts";
import { leaveRun } from "./resources.ts";

/** The tables whose rows belong to one run, and can be found by it. */
const RUN_TABLES = [
	"tasks",
	"earlier_attempts",
	"events",
	"workflow_updates",
	"current_updates",
	"artifacts",
	"turns",
	"steering",
	"questions",
	"journal",
	"documents",
	"timers",
	"outbox",
	"notices",
	"control_requests",
	"process_groups",
];

/** Throws if one of the runs has a live owner. */
export function deleteRuns(connection: Connection, runIds: string[], now: number): void {
	for (const runId of runIds) {
		const run = requireRun(connection, runId);
		requireUnclaimed(run, now);
		leaveRun(connection, run);
		for (const table of RUN_TABLES) {
			connection.prepare(`DELETE FROM ${table} WHERE run = ?`).run(run.id);
		}
		connection.prepare("DELETE FROM runs WHERE id = ?").run(run.id);
	}
	connection.db.exec(`DELETE FROM blob_users WHERE run NOT IN (SELECT id FROM runs);
		DELETE FROM blobs WHERE hash NOT IN (SELECT hash FROM blob_users)`);
}

/**
 * Gives the space back once a quarter of the file is free. That copies all that is left under the
 * write lock, so it is not done while any run holds a lease.
 */
export function shrink(connection: Connection, now: number): void {
	const worthIt = connection.get(
		`SELECT 1 FROM pragma_freelist_count, pragma_page_count WHERE freelist_count * 4 >= page_count
			AND NOT EXISTS (SELECT 1 FROM runs WHERE owner IS NOT NULL AND lease_until > ?)`,
		now,
	);
	try {
		if (worthIt) connection.db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
	} catch {
		// The store is locked, or the disk has no room for the copy. New runs still use the space.
	}
}
