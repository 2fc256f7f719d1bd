import { join } from "node:path";
import {
	isSkippedOnRequest,
	type PlanChange,
	pilotNotice,
	type RunReason,
	type Task,
} from "@piw/engine/internal";
import { changesOf, clip, lastOfEach, outputOf } from "@piw/tasks/internal";
import { pilotRecord } from "../steps/pilot.ts";
import type { StageRun } from "../steps/stage-run.ts";
import { isLive, isPassedOver, succeeded } from "../steps/task-state.ts";

type EndingRun = Pick<StageRun, "context" | "folder" | "sources" | "workflow">;

/** The last task with an output, in the last stage that was not passed over. */
function lastTask({ workflow, sources }: EndingRun): Task | undefined {
	const lead = workflow.stages
		.map(({ id, container }) => {
			const outermost = workflow.dags.find((dag) => dag.id === container?.split(".")[0]);
			return [sources.lead(outermost?.output ?? id), sources.lead(id)];
		})
		.map((leads) => leads.find((task) => task && !isPassedOver(task)))
		.findLast(Boolean);
	if (!lead || !outputOf(lead)) return undefined;
	const last = sources.of([lead.group]).list.findLast(({ task }) => outputOf(task));
	return last?.task ?? lead;
}

/** Where to read more than the digest. Most specs have their last agent write a report as its analysis. */
function whereToRead({ folder }: EndingRun, task: Task | undefined): string | undefined {
	const { control, analysis = "" } = outputOf(task) ?? {};
	if (typeof control?.reportPath === "string") return `Report: ${control.reportPath}`;
	if (!folder || !task || analysis.length <= String(control?.digest).length) return undefined;
	return `In full: ${join(folder, "tasks", task.taskId, "analysis.md")}`;
}

function explain(tasks: readonly Task[], failed: Task): RunReason {
	const peers = tasks.filter(({ group, structural }) => group === failed.group && !structural);
	const counted = peers.length > 1 ? peers : tasks.filter(({ structural }) => !structural);
	const done = counted.filter(succeeded).length;
	const where = peers.length > 1 ? ` in ${failed.group}` : "";
	// A count says nothing when the fault lies outside the tasks that it counts, as in a controller.
	const skipped = counted.filter(isSkippedOnRequest).length;
	const count =
		done < counted.length
			? `${done} of ${counted.length} tasks${where} completed${skipped ? `, ${skipped} skipped` : ""}. `
			: "";
	const why = failed.error?.message ?? failed.statusDetail ?? failed.status;
	return {
		code: isSkippedOnRequest(failed) ? "task_skipped" : "task_failed",
		message: `${count}${failed.key}: ${clip(why, 500)}`,
	};
}

/** A loop that gave up, with no stage of its own to deal with that. A dry run's answers are made up. */
function findUnmetLoop({ workflow, sources, context }: EndingRun): RunReason | undefined {
	for (const stage of context.dryRun ? [] : workflow.stages) {
		if (stage.kind !== "loop" || stage.onExhausted) continue;
		const { status = "completed", summary } = outputOf(sources.lead(stage.id))?.control ?? {};
		if (status === "completed") continue;
		return { code: "loop_unmet", message: `${summary} Its "until" was never met.` };
	}
	return undefined;
}

function end(
	{ context, workflow }: EndingRun,
	change: Extract<PlanChange, { type: "end" }>,
	details: (string | undefined)[] = [],
): PlanChange[] {
	if (context.conversationId === undefined || context.summary().relation === "nested")
		return [change];
	const label = context.dryRun ? "Dry run of" : "Workflow";
	const head = `${label} ${workflow.name} (${context.runId}): ${change.status}.`;
	const message = [head, change.reason?.message, ...details].filter(Boolean).join("\n");
	return [{ type: "notify", key: `end:${context.clock.now()}`, kind: "final", message }, change];
}

export function endBlocked(run: EndingRun, task: Task): PlanChange[] {
	const { key, statusDetail: code = "blocked" } = task;
	const { message = code, rerunFrom } = task.error ?? {};
	const reason = {
		code,
		message: `${key}: ${message}`,
		task: key,
		...(rerunFrom && { rerunFrom }),
	};
	return end(run, { type: "end", status: "blocked", reason });
}

/** Ends a run in which nothing more can happen. */
export function endRun(run: EndingRun): PlanChange[] {
	const tasks = [...run.context.tasks()].filter(isLive);
	const blocked = tasks.find(({ status }) => status === "blocked");
	if (blocked) return endBlocked(run, blocked);

	const failed =
		tasks.find(({ status, structural }) => status === "failed" && !structural) ??
		tasks.find(({ status }) => status === "failed") ??
		tasks.find(isSkippedOnRequest) ??
		tasks.find((task) => !succeeded(task));
	const last = lastTask(run);
	const control = outputOf(last)?.control;
	const reason = failed ? explain(tasks, failed) : findUnmetLoop(run);
	const pilot = pilotRecord(run);
	const branches = lastOfEach(changesOf(tasks));
	const command = (verb: string): string => `/workflow ${verb} ${run.context.runId}`;
	return end(
		run,
		{
			type: "end",
			status: reason ? "failed" : "completed",
			reason,
			pilot,
			finalOutput: branches.length > 0 ? { worktrees: branches, ...control } : control,
		},
		[
			pilotNotice(run.context.runId, pilot),
			typeof control?.digest === "string" ? control.digest : undefined,
			whereToRead(run, last),
			branches.length > 0
				? `Its changes are not in the project's files yet. To see them: ${command("diff")}`
				: undefined,
			failed && !isSkippedOnRequest(failed)
				? `To retry what did not complete: ${command("resume")}`
				: undefined,
		],
	);
}
