import type { JsonObject } from "./json.ts";
import type { RunReason, RunStatus, RunSummary } from "./run-view.ts";

/** A moment at which a person wants to be told: a run has stopped, or it asks something. */
export interface Notice
	extends Pick<RunSummary, "runId" | "workflow" | "title" | "conversationId" | "counts" | "usage"> {
	/** The same each time that it is delivered. */
	id: string;
	event: Exclude<RunStatus, "running"> | "question";
	at: string;
	reason?: RunReason;
	question?: { id: string; text: string };
}

export const NOTICE_EVENTS: readonly string[] = [
	"run_completed",
	"run_failed",
	"run_timed_out",
	"run_cancelled",
	"run_blocked",
	"run_waiting",
	"run_paused",
	"run_interrupted",
	"question_asked",
];

/**
 * A nested run's stop is its parent's business. A parked run goes on elsewhere, and a turn is aborted
 * only by someone who is watching it.
 */
export function isNotice(
	run: { relation: string | null; dryRun: number },
	type: string,
	payload: JsonObject | undefined,
): boolean {
	if (!NOTICE_EVENTS.includes(type) || run.dryRun) return false;
	if (type === "question_asked") return true;
	return (
		run.relation !== "nested" && payload?.code !== "parked" && payload?.code !== "turn_aborted"
	);
}
