import { isSkippedOnRequest, type JsonValue, type Task } from "@piw/engine/internal";
import type { CompiledAgent, Member } from "@piw/tasks/internal";

/** The `data` of a task. This is a stored format. */
export type TaskData = {
	item?: JsonValue;
	round?: number;
	/** Replaces the sources of its stage, or with `inherits` adds to them. */
	sources?: Member[];
	inherits?: boolean;
	/** On a task that a controller made, since its stage has no agent of its own. */
	agent?: Pick<CompiledAgent, "name" | "file" | "roles" | "maxRuntimeMs" | "tools">;
};

export const SKIPPED_BY_CONDITION = "skipped_by_condition";

export function dataOf(task: Pick<Task, "data">): TaskData {
	return (task.data ?? {}) as TaskData;
}

export function isPassedOver(task: Task): boolean {
	return task.status === "skipped" && task.statusDetail === SKIPPED_BY_CONDITION;
}

/** An item that someone skipped, so that the rest of its fan-out could go on without it. */
export function isLeftOut(task: Task): boolean {
	return isSkippedOnRequest(task) && dataOf(task).item !== undefined;
}

export function succeeded(task: Task): boolean {
	return task.status === "completed" || isPassedOver(task);
}

/** Whether a resume should give the task another try. */
export function fellShort(task: Task): boolean {
	return !succeeded(task) && task.status !== "pending" && task.status !== "superseded";
}

export function isLive(task: Task | undefined): task is Task {
	return task !== undefined && task.status !== "superseded";
}

export const CANCELLED_BY_FAIL_FAST = "fail_fast_cancelled";

type TaskState = Pick<Task, "status" | "statusDetail">;

export function statusOf(task: TaskState): string {
	return task.statusDetail === CANCELLED_BY_FAIL_FAST ? "interrupted" : task.status;
}

/** A run's `taskSummary`. The usual statuses are there even when no task has them. */
export function countByStatus(tasks: readonly TaskState[]): Record<string, number> {
	const usual = ["pending", "running", "blocked", "completed", "failed", "skipped", "interrupted"];
	const counts: Record<string, number> = Object.fromEntries(usual.map((name) => [name, 0]));
	for (const status of tasks.map(statusOf)) counts[status] = (counts[status] ?? 0) + 1;
	return { ...counts, total: tasks.length };
}
