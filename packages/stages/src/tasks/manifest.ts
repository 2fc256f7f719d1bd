import type { JsonObject, JsonValue } from "@piw/engine";
import type { InputRules } from "../compile/compiled.ts";
import { valueAt, withValueAt } from "../json-path.ts";
import { outputOf } from "../plan/result.ts";
import type { Source } from "../plan/sources.ts";
import { ARTIFACT_NAMES } from "../spec/field-shapes.ts";

const DEFAULT_PROJECTION_CHARS = 40_000;
const MAX_ERROR_CHARS = 300;

export function clip(text: string, maxChars: number): string {
	return text.length > maxChars ? text.slice(0, maxChars).toWellFormed() : text;
}

function project(
	control: JsonObject,
	projection: NonNullable<InputRules["projection"]>,
): JsonObject {
	const { include, maxChars = DEFAULT_PROJECTION_CHARS } = projection;
	const missing: string[] = [];
	let picked: JsonValue = {};
	for (const path of include) {
		const value = valueAt(control, path);
		if (value === undefined) missing.push(path);
		else picked = withValueAt(picked, path, value);
	}
	const json = JSON.stringify(picked);
	const cut = { truncated: true, originalChars: json.length, preview: clip(json, maxChars) };
	return {
		controlProjection: json.length > maxChars ? cut : picked,
		...(missing.length > 0 && { projectionMissingPaths: missing }),
	};
}

/** What a prompt says of a source. It holds no id, so it reads the same in every run. */
export function summarize({ name, task }: Source, rules: InputRules): JsonObject {
	const control = outputOf(task)?.control;
	if (!control) {
		const error = clip(task.error?.message ?? task.statusDetail ?? "", MAX_ERROR_CHARS);
		return { source: name, status: task.status, error };
	}
	const projected = rules.projection && project(control, rules.projection);
	return { source: name, status: task.status, digest: control.digest ?? "", ...projected };
}

/** A source as `workflow_artifact` lists it. */
export function manifestRow(source: Source, rules: InputRules): JsonObject {
	const { taskId, key, group, status } = source.task;
	return {
		...summarize(source, rules),
		taskId,
		specId: key,
		stageId: group,
		artifacts: status === "completed" ? [...ARTIFACT_NAMES] : [],
	};
}

/** Renders rows until they reach `maxChars`. The first is always taken. */
export function takeRows<T>(
	items: readonly T[],
	maxChars: number,
	render: (item: T) => string,
): string[] {
	const rows: string[] = [];
	let used = 0;
	for (const item of items) {
		const row = render(item);
		used += row.length + 1;
		if (used > maxChars && rows.length > 0) break;
		rows.push(row);
	}
	return rows;
}
