import { type JsonValue, messageOf, type Task } from "@piw/engine/internal";
import { changesOf, outputOf, type StageTaskOutput } from "@piw/tasks/internal";
import { leadKey } from "../compile/compiled.ts";
import { callAside } from "../steps/helper-step.ts";
import { Sources } from "../steps/sources.ts";
import type { StageRun } from "../steps/stage-run.ts";
import { isPassedOver } from "../steps/task-state.ts";
import { skipStage } from "./gate.ts";

/** A pause waits for them. */
const MAX_RUNTIME_MS = 60_000;

/**
 * Calls the `interim` helpers that a pausing run has not reached, on what is finished, and gives the
 * last one's control. No task changes, so each is called again when the run gets there.
 */
export async function interimResult(
	run: StageRun,
	signal: AbortSignal,
): Promise<JsonValue | undefined> {
	const { context, workflow } = run;
	const assumed = new Map<string, Task>();
	const taskOf = (key: string): Task | undefined => assumed.get(key) ?? context.task(key);
	const assume = (task: Task, output: StageTaskOutput): void =>
		void assumed.set(task.key, { ...task, status: "completed", output });
	let result: JsonValue | undefined;
	for (const stage of workflow.stages) {
		const lead = context.task(leadKey(stage));
		if (!lead || outputOf(lead) || isPassedOver(lead)) continue;
		const members = stage.kind === "foreach" ? run.childrenOf(lead.key).map(({ key }) => key) : [];
		if (members.length > 0) assume(lead, { control: {}, analysis: "", refs: [], members });
		if (stage.kind !== "support" || !stage.interim) continue;
		const sources = new Sources(workflow, taskOf);
		if (skipStage(sources, { ...stage, partial: true })) continue;
		// It would need a worktree, with changes that may be only half made.
		if (stage.worktree || changesOf(context.tasks()).length > 0) continue;
		const limit = AbortSignal.timeout(Math.min(stage.maxRuntimeMs, MAX_RUNTIME_MS));
		try {
			const output = await callAside(
				{ ...run, sources },
				stage,
				lead,
				AbortSignal.any([signal, limit]),
			);
			assume(lead, output);
			result = output.control;
		} catch (error) {
			if (signal.aborted) return undefined;
			run.host.onWarning?.(
				`${stage.id} could not report what there is so far: ${messageOf(error)}`,
			);
			return undefined;
		}
	}
	return result;
}
