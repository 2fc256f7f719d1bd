import { messageOf, type RunStatus } from "@piw/engine";
import { selectRun } from "../operations/runs.ts";
import { runFolderOf } from "../runs/folder.ts";
import { OWN_RUN } from "../syntax/flags.ts";
import type { Command } from "./command.ts";
import { statusResult } from "./outcome.ts";

function control(name: "pause" | "stop" | "cancel", summary: string, from: RunStatus[]): Command {
	return {
		name,
		summary,
		arguments: [OWN_RUN],
		async run(context) {
			const { engine } = context.project;
			const runId = selectRun(context, from);
			const { kind, status } = engine.runs.summary(runId);
			await engine[name](runId);
			// A run's folder is kept up by its owner, and this one had none.
			if (kind === "stages" && status !== "running") {
				const { exportStageRun } = await import("@piw/stages");
				await exportStageRun(engine.runs, runId, runFolderOf(context.project, runId)).catch(
					(error) => context.log(`The run's folder could not be updated: ${messageOf(error)}`),
				);
			}
			return statusResult(context, engine.runs.view(runId));
		},
	};
}

const STOPPABLE: RunStatus[] = ["running", "paused", "blocked", "interrupted"];

export const pause = control("pause", "Let running tasks finish, and start no more", ["running"]);
export const stop = control("stop", "Abort running tasks, leaving the run resumable", STOPPABLE);
export const cancel = control("cancel", "End a run for good", [...STOPPABLE, "waiting"]);
