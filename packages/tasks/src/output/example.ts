import type { JsonObject, JsonValue } from "@piw/engine";
import type { ControlSchema, SchemaObject } from "./schema.ts";

const ITEMS = 2;
const MAX_SIZE = 10_000;
/** Nested `minItems` multiply. Past this many values, arrays stay empty and the schema check says so. */
const MAX_VALUES = 200_000;

export interface ExampleOptions {
	/** Makes strings differ between tasks, so that their items can be joined. */
	seed: string;
	/** Which alternative of each `anyOf` and `oneOf` to take. */
	variant: number;
}

function intersect(a: SchemaObject, b: ControlSchema | undefined): SchemaObject {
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

function flatten(schema: SchemaObject, variant: number): SchemaObject {
	const { allOf = [], anyOf = [], oneOf = [], ...own } = schema;
	const parts = [...allOf, anyOf[variant % anyOf.length], oneOf[variant % oneOf.length]];
	return parts.reduce<SchemaObject>(
		(merged, part) => intersect(merged, typeof part === "object" ? flatten(part, variant) : part),
		own,
	);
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
export function exampleOf(root: ControlSchema, { seed, variant }: ExampleOptions): JsonValue {
	let serial = 0;
	let values = 0;
	const size = (wanted: number, min = 0, max = Infinity): number =>
		Math.min(Math.max(wanted, min), max, MAX_SIZE);

	function build(given: ControlSchema | undefined, name: string): JsonValue {
		const schema = typeof given === "object" ? flatten(given, variant) : {};
		values++;
		if (schema.const !== undefined) return schema.const;
		if (schema.enum) return schema.enum[0] ?? null;
		const { minimum = -Infinity, maximum = Infinity, items, properties = {} } = schema;
		switch (typeOf(schema)) {
			case "null":
				return null;
			case "boolean":
				return true;
			case "integer":
				return Math.min(Math.max(1, Math.ceil(minimum)), Math.floor(maximum));
			case "number":
				return Math.min(Math.max(1, minimum), maximum);
			case "array": {
				const wanted = Array.isArray(items)
					? items.length
					: items === false || serial > MAX_SIZE
						? 0
						: ITEMS;
				const length = values > MAX_VALUES ? 0 : size(wanted, schema.minItems, schema.maxItems);
				return Array.from({ length }, (_, index) =>
					build(Array.isArray(items) ? items[index] : items, name),
				);
			}
			case "object": {
				const keys = new Set([...Object.keys(properties), ...(schema.required ?? [])]);
				const allowed = [...keys].filter((key) => properties[key] !== false);
				const fields = allowed.map((key) => [
					key,
					build(properties[key] ?? schema.additionalProperties, key),
				]);
				return Object.fromEntries(fields) as JsonObject;
			}
			default: {
				const text = `${name}-${seed}-${++serial}`;
				const length = size(text.length, schema.minLength, schema.maxLength);
				return text.padStart(length, "x").slice(Math.max(0, text.length - length));
			}
		}
	}
	return build(root, "value");
}
