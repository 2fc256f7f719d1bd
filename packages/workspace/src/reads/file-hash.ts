import { hash } from "node:crypto";
import { readFileSync, readlinkSync, type Stats, statSync } from "node:fs";

/** A larger file is known by its size and time. */
const MAX_HASHED_BYTES = 20_000_000;

const shortHash = (content: string | Uint8Array): string =>
	hash("sha256", content, "base64url").slice(0, 16);

/** From line `offset`, counted from 1. */
export interface LineRange {
	offset?: number;
	limit?: number;
}

export function statIfAny(path: string): Stats | undefined {
	try {
		return statSync(path, { throwIfNoEntry: false });
	} catch {
		return undefined;
	}
}

/** Closing such a file would drop this process's locks on it, and it may be the run's own store. */
export function isOpenDatabase(path: string): boolean {
	return statIfAny(`${path.replace(/-(wal|shm)$/, "")}-shm`) !== undefined;
}

/** Of what reading this path gives. It never throws: a failure is one more thing to find there. */
export function hashFile(path: string, { offset = 1, limit }: LineRange = {}): string {
	const stats = statIfAny(path);
	try {
		if (!stats) return shortHash(readlinkSync(path));
		if (!stats.isFile()) return "other";
		if (stats.size > MAX_HASHED_BYTES || isOpenDatabase(path))
			return shortHash(`${stats.size} ${stats.mtimeMs}`);
		const content = readFileSync(path);
		if ((offset <= 1 && limit === undefined) || content.includes(0)) return shortHash(content);
		const lines = content.toString("latin1").split("\n");
		const from = Math.max(0, offset - 1);
		const part = lines.slice(from, limit === undefined ? undefined : from + limit);
		// A reader is told how many lines are left.
		return shortHash(`${lines.length}\n${part.join("\n")}`);
	} catch {
		return stats ? "unreadable" : "none";
	}
}
