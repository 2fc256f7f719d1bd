import { existsSync } from "node:fs";
import { resolve } from "node:path";
import {
	type AgentSettings,
	type PlanContext,
	THINKING_LEVELS,
	type ThinkingLevel,
} from "@piw/engine/internal";
import type { Placement } from "../place/upstream.ts";
import type { AgentDefinition } from "./files.ts";
import type { ToolObject } from "./tools.ts";

export interface ModelChoice {
	model?: string;
	thinking?: ThinkingLevel;
}

/** Why an agent may not run as it is written. */
export interface Block {
	detail: "needs_attention" | "pending_approval";
	message: string;
}

/** An agent, with every choice about it made. This is a stored format. */
export interface CompiledAgent
	extends Placement,
		Pick<
			AgentDefinition,
			| "name"
			| "file"
			| "systemPrompt"
			| "systemPromptMode"
			| "inheritProjectContext"
			| "inheritSkills"
			| "maxTurns"
		> {
	/** What the workflow or the agent's file names. It beats the chat's current choice. */
	pinned: ModelChoice;
	/** Only in runs of store format 1, which go on with the models that they began with. */
	fallback?: ModelChoice;
	tools?: ToolObject[];
	fallbackTools: ToolObject[];
	/** Set only where it matters: on a read-only agent whose tools could write. */
	readOnly?: true;
	/** Where the workflow asks that it may also write. */
	writable?: string[];
	/** It gets no tool to publish updates with. */
	progressTool?: false;
	roles: string[];
	/** Relative to the project. */
	cwd?: string;
	maxRuntimeMs: number;
	block?: Block;
}

export const DEFAULT_MAX_RUNTIME_MS = 30 * 60_000;

/** The first model and the first thinking level among `choices`. `model:level` gives both. */
export function firstChoice(choices: readonly ModelChoice[]): ModelChoice {
	const result: ModelChoice = {};
	for (const { model, thinking } of choices) {
		const suffix = THINKING_LEVELS.find((level) => model?.endsWith(`:${level}`));
		result.thinking ??= thinking ?? (result.model === undefined ? suffix : undefined);
		result.model ??= suffix ? model?.slice(0, -suffix.length - 1) : model;
	}
	return result;
}

/** What the worker is asked for. `hosted` tools are ours, so it does not hear of them. */
export function workerSettings(
	context: Pick<PlanContext, "cwd" | "model" | "thinking">,
	current: ModelChoice,
	agent: CompiledAgent,
	hosted: ReadonlySet<string>,
): AgentSettings {
	const tools = agent.tools?.filter(({ name }) => !hosted.has(name));
	const optional = (tools ?? [])
		.filter((tool) => tool.optional)
		.map(({ name, fallbackTools = [] }) => [
			name,
			fallbackTools.filter((other) => !hosted.has(other)),
		]);
	const extensions = [...(tools ?? []), ...agent.fallbackTools]
		.flatMap((tool) => tool.extensions ?? [])
		// A path is relative to the project, wherever the task works.
		.map((source) =>
			existsSync(resolve(context.cwd, source)) ? resolve(context.cwd, source) : source,
		);
	const named = firstChoice([context, agent.pinned]);
	// The chat's thinking level goes with its model, or a run from the command line would differ.
	const chat = named.model === undefined || agent.fallback ? current : {};
	return {
		cwd: context.cwd,
		bounds: { asksToWrite: agent.writable },
		systemPrompt: agent.systemPrompt || undefined,
		systemPromptMode: agent.systemPromptMode,
		...firstChoice([named, chat, agent.fallback ?? {}]),
		tools: tools?.map(({ name }) => name),
		optionalTools: optional.length > 0 ? Object.fromEntries(optional) : undefined,
		extensions: extensions.length > 0 ? [...new Set(extensions)] : undefined,
		inheritProjectContext: agent.inheritProjectContext ?? true,
		inheritSkills: agent.inheritSkills ?? false,
	};
}
