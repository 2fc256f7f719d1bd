import type { JsonValue } from "@piw/engine";
import type { ErrorObject } from "ajv";
import { composed } from "../values/composed.ts";

/** The part of JSON Schema that control schemas may use. */
export type ControlSchema = boolean | SchemaObject;

export type SchemaObject = {
	$schema?: string;
	$id?: string;
	title?: string;
	description?: string;
	type?: string | string[];
	required?: string[];
	properties?: Record<string, ControlSchema>;
	additionalProperties?: ControlSchema;
	items?: ControlSchema | ControlSchema[];
	enum?: JsonValue[];
	const?: JsonValue;
	minItems?: number;
	maxItems?: number;
	minLength?: number;
	maxLength?: number;
	minimum?: number;
	maximum?: number;
	allOf?: ControlSchema[];
	anyOf?: ControlSchema[];
	oneOf?: ControlSchema[];
};

/** Lists the ways in which a value breaks a schema. `label` is the value's name in them. */
export type SchemaCheck = (value: JsonValue, label: string) => string[];

const MAX_PROBLEMS = 20;

function explain({ instancePath, message, params }: ErrorObject, label: string): string {
	const path = instancePath.replaceAll(/\/(\d+)(?=\/|$)/g, "[$1]").replaceAll("/", ".");
	const detail = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
	return `${label}${path} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
}

export async function compileSchema(schema: ControlSchema | undefined): Promise<SchemaCheck> {
	if (schema === undefined) return () => [];
	const { Ajv } = await import("ajv");
	// The keywords were checked when the spec was loaded, and mean the same in every draft.
	const ajv = new Ajv({
		allErrors: true,
		strict: false,
		meta: false,
		validateSchema: false,
		ownProperties: true,
		// Nothing can refer to an `$id`, so a part that was copied may keep its own.
		schemaId: "id",
	});
	const validate = ajv.compile(composed(schema));
	return (value, label) => {
		if (validate(composed(value))) return [];
		const errors = validate.errors ?? [];
		const problems = errors.slice(0, MAX_PROBLEMS).map((error) => explain(error, label));
		if (errors.length > MAX_PROBLEMS) problems.push(`…and ${errors.length - MAX_PROBLEMS} more.`);
		return problems;
	};
}
