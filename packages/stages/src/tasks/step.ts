import type { Attempt, JsonValue, Task, TaskDefinition } from "@piw/engine";
import { hashOf } from "../hash.ts";
import type { Sections } from "../output/sections.ts";
import type { StageTaskOutput } from "../plan/result.ts";
import type { SourceSet } from "../plan/sources.ts";
import type { PlaceOptions } from "./place.ts";

export interface StepOptions extends PlaceOptions {
	/** More for an agent to know about its place in the workflow. */
	note?: string;
	/** Further rules for an agent's answer. What it returns goes back to the agent for repair. */
	check?(sections: Sections, attempt: Attempt): string[] | Promise<string[]>;
}

/** An agent or a helper, set up once and then run for each of its tasks. */
export interface Step {
	/** What its tasks' definitions carry. */
	definition: Pick<TaskDefinition, "model" | "timeoutMs">;
	/** The hashes of its prompts, code and settings, of its model, and of the one run that it is valid in. */
	identity: readonly [definition: string, model: string, run?: string];
	run(task: Task, attempt: Attempt, options: StepOptions): Promise<StageTaskOutput>;
}

/** Why a task has to run again, for each part of its hash. */
export const HASH_PARTS = [
	"its prompt, tools, schema, code or options changed",
	"its model or thinking level changed",
	"its sources changed",
	"its item, or the changes that it starts from, changed",
	"it is marked not to be reused",
];

/** The hash of all that a result depends on. It is in parts, so that a preview can say which changed. */
export function inputHash(step: Step, sources: SourceSet, particulars?: JsonValue): string {
	const [definition, model, run = ""] = step.identity;
	return `${definition}.${model}.${sources.hash}.${particulars === undefined ? "" : hashOf(particulars)}.${run}`;
}
