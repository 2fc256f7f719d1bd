import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { pack } from "./blobs.ts";
import { Connection, formatOf, openCopy } from "./connection.ts";
import { isWritable } from "./copies.ts";
import { type Database, openDatabase } from "./driver.ts";
import { explain, StoreError } from "./errors.ts";
import { mayWrite } from "./liveness.ts";
import type { RunRow } from "./rows.ts";

// A store moves row by row, into one that may already have runs. Nothing else of it comes along,
// such as a trigger or a controller's resource. There are three steps, and whoever comes after a
// crash does all three again:
//
//   1. The old store is sealed, so that a process which still has it open can take no run there.
//   2. The new store commits the runs that it lacks.
//   3. The old store is deleted.
//
// The new store's write lock keeps two processes from doing any of this together.

const LOCK_WAIT_MS = 120_000;

const SEAL = ["INSERT", "UPDATE"].map(
	(write) => `CREATE TRIGGER IF NOT EXISTS sealed_${write} BEFORE ${write} ON runs
		BEGIN SELECT RAISE(ABORT, 'A newer piw has moved this store. Use that one.'); END`,
);

/** The old store's ids of the runs that the new one lacks. */
const LACKING = "SELECT id FROM old.runs WHERE run_id NOT IN (SELECT run_id FROM main.runs)";

function withStore<T>(path: string, use: (db: Database, isEmpty: boolean) => T): T {
	const db = openDatabase(path, { create: false });
	try {
		db.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA synchronous = FULL`);
		return use(db, formatOf(db, path) === 0);
	} finally {
		db.close();
	}
}

function requireNoOwner(db: Database, path: string): void {
	const sql = "SELECT run_id AS runId, owner, lease_until AS leaseUntil FROM runs ORDER BY id";
	const held = (db.prepare(sql).all() as RunRow[]).find((run) => mayWrite(run, Date.now()));
	if (!held) return;
	const { pid }: { pid: number } = JSON.parse(held.owner as string);
	throw new StoreError(
		"claimed",
		`The store ${path} was left where it is, since process ${pid} is running ${held.runId} there. Let that run end, or end that process and resume the run here.`,
	);
}

/** Gives the number of runs. Ids are raised above the new store's, and so keep their order. */
function copyRows(target: Connection): number {
	const namesOf = (sql: string, ...parameters: string[]): string[] =>
		target.all<{ name: string }>(sql, ...parameters).map(({ name }) => name);
	const lastId = (table: string): number =>
		target.get<{ id: number | null }>(
			`SELECT max(id) AS id FROM (SELECT max(id) AS id FROM main.${table}
				UNION SELECT seq FROM main.sqlite_sequence WHERE name = '${table}')`,
		)?.id ?? 0;
	const lastRun = lastId("runs");
	const copyTable = (table: string, runColumn: string): number => {
		const columns = namesOf("SELECT name FROM pragma_table_info(?, 'main')", table);
		const [key] = namesOf("SELECT name FROM pragma_table_info(?, 'main') WHERE pk", table);
		const values = columns.map((name) => {
			if (name === "id" && name === key) return `id + ${lastId(table)}`;
			return name === "run" ? `run + ${lastRun}` : name;
		});
		return target
			.prepare(
				`INSERT INTO main.${table} (${columns}) SELECT ${values} FROM old.${table}
				WHERE ${runColumn} IN (${LACKING})`,
			)
			.run().changes;
	};

	// Each is hashed afresh, so that no text can come in under the hash of another.
	const users = `SELECT hash, run FROM old.blob_users WHERE run IN (${LACKING})`;
	for (const { hash, run } of target.all<{ hash: Uint8Array; run: number }>(users)) {
		const blob = target.get<{ text: string }>("SELECT text FROM old.blobs WHERE hash = ?", hash);
		pack(target, run + lastRun, blob?.text ?? null);
	}
	const tables = namesOf(`SELECT name FROM main.sqlite_schema WHERE type = 'table'
		AND name NOT IN ('runs', 'blobs', 'blob_users') AND name NOT LIKE 'sqlite%'
		AND name NOT LIKE 'resource%'`);
	for (const table of tables) copyTable(table, "run");
	return copyTable("runs", "id");
}

function locked<T>({ db }: Connection, work: () => T): T {
	db.exec("BEGIN IMMEDIATE");
	const result = work();
	db.exec("COMMIT");
	return result;
}

function takeRuns(from: string, target: Connection, scratch: string): number {
	if (!existsSync(from)) return 0;
	return withStore(from, (old, isEmpty) => {
		if (isEmpty) return 0;
		old.exec("BEGIN IMMEDIATE");
		requireNoOwner(old, from);
		rmSync(scratch, { recursive: true, force: true });
		mkdirSync(scratch, { mode: 0o700 });
		const copy = join(scratch, "copy.sqlite");
		openCopy(from, copy).close();
		target.prepare("ATTACH ? AS old").run(copy);
		const count = copyRows(target);
		// Only now, so that a store which cannot be moved can still be used where it is.
		for (const trigger of SEAL) old.exec(trigger);
		old.exec("COMMIT");
		return count;
	});
}

export interface Move {
	/** The file to move to. It is asked for once the store is known to be free to move. */
	to(): string;
	/** Moves whatever lies beside the store. After a crash it is called again. */
	moveRest(): void;
}

/**
 * Moves a store's runs into another, migrating them, and gives their number. It refuses a store in
 * which a live process owns a run. When it throws, every run is still in one store or the other.
 */
export function moveStore(from: string, { to, moveRest }: Move): number {
	let target: Connection | undefined;
	try {
		if (!isWritable(from)) {
			throw new StoreError(
				"read_only",
				`The store ${from} was left where it is, since it is read-only. To start or resume a run, correct the permissions of the file and its folder.`,
			);
		}
		withStore(from, (old, isEmpty) => isEmpty || requireNoOwner(old, from));
		const opened = new Connection(to());
		target = opened;
		const scratch = join(dirname(opened.path), "moving");
		opened.db.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
		const count = locked(opened, () => {
			try {
				return takeRuns(from, opened, scratch);
			} finally {
				// The open copy outlives its name.
				if (process.platform !== "win32") rmSync(scratch, { recursive: true, force: true });
			}
		});
		locked(opened, () => {
			if (!existsSync(from)) return;
			moveRest();
			for (const suffix of ["", "-wal", "-shm"]) rmSync(from + suffix, { force: true });
		});
		return count;
	} catch (error) {
		// Another process has moved it.
		if (!existsSync(from)) return 0;
		throw explain(error, from);
	} finally {
		target?.db.close();
	}
}
