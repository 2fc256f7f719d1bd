import type { Outline, PlannedWork, RunView } from "@piw/engine";
import type { PreviewOptions } from "@piw/stages";
import { renderPreview } from "@piw/views";
import { type CommandContext, type CommandResult, ok } from "../commands/command.ts";
import { notesOf } from "./notes.ts";
import { settingsOf, stageHostFor, workerFor } from "./wiring.ts";

type PreviewTask = PlannedWork & { key: string; why: string };

const STRUCTURAL = ["include", "exit"];

/** Of a graph, only the next step is sure. The others depend on the routes that it takes. */
function stepsAhead({ groups, edges }: Outline, from: string | undefined): PreviewTask[] {
	const routes = Map.groupBy(edges, (edge) => edge.from);
	const ahead = new Set(routes.get(from ?? "")?.map(({ to }) => to));
	for (const id of ahead) for (const { to } of routes.get(id) ?? []) ahead.add(to);
	return groups
		.filter(({ id, kind }) => ahead.has(id) && !STRUCTURAL.includes(kind))
		.map(({ id }) => ({
			key: id,
			group: id,
			action: "unknown",
			why: "it runs if a route leads to it",
			unexpanded: true,
		}));
}

export function planGraphRerun(outline: Outline): PreviewTask[] {
	const group = outline.groups[0]?.id ?? "";
	const why = "a graph runs again from its start";
	return [{ key: `${group}#1`, group, action: "run", why }, ...stepsAhead(outline, group)];
}

export function planGraphResume({ tasks, outline }: RunView): PreviewTask[] {
	const last = tasks.at(-1);
	const steps = tasks
		.filter(({ structural }) => !structural)
		.map(({ key, group, status, attempts }): PreviewTask => {
			if (key !== last?.key || status === "completed") {
				return { key, group, action: "reuse", why: "it is finished" };
			}
			const unfinished = attempts > 0 ? "it was cut short" : "it has not run yet";
			return { key, group, action: "run", why: status === "failed" ? "it failed" : unfinished };
		});
	return [...steps, ...stepsAhead(outline, last?.group)];
}

export async function planStages(
	context: CommandContext,
	runId: string,
	rerun?: PreviewOptions["rerun"],
): Promise<PreviewTask[]> {
	const { previewStageRun } = await import("@piw/stages");
	const { web } = await stageHostFor(context, await settingsOf(context));
	const worker = await workerFor(context, notesOf(context.project, runId).worker);
	return previewStageRun(context.project.engine.runs, runId, { worker, web, rerun });
}

/** `rerunOutline` is the workflow's shape now, when the work is that of a new run. */
export function previewResult(
	{ project, style }: CommandContext,
	runId: string,
	work: PreviewTask[],
	rerunOutline?: Outline,
): CommandResult {
	const options = rerunOutline && { rerun: true, outline: rerunOutline };
	const preview = {
		tasks: work.map(({ key, action, why }) => ({ key, action, why })),
		forecast: project.engine.runs.forecast(runId, work, options),
	};
	return ok(preview, renderPreview(preview, style));
}
