import type { RunHead, RunIdentity, RunRow } from "@piw/store-sqlite/internal";
import type { RunReason, RunRelation, RunStatus, RunSummary, WorkflowKind } from "./run-view.ts";
import { toTime } from "./trace.ts";
import { storedUsage } from "./usage.ts";

const OWNER_DIED: RunReason = {
	code: "owner_died",
	message: "The process that was running it died or stopped responding.",
};

/** `hasOwner` is asked only of a run that is stored as running. */
export function toSummary<Row extends RunIdentity & RunHead & Pick<RunRow, "continuedBy">>(
	row: Row,
	hasOwner: (row: Row) => boolean = () => true,
): RunSummary {
	const orphaned = row.status === "running" && !hasOwner(row);
	const status = orphaned ? "interrupted" : (row.status as RunStatus);
	const stored = status !== "running" && row.reason !== null && JSON.parse(row.reason);
	const reason: RunReason | false = orphaned ? OWNER_DIED : stored;
	return {
		runId: row.runId,
		workflow: row.workflow,
		kind: row.kind as WorkflowKind,
		...(row.title !== null && { title: row.title }),
		status,
		...(reason && { reason }),
		...(status === "running" && row.reason !== null && { pausing: JSON.parse(row.reason) }),
		...(row.parentRunId !== null && {
			parentRunId: row.parentRunId,
			relation: row.relation as RunRelation,
		}),
		...(row.continuedBy !== null && { continuedBy: row.continuedBy }),
		...(row.conversationId !== null && { conversationId: row.conversationId }),
		...(row.dryRun === 1 && { dryRun: true }),
		...(row.itemLimit && { limit: row.itemLimit }),
		...(row.kind === "graph" && { stepwise: true }),
		createdAt: toTime(row.createdAt),
		updatedAt: toTime(row.updatedAt),
		counts: {
			total: row.totalTasks,
			completed: row.completedTasks,
			failed: row.failedTasks,
			running: status === "running" ? row.runningTasks : 0,
		},
		usage: storedUsage(row),
	};
}
