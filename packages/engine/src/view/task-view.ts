import type { AttemptRow, TaskRow } from "@piw/store-sqlite";
import type { TaskStatus } from "../kernel/task.ts";
import { NO_USAGE, TaskRecord } from "../kernel/task-record.ts";
import type { AttemptView, RunSummary, TaskView } from "./run-view.ts";
import { toTime } from "./trace.ts";

export function toTaskView(row: TaskRow, run: RunSummary): TaskView {
	const task = TaskRecord.fromRow(row);
	const view: TaskView = {
		taskId: task.taskId,
		key: task.key,
		group: task.group,
		status: task.status,
		attempts: task.attempts,
		usage: task.usage,
	};
	if (task.statusDetail) view.statusDetail = task.statusDetail;
	// A task is only as alive as its run. A paused run may still hold its last step open.
	if (task.status === "running" && run.status !== "running") {
		view.status = "interrupted";
		view.statusDetail = run.reason?.code;
	}
	if (task.reused && task.status === "completed") view.reused = true;
	if (task.structural) view.structural = true;
	if (task.dependsOn) view.dependsOn = task.dependsOn;
	if (task.parent !== undefined) view.parent = task.parent;
	if (task.model) view.model = task.model;
	if (task.status !== "pending" && task.startedAt !== undefined) {
		view.attemptId = task.attemptId;
		view.startedAt = toTime(task.startedAt);
		if (task.finishedAt !== undefined) view.finishedAt = toTime(task.finishedAt);
	}
	if (task.error) view.error = task.error;
	if (task.activity && view.status === "running") {
		view.activity = { text: task.activity.text, at: toTime(task.activity.at) };
	}
	return view;
}

export function toHistory(row: TaskRow, earlier: AttemptRow[]): AttemptView[] {
	const latest = TaskRecord.fromRow(row).toAttemptRow();
	const rows = latest && latest.number !== earlier.at(-1)?.number ? [...earlier, latest] : earlier;
	return rows.map((attempt, index) => {
		// Each row holds the task's running total.
		const before = rows[index - 1] ?? NO_USAGE;
		return {
			attemptId: attempt.attemptId,
			...(attempt.model !== null && { model: attempt.model }),
			startedAt: toTime(attempt.startedAt),
			...(attempt.finishedAt !== null && { finishedAt: toTime(attempt.finishedAt) }),
			...(attempt.outcome !== null && { outcome: attempt.outcome as TaskStatus }),
			usage: { tokens: attempt.tokens - before.tokens, costUsd: attempt.costUsd - before.costUsd },
		};
	});
}
