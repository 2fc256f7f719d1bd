import type { Outline } from "../model/outline.ts";
import { Queue } from "./queue.ts";
import type { TaskRecord } from "./task-record.ts";

/** Decides which ready tasks have a slot: in the run, in their group and in its containers. */
export class Scheduler {
	#width = 1;
	#running = 0;
	/** For each group, those of itself and its containers that have a width. */
	#limits = new Map<string, { id: string; width: number }[]>();
	readonly #runningIn = new Map<string, number>();
	readonly #containers = new Map<string, string | undefined>();
	readonly #queues = new Map<string, Queue<TaskRecord>>();

	/** Of a nested run whose tasks take slots of its parent too. */
	outer: Scheduler | undefined;
	/** Called when a slot comes free that another run of the family may be waiting for. */
	readonly listeners: Set<() => void> = new Set();

	setOutline(outline: Outline): void {
		const widths = new Map(outline.groups.map((group) => [group.id, group.width]));
		for (const width of [outline.width, ...widths.values()]) {
			if (width !== undefined && !(width >= 1)) throw new Error("A width must be at least 1.");
		}
		for (const { id, parent } of outline.groups) {
			// A group never moves, or the slots that it holds would be returned to the wrong place.
			if (!this.#containers.has(id)) this.#containers.set(id, parent);
		}
		this.#width = outline.width;
		this.#limits = new Map(
			outline.groups.map(({ id }) => [
				id,
				[...this.lineage(id)].flatMap((id) => {
					const width = widths.get(id);
					return width === undefined ? [] : [{ id, width }];
				}),
			]),
		);
	}

	enqueue(task: TaskRecord): void {
		task.queued = true;
		let queue = this.#queues.get(task.group);
		if (!queue) {
			queue = new Queue();
			this.#queues.set(task.group, queue);
		}
		queue.push(task);
	}

	get hasQueued(): boolean {
		for (const group of this.#queues.keys()) if (this.#front(group)) return true;
		return false;
	}

	/** Offers each task that has a slot to `launch`. A refusal holds back the rest of its group. */
	fill(launch: (task: TaskRecord) => boolean): void {
		for (const group of this.#queues.keys()) {
			if (this.isFull) return;
			for (let task = this.#front(group); task; task = this.#front(group)) {
				if (!this.hasRoom(group) || !launch(task)) break;
			}
		}
	}

	get isFull(): boolean {
		return this.#running >= this.#width || this.outer?.isFull === true;
	}

	hasRoom(group: string): boolean {
		if (this.isFull) return false;
		const limits = this.#limits.get(group) ?? [];
		return limits.every(({ id, width }) => (this.#runningIn.get(id) ?? 0) < width);
	}

	occupy(group: string, slots: 1 | -1): void {
		this.#count(slots);
		if (!this.#containers.has(group)) this.#containers.set(group, undefined);
		for (let id: string | undefined = group; id !== undefined; id = this.#containers.get(id)) {
			this.#runningIn.set(id, (this.#runningIn.get(id) ?? 0) + slots);
		}
	}

	#count(slots: 1 | -1): void {
		const wasFull = this.#running >= this.#width;
		this.#running += slots;
		if (this.outer) this.outer.#count(slots);
		if (wasFull && slots < 0) for (const listener of this.listeners) listener();
	}

	/** The group, and then each container around it. */
	lineage(group: string): Set<string> {
		const lineage = new Set<string>();
		for (let id: string | undefined = group; id !== undefined; id = this.#containers.get(id)) {
			if (lineage.has(id)) throw new Error(`The group "${id}" contains itself.`);
			lineage.add(id);
		}
		return lineage;
	}

	// A task leaves its queue by losing its `queued` mark; its entry is dropped when it comes up.
	#front(group: string): TaskRecord | undefined {
		const queue = this.#queues.get(group);
		for (let task = queue?.peek(); task; task = queue?.peek()) {
			if (task.queued && task.group === group) return task;
			queue?.shift();
		}
		this.#queues.delete(group);
		return undefined;
	}
}
