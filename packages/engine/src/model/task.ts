import { isJsonObject, type JsonValue } from "./json.ts";
import type { Usage } from "./usage.ts";

export type TaskStatus =
	| "pending"
	| "running"
	| "completed"
	| "failed"
	| "skipped"
	| "blocked"
	| "interrupted"
	| "cancelled"
	| "superseded";

export interface TaskDefinition {
	/** Stable within the run, and independent of timing. In `label~<12 hex digits>`, views find a label. */
	key: string;
	/** What people call it, where its key does not say. */
	label?: string;
	/** The id of the task's group in the outline, whose width it obeys. */
	group: string;
	/** Keys of tasks that must have ended first, in whatever way. They must exist already. */
	dependsOn?: string[];
	/** A pending parent is not ready until all its children have ended. */
	parent?: string;
	/** Bookkeeping, such as a fan-out's placeholder. It is left out of counts and forecasts. */
	structural?: boolean;
	/** The resolved model of a task that spends money. Budgets reserve its expected cost. */
	model?: string;
	/** Time awake allowed for each attempt. Absent means no limit. */
	timeoutMs?: number;
	/** An interrupted attempt goes on under its old id. */
	keepsAttemptId?: boolean;
	/** The plan's own description of the work. */
	data?: JsonValue;
}

export interface TaskFailure {
	message: string;
	stack?: string;
	/** The group whose result is at fault, if that is what blocks the task. */
	rerunFrom?: string;
}

export interface Task extends Readonly<TaskDefinition> {
	/** `task-N`, in order of creation. */
	readonly taskId: string;
	readonly status: TaskStatus;
	/** A code that refines the status, such as `timed_out`. */
	readonly statusDetail?: string;
	readonly error?: TaskFailure;
	/** Meaningful while the status is `completed`. */
	readonly output?: JsonValue;
	readonly inputHash?: string;
	/** The result came from another run. */
	readonly reused?: boolean;
	readonly attempts: number;
	/** The latest attempt's id and times. */
	readonly attemptId?: string;
	readonly startedAt?: number;
	readonly finishedAt?: number;
	/** Summed over all attempts. */
	readonly usage: Usage;
}

/** The name that its author gave a task, where the key is a hash. */
export function labelOf(key: string): string | undefined {
	return /^(.+)~[\da-f]{12}(#\d+)?$/.exec(key)?.[1];
}

const ITEM_FIELDS = ["path", "file", "name", "title", "label", "id"];

/** What people call a task, best first: its label, or its item's text, path, name or id. */
export function familiarNames({ label, data }: { label?: string; data?: JsonValue }): string[] {
	const item = isJsonObject(data) ? data.item : undefined;
	const values = isJsonObject(item) ? ITEM_FIELDS.map((field) => item[field]) : [item];
	return [label, ...values].flatMap((value) =>
		typeof value === "number" || (typeof value === "string" && value) ? String(value) : [],
	);
}

/** Whether a run that is nested under `nestedKey` belongs to the task with this key. */
export function isNestedIn(nestedKey: string | null, key: string): boolean {
	return nestedKey !== null && `${nestedKey}:`.startsWith(`${key}:`);
}

/** Whether dependents may go ahead. A blocked or interrupted task holds them back. */
export function hasEnded(status: TaskStatus): boolean {
	return (
		status === "completed" ||
		status === "failed" ||
		status === "skipped" ||
		status === "cancelled" ||
		status === "superseded"
	);
}
