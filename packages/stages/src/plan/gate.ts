import { hasEnded, type PlanChange } from "@piw/engine";
import type { Task } from "@piw/engine/internal";
import { outputOf, type Source } from "@piw/tasks/internal";
import { leadKey, type Stage } from "../compile/compiled.ts";
import { waitsFor } from "../compile/outline.ts";
import { holds, leavesOf } from "../spec/conditions.ts";
import type { Sources } from "../steps/sources.ts";
import type { StageRun } from "../steps/stage-run.ts";
import { CANCELLED_BY_FAIL_FAST, isLeftOut, SKIPPED_BY_CONDITION } from "../steps/task-state.ts";

export function allEnded(sources: Sources, stageIds: readonly string[]): boolean {
	return stageIds.every((id) => hasEnded(sources.lead(id)?.status ?? "pending"));
}

/** The change that skips a task because of its sources or its `when`, if either calls for one. */
export function skipFor(
	key: string,
	stage: Stage,
	awaited: readonly Source[],
	controlOf: Parameters<typeof holds>[1],
): PlanChange | undefined {
	const isWanted = !stage.when || holds(stage.when, controlOf);
	// A condition that was left without its answer by a failure must not pass for a success.
	const unanswered = leavesOf(isWanted ? undefined : stage.when).flatMap(({ stage: id = "" }) =>
		controlOf(id) === undefined ? id : [],
	);
	const failed = awaited.find(
		({ task }) =>
			task.status !== "completed" &&
			(!(stage.partial || isLeftOut(task)) || unanswered.includes(task.group)),
	);
	if (failed) {
		const message = `${failed.task.key} did not complete.`;
		return { type: "skip", key, detail: "skipped_after_dependency_failure", message };
	}
	return isWanted ? undefined : { type: "skip", key, detail: SKIPPED_BY_CONDITION };
}

/** Decides whether a stage is skipped, once the stages in `awaited` have ended. */
export function skipStage(
	sources: Sources,
	stage: Stage,
	awaited: readonly string[] = waitsFor(stage),
): PlanChange | undefined {
	const controlOf = (id: string) => outputOf(sources.lead(id))?.control;
	return skipFor(leadKey(stage), stage, sources.of(awaited).list, controlOf);
}

/** Cancels what `failFast` gives up on when a task of `stage` has failed. */
export function failFast(
	run: Pick<StageRun, "workflow" | "sources" | "childrenOf">,
	stage: Stage,
	failed: Task,
): PlanChange[] {
	const scope = run.workflow.failFast;
	if (!scope) return [];
	const downstream = new Set([stage.id]);
	const doomed: (Task | undefined)[] = [];
	for (const other of run.workflow.stages) {
		if (waitsFor(other).some((id) => downstream.has(id))) downstream.add(other.id);
		const isDescendant = other !== stage && downstream.has(other.id);
		const lead = run.sources.lead(other.id);
		if (!(isDescendant ? scope.descendants : scope.siblings) || !lead || hasEnded(lead.status))
			continue;
		for (const child of run.childrenOf(leadKey(other))) doomed.push(child);
		// The failed task's own stage ends by itself, so that a partial stage can use what it has.
		if (other !== stage) doomed.push(lead);
	}
	const message = `${failed.key} failed.`;
	return doomed.flatMap((task) =>
		task && !hasEnded(task.status)
			? { type: "cancel", key: task.key, detail: CANCELLED_BY_FAIL_FAST, message }
			: [],
	);
}
