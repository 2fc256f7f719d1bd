import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine/internal";
import type { Started } from "../operations/start.ts";
import type { Operations } from "../operations/table.ts";
import { usageError } from "../project/errors.ts";
import { readJson } from "./flags.ts";

// Reads the fields with which a model starts a run, in Pi or over MCP.

export type Start = (operations: Operations) => Promise<Started>;

export function requiredField(fields: JsonObject, field: string): string {
	const value = fields[field];
	if (typeof value === "string" && value.trim() !== "") return value;
	throw usageError(`${field} is required. If the user has not given it, ask.`);
}

/** What some providers and models put in a field that they mean to leave out. */
export function isBlank(value: JsonValue | undefined): boolean {
	return ["null", '""', "0", "{}", undefined].includes(JSON.stringify(value));
}

function budgetOf({ budgetUsd }: JsonObject): { usd: number } | undefined {
	return budgetUsd ? { usd: Number(budgetUsd) } : undefined;
}

/** Models often send an object as a string of JSON, and put the task in the input or in its place. */
function workOf(fields: JsonObject): { task?: string; input?: JsonValue } {
	const task = typeof fields.task === "string" && fields.task.trim() ? fields.task : undefined;
	let { input } = fields;
	if (typeof input === "string") {
		if (/^\s*[[{]/.test(input)) input = readJson(input, "input");
		else if (task === undefined) return { task: input };
		else if (input.trim() === "" || input === task) return { task };
	}
	if (task !== undefined && input !== undefined && !isJsonObject(input)) {
		throw usageError("With a task, input must be a JSON object. Put plain words in task.");
	}
	if (task !== undefined || !isJsonObject(input) || typeof input.task !== "string")
		return { task, input };
	const { task: inner, ...rest } = input;
	return { task: inner, input: rest };
}

/** From `workflow`, `task`, `input` and `budgetUsd`. */
export function readNamedStart(fields: JsonObject): Start {
	const workflow = requiredField(fields, "workflow");
	const request = { workflow, ...workOf(fields), budget: budgetOf(fields) };
	return (operations) => operations.start(request);
}

const SOURCES = ["workflow", "name", "scriptPath", "script"];

/** From those, or from a script's `script`, `scriptPath` or `name`, `args` and `resumeFromRunId`. */
export function readStart(given: JsonObject): Start {
	const { resumeFromRunId, args, ...fields } = given;
	// Models give a script a name or a path too, as peers' tools allow. The most exact one counts.
	const source = SOURCES.findLast((field) => !isBlank(fields[field]));
	if (!source && resumeFromRunId)
		throw usageError(
			"resumeFromRunId needs the edited script. To go on unchanged, resume the run.",
		);
	if (!source)
		throw usageError("workflow or script is required. If the user has given neither, ask.");
	if (source !== "workflow" && !isBlank(fields.workflow))
		throw usageError(`Give either workflow or ${source}.`);
	if (source === "script" && !isBlank(fields.scriptPath))
		throw usageError("Give either script or scriptPath.");
	const filled = [args, fields.input].filter((value) => !isBlank(value));
	if (filled.length > 1) throw usageError("args and input mean the same. Give one of them.");
	const [value = source === "workflow" ? undefined : args] = filled;
	if (source === "workflow" && !resumeFromRunId) {
		if (value === undefined || value !== args) requiredField(fields, "task");
		return readNamedStart({ ...fields, ...(value !== undefined && { input: value }) });
	}
	const isJsonText = typeof value === "string" && /^\s*[[{]/.test(value);
	const input = isJsonText ? readJson(value, "args") : value === "" ? undefined : value;
	const work = { input, task: String(fields.task ?? "").trim() || undefined };
	const ref = String(fields[source]);
	const budget = budgetOf(fields);
	return async (operations) => {
		if (resumeFromRunId) {
			const edited = { ...work, ...(source === "script" ? { script: ref } : { workflow: ref }) };
			return operations.rerun({ run: String(resumeFromRunId), edited, budget });
		}
		return source === "script"
			? operations.startScript({ script: ref, ...work, budget })
			: operations.start({ workflow: ref, ...work, budget });
	};
}
