import { isJsonObject, type JsonValue } from "@piw/engine";
import { SCHEMAS } from "@piw/kit";
import {
	anyJson,
	anyText,
	closed,
	count,
	countFromZero,
	dotPath,
	flag,
	listOf,
	oneOf,
	picking,
	readRule,
	stringOr,
	text,
} from "@piw/tasks/internal";
import * as v from "valibot";

export function because(reason: string, keys: readonly string[]): Record<string, string> {
	return Object.fromEntries(keys.map((key) => [key, reason]));
}

export function unsupported(...keys: string[]): Record<string, string> {
	return because("is a later pi-workflow feature that piw does not support. Remove it.", keys);
}

export const name = v.pipe(
	anyText,
	v.regex(/^[A-Za-z0-9_-]+$/, "may hold only letters, digits, _ and -."),
);

export function fileRef(extension: "json" | "mjs"): v.GenericSchema<string> {
	return v.pipe(
		anyText,
		v.regex(
			new RegExp(`^\\.(/(?!\\.\\./)[^/\\\\:]+)+\\.${extension}$`),
			`must be a path inside the bundle, such as "./folder/name.${extension}", with no "..", "//", ":" or backslash.`,
		),
	);
}

export interface ConditionLeaf {
	stage?: string;
	source?: string;
	path: string;
	exists?: boolean;
	equals?: JsonValue;
	notEquals?: JsonValue;
	lengthEquals?: number;
}

export type Condition = { all: Condition[] } | { any: Condition[] } | ConditionLeaf;

const conditions = v.pipe(
	listOf(v.lazy(() => condition)),
	v.minLength(1, "needs at least one condition."),
);
const all = closed({ all: conditions });
const any = closed({ any: conditions });
const leaf = closed({
	stage: v.optional(text),
	source: v.optional(text),
	path: dotPath,
	exists: v.optional(flag),
	equals: v.optional(anyJson),
	notEquals: v.optional(anyJson),
	lengthEquals: v.optional(countFromZero),
});

export const condition: v.GenericSchema<unknown, Condition> = picking(
	v.union([all, any, leaf]),
	(input) => {
		if (!isJsonObject(input)) return leaf;
		if ("all" in input) return all;
		return "any" in input ? any : leaf;
	},
);

const readName = v.pipe(
	anyText,
	v.regex(/^.+\.(control|analysis|refs|raw)$/, "must be SOURCE.control, .analysis, .refs or .raw."),
);

export const inputPolicy = closed(
	{
		requiredReads: v.optional(listOf(stringOr(readName, readRule))),
		requiredReadPolicy: v.optional(listOf(readRule)),
		preload: v.optional(flag),
		enforcement: v.optional(oneOf(["fail"])),
		artifactAccess: v.optional(oneOf(["enabled", "none"])),
	},
	unsupported("terminalBarrier", "invalidateOnDependencyResume", "maxCompiledPromptChars"),
);

export const sourceProjection = closed({
	include: v.optional(listOf(dotPath)),
	text: v.optional(listOf(dotPath)),
	maxChars: v.optional(count),
});

const kitSchema = oneOf(Object.keys(SCHEMAS).map((name) => `kit:${name}`));
const schemaRef = picking(v.union([fileRef("json"), kitSchema]), (input) =>
	String(input).startsWith("kit:") ? kitSchema : fileRef("json"),
);

export const output = closed({
	controlSchema: v.optional(schemaRef),
	checkQuotes: v.optional(flag),
	analysis: v.optional(closed({ required: v.optional(flag) })),
	refs: v.optional(closed({ required: v.optional(flag), minItems: v.optional(countFromZero) })),
	maxDigestChars: v.optional(count),
	partial: v.optional(closed({ paths: listOf(dotPath) })),
});
export type OutputSpec = v.InferOutput<typeof output>;

const itemSource = closed({
	source: text,
	path: dotPath,
	streaming: v.optional(closed({ enabled: flag, minChunk: v.optional(count) })),
});
export const foreachFrom = picking(itemSource, (input) =>
	isJsonObject(input)
		? itemSource
		: v.never('must say where the items are, as in {"source": "plan", "path": "$.items"}.'),
);
