import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine/internal";
import {
	closed,
	formatPlace,
	inspectSchema,
	oneOf,
	type Problem,
	problemsWith,
	text,
} from "@piw/tasks/internal";
import * as v from "valibot";

const optionsShape = closed(
	{
		label: v.optional(v.string("must be a string.")),
		phase: v.optional(text),
		schema: v.optional(v.custom<JsonObject>(isJsonObject, "must be a JSON Schema object.")),
		agentType: v.optional(text),
		model: v.optional(text),
		effort: v.optional(oneOf(["minimal", "low", "medium", "high", "xhigh", "max"])),
		isolation: v.optional(oneOf(["worktree"])),
	},
	{
		gate: "is not supported. Tell the agent to run the command, and to report how it ended.",
		resume: "is not supported. Put what the next agent must know into its prompt.",
	},
);

export type AgentOptions = v.InferOutput<typeof optionsShape>;

/** The options that decide which agent does the work. */
export type AgentChoice = Pick<AgentOptions, "agentType" | "model" | "effort" | "isolation">;

export const OPTION_NAMES: readonly string[] = Object.keys(optionsShape.entries);

function schemaProblems(schema: JsonObject): Problem[] {
	const problems = [schema.type ?? "object"].flat().includes("object")
		? inspectSchema(schema, false).errors
		: [{ at: ["type"], message: 'must be "object". Put a list under one of its properties.' }];
	return problems.map(({ at, message }) => ({ at: ["schema", ...at], message }));
}

/** What is wrong with the options of `agent()`, if anything. */
export function faultOfOptions(options: JsonValue): string | undefined {
	const problems = problemsWith(optionsShape, options);
	const schema = problems.length === 0 && (options as AgentOptions).schema;
	const [first] = schema ? schemaProblems(schema) : problems;
	return first && `agent(): ${formatPlace(first.at).replace("$", "options")}: ${first.message}`;
}
