import { messageOf, TaskError } from "../errors.ts";
import type { JsonObject, JsonValue } from "../json.ts";
import type { Run } from "./run.ts";
import type { TaskDefinition, TaskFailure, TaskStatus } from "./task.ts";
import type { TaskRecord } from "./task-record.ts";

// Every change of a task's status goes through this file, which keeps the table, the trace and
// the next commit in step.

const MAX_OUTPUT_CHARS = 64 * 1024 * 1024;
const MAX_ERROR_CHARS = 8_000;
/** Marks a pending task whose last attempt was cut short. */
export const RESUMED = "resumed";

export type Outcome =
	| { status: "completed"; output: JsonValue; json: string; detail?: string; reused?: boolean }
	| {
			status: Exclude<TaskStatus, "pending" | "running" | "completed">;
			detail?: string;
			error?: TaskFailure;
	  };

export function completed(output: JsonValue, detail?: string): Outcome & { status: "completed" } {
	const json = JSON.stringify(output);
	if (json === undefined || json.length > MAX_OUTPUT_CHARS) {
		throw new TaskError(
			"invalid_output",
			"An output must be JSON of at most 64 MiB. Write large results to a file and return its path.",
		);
	}
	return { status: "completed", output, json, detail };
}

export function failed(error: unknown): Outcome {
	const message = messageOf(error).slice(0, MAX_ERROR_CHARS);
	// A task error is a verdict. Only what it wraps has a stack that says anything to an author.
	const origin = error instanceof TaskError ? error.cause : error;
	const stack = origin instanceof Error ? origin.stack?.slice(0, 2 * MAX_ERROR_CHARS) : undefined;
	const failure = stack ? { message, stack } : { message };
	return error instanceof TaskError
		? { status: error.status, detail: error.detail, error: failure }
		: { status: "failed", error: failure };
}

export function addTask(run: Run, definition: TaskDefinition): TaskRecord {
	const task = run.tasks.add(definition);
	task.statusDetail = undefined;
	task.error = undefined;
	task.nextHash = undefined;
	run.writer.touch(task, true);
	return task;
}

export function startTask(run: Run, task: TaskRecord): void {
	if (!(task.keepsAttemptId && task.statusDetail === RESUMED)) {
		task.attemptId = run.services.ids.attemptId();
	}
	task.attempts++;
	task.startedAt = Math.floor(run.services.clock.now());
	task.finishedAt = undefined;
	task.statusDetail = undefined;
	task.inputHash = undefined;
	task.reused = undefined;
	run.tasks.setStatus(task, "running");
	run.writer.touch(task);
	run.writer.event("task_started", task, undefined, task.startedAt);
}

/** Records how a task ended. If it is running, its attempt ends too. */
export function settleTask(run: Run, task: TaskRecord, outcome: Outcome): void {
	const now = Math.floor(run.services.clock.now());
	const attempt = run.attempts.get(task);
	if (attempt) task.finishedAt = now;
	task.statusDetail = outcome.detail;
	task.activity = undefined;
	if (outcome.status === "completed") {
		task.error = undefined;
		task.output = outcome.output;
		task.unsavedOutput = outcome.json;
		task.inputHash = task.nextHash;
		task.reused = outcome.reused;
	} else {
		task.error = outcome.error;
	}
	run.tasks.setStatus(task, outcome.status);
	run.writer.touch(task);
	run.writer.event(`task_${outcome.status}`, task, payloadOf(task), now);
	attempt?.end(outcome);
	run.onSettled(task);
}

export function supersedeTask(run: Run, task: TaskRecord): void {
	if (task.status === "superseded") return;
	closeAttempt(run, task, "superseded");
	settleTask(run, task, { status: "superseded" });
}

/** Makes a task pending again. Its last result stays, to be restored if its inputs prove equal. */
export function resetTask(run: Run, task: TaskRecord): void {
	closeAttempt(run, task, "retried");
	const cutShort = task.status === "interrupted" || task.status === "running";
	task.statusDetail = cutShort && task.attempts > 0 ? RESUMED : undefined;
	task.error = undefined;
	task.activity = undefined;
	task.nextHash = undefined;
	run.tasks.setStatus(task, "pending");
	run.writer.touch(task);
}

function closeAttempt(run: Run, task: TaskRecord, detail: string): void {
	if (run.attempts.get(task)) settleTask(run, task, { status: "interrupted", detail });
	const row = task.toAttemptRow();
	if (row) run.writer.push("attempts", row);
}

function payloadOf({ statusDetail, error, reused, status }: TaskRecord): JsonObject | undefined {
	const wasReused = reused && status === "completed";
	if (!statusDetail && !error && !wasReused) return undefined;
	return {
		...(statusDetail && { detail: statusDetail }),
		...(error && { error: error.message }),
		...(wasReused && { reused: true }),
	};
}
