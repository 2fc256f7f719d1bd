import { NO_USAGE, type Usage } from "../model/usage.ts";
import { type AttemptParts, RunningAttempt } from "./attempt.ts";
import { Admission } from "./budget.ts";
import type { Scheduler } from "./scheduler.ts";
import type { TaskRecord } from "./task-record.ts";

const FLUSH_MS = 1_000;

/** A run's running attempts. It starts those that have a slot and fit the budget. */
export class Attempts {
	readonly #parts: AttemptParts;
	readonly #scheduler: Scheduler;
	readonly #admission: Admission;
	readonly #running = new Set<RunningAttempt>();
	#afterCommit: (() => void)[] = [];
	readonly #unflushed = new Set<RunningAttempt>();
	#flushTimer: NodeJS.Timeout | undefined;

	constructor(scheduler: Scheduler, parts: AttemptParts) {
		this.#parts = parts;
		this.#scheduler = scheduler;
		this.#admission = new Admission(parts.budget, parts.transitions.tasks.all());
	}

	all(): RunningAttempt[] {
		return [...this.#running];
	}

	/** Whether any attempt is at work or about to be, as opposed to waiting or held. */
	get isBusy(): boolean {
		return this.#running.size > this.#parts.waits.size || this.#afterCommit.length > 0;
	}

	wake(): void {
		this.#parts.waits.wake(this.#afterCommit);
	}

	/** Returns false if the budget is used up. */
	launch(): boolean {
		let held: "wait" | "exhausted" | undefined;
		const start = (task: TaskRecord): boolean => {
			const used = task.canContinue ? task.usage : NO_USAGE;
			const reservation =
				task.model === undefined
					? undefined
					: this.#admission.reserve(task.group, used, this.#isAtWork);
			if (typeof reservation === "string") {
				held = reservation;
				return false;
			}
			const attempt = new RunningAttempt(this.#parts, this, task, reservation);
			this.#running.add(attempt);
			this.#scheduler.occupy(task.group, 1);
			this.#afterCommit.push(() => attempt.begin());
			return true;
		};
		// What money there is goes to the tasks that have been begun.
		if (this.#parts.budget.isCapped)
			this.#scheduler.fill((task) => task.canContinue && start(task));
		const isFree = held === undefined;
		this.#scheduler.fill((task) => (isFree || task.model === undefined) && start(task));
		return held !== "exhausted";
	}

	readonly #isAtWork = (group: string): boolean =>
		this.#running
			.values()
			.some((one) => one.reservation && one.task.group === group && !this.#parts.waits.has(one));

	meanCost(group: string): Usage | undefined {
		return this.#admission.mean(group);
	}

	/** Takes what may proceed once the commit that is being built has landed. */
	takeStarts(): (() => void)[] {
		const starts = this.#afterCommit;
		this.#afterCommit = [];
		return starts;
	}

	remove(attempt: RunningAttempt, succeeded: boolean): void {
		const { task, reservation } = attempt;
		this.#running.delete(attempt);
		this.#unflushed.delete(attempt);
		if (!this.#parts.waits.drop(attempt)) this.#scheduler.occupy(task.group, -1);
		if (!reservation) {
			this.#parts.budget.requests.leave(attempt);
			return;
		}
		if (succeeded) this.#admission.learn(task.group, reservation.used);
		this.#parts.budget.release(reservation);
	}

	/** Logs and activity change too often to commit each time, so they are gathered. */
	flushSoon(attempt: RunningAttempt): void {
		this.#unflushed.add(attempt);
		this.#flushTimer ??= setTimeout(() => {
			this.#flushTimer = undefined;
			if (this.#unflushed.size === 0) return;
			for (const attempt of this.#unflushed) attempt.flush();
			this.#unflushed.clear();
			this.#parts.writer.commit();
		}, FLUSH_MS);
	}

	close(): void {
		clearTimeout(this.#flushTimer);
	}
}
