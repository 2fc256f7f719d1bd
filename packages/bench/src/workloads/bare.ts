// What SQLite alone costs, through the driver that piw uses.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { createProgressTracker } from "@piw/updates-core";
import Database from "better-sqlite3";
import { median } from "../harness/rows.ts";
import type { Timing, Workload } from "../harness/workload.ts";
import { nthUpdate, UPDATE_GAP_MS, type UpdateOptions } from "./progress.ts";
import { createStoreFile } from "./store-file.ts";

function open(path: string): Database.Database {
	return new Database(path).exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
}

function finish(db: Database.Database, table: string, rows: number, ms: number): Timing {
	assert.equal(db.prepare(`SELECT count(*) FROM ${table}`).pluck().get(), rows);
	const synchronous = db.pragma("synchronous", { simple: true });
	db.close();
	return { ms, synchronous };
}

/** The least that a durable step can be: one row in one table, in a commit of its own. */
export const series: Workload<{ size: number }> = async (dir, { size }) => {
	const db = open(join(dir, "bare.sqlite"));
	db.exec("CREATE TABLE steps (number INTEGER PRIMARY KEY, output TEXT)");
	const insert = db.prepare("INSERT INTO steps VALUES (?, ?)");
	const began = performance.now();
	for (let count = 1; count <= size; count++) insert.run(count, JSON.stringify({ count }));
	return finish(db, "steps", size, performance.now() - began);
};

/** Writes the rows of each update into piw's own schema. Their values are made outside the timing. */
export const updateLatency: Workload<UpdateOptions> = async (dir, options) => {
	const db = open(createStoreFile(dir));
	db.exec(`INSERT INTO runs (run_id, workflow, kind, dry_run, created_at)
		VALUES ('workflow_bare', 'updates', 'graph', 0, 0)`);
	const attemptId = randomUUID();
	const head = db.prepare(`UPDATE runs
		SET revision = revision + 1, lease_until = ?, updated_at = ?, last_seq = ? WHERE id = 1`);
	const event = db.prepare("INSERT INTO events VALUES (1, ?, ?, 'update_published', 1, ?, NULL)");
	const update = db.prepare(
		"INSERT INTO workflow_updates VALUES (1, ?, ?, ?, ?, 'publish', ?, NULL, 'progress', ?, ?)",
	);
	const current = db.prepare(`INSERT INTO current_updates VALUES (1, 'progress', ?, ?, ?)
		ON CONFLICT DO UPDATE SET seq = excluded.seq, summary = excluded.summary`);
	const write = db.transaction(
		(seq: number, at: number, key: string, data: string, summary: string) => {
			head.run(at, at, seq);
			event.run(seq, at, attemptId);
			const previous = seq > options.keys ? seq - options.keys : null;
			update.run(seq, previous, at, `upd_${seq}`, attemptId, key, data);
			current.run(key, seq, summary);
		},
	).immediate;

	const trackers = new Map<string, ReturnType<typeof createProgressTracker>>();
	const times: number[] = [];
	for (let index = 0; index < options.size; index++) {
		const { key, data } = nthUpdate(index, options);
		const at = Date.now() + index * UPDATE_GAP_MS;
		const tracker = trackers.get(key) ?? createProgressTracker(key);
		trackers.set(key, tracker);
		tracker.add({ at: new Date(at).toISOString(), data });
		const [json, summary] = [JSON.stringify(data), JSON.stringify(tracker.save())];
		const began = performance.now();
		write(index + 1, at, key, json, summary);
		times.push(performance.now() - began);
	}
	return finish(db, "workflow_updates", options.size, median(times));
};
