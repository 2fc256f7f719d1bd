import { hasEnded, type PlanChange } from "@piw/engine";
import { leadKey, type Stage } from "../compile/compiled.ts";
import { waitsFor } from "../compile/outline.ts";
import { holds } from "../conditions.ts";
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
	const failed = stage.partial
		? undefined
		: awaited.find(({ task }) => task.status !== "completed");
	if (failed) {
		const message = `${failed.task.key} did not complete.`;
		return { type: "skip", key, detail: "skipped_after_dependency_failure", message };
	}
	if (!stage.when || holds(stage.when, controlOf)) return undefined;
	return { type: "skip", key, detail: SKIPPED_BY_CONDITION };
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
