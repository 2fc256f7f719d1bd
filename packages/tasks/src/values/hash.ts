// Stored runs hold these hashes. A change here would make every rerun start from nothing.

import { createHash, hash } from "node:crypto";

const CHARS = 16;

/** 96 bits of the SHA-256 of a value's JSON. */
export function hashOf(value: unknown): string {
	return hash("sha256", JSON.stringify(value ?? null), "base64url").slice(0, CHARS);
}

/** One hash of many values, which together may be too large for one string. */
export function hashOfEach<T>(items: readonly T[], toValue: (item: T) => unknown[]): string {
	const state = createHash("sha256");
	for (const item of items) state.update(JSON.stringify(toValue(item)));
	return state.digest("base64url").slice(0, CHARS);
}
