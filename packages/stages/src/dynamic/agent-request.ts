import * as v from "valibot";
import { compileAgent } from "../compile/agent.ts";
import type { CompiledAgent, DynamicStage, InputRules } from "../compile/compiled.ts";
import type { AgentContext, Layer } from "../compile/context.ts";
import type { Member, TaskData } from "../plan/result.ts";
import { outputProfile } from "../spec/dynamic-shape.ts";
import { ARTIFACT_NAMES, type ReadRule, readRule } from "../spec/field-shapes.ts";
import { quote, suggest } from "../spec/issues.ts";
import {
	closed,
	count,
	dotPath,
	flag,
	listOf,
	oneOf,
	stringOr,
	text,
	thinking,
	tools,
} from "../spec/shape-parts.ts";
import type { Execution } from "./execution.ts";
import type { AgentRequest } from "./types.ts";

const artifactRef = closed({
	kind: oneOf(["workflow-artifact-ref"]),
	name: text,
	options: v.optional(
		closed({
			required: v.optional(flag),
			include: v.optional(listOf(dotPath)),
			maxChars: v.optional(count),
		}),
	),
});

export const requestShape = closed({
	id: text,
	prompt: text,
	agent: v.optional(text),
	role: v.optional(text),
	profile: v.optional(oneOf(["planner", "worker", "workerDefaults", "verifier", "synthesis"])),
	tools: v.optional(tools),
	readOnly: v.optional(flag),
	model: v.optional(text),
	thinking: v.optional(thinking),
	maxRuntimeMs: v.optional(count),
	outputProfile: v.optional(outputProfile),
	inputs: v.optional(listOf(stringOr(text, artifactRef))),
	requiredReads: v.optional(listOf(stringOr(text, readRule))),
	dependsOn: v.optional(listOf(text)),
	branchId: v.optional(text),
	compact: v.optional(flag),
});

export type Choice = Omit<AgentRequest, "id" | "prompt">;

export function profileOf(
	{ dynamic }: Pick<DynamicStage, "dynamic">,
	name: Choice["profile"],
): Choice {
	return (name && dynamic.decisionLoop?.[name === "worker" ? "workerDefaults" : name]) ?? {};
}

/** Lays a request over its profile and the spec's defaults. Faults go to `context.error`. */
export function chooseAgent(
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
		// Its tools alone then decide whether it needs a worktree.
		{ readOnly: true, ...defaults, tools: undefined },
		{ ...profile, tools: tools && details.flatMap((list) => list ?? []) },
		{ ...choice, agent, tools, role: isRole ? choice.role : undefined },
	];
	return compileAgent(
		{ ...context, warn() {} },
		layers.map((settings) => ({ settings, at: [] })),
	);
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

/** Like `chooseAgent`, but while a run goes on, so it throws its faults. */
export function agentFor(
	{ run, stage }: Pick<Execution, "run" | "stage">,
	choice: Choice,
): CompiledAgent {
	const error = (_at: unknown, message: string): never => {
		throw new Error(message);
	};
	const context = { agents: stage.agents, roles: run.workflow.roles, error, warn() {} };
	return chooseAgent(context, stage, choice);
}

/** The task behind a name that a controller uses: one of its own, or one of the stage's sources. */
export function findSource(
	{ tasks, sources }: Execution,
	name: string,
): { name: string; key: string; isGenerated: boolean } | undefined {
	const source = sources.find(name) ?? sources.list.find(({ task }) => task.taskId === name);
	const key = tasks.find(name);
	if (source && (source.name === name || !key)) {
		return { name: source.name, key: source.task.key, isGenerated: false };
	}
	return key === undefined ? undefined : { name: key, key, isGenerated: true };
}

export function noSuchSource({ tasks, sources }: Execution, name: string): Error {
	const known = [
		...sources.list.map((source) => source.name),
		...tasks.orders().map(({ key }) => key),
	];
	return new Error(
		`${quote(name)} is neither a source of the stage nor an earlier request.${suggest(name, known)}`,
	);
}

/** Reads `SOURCE` or `SOURCE.artifact`. */
function splitArtifact(execution: Execution, name: string): ReadRule {
	const artifact = ARTIFACT_NAMES.find((suffix) => name.endsWith(`.${suffix}`));
	return artifact && !findSource(execution, name)
		? { source: name.slice(0, -artifact.length - 1), artifact }
		: { source: name, artifact: "control" };
}

/** What a generated task waits for, receives and must read. It can name only what came before it. */
export function wireInputs(
	execution: Execution,
	request: AgentRequest,
): { dependsOn: string[]; data: TaskData; rules: InputRules } {
	const inherits = request.inputs === undefined;
	const base = inherits ? execution.stage.inputs : { artifactAccess: true, requiredReads: [] };
	const rules: InputRules = structuredClone(base);
	const members = new Map<string, Member>();
	const dependsOn = new Set<string>();
	const receive = (name: string): string => {
		const source = findSource(execution, name);
		if (!source) throw noSuchSource(execution, name);
		if (source.isGenerated) dependsOn.add(source.key);
		if (source.isGenerated || !inherits)
			members.set(source.key, { name: source.name, key: source.key });
		return source.name;
	};

	for (const input of request.inputs ?? []) {
		const { name, options = {} } = typeof input === "string" ? { name: input } : input;
		const read = splitArtifact(execution, name);
		if (options.required === false && !findSource(execution, read.source)) continue;
		const source = receive(read.source);
		if (options.required) rules.requiredReads.push({ ...read, source });
		if (!options.include && !options.maxChars) continue;
		const include = new Set([...(rules.projection?.include ?? []), ...(options.include ?? ["$"])]);
		const maxChars = Math.max(rules.projection?.maxChars ?? 0, options.maxChars ?? 0) || undefined;
		rules.projection = { include: [...include], maxChars };
	}
	for (const name of request.dependsOn ?? []) {
		if (findSource(execution, name)) receive(name);
		else if (execution.tasks.keyFor(name) === execution.tasks.keyFor(request.id)) {
			throw new Error(`${quote(name)} cannot depend on itself.`);
		} else {
			const { message } = noSuchSource(execution, name);
			throw new Error(
				`${message} The agents of one ctx.parallel may depend on each other, but not in a cycle.`,
			);
		}
	}
	for (const entry of request.requiredReads ?? []) {
		const read = typeof entry === "string" ? splitArtifact(execution, entry) : entry;
		rules.requiredReads.push({ ...read, source: receive(read.source) });
	}
	return { dependsOn: [...dependsOn], data: { sources: [...members.values()], inherits }, rules };
}
