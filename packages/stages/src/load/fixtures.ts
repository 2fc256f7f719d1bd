import { existsSync } from "node:fs";
import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine";
import {
	anyJson,
	anyText,
	closed,
	formatPlace,
	listOf,
	type Problem,
	problemsWith,
	quote,
	suggest,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { WorkflowValidationError } from "../spec/issues.ts";
import { readJsonFile } from "./json-file.ts";
import type { StageWorkflow } from "./load.ts";

const wholeAnswer = closed({
	control: anyJson,
	analysis: v.optional(anyText),
	refs: v.optional(listOf(anyJson)),
});

function problemsIn(fixtures: JsonValue, { outline }: StageWorkflow): Problem[] {
	if (!isJsonObject(fixtures))
		return [{ at: [], message: "must be an object of outputs, by stage id or task key." }];
	const ids = outline.groups
		.filter(({ kind }) => !["dag", "support", "loop", "shell", "checkpoint"].includes(kind))
		.map(({ id }) => id);
	const withManyTasks = outline.groups
		.filter(({ grows }) => grows === "unknown")
		.map(({ id }) => id);
	return Object.entries(fixtures).flatMap(([name, output]) => {
		const stageId = name.replace(/\.main$/, "").replace(/\.r\d{2,}\./, ".");
		if (
			!ids.includes(name) &&
			!ids.includes(stageId) &&
			!withManyTasks.some((id) => name.startsWith(`${id}.`))
		) {
			return {
				at: [name],
				message: `no agent's stage or task ${quote(name)}.${suggest(name, ids)}`,
			};
		}
		if (!isJsonObject(output))
			return { at: [name], message: "must be a control, or {control, analysis, refs}." };
		const wrong = isJsonObject(output.control) ? problemsWith(wholeAnswer, output) : [];
		return wrong.map(({ at, message }) => ({ at: [name, ...at], message }));
	});
}

/**
 * Reads and checks the outputs that a dry run should use. The default is the file beside the spec
 * with `.fixtures.json` for `.json`, if there is one.
 */
export async function loadFixtures(
	workflow: StageWorkflow,
	given?: string | JsonObject,
): Promise<JsonObject> {
	if (typeof given === "object") {
		const issues = problemsIn(given, workflow).map(({ at, message }) => ({
			file: "fixtures",
			path: formatPlace(at),
			message,
		}));
		if (issues.length > 0) throw new WorkflowValidationError(issues);
		return given;
	}
	const path = given ?? `${workflow.specPath.replace(/\.json$/i, "")}.fixtures.json`;
	if (given === undefined && !existsSync(path)) return {};
	const file = await readJsonFile(path);
	const issues = [
		...file.issues,
		...(file.value === undefined ? [] : problemsIn(file.value, workflow).map(file.locate)),
	];
	if (issues.length > 0) throw new WorkflowValidationError(issues);
	return file.value as JsonObject;
}
