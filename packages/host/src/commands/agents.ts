import type { AgentDefinition } from "@piw/stages";
import { safeLine } from "@piw/views";
import { shownPath } from "../project/folders.ts";
import { columns } from "../syntax/columns.ts";
import { agentFoldersOf } from "../workflows/load.ts";
import { type Command, ok } from "./command.ts";

type ListedAgent = Omit<AgentDefinition, "systemPrompt">;

function describe(agent: ListedAgent, file: string): string {
	const facts = {
		about: agent.description,
		problem: agent.problem,
		model: agent.model,
		thinking: agent.thinking,
		tools: `${agent.tools?.join(", ") ?? "Pi's defaults"}${agent.readOnly ? " (read-only)" : ""}`,
		file,
	};
	const rows = Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
	return [`${safeLine(agent.name, 80)} (${agent.scope})`, ...columns(rows, "  ")].join("\n");
}

export const agents: Command = {
	name: "agents",
	summary: "List the agents that stages can use",
	async run({ project }) {
		const { listAgents } = await import("@piw/stages");
		const found = await listAgents(agentFoldersOf(project));
		const all = found.map(({ systemPrompt: _, ...agent }): ListedAgent => agent);
		const blocks = all.map((agent) => describe(agent, shownPath(project, agent.file)));
		return ok({ agents: all }, blocks.join("\n\n") || "There are no agents.");
	},
};
