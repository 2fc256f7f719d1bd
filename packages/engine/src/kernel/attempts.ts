import { RunningAttempt } from "./attempt.ts";
import { ExpectedCosts, type Reservation } from "./budget.ts";
import type { Run } from "./run.ts";
import { hasEnded } from "./task.ts";
import type { TaskRecord } from "./task-record.ts";

const FLUSH_MS = 1_000;

/** A wait of one attempt, during which it holds no slot. */
interface Wait {
	attempt: RunningAttempt;
	resolve(): void;
	reject(error: unknown): void;
}

/** A run's running attempts: who gets a slot and money, who waits, and who may go on. */
export class Attempts {
	readonly #run: Run;
	readonly #running = new Map<TaskRecord, RunningAttempt>();
	readonly #costs = new ExpectedCosts();
	/** The open waits of each attempt that has given its slot up. */
	readonly #waits = new Map<RunningAttempt, Set<Wait>>();
	readonly #watchers = new Map<TaskRecord, (() => void)[]>();
	readonly #held = new Map<RunningAttempt, Wait>();
	/** Waits that are over, and only need their slot back. */
	readonly #over = new Set<Wait>();
	#afterCommit: (() => void)[] = [];
	readonly #unflushed = new Set<RunningAttempt>();
	#flushTimer: NodeJS.Timeout | undefined;

	constructor(run: Run) {
		this.#run = run;
		for (const { status, model, reused, attempts, group, usage } of run.tasks.all()) {
			if (status !== "completed" || !model || reused || attempts === 0) continue;
			this.#costs.add(group, usage);
		}
	}

	get(task: TaskRecord): RunningAttempt | undefined {
		return this.#running.get(task);
	}

	all(): RunningAttempt[] {
		return [...this.#running.values()];
	}

	/** Whether any attempt is at work or about to be, as opposed to waiting or held. */
	get isBusy(): boolean {
		return this.#running.size > this.#waits.size || this.#afterCommit.length > 0;
	}

	get isHeld(): boolean {
		return this.#held.size > 0;
	}

	get canWake(): boolean {
		return this.#over.size > 0;
	}

	/** Gives slots back to attempts whose wait is over. They come before new tasks. */
	wake(): void {
		for (const wait of this.#over) {
			if (this.#run.scheduler.isFull) return;
			const { attempt } = wait;
			const waits = this.#waits.get(attempt) as Set<Wait>;
			if (waits.size === 1) {
				if (!this.#run.scheduler.hasRoom(attempt.task.group)) continue;
				this.#run.scheduler.occupy(attempt.task.group, 1);
				if (attempt.reservation) this.#run.budget.restore(attempt.reservation);
				this.#waits.delete(attempt);
			}
			waits.delete(wait);
			this.#over.delete(wait);
			this.#afterCommit.push(wait.resolve);
		}
	}

	/** Starts what has a slot and fits the budget. Returns false if the budget is used up. */
	launch(): boolean {
		const { scheduler } = this.#run;
		let exhausted = false;
		scheduler.fill((task) => {
			const reservation = task.model === undefined ? undefined : this.#reserve(task);
			if (reservation === "exhausted") exhausted = true;
			if (typeof reservation === "string") return false;
			const attempt = new RunningAttempt(this.#run, task, reservation);
			this.#running.set(task, attempt);
			scheduler.occupy(task.group, 1);
			this.#afterCommit.push(() => attempt.begin());
			return true;
		});
		return !exhausted;
	}

	// A group of unknown cost runs one task. Several such groups run side by side only if the
	// budget has room for the dearest task seen so far in each.
	// Tasks that reach the cap together all lose their work, so one starts beside others only with
	// room to spare. Alone, it needs only the mean.
	#reserve({ group, usage }: TaskRecord): Reservation | "wait" | "exhausted" {
		const { budget } = this.#run;
		const ample = this.#costs.ample(group, usage);
		if (ample && budget.admit(ample) === "go") return budget.reserve(ample);
		if (ample && !budget.isIdle) return "wait";
		const expected = this.#costs.of(group);
		if (!expected && budget.isCapped && this.#isAtWork(group)) return "wait";
		const verdict = budget.admit(expected);
		if (verdict === "go") return budget.reserve(expected);
		const guess = expected ? undefined : this.#costs.dearest;
		return guess && budget.admit(guess) === "go" ? budget.reserve(guess) : verdict;
	}

	#isAtWork(group: string): boolean {
		return this.#running
			.values()
			.some(
				(attempt) =>
					attempt.reservation && attempt.task.group === group && !this.#waits.has(attempt),
			);
	}

	/** Takes what may proceed once the commit that is being built has landed. */
	takeStarts(): (() => void)[] {
		const starts = this.#afterCommit;
		this.#afterCommit = [];
		return starts;
	}

	remove(attempt: RunningAttempt, succeeded: boolean): void {
		const { task, reservation } = attempt;
		this.#running.delete(task);
		this.#unflushed.delete(attempt);
		this.#held.delete(attempt);
		const waits = this.#waits.get(attempt);
		if (!waits) this.#run.scheduler.occupy(task.group, -1);
		this.#waits.delete(attempt);
		for (const wait of waits ?? []) {
			this.#over.delete(wait);
			wait.reject(new DOMException(`${task.key} ended while it was waiting`, "AbortError"));
		}
		if (!reservation) return;
		if (succeeded) this.#costs.add(task.group, reservation.used);
		this.#run.budget.release(reservation);
	}

	/** Frees the attempt's slot and money, which what it awaits may need, until `start` calls back. */
	suspend(attempt: RunningAttempt, start: (done: () => void, wait: Wait) => void): Promise<void> {
		return new Promise((resolve, reject) => {
			const wait = { attempt, resolve, reject };
			const waits = this.#waits.get(attempt) ?? new Set();
			if (waits.size === 0) this.#run.scheduler.occupy(attempt.task.group, -1);
			if (attempt.reservation) this.#run.budget.release(attempt.reservation);
			this.#waits.set(attempt, waits.add(wait));
			this.#run.writer.commit();
			start(() => this.#finish(wait), wait);
		});
	}

	awaitTasks(attempt: RunningAttempt, tasks: TaskRecord[]): Promise<void> {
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

	hold(attempt: RunningAttempt): Promise<void> {
		return this.suspend(attempt, (_done, wait) => this.#held.set(attempt, wait));
	}

	releaseHeld(): void {
		for (const wait of this.#held.values()) this.#finish(wait);
		this.#held.clear();
	}

	#finish(wait: Wait): void {
		if (wait.attempt.ended) return;
		this.#over.add(wait);
		this.#run.writer.commit();
	}

	/** Logs and activity change too often to commit each time, so they are gathered. */
	flushSoon(attempt: RunningAttempt): void {
		this.#unflushed.add(attempt);
		this.#flushTimer ??= setTimeout(() => {
			this.#flushTimer = undefined;
			if (this.#unflushed.size === 0) return;
			for (const attempt of this.#unflushed) attempt.flush();
			this.#unflushed.clear();
			this.#run.writer.commit();
		}, FLUSH_MS);
	}

	close(): void {
		clearTimeout(this.#flushTimer);
	}
}

function isSettled(task: TaskRecord): boolean {
	return hasEnded(task.status) || task.status === "blocked";
}
