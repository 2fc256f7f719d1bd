import { quote, suggest } from "@piw/tasks/internal";
import type { ControllerScope } from "../../compile/dynamic.ts";
import { agentFor, type Choice, enforceSwitches, profileOf } from "../../compile/dynamic.ts";
import type { OutputProfile } from "../../spec/dynamic-shape.ts";
import { loopConfig, type TaskAction } from "./rules.ts";

const USUAL = {
	add_work_item: { profile: "worker", outputProfile: "candidate_findings_v1" },
	verify: { profile: "verifier", outputProfile: "verification_result_v1" },
	synthesize: { profile: "synthesis", outputProfile: "synthesis_v1" },
} as const;

/** The id of the task that an action makes. */
export function idOf(action: TaskAction): string {
	return action.type === "add_work_item" ? action.workItemId : action.actionId;
}

/** Unless the spec lists more, a planner has only the agent that work goes to anyway. */
export function allowedAgents(scope: ControllerScope): string[] {
	return (
		scope.stage.dynamic.decisionLoop?.allowedAgents ?? [agentFor(scope, { profile: "worker" }).name]
	);
}

/** The most that an action's agent may have: its usual tools, within `allowedTools`. */
export function allowedTools(
	scope: ControllerScope,
	{ profile, agent }: Choice,
): { usual?: string[]; all: string[] } {
	const listed = scope.stage.dynamic.decisionLoop?.allowedTools?.map((tool) =>
		typeof tool === "string" ? tool : tool.name,
	);
	const own = agentFor(scope, { profile, agent }).tools?.map(({ name }) => name);
	if (!listed) return { usual: own, all: own ?? [] };
	return { usual: own?.filter((name) => listed.includes(name)) ?? [], all: listed };
}

function requireAmong(kind: string, name: string, allowed: readonly string[]): void {
	if (allowed.includes(name)) return;
	throw new Error(`the ${kind} ${quote(name)} is not allowed.${suggest(name, allowed)}`);
}

/** The agent, tools and output of an action. Throws if the spec does not allow them. */
export function choiceFor(
	scope: ControllerScope,
	action: TaskAction,
): Choice & { outputProfile: OutputProfile } {
	const { stage } = scope;
	const { profile, outputProfile: usualOutput } = USUAL[action.type];
	const agent = action.type === "add_work_item" ? action.agent : undefined;
	const asked = action.type === "synthesize" ? undefined : action.tools;
	enforceSwitches(stage, { agent, tools: asked });
	if (agent !== undefined) requireAmong("agent", agent, allowedAgents(scope));
	const { usual, all } = allowedTools(scope, { profile, agent });
	for (const name of asked ?? []) requireAmong("tool", name, all);
	if (action.outputProfile) {
		// The direct run's checks on sources go by profile, so a planner must not swap those.
		const isFixed = stage.isDirect && action.type !== "add_work_item";
		const profiles = isFixed ? [usualOutput] : loopConfig(stage.dynamic).allowedOutputProfiles;
		requireAmong("output profile", action.outputProfile, profiles);
	}
	const outputProfile =
		action.outputProfile ?? profileOf(stage, profile).outputProfile ?? usualOutput;
	const choice = { profile, agent, tools: asked ?? usual, outputProfile };
	agentFor(scope, choice);
	return choice;
}
