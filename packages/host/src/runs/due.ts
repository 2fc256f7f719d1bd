import type { RunSummary } from "@piw/engine";
import type { Project } from "../project/folders.ts";
import { wasStartedHere } from "../project/origin.ts";

export interface DueRun {
	runId: string;
	/** From when, in milliseconds since the epoch. Zero for a run that can go on now. */
	atMs: number;
}

/** When a run may go on unasked, wherever it came from. Undefined if it waits for a person. */
export function dueAt({ engine }: Project, run: RunSummary): number | undefined {
	if (run.relation === "nested") return undefined;
	if (run.status === "interrupted") {
		return run.reason?.code === "parked" || run.reason?.code === "owner_died" ? 0 : undefined;
	}
	if (run.status !== "waiting") return undefined;
	const defaultsAt = engine.runs.view(run.runId).waitingOn?.decision?.defaultsAt;
	return defaultsAt === undefined ? undefined : Date.parse(defaultsAt);
}

/** The task of workflow code, if any, whose last two attempts both ended with their process. */
export function crashingTask({ engine: { runs } }: Project, runId: string): string | undefined {
	return runs.view(runId).tasks.find(({ taskId, status, attempts, model }) => {
		if (status !== "interrupted" || attempts < 2 || model) return false;
		const lastTwo = runs.task(runId, taskId).history.slice(-2);
		return lastTwo.every(({ outcome }) => outcome === undefined);
	})?.key;
}

export function dueRuns(project: Project, filter: { conversationId?: string } = {}): DueRun[] {
	return project.engine.runs
		.list({ ...filter, statuses: ["interrupted", "waiting"] })
		.reverse()
		.flatMap((run) => {
			const atMs = dueAt(project, run);
			const { runId } = run;
			return atMs !== undefined && wasStartedHere(project, runId) ? { runId, atMs } : [];
		});
}
