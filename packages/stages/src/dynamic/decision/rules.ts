import type { JsonObject, JsonSchema } from "@piw/engine/internal";
import { closed, countFromZero, listOf, oneOf, picking, text } from "@piw/tasks/internal";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { type DynamicSpec, type OutputProfile, outputProfile } from "../../spec/dynamic-shape.ts";
import type { StateIndex } from "../findings/state-index.ts";

export const DECISION_SCHEMA = "dynamic-decision-v1";

const inputRef = closed({
	kind: oneOf(["workflow-artifact-ref"]),
	taskId: text,
	artifact: v.optional(oneOf(["control", "analysis", "refs", "raw"])),
	digest: v.optional(text),
});
const output = {
	outputProfile: v.optional(outputProfile),
	inputRefs: v.optional(listOf(inputRef)),
};
const tools = v.optional(listOf(text));

const ACTIONS = {
	add_work_item: closed({
		type: v.literal("add_work_item"),
		actionId: text,
		workItemId: text,
		prompt: text,
		agent: v.optional(text),
		tools,
		dependsOn: v.optional(listOf(text)),
		...output,
	}),
	verify: closed({
		type: v.literal("verify"),
		actionId: text,
		targetFindingId: text,
		prompt: text,
		tools,
		...output,
	}),
	synthesize: closed({
		type: v.literal("synthesize"),
		actionId: text,
		prompt: v.optional(text),
		...output,
	}),
	stop: closed({
		type: v.literal("stop"),
		actionId: text,
		reason: text,
		caveats: v.optional(listOf(text)),
	}),
};
const knownType = v.object({ type: oneOf(Object.keys(ACTIONS)) }, "is required.");
const action = picking(v.union(Object.values(ACTIONS)), (input) => {
	const type = (input as { type?: string } | null)?.type ?? "";
	return Object.hasOwn(ACTIONS, type) ? ACTIONS[type as keyof typeof ACTIONS] : knownType;
});

export const decisionShape = closed({
	schema: oneOf([DECISION_SCHEMA]),
	decisionId: text,
	round: countFromZero,
	phase: oneOf(["orientation", "round", "final"]),
	status: oneOf(["continue", "synthesize", "stop", "blocked"]),
	nextActions: v.pipe(listOf(action), v.minLength(1, "needs at least one action.")),
});

let jsonSchema: JsonSchema | undefined;

/** The decision as a planner is shown it, and as its answer is coerced. */
export function decisionSchema(): JsonSchema {
	// That a text has something in it is left unsaid, since a pattern would only add noise.
	jsonSchema ??= toJsonSchema(decisionShape, { ignoreActions: ["regex"] }) as JsonSchema;
	return jsonSchema;
}

/**
 * A planner's answer. `round` counts from 0, and `ACTIONS_FOR` says which actions each status
 * takes. A `synthesize` action receives all completed work. A `null` counts as absent.
 */
export type Decision = v.InferOutput<typeof decisionShape>;
export type Action = Decision["nextActions"][number];
export type TaskAction = Exclude<Action, { type: "stop" }>;

export const ACTIONS_FOR: Record<Decision["status"], Action["type"][]> = {
	continue: ["add_work_item", "verify"],
	synthesize: ["synthesize"],
	stop: ["stop"],
	blocked: ["stop"],
};

type LoopSpec = NonNullable<DynamicSpec["decisionLoop"]>;

/** A spec's `decisionLoop`, with its defaults filled in. */
export type LoopConfig = LoopSpec & {
	allowedOutputProfiles: OutputProfile[];
	maxDecisionRounds: number;
	maxActionsPerRound: number;
	repair: { maxAttempts: number };
	stateIndex: { maxFindings: number };
	stopPolicy: { failOnInvalidDecision: boolean; maxStalls: number };
};

export function loopConfig({ decisionLoop = {} }: DynamicSpec): LoopConfig {
	return {
		allowedOutputProfiles: [...outputProfile.options],
		maxDecisionRounds: 4,
		maxActionsPerRound: 6,
		...decisionLoop,
		repair: { maxAttempts: 2, ...decisionLoop.repair },
		stateIndex: { maxFindings: 60, ...decisionLoop.stateIndex },
		stopPolicy: { failOnInvalidDecision: true, maxStalls: 3, ...decisionLoop.stopPolicy },
	};
}

/** What the planner of a round is told. */
export interface PlannerInput {
	round: number;
	maxRounds: number;
	task: string;
	config: LoopConfig;
	decisions: { round: number; decisionId: string; status: Decision["status"] }[];
	generatedTaskIds: string[];
	stateIndex?: StateIndex;
	/** Rounds in a row that brought nothing new. */
	stallCount: number;
	/** Present when its last decision was refused. */
	repair?: { attempt: number; errors: string[]; decision: JsonObject };
	defaultPrompt: string;
}
