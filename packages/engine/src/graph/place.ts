import type { Attempt, PlanContext } from "../model/plan.ts";
import type { AgentSettings, ToolUse } from "../model/port.ts";
import type { Graph } from "./compile.ts";
import type { AgentChoices } from "./types.ts";

// Where a graph's steps work, and as which agents.

export interface StepPlace {
	settings: Pick<AgentSettings, "cwd" | "checkout" | "original" | "env" | "bounds">;
	/** Await it before anything acts there. */
	beforeTool?(use: ToolUse): Promise<void>;
}

/** What a host lends to a graph that asks for a worktree. A rejection refuses the run. */
export type GraphWorktrees = (
	run: PlanContext,
	setup: string | undefined,
) => Promise<{
	/** Does one step's work there, and saves its changes. */
	run<T>(attempt: Attempt, work: (place: StepPlace) => Promise<T>): Promise<T>;
	close(): Promise<void>;
}>;

export function hasOwnAgent({ model, thinking, tools }: AgentChoices): boolean {
	return (model ?? thinking ?? tools) !== undefined;
}

/** The run's thinking level goes with the run's model. */
export function agentOf(
	run: Pick<PlanContext, "model" | "thinking">,
	{ model, thinking, tools }: AgentChoices,
): Pick<AgentSettings, "model" | "thinking" | "tools"> {
	return {
		model: model ?? run.model,
		thinking: thinking ?? (model ? undefined : run.thinking),
		...(tools && { tools: [...tools] }),
	};
}

/** Whether its steps need what a conversation that already has a model, tools and a folder cannot give. */
export function needsWorker({ workflow, stops }: Graph): boolean {
	const isOwn = stops
		.values()
		.some((stop) => "node" in stop && stop.node.nodeType === "agent" && hasOwnAgent(stop.node));
	return isOwn || Boolean(workflow.worktree);
}
