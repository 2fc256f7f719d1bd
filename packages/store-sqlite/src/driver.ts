import { createRequire } from "node:module";
import { StoreError } from "./errors.ts";

/** Takes its parameters in order, or as one object for `@name`. */
export interface Statement {
	all(...parameters: unknown[]): unknown[];
	run(...parameters: unknown[]): { changes: number; lastInsertRowid: number | bigint };
}

/** What the store needs of SQLite. A failure has SQLite's extended result code as its `code`. */
export interface Database {
	readonly open: boolean;
	readonly inTransaction: boolean;
	prepare(sql: string): Statement;
	/** Runs several statements, and stops at the first that fails. No comment may follow the last. */
	exec(sql: string): unknown;
	close(): unknown;
}

interface BunStatement extends Statement {
	finalize(): void;
	/** The text that SQLite compiled, which ends with the first statement. */
	toString(): string;
}

interface BunDatabase {
	readonly inTransaction: boolean;
	prepare(sql: string): BunStatement;
	close(): void;
}

const load = createRequire(import.meta.url);

/** Opens a file on the driver that is safe in this process, and loads no other. */
export function openDatabase(path: string, { create = true } = {}): Database {
	// Bun 1.3 claims Node-API 10, and dies as it loads better-sqlite3.
	if (process.versions.bun) {
		const options = { strict: true, ...(!create && { readwrite: true }) };
		return adaptBun(new (load("bun:sqlite").Database)(path, options));
	}
	// Without Node-API 10, so does Node.
	if (Number(process.versions.napi) < 10) {
		throw new StoreError(
			"unsupported_node",
			`piw needs Node.js 22.19 or newer, and this is ${process.version}.`,
		);
	}
	return new (load("better-sqlite3"))(path, { fileMustExist: !create });
}

/**
 * Bun 1.3 gives text to SQLite as UTF-16. SQLite then takes a first U+FEFF or U+FFFE for a byte
 * order mark, and joins half a surrogate pair with the character after it.
 */
function keepingText(db: BunDatabase): (parameter: unknown) => unknown {
	const probe = db.prepare("SELECT 1 WHERE ? = ''");
	const dropsMark = probe.all("\ufeff").length > 0;
	probe.finalize();
	return function keep(value: unknown): unknown {
		if (typeof value === "string") {
			return (dropsMark && /^[\ufeff\ufffe]/.test(value) ? "\ufeff" : "") + value.toWellFormed();
		}
		if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
		return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, keep(field)]));
	};
}

function adaptBun(db: BunDatabase): Database {
	const keep = keepingText(db);
	const statements: BunStatement[] = [];
	let open = true;
	return {
		get open() {
			return open;
		},
		get inTransaction() {
			return open && db.inTransaction;
		},
		prepare(sql) {
			const statement = db.prepare(sql);
			statements.push(statement);
			return {
				all: (...parameters) => statement.all(...parameters.map(keep)),
				run: (...parameters) => statement.run(...parameters.map(keep)),
			};
		},
		// Bun 1.3's own `exec` goes on after a statement that fails, and reports nothing.
		exec(sql) {
			for (let rest = sql.trim(); rest !== ""; ) {
				const statement = db.prepare(rest);
				try {
					rest = rest.slice(statement.toString().length).trim();
					statement.all();
				} finally {
					statement.finalize();
				}
			}
		},
		close() {
			open = false;
			// SQLite keeps the file and its locks for as long as one statement is left.
			for (const statement of statements.splice(0)) statement.finalize();
			db.close();
		},
	};
}
