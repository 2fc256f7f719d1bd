import { assertJson } from "@piw/updates-core";

export type JsonValue = string | number | boolean | null | JsonValue[] | JsonObject;
export type JsonObject = { [key: string]: JsonValue };

export function isJsonObject(value: unknown): value is JsonObject {
	return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A copy of plain JSON, which later changes to the original cannot reach. Undefined gives null. */
export function toJson(value: unknown, path: string): JsonValue {
	if (value === undefined) return null;
	assertJson(value, path);
	return typeof value === "object" ? JSON.parse(JSON.stringify(value)) : (value as JsonValue);
}
