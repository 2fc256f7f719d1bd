import type { EventRow, UpdateRow } from "@piw/store-sqlite/internal";
import type { WorkflowUpdateRecord } from "@piw/updates-core";
import type { TraceEvent } from "./run-view.ts";

export function toTime(ms: number): string {
	return new Date(ms).toISOString();
}

export function toUpdateRecord(runId: string, row: UpdateRow): WorkflowUpdateRecord {
	const { updateId, seq, nodeId, attemptId, type, key } = row;
	const data = JSON.parse(row.data);
	return { updateId, seq, at: toTime(row.at), runId, nodeId, attemptId, type, key, data };
}

/** An update's data is stored once, in its own row, and joins its event here. */
export function toTraceEvent(
	runId: string,
	row: EventRow & { group: string | null },
	update: UpdateRow | undefined,
): TraceEvent {
	return {
		seq: row.seq,
		at: toTime(row.at),
		scope: row.task === null ? "run" : "node",
		type: row.type,
		runId,
		...(row.group !== null && { nodeId: row.group, taskId: `task-${row.task}` }),
		...(row.attemptId !== null && { attemptId: row.attemptId }),
		payload: update
			? {
					updateId: update.updateId,
					type: update.type,
					key: update.key,
					data: JSON.parse(update.data),
				}
			: JSON.parse(row.payload ?? "{}"),
	};
}
