import type { JsonValue, ThinkingLevel } from "@piw/engine";
import type { StageWorkflow } from "@piw/stages";
import { sourceOf } from "../operations/continue.ts";
import { selectRun } from "../operations/runs.ts";
import { fingerprintTree, startRun } from "../operations/start.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import { notesOf } from "../runs/notes.ts";
import { planGraphRerun, planStages, previewResult } from "../runs/preview.ts";
import { withNotes } from "../runs/wiring.ts";
import {
	AGENT_FLAGS,
	BUDGET_FLAGS,
	DETACH,
	FAIL_ON,
	PREVIEW,
	RUN,
	refuseFlags,
	textFlag,
} from "../syntax/flags.ts";
import { loadWorkflow } from "../workflows/load.ts";
import type { Command, CommandContext } from "./command.ts";

async function forcedStages(
	from: string | undefined,
	{ outline }: StageWorkflow,
): Promise<string[]> {
	if (from === undefined) return [];
	const ids = outline.groups.map(({ id }) => id);
	if (!ids.includes(from)) {
		const hint = (await didYouMean(from, ids)) || ` The stages are ${ids.join(", ")}.`;
		throw usageError(`--from: there is no stage "${from.slice(0, 80)}".${hint}`);
	}
	return ids.filter((id) => id === from || id.startsWith(`${from}.`));
}

/** Results are reused from the whole line of reruns, so each one's tree counts. */
async function warnOfChangedTree(
	{ project, log }: CommandContext,
	runId: string,
	workflow: StageWorkflow,
): Promise<void> {
	const now = await fingerprintTree(project, workflow);
	const all = new Map(project.engine.runs.list().map((run) => [run.runId, run]));
	for (let run = all.get(runId); run && now; ) {
		const { tree = now } = notesOf(project, run.runId);
		if (tree !== now) {
			return log(
				`Warning: the git working tree has changed since run ${run.runId}, and reused tasks will not see that. To redo a stage, add --from <stage>.`,
			);
		}
		const hasReused = project.engine.runs.view(run.runId).tasks.some(({ reused }) => reused);
		run = hasReused && run.relation === "rerun" ? all.get(run.parentRunId ?? "") : undefined;
	}
}

export const rerun: Command = {
	name: "rerun",
	summary: "Run the workflow as it is now, reusing unchanged tasks",
	arguments: [RUN],
	flags: [
		{ name: "from", value: "STAGE", help: "Redo this stage, and whatever then changes" },
		PREVIEW,
		...AGENT_FLAGS,
		...BUDGET_FLAGS,
		DETACH,
		FAIL_ON,
	],
	async run(given) {
		const runId = selectRun(given);
		const notes = notesOf(given.project, runId);
		const context = withNotes(given, notes);
		const { project, flags } = context;
		const { kind, budget, dryRun, relation, parentRunId } = project.engine.runs.view(runId);
		if (relation === "nested") {
			throw usageError(`Run ${runId} is nested in ${parentRunId}. Rerun that run instead.`);
		}
		if (kind === "graph") refuseFlags(flags, ["from"], "on a graph, which reruns from its start");
		if (flags.preview) refuseFlags(flags, ["detach", "fail-on"], "with --preview");
		const workflow = await loadWorkflow(context, { kind, specPath: sourceOf(project, runId) });
		const setup = project.engine.runs.setup(runId);
		const model = textFlag(flags, "model") ?? setup.model;
		const thinking = (textFlag(flags, "thinking") as ThinkingLevel | undefined) ?? setup.thinking;
		const same = { model, thinking, budget, dryRun, worker: notes.worker };

		if (workflow.kind === "graph") {
			const { outline } = workflow;
			if (flags.preview) return previewResult(context, runId, planGraphRerun(outline), outline);
			return startRun(context, workflow, {
				...same,
				input: notes.input as JsonValue,
				rerun: { runId },
			});
		}
		const { stages } = workflow;
		const force = await forcedStages(textFlag(flags, "from"), stages);
		await warnOfChangedTree(context, runId, stages);
		if (flags.preview) {
			const work = await planStages(context, runId, { workflow: stages, force, model, thinking });
			return previewResult(context, runId, work, stages.outline);
		}
		return startRun(context, workflow, { ...same, input: setup.input, rerun: { runId, force } });
	},
};
