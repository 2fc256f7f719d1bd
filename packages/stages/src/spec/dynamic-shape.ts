import {
	closed,
	count,
	countFromZero,
	flag,
	listOf,
	mapOf,
	oneOf,
	text,
	thinking,
	tools,
} from "@piw/tasks/internal";
import * as v from "valibot";
import { fileRef, name } from "./field-shapes.ts";

export const outputProfile = oneOf([
	"candidate_findings_v1",
	"verification_result_v1",
	"coverage_assessment_v1",
	"generic_summary_v1",
	"synthesis_v1",
]);

export type OutputProfile = v.InferOutput<typeof outputProfile>;

const profile = v.optional(
	closed({
		agent: v.optional(text),
		model: v.optional(text),
		thinking: v.optional(thinking),
		tools: v.optional(tools),
		outputProfile: v.optional(outputProfile),
		maxRuntimeMs: v.optional(count),
	}),
);

const decisionLoop = closed({
	planner: profile,
	workerDefaults: profile,
	verifier: profile,
	synthesis: profile,
	allowedAgents: v.optional(listOf(text)),
	allowedTools: v.optional(tools),
	allowedOutputProfiles: v.optional(listOf(outputProfile)),
	maxDecisionRounds: v.optional(count),
	maxActionsPerRound: v.optional(count),
	repair: v.optional(closed({ maxAttempts: v.optional(countFromZero) })),
	stateIndex: v.optional(
		closed({ maxFindings: v.optional(count), requiredFindingIds: v.optional(listOf(text)) }),
	),
	stopPolicy: v.optional(
		closed({
			failOnInvalidDecision: v.optional(flag),
			maxStalls: v.optional(count),
			requireSynthesisAction: v.optional(flag),
			failOnDroppedRequiredBranch: v.optional(flag),
		}),
	),
});

export const dynamicShape = closed({
	uses: fileRef("mjs"),
	mode: v.optional(oneOf(["graph-splice"])),
	permissions: v.optional(
		closed({
			approval: v.optional(oneOf(["auto", "ask"])),
			allowDynamicRoles: v.optional(flag),
			allowDynamicTools: v.optional(flag),
		}),
	),
	budget: v.optional(
		closed({
			maxAgents: v.optional(count),
			maxConcurrency: v.optional(count),
			maxRuntimeMs: v.optional(count),
			maxNestedWorkflowDepth: v.optional(count),
			maxGraphMutations: v.optional(count),
			maxHelperRuns: v.optional(count),
		}),
	),
	helpers: v.optional(
		mapOf(
			name,
			closed({
				uses: fileRef("mjs"),
				inputSchema: v.optional(fileRef("json")),
				outputSchema: v.optional(fileRef("json")),
				idempotent: v.optional(flag),
			}),
		),
	),
	workflows: v.optional(mapOf(name, closed({ uses: fileRef("json") }))),
	decisionLoop: v.optional(decisionLoop),
});

export type DynamicSpec = v.InferOutput<typeof dynamicShape>;
