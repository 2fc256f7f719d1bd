import * as fs from "node:fs";
import { dirname } from "node:path";
import { openDatabase } from "./driver.ts";
import { StoreError } from "./errors.ts";

// SQLite cannot read a file in WAL mode without writing beside it, and an old format must be
// migrated before it is read. So a store that must not be written is read through a copy.

const COPY_ATTEMPTS = 5;

/** Whether SQLite could write the file, and make its log beside it. */
export function isWritable(path: string): boolean {
	try {
		for (const each of [path, dirname(path)]) fs.accessSync(each, fs.constants.W_OK);
		return true;
	} catch {
		return false;
	}
}

/** When the store was last written, in milliseconds since the epoch. */
export function changedAt(path: string): number {
	const times = [path, `${path}-wal`].map((file) => {
		const stats = fs.statSync(file, { throwIfNoEntry: false });
		return stats?.size ? stats.mtimeMs : 0;
	});
	return Math.max(...times);
}

/** Writes the store, as it is at one moment, to a new file in a private folder. */
export function copyStore(path: string, copy: string): void {
	for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
		for (const file of [copy, `${copy}-wal`]) fs.rmSync(file, { force: true });
		const hasLog = fs.existsSync(`${path}-wal`);
		if (hasLog && fs.existsSync(`${path}-shm`)) {
			// A process may have it open. If that is this one, closing a plain copy would drop its locks.
			const db = openDatabase(path, { create: false });
			try {
				db.prepare("VACUUM INTO ?").run(copy);
				return;
			} finally {
				db.close();
			}
		}
		const before = changedAt(path);
		for (const suffix of hasLog ? ["", "-wal"] : [""]) {
			fs.copyFileSync(path + suffix, copy + suffix, fs.constants.COPYFILE_FICLONE);
			fs.chmodSync(copy + suffix, 0o600);
		}
		if (changedAt(path) === before) return;
	}
	throw new StoreError("busy", `The store ${path} kept changing while it was read. Try again.`);
}
