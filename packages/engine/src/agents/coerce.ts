import { isJsonObject, type JsonObject, type JsonValue } from "../model/json.ts";
import { mendJson } from "./mend-json.ts";

export type JsonSchema = boolean | SchemaObject;

/** The keywords that piw reads itself. A schema may have any others. */
export type SchemaObject = {
	$ref?: string;
	type?: string | string[];
	enum?: JsonValue[];
	const?: JsonValue;
	default?: JsonValue;
	examples?: JsonValue[];
	required?: string[];
	properties?: Record<string, JsonSchema>;
	patternProperties?: Record<string, JsonSchema>;
	additionalProperties?: JsonSchema;
	items?: JsonSchema | JsonSchema[];
	prefixItems?: JsonSchema[];
	minItems?: number;
	maxItems?: number;
	minLength?: number;
	maxLength?: number;
	pattern?: string;
	format?: string;
	minimum?: number;
	maximum?: number;
	exclusiveMinimum?: number;
	exclusiveMaximum?: number;
	multipleOf?: number;
	allOf?: JsonSchema[];
	anyOf?: JsonSchema[];
	oneOf?: JsonSchema[];
};

/** A value, and a line for each change that was made to it. */
export type Mended<T = JsonValue> = { value: T; mended: string[] };

/** Whether a value is valid under one part of the schema. */
export type Fits = (part: JsonSchema, value: JsonValue) => boolean;

const MIN_PROSE_LIMIT = 20;
/** Fields that a program uses as they are, so that a shorter one would be a wrong one. */
const NOT_PROSE =
	/(^|[ _-])(id|name|path|file|url|uri|command|cmd|code|patch|diff|sql|query|script|replacement|content)s?$/i;
const WORDS = /(\p{L}{2}\P{L}?\s.*){3}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{8}/su;
const DECIMAL = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;

/** The part of a schema that a `$ref` such as `#/$defs/Place` points at. */
export function partAt(root: JsonSchema, ref: string | undefined): JsonSchema | undefined {
	if (ref !== "#" && !ref?.startsWith("#/")) return undefined;
	const { unescape: decode } = process.getBuiltinModule("node:querystring");
	let part: unknown = root;
	for (const step of decode(ref).split("/").slice(1)) {
		const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
		part = Object.hasOwn(Object(part), key) ? (part as JsonObject)[key] : undefined;
	}
	return typeof part === "boolean" || isJsonObject(part) ? (part as JsonSchema) : undefined;
}

/** The schema of an array's item, in either way of writing a tuple. */
export function itemSchema(schema: SchemaObject, index: number): JsonSchema | undefined {
	const { prefixItems, items } = schema;
	return prefixItems?.[index] ?? (Array.isArray(items) ? items[index] : items);
}

/** The one choice that a text names, whatever its letter case and the marks between its words. */
export function matchChoice(given: unknown, choices: readonly JsonValue[]): string | undefined {
	if (typeof given !== "string") return undefined;
	const fold = (text: string): string =>
		text
			.normalize()
			.trim()
			.toLowerCase()
			.replaceAll(/(?<=\p{L})[ _-](?=\p{L})/gu, " ");
	const wanted = fold(given);
	const matches = choices.filter((one) => typeof one === "string" && fold(one) === wanted);
	return matches.length === 1 ? (matches[0] as string) : undefined;
}

/** Cuts prose to at most `maxChars`, between words if it can, and marks the cut. */
export function shorten(text: string, maxChars: number): string {
	if (text.length <= maxChars) return text;
	const space = text.lastIndexOf(" ", maxChars - 1);
	const kept = text.slice(0, space > maxChars / 2 ? space : maxChars - 1);
	return `${kept.replace(/[\ud800-\udbff]$/, "").trimEnd()}…`;
}

function isProse(text: string, { maxLength = 0, pattern, format }: SchemaObject, path: string) {
	const field =
		path
			.replace(/(\[\d+\])+$/, "")
			.split(".")
			.at(-1) ?? "";
	const isVerbatim = NOT_PROSE.test(field.replaceAll(/(?<=[a-z])(?=[A-Z])/g, " "));
	return (
		!isVerbatim &&
		!(pattern ?? format) &&
		maxLength >= MIN_PROSE_LIMIT &&
		WORDS.test(text.slice(0, 200))
	);
}

/** What a scalar may stand for under a schema that refuses it, and how that is said. */
function readingOf(
	value: JsonValue,
	schema: SchemaObject,
	path: string,
): [JsonValue, string] | undefined {
	const choices = schema.enum ?? (schema.const === undefined ? [] : [schema.const]);
	const types = [schema.type ?? choices.map((choice) => typeof choice)].flat();
	const takes = (...names: string[]): boolean => names.some((name) => types.includes(name));
	if (typeof value === "number") {
		const isText = takes("string") && !takes("number", "integer") && Number.isSafeInteger(value);
		return isText ? [String(value), "read a number as text"] : undefined;
	}
	if (typeof value !== "string") return undefined;
	const choice = matchChoice(value, choices);
	if (choice !== undefined) return [choice, `read as ${JSON.stringify(choice)}`];
	const { maxLength = Number.POSITIVE_INFINITY } = schema;
	if ([...value].length > maxLength && isProse(value, schema, path)) {
		return [shorten(value, maxLength), `cut to ${maxLength} characters`];
	}
	if (takes("string")) return undefined;
	const text = value.trim();
	if (takes("number", "integer") && DECIMAL.test(text)) return [Number(text), "read as a number"];
	if (takes("boolean") && /^(true|false)$/i.test(text)) {
		return [text.toLowerCase() === "true", "read as a boolean"];
	}
	const read = takes("object", "array") && /^[{[]/.test(text) ? mendJson(text) : {};
	return "value" in read ? [read.value as JsonValue, "read as JSON"] : undefined;
}

/**
 * Brings a model's value into line with a schema, wherever it has only one reading. A part that
 * fits is never touched, nothing is added, and what cannot be read is left for validation to name.
 * - A string becomes a listed value if only one matches, as "needs human" does NEEDS_HUMAN.
 * - "122", "true", 7 and JSON inside a string become the type that the schema asks for.
 * - A `null` is dropped from an optional property that does not allow it.
 * - Prose over a `maxLength` of 20 or more is cut between words. A string that has a `pattern` or a
 *   `format`, is not made of words, or has a name such as `path` or `patch` is never cut.
 */
export function coerce(given: JsonValue, root: JsonSchema, fits: Fits, label: string): Mended {
	function visitFields(object: JsonObject, schema: SchemaObject, path: string): Mended {
		const { properties = {}, patternProperties, additionalProperties, required = [] } = schema;
		const mended: string[] = [];
		const fields = Object.entries(object).flatMap(([key, field]) => {
			const name = Object.keys(properties).find((one) => one.normalize() === key.normalize());
			const rest = patternProperties ? undefined : additionalProperties;
			const part = name === undefined ? rest : properties[name];
			if (field === null && !required.includes(name ?? key) && !fits(part ?? true, null)) {
				mended.push(`${path}.${key}: left out, since it was null`);
				return [];
			}
			const result = visit(field, part, `${path}.${key}`);
			for (const line of result.mended) mended.push(line);
			return [[key, result.value] as const];
		});
		return { value: Object.fromEntries(fields), mended };
	}

	function visitOwn(value: JsonValue, schema: SchemaObject, path: string): Mended {
		if (isJsonObject(value)) return visitFields(value, schema, path);
		if (!Array.isArray(value)) return { value, mended: [] };
		const items = value.map((item, at) => visit(item, itemSchema(schema, at), `${path}[${at}]`));
		return { value: items.map((one) => one.value), mended: items.flatMap((one) => one.mended) };
	}

	function visitUnion(value: JsonValue, branches: JsonSchema[], path: string): Mended {
		const unchanged = { value, mended: [] };
		if (branches.some((branch) => fits(branch, value))) return unchanged;
		const readings = branches.flatMap((branch) => {
			const reading = visit(value, branch, path);
			return fits(branch, reading.value) ? reading : [];
		});
		const distinct = new Set(readings.map((reading) => JSON.stringify(reading.value)));
		return (distinct.size === 1 && readings[0]) || unchanged;
	}

	function visit(value: JsonValue, schema: JsonSchema | undefined, path: string): Mended {
		if (typeof schema !== "object" || fits(schema, value)) return { value, mended: [] };
		const [read = value, how] = readingOf(value, schema, path) ?? [];
		const { allOf = [], anyOf = [], oneOf = [] } = schema;
		const steps: ((current: JsonValue) => Mended)[] = [
			(current) => visitOwn(current, schema, path),
			...[partAt(root, schema.$ref), ...allOf].map(
				(part) => (current: JsonValue) => visit(current, part, path),
			),
			...[anyOf, oneOf].map((union) => (current: JsonValue) => visitUnion(current, union, path)),
		];
		let result: Mended = { value: read, mended: how ? [`${path}: ${how}`] : [] };
		for (const step of steps) {
			const next = step(result.value);
			result = { value: next.value, mended: result.mended.concat(next.mended) };
		}
		return result;
	}
	return visit(given, root, label);
}
