import { findAgent } from "../compile/agent.ts";
import type { DynamicStage } from "../compile/compiled.ts";
import type { CompileContext, Position } from "../compile/context.ts";
import { compileInputs, compileOutput } from "../compile/data-rules.ts";
import type { Place } from "../spec/issues.ts";
import type { DynamicStageSpec } from "../spec/shape.ts";
import { chooseAgent } from "./agent-request.ts";

export const PROFILE_NAMES = ["planner", "workerDefaults", "verifier", "synthesis"] as const;

const WITHOUT_EFFECT = [
	["stateIndex", "requiredFindingIds"],
	["stopPolicy", "requireSynthesisAction"],
	["stopPolicy", "failOnDroppedRequiredBranch"],
] as const;

function checkDecisionLoop(context: CompileContext, stage: DynamicStage, at: Place): void {
	const loop = stage.dynamic.decisionLoop ?? {};
	for (const profile of PROFILE_NAMES.filter((name) => loop[name])) {
		const error = (_at: Place, message: string): void => context.error([...at, profile], message);
		chooseAgent({ ...context, error }, stage, { profile });
	}
	for (const [index, name] of (loop.allowedAgents ?? []).entries()) {
		findAgent(context, name, [...at, "allowedAgents", index]);
	}
	for (const [group, key] of WITHOUT_EFFECT) {
		if (key in (loop[group] ?? {})) context.warn([...at, group, key], "has no effect.");
	}
}

export async function compileDynamic(
	context: CompileContext,
	spec: DynamicStageSpec,
	position: Position,
): Promise<DynamicStage> {
	const { dynamic } = spec;
	const at = [...position.at, "dynamic"];
	const helperSchemas: DynamicStage["helperSchemas"] = {};
	for (const [name, helper] of Object.entries(dynamic.helpers ?? {})) {
		context.code(helper.uses, [...at, "helpers", name, "uses"]);
		for (const key of ["inputSchema", "outputSchema"] as const) {
			const ref = helper[key];
			if (ref) helperSchemas[ref] = await context.schema(ref, [...at, "helpers", name, key]);
		}
	}
	for (const [name, { uses }] of Object.entries(dynamic.workflows ?? {})) {
		context.file(uses, [...at, "workflows", name, "uses"]);
	}
	if (spec.output?.partial) {
		context.warn([...position.at, "output", "partial"], "has no effect on a dynamic stage.");
	}
	const stage: DynamicStage = {
		...position.base,
		kind: "dynamic",
		dynamic,
		codeHash: context.code(dynamic.uses, [...at, "uses"]),
		helperSchemas,
		defaults: position.layers[0]?.settings ?? {},
		agents: [...context.agents],
		inputs: compileInputs(context, spec, position),
		output: await compileOutput(context, spec.output, position.at),
	};
	if (stage.defaults.agent) findAgent(context, stage.defaults.agent, ["defaults", "agent"]);
	checkDecisionLoop(context, stage, [...at, "decisionLoop"]);
	return stage;
}
