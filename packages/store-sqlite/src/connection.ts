import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { copyStore } from "./copies.ts";
import { type Database, openDatabase, type Statement } from "./driver.ts";
import { codeOf, explain, StoreError } from "./errors.ts";
import { APPLICATION_ID, MIGRATIONS } from "./migrations.ts";

export const IN_MEMORY = ":memory:";
/** How long SQLite may block the event loop for a lock, once the store is open. */
const BUSY_WAIT_MS = 2;
/** Tables grow at their ends, so few pages are used twice. better-sqlite3's default is 16,000. */
const CACHE_KIB = 2_000;
const OPEN_ATTEMPTS = 20;
const OPEN_WAIT_MS = 500;

/** One SQLite connection, with its statements prepared on first use. */
export class Connection {
	readonly path: string;
	readonly db: Database;
	readonly #statements = new Map<string, Statement>();

	constructor(path: string, { readOnly = false } = {}) {
		this.path = path;
		try {
			this.db = readOnly ? openReadOnly(path) : open(path);
		} catch (error) {
			throw explain(error, path);
		}
	}

	prepare(sql: string): Statement {
		let statement = this.#statements.get(sql);
		if (!statement) {
			statement = this.db.prepare(sql);
			this.#statements.set(sql, statement);
		}
		return statement;
	}

	all<Row>(sql: string, ...parameters: unknown[]): Row[] {
		if (!this.db.open) throw new StoreError("closed", `The store ${this.path} is closed.`);
		try {
			return this.prepare(sql).all(...parameters) as Row[];
		} catch (error) {
			throw explain(error, this.path);
		}
	}

	get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
		return this.all<Row>(sql, ...parameters)[0];
	}
}

function open(path: string): Database {
	if (path !== IN_MEMORY) createPrivateFile(path);
	const db = openDatabase(path);
	db.exec(`PRAGMA busy_timeout = ${OPEN_WAIT_MS}`);
	for (let attempt = 1; ; attempt++) {
		try {
			migrate(db, path, MIGRATIONS);
			db.exec(`PRAGMA synchronous = FULL; PRAGMA busy_timeout = ${BUSY_WAIT_MS};
				PRAGMA cache_size = -${CACHE_KIB}`);
			return db;
		} catch (error) {
			if (!codeOf(error).startsWith("SQLITE_BUSY") || attempt === OPEN_ATTEMPTS) {
				db.close();
				throw error;
			}
			// Two processes that switch a new file to WAL together are refused without any wait.
			Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 10 * attempt);
		}
	}
}

/** Copies a store to a new file, and opens that in today's format. */
export function openCopy(path: string, copy: string): Database {
	copyStore(path, copy);
	const db = openDatabase(copy);
	try {
		db.exec("PRAGMA synchronous = OFF");
		migrate(db, path, MIGRATIONS);
		db.exec("PRAGMA journal_mode = DELETE");
		return db;
	} catch (error) {
		db.close();
		throw error;
	}
}

function openReadOnly(path: string): Database {
	const folder = mkdtempSync(join(tmpdir(), "piw-store-"));
	try {
		const db = openCopy(path, join(folder, "copy.sqlite"));
		db.exec("PRAGMA query_only = ON");
		return db;
	} finally {
		// An open file outlives its name, so even a crash leaves no private data here.
		if (process.platform !== "win32") rmSync(folder, { recursive: true, force: true });
	}
}

function createPrivateFile(path: string): void {
	const folder = dirname(path);
	mkdirSync(dirname(folder), { recursive: true });
	mkdirSync(folder, { recursive: true, mode: 0o700 });
	// A folder that holds other things is not ours to lock down or to hide from git.
	if (readdirSync(folder).length === 0) {
		chmodSync(folder, 0o700);
		writeFileSync(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
	}
	try {
		// SQLite gives its -wal and -shm files the same mode. An existing file is never opened here:
		// closing it again would drop every lock that this process holds on it.
		writeFileSync(path, "", { flag: "wx", mode: 0o600 });
	} catch (error) {
		if (codeOf(error) !== "EEXIST") throw error;
	}
}

/** Zero for an empty file. Throws for another program's, or for a format above `newest`. */
export function formatOf(db: Database, path: string, newest: number = MIGRATIONS.length): number {
	const [{ version, application, tables }] = db
		.prepare(
			`SELECT user_version AS version, application_id AS application,
				(SELECT count(*) FROM sqlite_schema) AS tables
			FROM pragma_user_version, pragma_application_id`,
		)
		.all() as [{ version: number; application: number; tables: number }];
	if (application !== APPLICATION_ID && tables > 0) {
		throw new StoreError("not_a_store", `${path} is a database of some other program.`);
	}
	if (version > newest) {
		throw new StoreError(
			"newer_schema",
			`The store ${path} has format ${version}, and this piw reads up to ${newest}. It was left untouched. Update piw to open it.`,
		);
	}
	return version;
}

/** Brings a store up to date in one transaction. Writes nothing to a file that it refuses. */
export function migrate(db: Database, path: string, migrations: readonly string[]): void {
	const readVersion = (): number => formatOf(db, path, migrations.length);
	if (readVersion() === migrations.length) return;
	db.exec("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
	try {
		for (const migration of migrations.slice(readVersion())) db.exec(migration);
		db.exec(`PRAGMA application_id = ${APPLICATION_ID};
			PRAGMA user_version = ${migrations.length}; COMMIT`);
	} finally {
		if (db.inTransaction) db.exec("ROLLBACK");
	}
}
