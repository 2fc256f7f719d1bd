import type { Connection } from "./connection.ts";
import { StoreError } from "./errors.ts";

/** Longer text goes into a blob. Below this, a blob's two index pages cost more than they save. */
const INLINE_CHARS = 8_192;

/** Text as a column holds it: itself, or the hash of its blob. */
export type Stored = string | Uint8Array;

function hashOf(text: string): Buffer {
	// Loaded here because most readers never need it, and it is slow to load.
	return process.getBuiltinModule("node:crypto").hash("sha256", text, "buffer");
}

export function pack(connection: Connection, run: number, text: string | null): Stored | null {
	if (text === null || text.length <= INLINE_CHARS) return text;
	const hash = hashOf(text);
	connection.prepare("INSERT OR IGNORE INTO blobs VALUES (?, ?)").run(hash, text);
	connection.prepare("INSERT OR IGNORE INTO blob_users VALUES (?, ?)").run(hash, run);
	return hash;
}

export function unpack(connection: Connection, stored: Stored): string;
export function unpack(connection: Connection, stored: Stored | null): string | null;
export function unpack(connection: Connection, stored: Stored | null): string | null {
	if (stored === null || typeof stored === "string") return stored;
	const blob = connection.get<{ text: string }>("SELECT text FROM blobs WHERE hash = ?", stored);
	// SQLite does not notice damage to the pages that hold the end of a long value.
	if (!blob || !hashOf(blob.text).equals(stored)) {
		throw new StoreError(
			"damaged",
			`The store ${connection.path} is damaged: a stored value is missing or has changed. Restore it from a backup.`,
		);
	}
	return blob.text;
}
