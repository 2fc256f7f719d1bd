import { hasEnded, type PlanChange } from "@piw/engine";
import { leadKey, type Stage } from "../compile/compiled.ts";
import { waitsFor } from "../compile/outline.ts";
import { holds, leavesOf } from "../conditions.ts";
import { outputOf, SKIPPED_BY_CONDITION } from "./result.ts";
import type { Source, Sources } from "./sources.ts";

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
			task.status !== "completed" && (!stage.partial || unanswered.includes(task.group)),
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
