import { hash } from "node:crypto";

/** 96 bits of the SHA-256 of a value's JSON. Stored runs depend on it, so it must not change. */
export function hashOf(value: unknown): string {
	return hash("sha256", JSON.stringify(value ?? null), "base64url").slice(0, 16);
}
