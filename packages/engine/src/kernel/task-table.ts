import type { TaskCounts } from "../model/run-view.ts";
import { hasEnded, type TaskDefinition, type TaskStatus } from "../model/task.ts";
import { Queue } from "./queue.ts";
import { TaskRecord } from "./task-record.ts";

/** A run's tasks and what each waits for. Every operation costs as much as the links it touches. */
export class TaskTable {
	readonly counts: TaskCounts = { total: 0, completed: 0, failed: 0, running: 0 };
	readonly #byKey = new Map<string, TaskRecord>();
	#maybeReady = new Queue<TaskRecord>();

	constructor(stored: TaskRecord[]) {
		for (const task of stored) this.#byKey.set(task.key, task);
		for (const task of stored) this.#enter(task);
	}

	get size(): number {
		return this.#byKey.size;
	}

	get(key: string): TaskRecord | undefined {
		return this.#byKey.get(key);
	}

	require(key: string): TaskRecord {
		const task = this.#byKey.get(key);
		if (!task) throw new Error(`The plan named the task "${key}", which does not exist.`);
		return task;
	}

	all(): Iterable<TaskRecord> {
		return this.#byKey.values();
	}

	/** Adds a pending task, or revives a superseded one under its new definition. */
	add(definition: TaskDefinition): TaskRecord {
		let task = this.#byKey.get(definition.key);
		if (task && task.status !== "superseded") {
			throw new Error(`The plan added the task "${task.key}" twice.`);
		}
		for (const key of definition.dependsOn ?? []) this.require(key);
		if (definition.parent !== undefined) this.require(definition.parent).gotChild = true;
		if (task) {
			this.#revive(task, definition);
		} else {
			task = new TaskRecord(this.#byKey.size + 1, definition);
			this.#byKey.set(task.key, task);
			this.#enter(task);
		}
		return task;
	}

	setStatus(task: TaskRecord, status: TaskStatus): void {
		const change = Number(hasEnded(task.status)) - Number(hasEnded(status));
		this.#count(task, -1);
		task.status = status;
		task.queued = false;
		task.checking = undefined;
		this.#count(task, 1);
		if (change !== 0) for (const held of task.holds) this.#wait(held, change);
		this.recheck(task);
	}

	/** Has `nextReady` look at the task again. */
	recheck(task: TaskRecord): void {
		if (isReady(task)) this.#maybeReady.push(task);
	}

	/** Has `nextReady` go through all tasks in order of creation, whenever each became pending. */
	recheckAll(): void {
		this.#maybeReady = new Queue();
		for (const task of this.all()) this.recheck(task);
	}

	nextReady(): TaskRecord | undefined {
		for (let task = this.#maybeReady.shift(); task; task = this.#maybeReady.shift()) {
			if (isReady(task)) return task;
		}
		return undefined;
	}

	#enter(task: TaskRecord): void {
		for (const key of task.dependsOn ?? []) this.#link(this.require(key), task);
		if (task.parent !== undefined) this.#link(task, this.require(task.parent));
		this.#count(task, 1);
		this.recheck(task);
	}

	// A task usually comes back with the links that it had, so only the differences are relinked.
	#revive(task: TaskRecord, definition: TaskDefinition): void {
		const before = new Set(task.dependsOn);
		const after = new Set(definition.dependsOn);
		for (const key of before.difference(after)) this.#unlink(this.require(key), task);
		for (const key of after.difference(before)) this.#link(this.require(key), task);
		if (task.parent !== definition.parent) {
			if (task.parent !== undefined) this.#unlink(task, this.require(task.parent));
			if (definition.parent !== undefined) this.#link(task, this.require(definition.parent));
		}
		task.define(definition);
		this.setStatus(task, "pending");
	}

	#link(first: TaskRecord, then: TaskRecord): void {
		first.holds.push(then);
		if (!hasEnded(first.status)) this.#wait(then, 1);
	}

	#unlink(first: TaskRecord, then: TaskRecord): void {
		first.holds.splice(first.holds.indexOf(then), 1);
		if (!hasEnded(first.status)) this.#wait(then, -1);
	}

	#wait(task: TaskRecord, change: number): void {
		task.waitingFor += change;
		task.queued = false;
		task.checking = undefined;
		this.recheck(task);
	}

	#count(task: TaskRecord, change: 1 | -1): void {
		const { status } = task;
		if (task.structural || status === "superseded") return;
		this.counts.total += change;
		if (status === "completed" || status === "failed" || status === "running") {
			this.counts[status] += change;
		}
	}
}

export function isReady(task: TaskRecord): boolean {
	return task.status === "pending" && task.waitingFor === 0 && !task.queued && !task.checking;
}
