import { hasEnded } from "../model/task.ts";
import type { BudgetLedger, Reservation } from "./budget.ts";
import type { Scheduler } from "./scheduler.ts";
import type { TaskRecord } from "./task-record.ts";

interface Waiter {
	readonly task: TaskRecord;
	readonly reservation: Reservation | undefined;
	readonly ended: boolean;
}

interface Wait {
	attempt: Waiter;
	resolve(): void;
	reject(error: unknown): void;
}

/** The attempts that have given up their slot and money while they wait, and who may go on. */
export class Waits {
	readonly #scheduler: Scheduler;
	readonly #budget: BudgetLedger;
	readonly #commit: () => void;
	readonly #waits = new Map<Waiter, Set<Wait>>();
	readonly #watchers = new Map<TaskRecord, (() => void)[]>();
	readonly #held = new Map<Waiter, Wait>();
	/** Waits that are over, and only need their slot back. */
	readonly #over = new Set<Wait>();
	/** Rises whenever a wait begins or ends. */
	turnover = 0;

	/** Slots change hands as a commit is built, so `commit` is called whenever one might. */
	constructor(scheduler: Scheduler, budget: BudgetLedger, commit: () => void) {
		this.#scheduler = scheduler;
		this.#budget = budget;
		this.#commit = commit;
	}

	get size(): number {
		return this.#waits.size;
	}

	has(attempt: Waiter): boolean {
		return this.#waits.has(attempt);
	}

	/** Rejects the waits of an attempt that has ended. Returns false if it had none. */
	drop(attempt: Waiter): boolean {
		const waits = this.#waits.get(attempt);
		if (!waits) return false;
		this.#held.delete(attempt);
		for (const wait of waits) {
			this.#over.delete(wait);
			wait.reject(new DOMException(`${attempt.task.key} ended while it was waiting`, "AbortError"));
		}
		return this.#waits.delete(attempt);
	}

	get isHeld(): boolean {
		return this.#held.size > 0;
	}

	get canWake(): boolean {
		return this.#over.size > 0;
	}

	/** Gives slots back to attempts whose wait is over. They come before new tasks. */
	wake(proceed: (() => void)[]): void {
		for (const wait of this.#over) {
			if (this.#scheduler.isFull) return;
			const { attempt } = wait;
			const waits = this.#waits.get(attempt) as Set<Wait>;
			if (waits.size === 1) {
				if (!this.#scheduler.hasRoom(attempt.task.group)) continue;
				this.#scheduler.occupy(attempt.task.group, 1);
				if (attempt.reservation) this.#budget.restore(attempt.reservation);
				this.#waits.delete(attempt);
			}
			waits.delete(wait);
			this.#over.delete(wait);
			this.turnover++;
			proceed.push(wait.resolve);
		}
	}

	/** Frees the attempt's slot and money, which what it awaits may need, until `start` calls back. */
	suspend(attempt: Waiter, start: (done: () => void, wait: Wait) => void): Promise<void> {
		return new Promise((resolve, reject) => {
			const wait = { attempt, resolve, reject };
			const waits = this.#waits.get(attempt) ?? new Set();
			if (waits.size === 0) this.#scheduler.occupy(attempt.task.group, -1);
			if (attempt.reservation) this.#budget.release(attempt.reservation);
			else this.#budget.requests.leave(attempt);
			this.#waits.set(attempt, waits.add(wait));
			this.turnover++;
			this.#commit();
			start(() => this.#finish(wait), wait);
		});
	}

	awaitTasks(attempt: Waiter, tasks: TaskRecord[]): Promise<void> {
		const open = tasks.filter((task) => !isSettled(task));
		return this.suspend(attempt, (done) => {
			let left = open.length;
			if (left === 0) done();
			for (const task of open) {
				const watchers = this.#watchers.get(task) ?? [];
				watchers.push(() => {
					if (--left === 0) done();
				});
				this.#watchers.set(task, watchers);
			}
		});
	}

	onSettled(task: TaskRecord): void {
		const watchers = this.#watchers.get(task);
		if (!watchers || !isSettled(task)) return;
		this.#watchers.delete(task);
		for (const watcher of watchers) watcher();
	}

	hold(attempt: Waiter): Promise<void> {
		return this.suspend(attempt, (_done, wait) => this.#held.set(attempt, wait));
	}

	releaseHeld(): void {
		for (const wait of this.#held.values()) this.#finish(wait);
		this.#held.clear();
	}

	#finish(wait: Wait): void {
		if (wait.attempt.ended) return;
		this.#over.add(wait);
		this.#commit();
	}
}

function isSettled(task: TaskRecord): boolean {
	return hasEnded(task.status) || task.status === "blocked";
}
