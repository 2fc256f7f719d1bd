import {
	isJsonObject,
	type JsonSchema,
	type JsonValue,
	messageOf,
	partAt,
	type SchemaObject,
} from "@piw/engine/internal";
import * as v from "valibot";
import {
	anyJson,
	anyText,
	countFromZero,
	flag,
	listOf,
	mapOf,
	oneOf,
	type Problem,
	picking,
	problemsWith,
	stringOr,
} from "../values/shapes.ts";
import { quote, suggest } from "../values/text.ts";
import { OWN_FIELDS } from "./contract.ts";
import { compilePattern, compileSchema, partsOf } from "./schema.ts";

const part = v.custom(
	(input) => typeof input === "boolean" || isJsonObject(input),
	"must be a schema: an object, true or false.",
);
const nonEmpty = (item: v.GenericSchema): v.GenericSchema =>
	v.pipe(listOf(item), v.minLength(1, "must not be empty."));
const type = oneOf(["object", "array", "string", "number", "integer", "boolean", "null"]);
const each = (shape: v.GenericSchema, keywords: string) =>
	keywords.split(" ").map((keyword) => [keyword, v.optional(shape)] as const);

const KEYWORDS = Object.fromEntries([
	...each(stringOr(type, nonEmpty(type)), "type"),
	...each(listOf(anyText), "required"),
	...each(nonEmpty(anyJson), "enum"),
	...each(nonEmpty(part), "allOf anyOf oneOf prefixItems"),
	...each(
		picking(part, (input) => (Array.isArray(input) ? nonEmpty(part) : part)),
		"items",
	),
	...each(part, "additionalProperties unevaluatedProperties propertyNames additionalItems"),
	...each(part, "unevaluatedItems contains not if then else"),
	...each(mapOf(anyText, part), "properties patternProperties dependentSchemas $defs definitions"),
	...each(countFromZero, "minItems maxItems minLength maxLength minProperties maxProperties"),
	...each(countFromZero, "minContains maxContains"),
	...each(
		v.number("must be a number."),
		"minimum maximum exclusiveMinimum exclusiveMaximum multipleOf",
	),
	...each(anyText, "$schema $id $ref $anchor $comment title description pattern format"),
	...each(flag, "uniqueItems nullable readOnly writeOnly deprecated"),
	...each(listOf(anyJson), "examples"),
	...each(anyJson, "const default example id dependencies dependentRequired"),
]);
const keywords = v.object(KEYWORDS);

function faultsOf(root: JsonValue, schema: SchemaObject, isControl: boolean): Problem[] {
	const faults = problemsWith(keywords, schema);
	if (faults.length > 0) return faults;
	const { $ref, pattern } = schema;
	if ($ref?.startsWith("#/") && partAt(root as JsonSchema, $ref) === undefined) {
		faults.push({ at: ["$ref"], message: `${quote($ref)} leads to no schema in this file.` });
	}
	try {
		if (pattern !== undefined) compilePattern(pattern);
	} catch (error) {
		faults.push({
			at: ["pattern"],
			message: `JavaScript cannot use this pattern. ${messageOf(error)}`,
		});
	}
	if (!isControl) return faults;
	const excludes = (one: JsonSchema | undefined, name: string): boolean =>
		one === false || (typeof one === "object" && ![one.type ?? name].flat().includes(name));
	if (excludes(schema, "object")) {
		faults.push({
			at: ["type"],
			message: "a control is an object. Make this the schema of one of its properties.",
		});
	}
	for (const field of OWN_FIELDS.filter((name) => excludes(schema.properties?.[name], "string"))) {
		faults.push({
			at: ["properties", field],
			message: `every control has a string called "${field}". Give this property another name.`,
		});
	}
	return faults;
}

/**
 * What is wrong with a JSON Schema that a person supplied. `isControl` says that it describes a
 * control. An unknown keyword is allowed, and earns a warning if it looks like a slip.
 */
export function inspectSchema(
	root: JsonValue,
	isControl: boolean,
): { errors: Problem[]; warnings: Problem[] } {
	const errors = problemsWith(part, root);
	const warnings: Problem[] = [];
	const top = isJsonObject(root) ? [root, partAt(root, String(root.$ref))] : [];
	for (const [schema, at] of partsOf(root)) {
		const within = (problem: Problem): Problem => ({ ...problem, at: [...at, ...problem.at] });
		errors.push(...faultsOf(root, schema, isControl && top.includes(schema)).map(within));
		for (const key of Object.keys(schema).filter((name) => !Object.hasOwn(KEYWORDS, name))) {
			const hint = suggest(key, Object.keys(KEYWORDS));
			if (hint)
				warnings.push(
					within({ at: [key], message: `is no keyword, so it checks nothing.${hint}` }),
				);
		}
	}
	try {
		if (errors.length === 0) compileSchema(root as JsonSchema).check({}, "");
	} catch (error) {
		const { missingRef } = error as { missingRef?: string };
		const message = missingRef
			? `the $ref ${quote(missingRef)} leads to no schema in this file. Copy its target into $defs.`
			: `this schema cannot be used: ${messageOf(error)}.`;
		errors.push({ at: [], message });
	}
	return { errors, warnings };
}
