import { createRequire } from "node:module";
import type { JsonObject, JsonSchema, JsonValue, SchemaObject } from "@piw/engine/internal";
import { itemSchema, partAt } from "@piw/engine/internal";
import { compilePattern } from "./schema.ts";

/** The package's own types differ with the module settings of whoever checks these sources. */
interface RandExp {
	max: number;
	randInt(from: number, to: number): number;
	gen(): string;
}

const ITEMS = 2;
const MAX_DEPTH = 50;
const MAX_SIZE = 10_000;
/** Nested `minItems` multiply. Past this many values, arrays stay empty and the schema check says so. */
const MAX_VALUES = 200_000;

/** Below this, only what is required is filled in, so that a schema which holds itself has an end. */
const MAX_REF_DEPTH = 2;

const FORMATS: Record<string, string> = {
	"date-time": "2030-01-01T00:00:00Z",
	date: "2030-01-01",
	time: "00:00:00Z",
	duration: "P1D",
	email: "someone@example.com",
	hostname: "example.com",
	ipv4: "192.0.2.1",
	ipv6: "2001:db8::1",
	uri: "https://example.com/",
	url: "https://example.com/",
	"json-pointer": "/a",
	byte: "AAAA",
};

interface ExampleOptions {
	/** Makes strings differ between tasks, so that their items can be joined. */
	seed: string;
	/** Which alternative of each `anyOf` and `oneOf` to take. */
	variant: number;
}

function intersect(a: SchemaObject, b: JsonSchema | undefined): SchemaObject {
	if (typeof b !== "object") return a;
	const properties = { ...a.properties };
	for (const [key, schema] of Object.entries(b.properties ?? {})) {
		const other = properties[key];
		properties[key] = typeof other === "object" ? intersect(other, schema) : schema;
	}
	const required = [...(a.required ?? []), ...(b.required ?? [])];
	return {
		...a,
		...b,
		...((a.properties ?? b.properties) && { properties }),
		...(required.length > 0 && { required }),
	};
}

/** One schema for all that apply. `refs` gains each reference that is followed. */
function flatten(
	root: JsonSchema,
	schema: SchemaObject,
	variant: number,
	refs: string[],
): SchemaObject {
	const { $ref, allOf = [], anyOf = [], oneOf = [], ...own } = schema;
	const isDeep = refs.length - new Set(refs).size >= MAX_REF_DEPTH;
	const choose = (union: JsonSchema[]) =>
		(isDeep && union.find((one) => typeof one === "object" && one.type === "null")) ||
		union[variant % union.length];
	const target = refs.length < MAX_DEPTH ? partAt(root, $ref) : undefined;
	if ($ref) refs.push($ref);
	return [target, ...allOf, choose(anyOf), choose(oneOf)].reduce<SchemaObject>(
		(merged, part) =>
			intersect(merged, typeof part === "object" ? flatten(root, part, variant, refs) : part),
		own,
	);
}

function numberFor(schema: SchemaObject, isWhole: boolean): number {
	const { exclusiveMinimum: above = -Infinity, exclusiveMaximum: below = Infinity } = schema;
	const { minimum = -Infinity, maximum = Infinity, multipleOf: step = isWhole ? 1 : 0 } = schema;
	if (step === 0) {
		const value = Math.min(Math.max(1, minimum), maximum);
		const [low, high] = [Math.max(minimum, above), Math.min(maximum, below)];
		if (value > above && value < below) return value;
		return Number.isFinite(low + high)
			? (low + high) / 2
			: Math.min(Math.max(value, low + 1), high - 1);
	}
	const first = Math.max(Math.ceil(minimum / step), Math.floor(above / step) + 1);
	const last = Math.min(Math.floor(maximum / step), Math.ceil(below / step) - 1);
	return Math.min(Math.max(1, first), last) * step;
}

/** Text for a `format` or a `pattern`. `serial` keeps values apart where that is easy. */
function textFor(
	{ format = "", pattern, examples = [] }: SchemaObject,
	serial: number,
): string | undefined {
	const uuid = `00000000-0000-4000-8000-${String(serial).padStart(12, "0")}`;
	const known = format.startsWith("uuid")
		? uuid
		: Object.hasOwn(FORMATS, format)
			? FORMATS[format]
			: undefined;
	if (pattern === undefined) return known;
	const fitting = [known, ...examples].find(
		(one) => typeof one === "string" && compilePattern(pattern).test(one),
	);
	if (typeof fitting === "string") return fitting;
	try {
		const Generator: new (pattern: string) => RandExp = createRequire(import.meta.url)("randexp");
		const generator = new Generator(pattern.replaceAll(/\(\?P?<\w+>/g, "("));
		let state = serial;
		generator.max = 8;
		generator.randInt = (from, to) => {
			state = (state * 48_271) % 2_147_483_647;
			return from + (state % (to - from + 1));
		};
		return generator.gen();
	} catch {
		// The schema's check then names the pattern, and a fixture can supply the value.
		return undefined;
	}
}

function typeOf(schema: SchemaObject): string {
	const types = [schema.type ?? []].flat();
	const declared = types.find((type) => type !== "null") ?? types[0];
	if (declared) return declared;
	if (schema.properties || schema.required) return "object";
	if (schema.items || schema.minItems) return "array";
	return (schema.minimum ?? schema.maximum) === undefined ? "string" : "number";
}

/** A value that fits a schema. Optional properties are filled too, so that paths to them resolve. */
export function exampleOf(root: JsonSchema, { seed, variant }: ExampleOptions): JsonValue {
	let serial = 0;
	let values = 0;
	const size = (wanted: number, min = 0, max = Infinity): number =>
		Math.min(Math.max(wanted, min), max, MAX_SIZE);

	function build(given: JsonSchema | undefined, name: string, outer: readonly string[]): JsonValue {
		const refs = [...outer];
		const schema = typeof given === "object" ? flatten(root, given, variant, refs) : {};
		const isDeep = refs.length - new Set(refs).size >= MAX_REF_DEPTH || ++values > MAX_VALUES;
		if (schema.const !== undefined) return schema.const;
		if (schema.enum) return schema.enum[0] ?? null;
		const { items, prefixItems, properties = {}, required = [] } = schema;
		const type = typeOf(schema);
		switch (type) {
			case "null":
				return null;
			case "boolean":
				return true;
			case "integer":
			case "number":
				return numberFor(schema, type === "integer");
			case "array": {
				const tuple = prefixItems ?? (Array.isArray(items) ? items : undefined);
				const isBare = isDeep || items === false || serial > MAX_SIZE;
				const wanted = tuple?.length ?? (isBare ? 0 : ITEMS);
				const length = values > MAX_VALUES ? 0 : size(wanted, schema.minItems, schema.maxItems);
				const list = Array.from({ length }, (_, at) => build(itemSchema(schema, at), name, refs));
				return "uniqueItems" in schema
					? [...new Map(list.map((one) => [JSON.stringify(one), one])).values()]
					: list;
			}
			case "object": {
				const keys =
					values > MAX_VALUES
						? []
						: new Set([...(isDeep ? [] : Object.keys(properties)), ...required]);
				const allowed = [...keys].filter((key) => properties[key] !== false);
				const fields = allowed.map((key) => [
					key,
					build(properties[key] ?? schema.additionalProperties, key, refs),
				]);
				return Object.fromEntries(fields) as JsonObject;
			}
			default: {
				const text = `${name}-${seed}-${++serial}`;
				const length = size(text.length, schema.minLength, schema.maxLength);
				return (
					textFor(schema, serial) ??
					text.padStart(length, "x").slice(Math.max(0, text.length - length))
				);
			}
		}
	}
	return build(root, "value", []);
}
