import type { CompiledAgent, Place } from "@piw/tasks/internal";
import type { OutputProfile } from "../spec/dynamic-shape.ts";
import type { DynamicStageSpec, Settings } from "../spec/shape.ts";
import { compileAgent, findAgent } from "./agent.ts";
import type { CompiledWorkflow, DynamicStage } from "./compiled.ts";
import type { AgentContext, CompileContext, Layer, Position } from "./context.ts";
import { compileCodeOutput, compileInputs } from "./data-rules.ts";

export const PROFILE_NAMES = ["planner", "workerDefaults", "verifier", "synthesis"] as const;

const WITHOUT_EFFECT = [
	["stateIndex", "requiredFindingIds"],
	["stopPolicy", "requireSynthesisAction"],
	["stopPolicy", "failOnDroppedRequiredBranch"],
] as const;

type ProfileName = (typeof PROFILE_NAMES)[number] | "worker";

/** What a controller or its planner may choose of an agent. */
export interface Choice
	extends Pick<Settings, "agent" | "tools" | "readOnly" | "model" | "thinking" | "maxRuntimeMs"> {
	/** One of the spec's `roles`, or else another word for `agent`. */
	role?: string;
	/** Takes the settings of this name from `decisionLoop`. */
	profile?: ProfileName;
	/** Adds that profile's instructions and schema to the task. */
	outputProfile?: OutputProfile;
}

export function profileOf(
	{ dynamic }: Pick<DynamicStage, "dynamic">,
	name: Choice["profile"],
): Choice {
	return (name && dynamic.decisionLoop?.[name === "worker" ? "workerDefaults" : name]) ?? {};
}

/** Lays a request over its profile and the spec's defaults. Faults go to `context.error`. */
function chooseAgent(
	context: AgentContext,
	stage: Pick<DynamicStage, "dynamic" | "defaults">,
	choice: Choice,
): CompiledAgent {
	const { defaults, dynamic } = stage;
	const profile = profileOf(stage, choice.profile);
	const isRole = context.roles.some(({ name }) => name === choice.role);
	const named = choice.agent ?? (isRole ? undefined : choice.role);
	const usual = defaults.agent ?? "scout";
	const agent = named ?? profile.agent ?? usual;
	// A list of tools is written for one agent. Another starts from its own, and only borrows details.
	const tools =
		choice.tools ??
		(agent === (profile.agent ?? usual) ? profile.tools : undefined) ??
		(agent === usual ? defaults.tools : undefined) ??
		context.agents.find(({ aliases }) => aliases.includes(agent))?.tools;
	const details = [defaults.tools, dynamic.decisionLoop?.allowedTools, profile.tools];
	const layers: Layer["settings"][] = [
		// Listed tools alone then decide whether it needs a worktree.
		{ readOnly: tools && true, ...defaults, tools: undefined },
		{ ...profile, tools: tools && details.flatMap((list) => list ?? []) },
		{ ...choice, agent, tools, role: isRole ? choice.role : undefined },
	];
	return compileAgent(
		{ ...context, warn() {} },
		layers.map((settings) => ({ settings, at: [] })),
	);
}

/** A dynamic stage, in a run that goes on. */
export interface ControllerScope {
	run: { workflow: Pick<CompiledWorkflow, "roles"> };
	stage: DynamicStage;
}

/** Like `chooseAgent`, but while a run goes on, so it throws its faults. */
export function agentFor({ run, stage }: ControllerScope, choice: Choice): CompiledAgent {
	const error = (_at: unknown, message: string): never => {
		throw new Error(message);
	};
	const context = { agents: stage.agents, roles: run.workflow.roles, error, warn() {} };
	return chooseAgent(context, stage, choice);
}

/** Refuses a choice that the spec's permissions take away from a controller or its planner. */
export function enforceSwitches({ dynamic }: DynamicStage, choice: Choice): void {
	const { allowDynamicRoles = true, allowDynamicTools = true } = dynamic.permissions ?? {};
	if (!allowDynamicRoles && (choice.agent ?? choice.role) !== undefined) {
		throw new Error('allowDynamicRoles is false, so a request cannot name an "agent" or a "role".');
	}
	if (!allowDynamicTools && choice.tools !== undefined) {
		throw new Error('allowDynamicTools is false, so a request cannot list "tools".');
	}
}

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
		output: await compileCodeOutput(context, spec.output, position.at),
	};
	if (stage.defaults.agent) findAgent(context, stage.defaults.agent, ["defaults", "agent"]);
	checkDecisionLoop(context, stage, [...at, "decisionLoop"]);
	return stage;
}
