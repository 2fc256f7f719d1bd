import { type RunStatus, StoreError, WorkflowError } from "@piw/engine";
import { resumeRun } from "../operations/continue.ts";
import { selectRun } from "../operations/runs.ts";
import { notesOf } from "../runs/notes.ts";
import { planGraphResume, planStages, previewResult } from "../runs/preview.ts";
import { withNotes } from "../runs/wiring.ts";
import { BUDGET_FLAGS, FAIL_ON, OWN_RUN, PREVIEW, refuseFlags } from "../syntax/flags.ts";
import type { Command, CommandContext, CommandResult } from "./command.ts";
import { following } from "./outcome.ts";

const UNFINISHED: RunStatus[] = [
	"running",
	"paused",
	"blocked",
	"interrupted",
	"failed",
	"timed_out",
];

async function preview(context: CommandContext, runId: string): Promise<CommandResult> {
	const { project, flags } = context;
	refuseFlags(flags, ["fail-on"], "with --preview");
	const view = project.engine.runs.view(runId);
	if (!UNFINISHED.includes(view.status)) {
		throw new WorkflowError("wrong_status", `Cannot resume run ${runId}: it is ${view.status}.`);
	}
	const work =
		view.kind === "graph"
			? planGraphResume(view)
			: await planStages(withNotes(context, notesOf(project, runId)), runId);
	return previewResult(context, runId, work);
}

export const resume: Command = {
	name: "resume",
	summary: "Go on with a run, keeping what it finished",
	arguments: [OWN_RUN],
	flags: [PREVIEW, ...BUDGET_FLAGS, FAIL_ON],
	async run(context) {
		const { runs } = context.project.engine;
		const runId = selectRun(
			context,
			UNFINISHED,
			(run) => run.status !== "running" || !!runs.view(run.runId).pausing,
		);
		if (context.flags.preview) return preview(context, runId);
		const handle = await resumeRun(context, runId).catch((error) => {
			const isClaimed = error instanceof StoreError && error.code === "claimed";
			if (!isClaimed || runs.summary(runId).status !== "paused") throw error;
			throw new StoreError(
				"claimed",
				`Run ${runId} is paused in a Pi that still holds it. Type /workflow resume there, or free it first: ${context.project.commandPrefix} stop ${runId}`,
			);
		});
		return following(context, handle.runId, handle.done, "resume");
	},
};
