import type {
	RunSummary,
	RunView,
	TaskDetail,
	TraceEvent,
	TranscriptTurn,
} from "@piw/engine/internal";
import type { WorkflowUpdateRecord } from "@piw/updates-core";

/** Where the board and the report read runs from. An engine's `runs` fits. */
export interface RunSource {
	/** Newest first. */
	list(options: { limit: number }): RunSummary[];
	summary(runId: string): RunSummary;
	view(runId: string): RunView;
	task(runId: string, taskId: string): TaskDetail;
	/** An agent's conversation, oldest turn first. */
	turns(runId: string, taskId: string, options?: { after?: number }): TranscriptTurn[];
	/** The reply that a running task is streaming. */
	draft(runId: string, task: TaskDetail): string;
	/** The events after the given `seq`, oldest first. */
	events(runId: string, options: { after: number; limit: number }): TraceEvent[];
	/** The latest `limit` records, oldest first. */
	updateHistory(runId: string, type: string, key: string, limit: number): WorkflowUpdateRecord[];
	document(runId: string, name: string): string | undefined;
	documentNames(runId: string, prefix: string): string[];
	/** Changes whenever anything is committed. Compared with `===`. */
	version(): unknown;
}
