import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { AgentSettings, AgentTool } from "@piw/engine";
import { firstChoice } from "../compile/agent.ts";
import type { CompiledAgent } from "../compile/compiled.ts";
import type { StageRun } from "../plan/stage-run.ts";

/** The agent's tools that run in this process. Each call gives them a fresh budget. */
export function hostTools(run: StageRun, agent: CompiledAgent): AgentTool[] {
	return run.web?.tools([...(agent.tools ?? []), ...agent.fallbackTools]) ?? [];
}

/** What the worker is asked for. `hosted` tools are ours, so it does not hear of them. */
export function workerSettings(
	run: StageRun,
	agent: CompiledAgent,
	hosted: ReadonlySet<string>,
): AgentSettings {
	const { request, context } = run;
	const current = { model: request.hostModel, thinking: request.hostThinking };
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
	return {
		cwd: context.cwd,
		systemPrompt: agent.systemPrompt || undefined,
		systemPromptMode: agent.systemPromptMode,
		...firstChoice([context, agent.pinned, current, agent.fallback]),
		tools: tools?.map(({ name }) => name),
		optionalTools: optional.length > 0 ? Object.fromEntries(optional) : undefined,
		extensions: extensions.length > 0 ? [...new Set(extensions)] : undefined,
		inheritProjectContext: agent.inheritProjectContext ?? true,
		inheritSkills: agent.inheritSkills ?? false,
	};
}
