import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine/internal";
import {
	checkpointOptions,
	closed,
	commandOptions,
	count,
	flag,
	formatPlace,
	inspectSchema,
	listOf,
	oneOf,
	type Problem,
	problemsWith,
	runsOn,
	text,
} from "@piw/tasks/internal";
import * as v from "valibot";

const naming = { label: v.optional(v.string("must be a string.")), phase: v.optional(text) };
const placing = {
	isolation: v.optional(oneOf(["worktree"])),
	from: v.optional(listOf(text)),
	runsOn: v.optional(runsOn),
};

/** The options of each global that makes a task. */
const SHAPES = {
	agent: closed({
		...naming,
		...placing,
		schema: v.optional(v.custom<JsonObject>(isJsonObject, "must be a JSON Schema object.")),
		agentType: v.optional(text),
		model: v.optional(text),
		effort: v.optional(oneOf(["minimal", "low", "medium", "high", "xhigh", "max"])),
		diff: v.optional(flag),
		gate: v.optional(text),
		resume: v.optional(text),
		hint: v.optional(text),
	}),
	shell: closed({
		...naming,
		...placing,
		...commandOptions,
		cwd: v.optional(text),
		timeoutMs: v.optional(count),
	}),
	checkpoint: closed({ ...naming, ...checkpointOptions }),
};

export type Global = keyof typeof SHAPES;
export type Options<G extends Global> = v.InferOutput<(typeof SHAPES)[G]>;

const CHOICES = ["agentType", "model", "effort", "isolation", "runsOn"] as const;

/** The options that decide which agent does the work. */
export type AgentChoice = Pick<Options<"agent">, (typeof CHOICES)[number]>;

export function isGlobal(name: string | undefined): name is Global {
	return Object.hasOwn(SHAPES, name ?? "");
}

export function isOption(global: Global, name: string): boolean {
	return Object.hasOwn(SHAPES[global].entries, name);
}

function schemaProblems(schema: JsonObject): Problem[] {
	const problems = [schema.type ?? "object"].flat().includes("object")
		? inspectSchema(schema, false).errors
		: [{ at: ["type"], message: 'must be "object". Put a list under one of its properties.' }];
	return problems.map(({ at, message }) => ({ at: ["schema", ...at], message }));
}

function furtherProblems(options: Options<"agent">): Problem[] {
	const fixed = options.resume && CHOICES.find((name) => options[name] !== undefined);
	if (fixed)
		return [{ at: [fixed], message: "cannot go with resume, which keeps the same agent." }];
	if (options.diff && !options.from && !options.resume)
		return [
			{ at: ["diff"], message: "shows the changes of the calls in from, so it needs that too." },
		];
	return options.schema ? schemaProblems(options.schema) : [];
}

/** What is wrong with the options of a call, if anything. */
export function faultOfOptions(global: Global, options: JsonValue): string | undefined {
	const problems = problemsWith(SHAPES[global], options);
	const [first] = problems.length > 0 ? problems : furtherProblems(options as Options<"agent">);
	return first && `${global}(): ${formatPlace(first.at).replace("$", "options")}: ${first.message}`;
}
