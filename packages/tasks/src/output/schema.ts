import { createRequire } from "node:module";
import {
	coerce,
	type Fits,
	isJsonObject,
	type JsonSchema,
	type JsonValue,
	type Mended,
	partAt,
	type SchemaObject,
} from "@piw/engine/internal";
import type { Ajv, ErrorObject, Options, ValidateFunction } from "ajv";
import { composed } from "../values/composed.ts";
import type { Place } from "../values/shapes.ts";

/** `label` is the value's name in what these say. */
interface CompiledSchema {
	/** Lists the ways in which a value breaks the schema. */
	check(value: JsonValue, label: string): string[];
	/** For what a model wrote: puts right whatever has only one reading. */
	coerce(value: JsonValue, label: string): Mended;
}

const MAX_PROBLEMS = 20;
const ROOT = "piw-schema";

const HOLD_SCHEMAS = [
	...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
	...["additionalProperties", "unevaluatedProperties", "propertyNames"],
	...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
];
const NAME_SCHEMAS = [
	"properties",
	"patternProperties",
	"dependentSchemas",
	"dependencies",
	"$defs",
	"definitions",
];

const compiled = new WeakMap<SchemaObject, CompiledSchema>();

/** A schema and each schema inside it, with its place. */
export function* partsOf(schema: unknown, at: Place = []): Generator<[SchemaObject, Place]> {
	if (!isJsonObject(schema)) return;
	yield [schema, at];
	for (const [key, held] of Object.entries(schema)) {
		const isList = Array.isArray(held) && HOLD_SCHEMAS.includes(key);
		if (isList || (NAME_SCHEMAS.includes(key) && isJsonObject(held))) {
			for (const [name, part] of Object.entries(held))
				yield* partsOf(part, [...at, key, isList ? Number(name) : name]);
		} else if (HOLD_SCHEMAS.includes(key)) yield* partsOf(held, [...at, key]);
	}
}

/** The schemas that speak of a value itself and not of its parts: this one, and those that it combines. */
export function facetsOf(root: JsonSchema): SchemaObject[] {
	const found = new Set([root]);
	for (const facet of found) {
		if (typeof facet !== "object") continue;
		const { $ref, allOf = [], anyOf = [], oneOf = [] } = facet;
		for (const part of [partAt(root, $ref) ?? true, ...allOf, ...anyOf, ...oneOf]) found.add(part);
	}
	return [...found].filter((facet) => typeof facet === "object");
}

/** A `pattern`, which may have Python's named groups, or escapes that Unicode mode refuses. */
export function compilePattern(pattern: string): RegExp {
	const source = pattern.replaceAll("(?P<", "(?<");
	try {
		return new RegExp(source, "u");
	} catch {
		return new RegExp(source);
	}
}

function explain({ instancePath, message, params }: ErrorObject, label: string): string {
	const path = instancePath.replaceAll(/\/(\d+)(?=\/|$)/g, "[$1]").replaceAll("/", ".");
	const detail =
		params.allowedValues ??
		params.allowedValue ??
		params.additionalProperty ??
		params.unevaluatedProperty;
	return `${label}${path} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
}

function createValidator(parts: SchemaObject[]): Ajv {
	// Required here, so that a run with no schema never loads them.
	const require = createRequire(import.meta.url);
	// The drafts differ in how they write a tuple, and `$schema` is often absent or wrong.
	const isOlder = parts.some(({ items }) => Array.isArray(items));
	const Validator: typeof Ajv = isOlder ? require("ajv/dist/2019") : require("ajv/dist/2020");
	const usesIds = parts.some(({ $ref = "#" }) => !$ref.startsWith("#"));
	const ajv = new Validator({
		allErrors: true,
		strict: false,
		logger: false,
		meta: false,
		validateSchema: false,
		ownProperties: true,
		// Otherwise 0.3 would be no multiple of 0.1.
		multipleOfPrecision: 9,
		code: { regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: "" }) },
		// Where nothing refers to an `$id`, a part that was copied may keep its own.
		schemaId: (usesIds ? "$id" : "$unused") as Options["schemaId"],
	}).removeKeyword("id");
	if (parts.some(({ format }) => format)) require("ajv-formats")(ajv, { keywords: false });
	return ajv;
}

function build(given: JsonSchema): CompiledSchema {
	const schema = composed(given);
	const places = new Map(partsOf(schema));
	const ajv = createValidator([...places.keys()]).addSchema(schema, ROOT);
	const validate = ajv.getSchema(ROOT) as ValidateFunction;
	const validators = new Map<SchemaObject, ValidateFunction | undefined>([
		[schema as SchemaObject, validate],
	]);
	const fits: Fits = (part, value) => {
		if (typeof part === "boolean") return part;
		if (!validators.has(part)) {
			const steps = places
				.get(part)
				?.map((key) => encodeURIComponent(String(key).replaceAll("~", "~0").replaceAll("/", "~1")));
			validators.set(
				part,
				steps && (ajv.getSchema(`${ROOT}#/${steps.join("/")}`) as ValidateFunction),
			);
		}
		return validators.get(part)?.(composed(value)) ?? true;
	};
	return {
		check(value, label) {
			if (validate(composed(value))) return [];
			const errors = validate.errors ?? [];
			const problems = errors.slice(0, MAX_PROBLEMS).map((error) => explain(error, label));
			if (errors.length > MAX_PROBLEMS) problems.push(`…and ${errors.length - MAX_PROBLEMS} more.`);
			return problems;
		},
		coerce: (value, label) => coerce(value, schema, fits, label),
	};
}

/** Takes JSON Schema from draft 6 to 2020-12. Throws if the schema cannot be used. */
export function compileSchema(schema: JsonSchema = true): CompiledSchema {
	if (schema === true) return { check: () => [], coerce: (value) => ({ value, mended: [] }) };
	if (schema === false) return build(schema);
	if (!compiled.has(schema)) compiled.set(schema, build(schema));
	return compiled.get(schema) as CompiledSchema;
}
