export type StoreErrorCode =
	/** Another owner holds a live claim. */
	| "claimed"
	/** The writer's claim was taken over or released. */
	| "claim_lost"
	| "already_continued"
	| "run_not_found"
	| "newer_schema"
	| "not_a_store"
	| "unsupported_node"
	| "busy"
	| "disk_full"
	| "read_only"
	| "damaged"
	| "closed"
	| "io";

export class StoreError extends Error {
	override readonly name: string = "StoreError";
	readonly code: StoreErrorCode;

	constructor(code: StoreErrorCode, message: string, options?: ErrorOptions) {
		super(message, options);
		this.code = code;
	}
}

const DIAGNOSES: [pattern: RegExp, code: StoreErrorCode, advice: string][] = [
	[/^SQLITE_BUSY/, "busy", "is held by another process. End that process, or let it continue."],
	[
		// SQLite reports a quota or a limit on file sizes as a plain failure to write.
		/^(SQLITE_FULL|ENOSPC|EDQUOT|EFBIG|SQLITE_IOERR_(SHMSIZE|WRITE))/,
		"disk_full",
		"cannot grow: the disk is full or failing, or a quota is used up. Everything saved so far is kept: free some space and try again.",
	],
	[
		/^(SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_PERM|EACCES|EPERM|EROFS)/,
		"read_only",
		"cannot be opened for writing. Check the permissions of the file and its folder.",
	],
	[
		/^SQLITE_(CORRUPT|NOTADB)/,
		"damaged",
		"is damaged. Restore it from a backup, or move it aside to start with an empty store.",
	],
	[/^(SQLITE_IOERR|EIO|ENOTDIR|EEXIST|EISDIR)/, "io", "could not be read or written."],
];

export function codeOf(error: unknown): string {
	return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Turns a failure of SQLite or the file system into one that a person can act on. */
export function explain(error: unknown, path: string): unknown {
	const code = codeOf(error);
	const found = DIAGNOSES.find(([pattern]) => pattern.test(code));
	if (!found) return error;
	return new StoreError(found[1], `The store ${path} ${found[2]} (${code})`, { cause: error });
}
