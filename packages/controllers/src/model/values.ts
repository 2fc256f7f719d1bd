import { hash } from "node:crypto";
import { isJsonObject, shapes, toJson, WorkflowError } from "@piw/engine/internal";
import * as v from "valibot";

const MAX_JSON_BYTES = 1024 * 1024;
const MAX_NAME_CHARS = 512;
const MAX_EVENT_BYTES = 64 * 1024;

export const KEY_REUSED = "key_reused";

/** For keys, kinds, finalizers and the types of conditions. */
export const name = () =>
	v.pipe(
		shapes.text(),
		v.maxLength(MAX_NAME_CHARS, `must be at most ${MAX_NAME_CHARS} characters`),
	);

export function check(schema: v.GenericSchema, value: unknown, subject: string): void {
	shapes.checkShape(schema, value, subject, "invalid_input");
}

/** As it would come back from a child process, so that both places behave alike. */
export function copyOf<T>(value: T): T {
	return JSON.parse(JSON.stringify(value) ?? "null");
}

/** A value's JSON, if it is small enough to store. */
export function storable(value: unknown, subject: string): string {
	let text: string;
	try {
		text = JSON.stringify(toJson(value, subject));
	} catch (error) {
		throw new WorkflowError("invalid_input", (error as Error).message);
	}
	const bytes = Buffer.byteLength(text);
	if (bytes <= MAX_JSON_BYTES) return text;
	throw new WorkflowError(
		"invalid_input",
		`${subject} has ${bytes} bytes, and the limit is 1 MiB.`,
	);
}

/** The same for values that differ only in the order of their keys. */
export function fingerprintOf(value: unknown): string {
	const sorted = (_key: string, each: unknown): unknown =>
		isJsonObject(each)
			? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
			: each;
	return hash("sha256", JSON.stringify(value ?? null, sorted), "base64url");
}

export function keyReused(field: string, key: string, what: string): Error {
	const message = `The ${field} ${JSON.stringify(key)} was already used with another ${what}. Give each its own key, such as one that holds metadata.generation.`;
	return Object.assign(new Error(message), { code: KEY_REUSED });
}

/** Cuts an event's text to its limit, never inside a character. */
export function clipped(text: string): string {
	const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_EVENT_BYTES));
	return text.slice(0, read);
}
