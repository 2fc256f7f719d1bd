import { stripVTControlCharacters } from "node:util";
import {
	checkOptions,
	PROGRESS_SCHEMA,
	validateWorkflowUpdate,
	WorkflowUpdateError,
	type WorkflowUpdateInput,
} from "@piw/updates-core";
import { DEFAULT_KEY, type LineParser } from "./progress-parser.ts";

const OPENS_JSON_OBJECT = /^\{\s*"/;

/**
 * Reads lines that each hold `{type, key, data}`, or progress data alone, which gets the `key`
 * option. Other text and other JSON are skipped. A broken JSON object or an invalid update throws.
 */
export function ndjsonParser(options: { key?: string } = {}): LineParser {
	checkOptions("ndjsonParser", options, ["key"]);
	const { key = DEFAULT_KEY } = options;
	// A bad key throws now, not at a line.
	validateWorkflowUpdate({
		type: "progress",
		key,
		data: { schema: PROGRESS_SCHEMA, status: "running" },
	});
	return ({ text }): WorkflowUpdateInput | undefined => {
		const json = stripVTControlCharacters(text).trim();
		if (!OPENS_JSON_OBJECT.test(json)) return undefined;
		const value = parseObject(json);
		if (isProgressData(value)) {
			return validateWorkflowUpdate({ type: "progress", key, data: value });
		}
		const isUpdate =
			("type" in value && "key" in value && "data" in value) || isProgressData(value.data);
		return isUpdate ? validateWorkflowUpdate(value) : undefined;
	};
}

function isProgressData(value: unknown): boolean {
	return (value as { schema?: unknown } | null | undefined)?.schema === PROGRESS_SCHEMA;
}

function parseObject(json: string): Record<string, unknown> {
	try {
		return JSON.parse(json);
	} catch {
		throw new WorkflowUpdateError(
			"malformed_line",
			"a line that opens a JSON object must be valid JSON, all on that line",
		);
	}
}
