import { isJsonObject, type JsonValue } from "@piw/engine";
import * as v from "valibot";
import {
	anyJson,
	anyText,
	closed,
	count,
	countFromZero,
	dotPath,
	fileRef,
	flag,
	listOf,
	oneOf,
	picking,
	stringOr,
	text,
	unsupported,
} from "./shape-parts.ts";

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

export const ARTIFACT_NAMES = ["control", "analysis", "refs", "raw"] as const;
export type ArtifactName = (typeof ARTIFACT_NAMES)[number];

export const readRule = closed({
	source: text,
	artifact: oneOf(ARTIFACT_NAMES),
	path: v.optional(dotPath),
	maxChars: v.optional(count),
	maxItems: v.optional(count),
	count: v.optional(count),
	mustNotTruncate: v.optional(flag),
	minReturnedBytes: v.optional(count),
});
export type ReadRule = v.InferOutput<typeof readRule>;

const readName = v.pipe(
	anyText,
	v.regex(/^.+\.(control|analysis|refs|raw)$/, "must be SOURCE.control, .analysis, .refs or .raw."),
);

export const inputPolicy = closed(
	{
		requiredReads: v.optional(listOf(stringOr(readName, readRule))),
		requiredReadPolicy: v.optional(listOf(readRule)),
		enforcement: v.optional(oneOf(["fail"])),
		artifactAccess: v.optional(oneOf(["enabled", "none"])),
	},
	unsupported("terminalBarrier", "invalidateOnDependencyResume", "maxCompiledPromptChars"),
);

export const sourceProjection = closed({
	include: v.optional(listOf(dotPath)),
	maxChars: v.optional(count),
});

export const output = closed({
	controlSchema: v.optional(fileRef("json")),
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
