import { hasEnded, type PlanChange, type Task } from "@piw/engine";
import { leadKey, type Stage } from "../compile/compiled.ts";
import { waitsFor } from "../compile/outline.ts";
import type { StageRun } from "./stage-run.ts";

export const CANCELLED_BY_FAIL_FAST = "fail_fast_cancelled";

/** Cancels what `failFast` gives up on when a task of `stage` has failed. */
export function failFast(run: StageRun, stage: Stage, failed: Task): PlanChange[] {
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
