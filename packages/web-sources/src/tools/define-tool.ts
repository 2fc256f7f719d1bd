import type { AgentTool, JsonObject } from "@piw/engine/internal";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { LIMITS } from "../limits.ts";

export type Reply = { status: string; [field: string]: unknown };

export const REPORT_BLOCKED =
	"Do not guess or answer from memory. Say that this was unavailable, and report each claim that depends on it as verification_blocked.";

const ERROR_STATUSES = ["error", "failed", "blocked", "missing", "unreadable"];

export function text(maxChars: number) {
	return v.pipe(v.string(), v.maxLength(maxChars));
}

export function batchOf<Item extends v.GenericSchema>(item: Item) {
	return v.optional(v.pipe(v.array(item), v.maxLength(LIMITS.batchItems)));
}

/** Models fill the fields that they do not need with empty strings. */
export function isFilled(value: string | undefined): value is string {
	return Boolean(value?.trim());
}

function invalidParams(message: string): Reply {
	return { status: "error", code: "invalid_params", message };
}

/** Refuses a call whose forms add up to nothing, or to too much. */
export function checkBatch(count: number, expected: string): Reply | undefined {
	if (count === 0) return invalidParams(`Give ${expected}.`);
	if (count <= LIMITS.batchItems) return undefined;
	return invalidParams(`One call takes at most ${LIMITS.batchItems} items. Split it up.`);
}

/** Every request repeats a tool's schema. So it leaves out limits, which a refusal explains. */
function parametersOf(input: v.GenericSchema, unlisted: readonly string[]): JsonObject {
	const omitted = new Set(["$schema", "maxLength", "maxItems", ...unlisted]);
	const json = JSON.stringify(toJsonSchema(input), (key, value) =>
		omitted.has(key) ? undefined : value,
	);
	return JSON.parse(json);
}

interface Definition<Schema> {
	name: string;
	description: string;
	input: Schema;
	/** Parameters that are accepted and not shown, since a shown one does the same. */
	unlisted?: readonly string[];
}

export function defineTool<Schema extends v.GenericSchema>(
	{ name, description, input, unlisted = [] }: Definition<Schema>,
	run: (input: v.InferOutput<Schema>, signal?: AbortSignal) => Promise<Reply>,
): AgentTool {
	return {
		name,
		description,
		parameters: parametersOf(input, unlisted),
		repeatable: true,
		async execute(raw, { signal }) {
			const parsed = v.safeParse(input, raw, { abortEarly: true });
			const { status, ...rest } = parsed.success
				? await run(parsed.output, signal)
				: invalidParams(`${v.getDotPath(parsed.issues[0])}: ${parsed.issues[0].message}`);
			return {
				text: JSON.stringify({ status, tool: name, ...rest }),
				isError: ERROR_STATUSES.includes(status),
			};
		},
	};
}
