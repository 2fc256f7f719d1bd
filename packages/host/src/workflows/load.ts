import { join } from "node:path";
import type { Outline } from "@piw/engine";
import type { StageFolders, StageWorkflow } from "@piw/stages";
import { BUNDLED_AGENTS_DIR, BUNDLED_KIT_DIR } from "@piw/workflows";
import type { CommandContext } from "../commands/command.ts";
import type { GraphWorkflow } from "../kinds/graph-loader.ts";
import { findWorkflow, type ResolvedWorkflowRef } from "../kinds/lookup.ts";
import { requireConsent } from "../project/consent.ts";
import type { Folders } from "../project/folders.ts";

export type LoadedWorkflow = { name: string; path: string; outline: Outline } & (
	| { kind: "graph"; graph: GraphWorkflow }
	| { kind: "stages"; stages: StageWorkflow }
);

export function agentFoldersOf({ cwd, agentDir, ignoreProject }: Folders): StageFolders {
	const userAgentsDir = join(agentDir, "agents");
	return {
		cwd,
		ignoreProject,
		userAgentsDir,
		bundledAgentsDir: BUNDLED_AGENTS_DIR,
		kitDir: BUNDLED_KIT_DIR,
	};
}

/** Loading a graph runs its code, so that takes consent. Loading a spec runs nothing. */
export async function loadWorkflow(
	context: CommandContext,
	found: string | Pick<ResolvedWorkflowRef, "kind" | "specPath">,
): Promise<LoadedWorkflow> {
	const { project } = context;
	const { kind, specPath: path } =
		typeof found === "string" ? await findWorkflow(project, found) : found;
	if (kind === "stages") {
		const { loadStageWorkflow } = await import("@piw/stages");
		const stages = await loadStageWorkflow(path, agentFoldersOf(project));
		return { kind, name: stages.name, path, outline: stages.outline, stages };
	}
	const { loadGraph } = await import("../kinds/graph-loader.ts");
	const graph = await loadGraph(project, path, (file) => requireConsent(context, file, path));
	return { kind, name: graph.definition.name, path, outline: graph.outline, graph };
}
