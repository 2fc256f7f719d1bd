import { isJsonObject, type JsonObject, type JsonValue, messageOf, TaskError } from "@piw/engine";
import { assertJson } from "@piw/updates-core";
import { clip, isFilled } from "../values/text.ts";
import { compileSchema } from "./schema.ts";
import type { OutputRules, Sections } from "./sections.ts";

/** Returns the sections as they are to be stored, with what is wrong in them. */
export type OutputContract = (sections: Sections) => { sections: Sections; problems: string[] };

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

export async function compileContract(rules: OutputRules): Promise<OutputContract> {
	const checkSchema = await compileSchema(rules.controlSchema);
	return (sections) => {
		try {
			assertJson(sections, "output");
		} catch (error) {
			return { sections, problems: [messageOf(error)] };
		}
		let control = withLocations(sections.control) as JsonObject;
		let mismatches = checkSchema(control, "control");
		// A schema that asks for locations as strings gets them as strings.
		if (mismatches.length > 0 && checkSchema(sections.control, "control").length === 0) {
			[control, mismatches] = [sections.control, []];
		}
		return {
			sections: { ...sections, control },
			problems: [...basicProblems(sections, rules), ...mismatches],
		};
	};
}

export const OUTPUT_INVALID = "output_invalid";

export function invalidOutput(
	problems: readonly string[],
	detail: string = OUTPUT_INVALID,
): TaskError {
	return new TaskError(detail, `The output was not accepted. ${clip(problems.join(" "), 2000)}`);
}
