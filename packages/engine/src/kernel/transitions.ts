import type { Clock } from "../model/clock.ts";
import { messageOf, TaskError } from "../model/errors.ts";
import type { Ids } from "../model/ids.ts";
import type { JsonObject, JsonValue } from "../model/json.ts";
import type { TaskDefinition, TaskFailure, TaskStatus } from "../model/task.ts";
import type { TaskRecord } from "./task-record.ts";
import type { TaskTable } from "./task-table.ts";
import type { Recorder } from "./writer.ts";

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

/** Every change of a task's status. It keeps the table, the trace and the next commit in step. */
export class Transitions {
	readonly tasks: TaskTable;
	readonly #recorder: Recorder;
	readonly #clock: Clock;
	readonly #ids: Ids;
	readonly #onSettled: (task: TaskRecord) => void;
	readonly #running = new Map<TaskRecord, (outcome: Outcome) => void>();

	constructor(
		tasks: TaskTable,
		recorder: Recorder,
		{ clock, ids }: { clock: Clock; ids: Ids },
		onSettled: (task: TaskRecord) => void,
	) {
		this.tasks = tasks;
		this.#recorder = recorder;
		this.#clock = clock;
		this.#ids = ids;
		this.#onSettled = onSettled;
	}

	add(definition: TaskDefinition): TaskRecord {
		const task = this.tasks.add(definition);
		task.statusDetail = undefined;
		task.error = undefined;
		task.nextHash = undefined;
		// Without a hash, nothing says that a revived task is about the same thing.
		if (task.thread?.hash === undefined) task.thread = undefined;
		this.#recorder.touch(task, true);
		return task;
	}

	/** `endAttempt` is called once, when the task leaves `running`. */
	start(task: TaskRecord, endAttempt: (outcome: Outcome) => void): void {
		this.#running.set(task, endAttempt);
		if (!task.canContinue) task.thread = undefined;
		if (!(task.keepsAttemptId && task.statusDetail === RESUMED)) {
			task.attemptId = this.#ids.attemptId();
		}
		task.attempts++;
		task.runner = undefined;
		task.startedAt = Math.floor(this.#clock.now());
		task.waitedMs = undefined;
		task.finishedAt = undefined;
		task.statusDetail = undefined;
		task.inputHash = undefined;
		task.reused = undefined;
		this.tasks.setStatus(task, "running");
		this.#recorder.touch(task);
		this.#recorder.event("task_started", task, undefined, task.startedAt);
	}

	/** Records how a task ended. If it is running, its attempt ends too. */
	settle(task: TaskRecord, outcome: Outcome): void {
		const now = Math.floor(this.#clock.now());
		const endAttempt = this.#running.get(task);
		if (this.#running.delete(task)) task.finishedAt = now;
		task.statusDetail = outcome.detail;
		task.activity = undefined;
		if (outcome.status === "completed") {
			task.error = undefined;
			task.thread = undefined;
			task.output = outcome.output;
			task.unsavedOutput = outcome.json;
			task.inputHash = task.nextHash;
			task.reused = outcome.reused;
		} else {
			task.error = outcome.error;
		}
		this.tasks.setStatus(task, outcome.status);
		this.#recorder.touch(task);
		this.#recorder.event(`task_${outcome.status}`, task, payloadOf(task), now);
		endAttempt?.(outcome);
		this.#onSettled(task);
	}

	supersede(task: TaskRecord): void {
		if (task.status === "superseded") return;
		this.#closeAttempt(task, "superseded");
		this.settle(task, { status: "superseded" });
	}

	/** Makes a task pending again. Its last result stays, to be restored if its inputs prove equal. */
	reset(task: TaskRecord): void {
		if (this.#running.has(task)) task.thread = undefined;
		this.#closeAttempt(task, "retried");
		const cutShort = task.status === "interrupted" || task.status === "running";
		task.statusDetail = cutShort && task.attempts > 0 ? RESUMED : undefined;
		task.error = undefined;
		task.activity = undefined;
		task.nextHash = undefined;
		this.tasks.setStatus(task, "pending");
		this.#recorder.touch(task);
	}

	#closeAttempt(task: TaskRecord, detail: string): void {
		if (this.#running.has(task)) this.settle(task, { status: "interrupted", detail });
		const row = task.toAttemptRow();
		if (row) this.#recorder.push("attempts", row);
	}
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
