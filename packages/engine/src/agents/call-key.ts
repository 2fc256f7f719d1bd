import type { JsonValue } from "../json.ts";

/**
 * The idempotency key of a tool call. Providers reuse call ids and sometimes omit them, so the key
 * covers the payload too, and a call without an id has none.
 */
export function toolCallKey(callId: string, payload: JsonValue | undefined): string | undefined {
	if (callId === "") return undefined;
	const { hash } = process.getBuiltinModule("node:crypto");
	return hash("sha256", JSON.stringify([callId, payload]), "base64url");
}
