import { isJsonObject } from "@piw/engine";
import {
	anyJson,
	anyText,
	closed,
	countFromZero,
	listOf,
	mapOf,
	oneOf,
	picking,
	stringOr,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { because } from "./field-shapes.ts";

const nested: v.GenericSchema = v.lazy(() => controlSchemaShape);
const nonEmpty = (item: v.GenericSchema): v.GenericSchema =>
	v.pipe(listOf(item), v.minLength(1, "must not be empty."));
const type = oneOf(["object", "array", "string", "number", "integer", "boolean", "null"]);
const bound = v.number("must be a number.");

const keywords = closed(
	v.partial(
		v.object({
			$schema: anyText,
			$id: anyText,
			title: anyText,
			description: anyText,
			type: stringOr(type, nonEmpty(type)),
			required: listOf(anyText),
			properties: mapOf(anyText, nested),
			additionalProperties: nested,
			items: picking(nested, (input) => (Array.isArray(input) ? nonEmpty(nested) : nested)),
			enum: nonEmpty(anyJson),
			const: anyJson,
			minItems: countFromZero,
			maxItems: countFromZero,
			minLength: countFromZero,
			maxLength: countFromZero,
			minimum: bound,
			maximum: bound,
			allOf: nonEmpty(nested),
			anyOf: nonEmpty(nested),
			oneOf: nonEmpty(nested),
		}),
	).entries,
	{
		...because("is not supported in control schemas. Write the schema out in place.", [
			"$ref",
			"$defs",
			"definitions",
		]),
		...because("is not supported in control schemas. Check it in a support helper.", [
			...["pattern", "patternProperties", "format", "not", "if", "then", "else", "contains"],
			...["uniqueItems", "multipleOf", "exclusiveMinimum", "exclusiveMaximum"],
		]),
	},
);

const trueOrFalse = v.boolean("must be a schema: an object, true or false.");

export const controlSchemaShape: v.GenericSchema = picking(keywords, (input) =>
	isJsonObject(input) ? keywords : trueOrFalse,
);
