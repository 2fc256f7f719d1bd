import { messageOf } from "@piw/engine/internal";
import {
	type AgentDefinition,
	type AgentFolders,
	type CompiledAgent,
	canWrite,
	DEFAULT_CEILING,
	DEFAULT_MAX_RUNTIME_MS,
	firstChoice,
	hasShell,
	listAgents,
	type Placement,
	type PreparedAgent,
	prepareAgent,
	quote,
	selectTools,
	suggest,
	type TaskHost,
} from "@piw/tasks/internal";
import type { AgentChoice } from "../source/options.ts";
import type { Script, ScriptIssue } from "../source/script.ts";

function builtIn(name: string, systemPrompt: string, readOnly: boolean): AgentDefinition {
	return { name, aliases: [name], scope: "bundled", file: "", systemPrompt, readOnly };
}

const GENERAL = builtIn("general-purpose", "", false);

const BUILT_IN = [
	GENERAL,
	builtIn(
		"Explore",
		"Search and read the project to answer the question. Name the files and lines that you rely on.",
		true,
	),
	builtIn(
		"Plan",
		"Study the project, and plan the work in steps. Name the files that each step would change.",
		true,
	),
];

type ScriptAgent = PreparedAgent & { placement: Placement };

function findAgent(defined: AgentDefinition[], name: string): AgentDefinition {
	const all = [...defined, ...BUILT_IN];
	const agent = all.find(({ aliases }) =>
		aliases.some((alias) => alias.toLowerCase() === name.toLowerCase()),
	);
	if (agent?.problem)
		throw new Error(`The agent in ${agent.file} cannot be used: ${agent.problem}`);
	if (agent) return agent;
	const hint =
		suggest(
			name,
			all.flatMap(({ aliases }) => aliases),
		) || " Write one in .pi/agents.";
	throw new Error(`There is no agentType ${quote(name)}.${hint}`);
}

function compile(
	agent: AgentDefinition,
	{ model, effort, isolation, runsOn }: AgentChoice,
): CompiledAgent {
	const { name, file, readOnly, systemPrompt, systemPromptMode, maxTurns } = agent;
	const lists = agent.tools || readOnly ? [] : [DEFAULT_CEILING];
	const { tools = [], fallbacks, errors } = selectTools(agent, lists, readOnly);
	const kit = { tools, fallbackTools: fallbacks };
	const unknown = tools.find(({ classification }) => !classification);
	const refusal =
		errors[0]?.message ??
		(unknown && `what its tool ${quote(unknown.name)} can do is unknown.`) ??
		(agent.approvalMode === "on-request" &&
			canWrite(kit) &&
			"it needs a person's approval to run.");
	if (refusal) throw new Error(`A script cannot use the agent in ${file}: ${refusal}`);
	const isIsolated = isolation || agent.isolation || (readOnly && hasShell(kit));
	return {
		...{ name, file, systemPrompt, systemPromptMode, maxTurns },
		...kit,
		...(readOnly && canWrite(kit) && { readOnly }),
		...(isIsolated && { worktree: { fromUpstream: false } }),
		...(runsOn && { runsOn }),
		inheritProjectContext: agent.inheritProjectContext,
		inheritSkills: agent.inheritSkills,
		pinned: firstChoice([{ model, thinking: effort === "max" ? "xhigh" : effort }, agent]),
		roles: [],
		maxRuntimeMs: DEFAULT_MAX_RUNTIME_MS,
	};
}

/** The agents that a script's text names, and that could not run. It asks no worker about models. */
export async function missingAgents(
	{ file, choices }: Script,
	folders: AgentFolders,
): Promise<ScriptIssue[]> {
	const defined = await listAgents(folders);
	return choices.flatMap(({ agentType, line }) => {
		try {
			if (agentType) compile(findAgent(defined, agentType), {});
			return [];
		} catch (error) {
			return { file, line, column: 1, message: messageOf(error) };
		}
	});
}

/** A run's agents. Each is set up once, when it is first asked for. */
export class Agents {
	readonly #host: TaskHost;
	readonly #folders: AgentFolders;
	readonly #prepared = new Map<string, ScriptAgent>();
	#defined: AgentDefinition[] | undefined;

	constructor(host: TaskHost, folders: AgentFolders) {
		this.#host = host;
		this.#folders = folders;
	}

	/** Rejects if the agent, its model or its worktree cannot be had. */
	async prepare(choice: AgentChoice): Promise<ScriptAgent> {
		if (this.#prepared.has(nameOf(choice))) return this.get(choice);
		const { agentType } = choice;
		if (agentType) this.#defined ??= await listAgents(this.#folders);
		const agent = compile(agentType ? findAgent(this.#defined ?? [], agentType) : GENERAL, choice);
		const prepared = { ...(await prepareAgent(this.#host, agent)), placement: agent };
		if (agent.worktree && !this.#host.context.dryRun) await this.#host.worktrees().snapshot();
		this.#prepared.set(nameOf(choice), prepared);
		return prepared;
	}

	/** One that has been prepared. */
	get(choice: AgentChoice): ScriptAgent {
		return this.#prepared.get(nameOf(choice)) as ScriptAgent;
	}
}

function nameOf({ agentType, model, effort, isolation, runsOn }: AgentChoice): string {
	return JSON.stringify([agentType, model, effort, isolation, runsOn]);
}
