import type { AttemptRow, TaskRow, TaskStateRow } from "@piw/store-sqlite/internal";
import type { JsonValue } from "../model/json.ts";
import type { Task, TaskDefinition, TaskFailure, TaskStatus } from "../model/task.ts";
import { NO_USAGE, storedUsage, type Usage } from "../model/usage.ts";

const MAX_ACTIVITY_CHARS = 200;
/** How often a sign of life is worth a commit. */
const HEARD_MS = 10_000;

type TaskOptions = Pick<
	TaskDefinition,
	"label" | "dependsOn" | "parent" | "timeoutMs" | "keepsAttemptId"
>;

/** The stored turns that a task's next attempt would continue. */
export interface Thread {
	/** The number and the id of the attempt that began it. */
	since: number;
	attemptId: string;
	/** The inputs that it was about. */
	hash?: string;
}

function parse<T>(text: string | null): T | undefined {
	return text === null ? undefined : JSON.parse(text);
}

/** The kernel's working copy of a task. It runs ahead of the store by at most one commit. */
export class TaskRecord implements Task {
	readonly number: number;
	readonly taskId: string;
	readonly key: string;
	group = "";
	label: string | undefined;
	dependsOn: string[] | undefined;
	parent: string | undefined;
	structural: boolean | undefined;
	model: string | undefined;
	timeoutMs: number | undefined;
	keepsAttemptId: boolean | undefined;
	data: JsonValue | undefined;

	status: TaskStatus = "pending";
	statusDetail: string | undefined;
	error: TaskFailure | undefined;
	output: JsonValue | undefined;
	/** The hash of the inputs that produced `output`. It is cleared when a new attempt starts. */
	inputHash: string | undefined;
	reused: boolean | undefined;
	attempts = 0;
	attemptId: string | undefined;
	startedAt: number | undefined;
	finishedAt: number | undefined;
	waitedMs: number | undefined;
	usage: Usage = NO_USAGE;
	activity: { text: string; at: number; heardAt?: number } | undefined;
	runner: string | undefined;
	thread: Thread | undefined;
	/** What to book for its open requests, should their owner die. */
	inFlight: Usage | undefined;

	/** The hash of the inputs that the task has now. */
	nextHash: string | undefined;
	/** The output's text, until it has been written. */
	unsavedOutput: string | undefined;
	/** The tasks that wait for this one: its dependents and its parent. */
	holds: TaskRecord[] = [];
	/** How many dependencies and children have not ended. */
	waitingFor = 0;
	/** Set when it gets a child, so that the answer to `ready` can be told from a go-ahead. */
	gotChild = false;
	queued = false;
	/** While an earlier result is being checked for it, a token of that check. */
	checking: object | undefined;
	/** Why the earlier result with its hash did not hold. */
	staleBecause: string | undefined;

	constructor(number: number, definition: TaskDefinition) {
		this.number = number;
		this.taskId = `task-${number}`;
		this.key = definition.key;
		this.define(definition);
	}

	static fromRow(row: TaskRow): TaskRecord {
		const task = new TaskRecord(row.number, {
			...parse<TaskOptions>(row.options),
			key: row.key,
			group: row.group,
			model: row.model ?? undefined,
			structural: row.structural === 1 || undefined,
			data: parse(row.data),
		});
		task.status = row.status as TaskStatus;
		task.statusDetail = row.detail ?? undefined;
		task.error = parse(row.error);
		task.output = parse(row.output);
		task.inputHash = row.inputHash ?? undefined;
		task.reused = row.reused === 1 || undefined;
		task.attempts = row.attempts;
		task.attemptId = row.attemptId ?? undefined;
		task.startedAt = row.startedAt ?? undefined;
		task.finishedAt = row.finishedAt ?? undefined;
		task.waitedMs = row.waitedMs ?? undefined;
		task.usage = storedUsage(row);
		task.runner = row.runner ?? undefined;
		task.thread = parse(row.thread);
		task.inFlight = parse(row.inFlight);
		if (row.activity !== null) {
			const heardAt = row.heardAt ?? undefined;
			task.activity = { text: row.activity, at: row.activityAt ?? 0, heardAt };
		}
		return task;
	}

	/** Whether its next attempt goes on with stored turns. They must be about its present inputs. */
	get canContinue(): boolean {
		return this.thread !== undefined && this.thread.hash === this.nextHash;
	}

	define(definition: TaskDefinition): void {
		this.group = definition.group;
		this.label = definition.label;
		this.dependsOn = definition.dependsOn?.length ? definition.dependsOn : undefined;
		this.parent = definition.parent;
		this.structural = definition.structural;
		this.model = definition.model;
		this.timeoutMs = definition.timeoutMs;
		this.keepsAttemptId = definition.keepsAttemptId;
		this.data = definition.data;
	}

	/** False if nothing has changed that is worth a commit. `isHeard` marks an agent's sign of life. */
	noteActivity(given: string, nowMs: number, isHeard: boolean): boolean {
		const [text, now] = [given.slice(0, MAX_ACTIVITY_CHARS), Math.floor(nowMs)];
		const same = this.activity?.text === text ? this.activity : undefined;
		if (same && now - (same.heardAt ?? now) < HEARD_MS) return false;
		this.activity = { text, at: same?.at ?? now, heardAt: isHeard ? now : undefined };
		return true;
	}

	toRow(): TaskRow {
		const { label, dependsOn, parent, timeoutMs, keepsAttemptId } = this;
		// The whole row is replaced, so an output that was saved before must be written again.
		this.unsavedOutput ??= JSON.stringify(this.output);
		return Object.assign(this.toStateRow(), {
			key: this.key,
			group: this.group,
			model: this.model ?? null,
			structural: this.structural ? 1 : 0,
			options: JSON.stringify({
				label,
				dependsOn,
				parent,
				timeoutMs,
				keepsAttemptId,
			} satisfies TaskOptions),
			data: JSON.stringify(this.data) ?? null,
		});
	}

	toStateRow(): TaskStateRow {
		const output = this.unsavedOutput ?? null;
		this.unsavedOutput = undefined;
		return {
			number: this.number,
			status: this.status,
			detail: this.statusDetail ?? null,
			error: this.error ? JSON.stringify(this.error) : null,
			output,
			inputHash: this.inputHash ?? null,
			reused: this.reused ? 1 : 0,
			attempts: this.attempts,
			attemptId: this.attemptId ?? null,
			startedAt: this.startedAt ?? null,
			finishedAt: this.finishedAt ?? null,
			tokens: this.usage.tokens,
			costUsd: this.usage.costUsd,
			hasEstimates: this.usage.estimated ? 1 : 0,
			thread: JSON.stringify(this.thread) ?? null,
			inFlight: JSON.stringify(this.inFlight) ?? null,
			runner: this.runner ?? null,
			activity: this.activity?.text ?? null,
			activityAt: this.activity?.at ?? null,
			heardAt: this.activity?.heardAt ?? null,
			waitedMs: this.waitedMs ?? null,
		};
	}

	/** The latest attempt, if there was one. */
	toAttemptRow(): AttemptRow | undefined {
		if (this.attemptId === undefined || this.startedAt === undefined) return undefined;
		return {
			task: this.number,
			number: this.attempts,
			attemptId: this.attemptId,
			model: this.model ?? null,
			startedAt: this.startedAt,
			finishedAt: this.finishedAt ?? null,
			outcome: this.finishedAt === undefined ? null : this.status,
			...this.usage,
		};
	}
}
