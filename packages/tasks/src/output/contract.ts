import {
	isJsonObject,
	type JsonObject,
	type JsonSchema,
	type JsonValue,
	type Mended,
	messageOf,
	partAt,
	shorten,
	TaskError,
} from "@piw/engine/internal";
import { assertJson } from "@piw/updates-core";
import { clip, isFilled } from "../values/text.ts";
import { compileSchema, facetsOf } from "./schema.ts";
import type { OutputRules, Sections } from "./sections.ts";

/** The sections as they are to be stored, with what is wrong in them. */
type Checked = { sections: Sections; problems: string[] };

export interface OutputContract {
	/** For what code returned, which is taken as it is. */
	check(sections: Sections): Checked;
	/** For what a model wrote. Whatever has only one reading is put right first. */
	accept(sections: Sections): Checked & { mended: string[] };
	/** A part of a control, as `accept` will store it. */
	tidy(control: JsonObject): JsonObject;
}

export const DEFAULT_SCHEMA_NAME = "stage-control-v1";

/** Every control has these, whatever its schema says. */
export const OWN_FIELDS = ["schema", "digest"];

const LOCATOR_KEYS = ["url", "ref", "path", "taskId", "source"];

function hasLocator(ref: JsonValue): boolean {
	return isFilled(ref) || (isJsonObject(ref) && LOCATOR_KEYS.some((key) => isFilled(ref[key])));
}

function toLocation(entry: JsonValue): JsonValue {
	const [, file, line, lineEnd] =
		(typeof entry === "string" && /^(.+):(\d+)(?:-(\d+))?$/.exec(entry)) || [];
	if (file === undefined) return entry;
	return { file, line: Number(line), ...(lineEnd && { lineEnd: Number(lineEnd) }) };
}

/** Turns `"file:12-20"` in each `locations` array into an object. The rest keeps its identity. */
function withLocations(value: JsonValue, key?: string): JsonValue {
	if (typeof value !== "object" || value === null) return value;
	if (key === "locations" && Array.isArray(value)) return value.map(toLocation);
	let copy: JsonObject | undefined;
	for (const name of Object.keys(value)) {
		const before = (value as JsonObject)[name] as JsonValue;
		const after = withLocations(before, name);
		if (after === before) continue;
		copy ??= (Array.isArray(value) ? [...value] : { ...value }) as JsonObject;
		copy[name] = after;
	}
	return copy ?? value;
}

function basicProblems({ control, analysis, refs }: Sections, rules: OutputRules): string[] {
	const problems: string[] = [];
	if (!isFilled(control.schema)) problems.push("control.schema must be a non-empty string.");
	if (!isFilled(control.digest)) problems.push("control.digest must be a non-empty string.");
	else if (control.digest.length > rules.maxDigestChars) {
		problems.push(
			`control.digest has ${control.digest.length} characters, and the limit is ${rules.maxDigestChars}.`,
		);
	}
	if (rules.analysisRequired && analysis === "") problems.push("The analysis must not be empty.");
	if (refs.length < rules.minRefs)
		problems.push(`refs must have at least ${rules.minRefs} entries.`);
	const vague = rules.minRefs > 0 ? refs.findIndex((ref) => !hasLocator(ref)) : -1;
	if (vague >= 0) {
		problems.push(`refs[${vague}] must be a string, or have one of: ${LOCATOR_KEYS.join(", ")}.`);
	}
	return problems;
}

/** Those of our own fields that a schema does not speak of. It never sees them. */
export function fieldsApart(schema: JsonSchema = true): string[] {
	const named = facetsOf(schema).flatMap(({ properties = {}, required = [] }) => [
		...Object.keys(properties),
		...required,
	]);
	return OWN_FIELDS.filter((field) => !named.includes(field));
}

/** The values that a schema lists for the control's `schema`. */
export function schemaNames(schema: JsonSchema = true): JsonValue[] {
	const names = facetsOf(schema).flatMap(({ properties }) => {
		const field = properties?.schema;
		const part = typeof field === "object" ? (partAt(schema, field.$ref) ?? field) : undefined;
		return typeof part === "object" ? (part.enum ?? part.const ?? []) : [];
	});
	return [...new Set(names)];
}

export function compileContract(rules: OutputRules): OutputContract {
	const schema = compileSchema(rules.controlSchema);
	const apart = fieldsApart(rules.controlSchema);
	const names = schemaNames(rules.controlSchema);
	const pick = (control: JsonObject, isApart: boolean): JsonObject =>
		Object.fromEntries(Object.entries(control).filter(([key]) => apart.includes(key) === isApart));

	/** Checks the fields that are the schema's, after `mend` has seen them. */
	function settle(given: JsonObject, mend: (fields: JsonValue) => Mended) {
		const read = (control: JsonObject) => {
			const { value, mended } = mend(pick(control, false));
			const whole =
				mended.length > 0 ? { ...pick(control, true), ...(value as JsonObject) } : control;
			return { control: whole, mended, problems: schema.check(value, "control") };
		};
		const located = read(withLocations(given) as JsonObject);
		if (located.problems.length === 0) return located;
		// A schema that asks for locations as strings gets them as strings.
		const plain = read(given);
		const faults = ({ problems }: typeof plain) =>
			problems.filter((one) => one.includes(".locations[")).length;
		return plain.problems.length === 0 || faults(plain) < faults(located) ? plain : located;
	}

	function judge(
		given: Sections,
		mend: (fields: JsonValue) => Mended,
	): ReturnType<OutputContract["accept"]> {
		try {
			assertJson(given, "output");
		} catch (error) {
			return { sections: given, problems: [messageOf(error)], mended: [] };
		}
		const { control, problems, mended } = settle(given.control, mend);
		const sections = { ...given, control };
		return { sections, problems: [...basicProblems(sections, rules), ...problems], mended };
	}

	function mendOwn(given: JsonObject): Mended<JsonObject> {
		const value = { ...given };
		const mended: string[] = [];
		if ((value.schema ?? "") === "" && names.length < 2) {
			value.schema = names[0] ?? DEFAULT_SCHEMA_NAME;
			mended.push("control.schema: added");
		}
		if (typeof value.digest === "string" && value.digest.length > rules.maxDigestChars) {
			value.digest = shorten(value.digest, rules.maxDigestChars);
			mended.push(`control.digest: cut to ${rules.maxDigestChars} characters`);
		}
		return { value, mended };
	}

	const coerce = (fields: JsonValue): Mended => schema.coerce(fields, "control");
	return {
		check: (sections) => judge(sections, (value) => ({ value, mended: [] })),
		accept(sections) {
			const own = mendOwn(sections.control);
			const judged = judge({ ...sections, control: own.value }, coerce);
			return { ...judged, mended: [...own.mended, ...judged.mended] };
		},
		tidy: (control) => settle(control, coerce).control,
	};
}

export const OUTPUT_INVALID = "output_invalid";

export function invalidOutput(
	problems: readonly string[],
	detail: string = OUTPUT_INVALID,
): TaskError {
	return new TaskError(detail, `The output was not accepted. ${clip(problems.join(" "), 2000)}`);
}
