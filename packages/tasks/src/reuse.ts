import type { JsonValue } from "@piw/engine";
import type { SourceSet } from "./sources/source-set.ts";
import { hashOf } from "./values/hash.ts";

/** The hashes of a task's prompts, code and settings, of its model, and of the one run that it is valid in. */
export type Identity = readonly [definition: string, model: string, run?: string];

/** Why a task has to run again, for each part of its hash. */
export const HASH_PARTS = [
	"its prompt, tools, schema, code or options changed",
	"its model or thinking level changed",
	"its sources changed",
	"its item, or the changes that it starts from, changed",
	"it is marked not to be reused",
];

/** The hash of all that a result depends on. It is in parts, so that a preview can say which changed. */
export function inputHash(identity: Identity, sources: SourceSet, particulars?: JsonValue): string {
	const [definition, model, run = ""] = identity;
	return `${definition}.${model}.${sources.hash}.${particulars === undefined ? "" : hashOf(particulars)}.${run}`;
}
