import type { JsonObject } from "@piw/engine";
import { DECISION_SCHEMA, type Decision } from "./rules.ts";

/** The planner of a dry run: one piece of work, then the answer. */
export function sampleDecision(round: number, maxRounds: number): JsonObject {
	const head = { schema: DECISION_SCHEMA, decisionId: `r${round}`, round } as const;
	const prompt = "Dry run: no planner wrote this.";
	const decision: Decision =
		round === 0 && maxRounds > 1
			? {
					...head,
					phase: "orientation",
					status: "continue",
					nextActions: [{ type: "add_work_item", actionId: "work", workItemId: "work", prompt }],
				}
			: {
					...head,
					phase: "final",
					status: "synthesize",
					nextActions: [{ type: "synthesize", actionId: "answer" }],
				};
	return decision as JsonObject;
}
