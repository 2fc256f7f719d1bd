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

/** From those, or from `script`, `args` and `resumeFromRunId`. */
export function readStart(given: JsonObject): Start {
	const { workflow, script, resumeFromRunId, args, ...fields } = given;
	const filled = [args, fields.input].filter((value) => !isBlank(value));
	if (filled.length > 1) throw usageError("args and input mean the same. Give one of them.");
	const [value = script ? args : undefined] = filled;
	if (!script) {
		if (resumeFromRunId) throw usageError("resumeFromRunId goes with script.");
		if (!workflow)
			throw usageError("workflow or script is required. If the user has given neither, ask.");
		if (value === undefined || value !== args) requiredField(fields, "task");
		return readNamedStart({ ...fields, workflow, ...(value !== undefined && { input: value }) });
	}
	if (workflow) throw usageError("Give either workflow or script.");
	const isJsonText = typeof value === "string" && /^\s*[[{]/.test(value);
	const input = isJsonText ? readJson(value, "args") : value === "" ? undefined : value;
	const edited = {
		script: String(script),
		input,
		task: String(fields.task ?? "").trim() || undefined,
	};
	const budget = budgetOf(fields);
	return (operations) =>
		resumeFromRunId
			? operations.rerun({ run: String(resumeFromRunId), edited, budget })
			: operations.startScript({ ...edited, budget });
}
