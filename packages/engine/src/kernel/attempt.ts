import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { Clock } from "../model/clock.ts";
import type { JsonValue } from "../model/json.ts";
import type { Agent, AgentOptions, Attempt, Program, PublishOptions } from "../model/plan.ts";
import type { Usage } from "../model/port.ts";
import type { RunReason, RunView } from "../model/run-view.ts";
import type { Task } from "../model/task.ts";
import { ArtifactBuffer } from "./artifacts.ts";
import { Admission, type BudgetLedger, type Reservation } from "./budget.ts";
import { Deadline } from "./deadline.ts";
import type { Planner } from "./planner.ts";
import type { Scheduler } from "./scheduler.ts";
import { addUsage, type TaskRecord } from "./task-record.ts";
import { completed, failed, type Outcome, RESUMED, type Transitions } from "./transitions.ts";
import type { RunUpdates } from "./updates.ts";
import type { Waits } from "./waits.ts";
import type { RunWriter } from "./writer.ts";

const MAX_ACTIVITY_CHARS = 200;
const FLUSH_MS = 1_000;

export type RunNested = (
	attempt: RunningAttempt,
	...child: Parameters<Attempt["runNested"]>
) => Promise<RunView>;

/** What an attempt works with. */
interface AttemptParts {
	clock: Clock;
	writer: RunWriter;
	transitions: Transitions;
	planner: Planner;
	waits: Waits;
	budget: BudgetLedger;
	updates: RunUpdates;
	/** The attempt that the run is nested in, which is charged for what this one spends. */
	parent: RunningAttempt | undefined;
	pause(reason: RunReason): void;
	openAgent(attempt: RunningAttempt, options: AgentOptions): Promise<Agent>;
	runNested: RunNested;
}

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
		let exhausted = false;
		this.#scheduler.fill((task) => {
			const reservation =
				task.model === undefined ? undefined : this.#admission.reserve(task, this.#isAtWork);
			if (reservation === "exhausted") exhausted = true;
			if (typeof reservation === "string") return false;
			const attempt = new RunningAttempt(this.#parts, this, task, reservation);
			this.#running.add(attempt);
			this.#scheduler.occupy(task.group, 1);
			this.#afterCommit.push(() => attempt.begin());
			return true;
		});
		return !exhausted;
	}

	readonly #isAtWork = (group: string): boolean =>
		this.#running
			.values()
			.some(
				(attempt) =>
					attempt.reservation && attempt.task.group === group && !this.#parts.waits.has(attempt),
			);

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
		if (!reservation) return;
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

/** One running attempt. Creating it starts the task, and `begin` its work. */
export class RunningAttempt implements Attempt {
	readonly task: TaskRecord;
	readonly attemptId: string;
	readonly resumed: boolean;
	readonly reservation: Reservation | undefined;
	readonly deadline: Deadline;
	ended = false;
	/** Told whether the attempt was cut short, or its work came to an end by itself. */
	readonly onEnd: ((aborted: boolean) => void)[] = [];
	readonly #parts: AttemptParts;
	readonly #attempts: Attempts;
	#controller: AbortController | undefined;
	#abortReason: Error | undefined;
	#workDone = false;
	#artifacts: ArtifactBuffer | undefined;

	constructor(
		parts: AttemptParts,
		attempts: Attempts,
		task: TaskRecord,
		reservation: Reservation | undefined,
	) {
		this.#parts = parts;
		this.#attempts = attempts;
		this.task = task;
		this.reservation = reservation;
		this.resumed = task.statusDetail === RESUMED;
		parts.transitions.start(task, (outcome) => this.end(outcome));
		this.attemptId = task.attemptId as string;
		this.deadline = new Deadline(parts.clock, (timeoutMs) => {
			const error = { message: `${task.key} timed out after ${timeoutMs} ms` };
			this.#settle({ status: "failed", detail: "timed_out", error });
		});
	}

	async begin(): Promise<void> {
		if (this.ended) return;
		this.deadline.set(this.task.timeoutMs);
		let outcome: Outcome;
		try {
			outcome = completed(await this.#parts.planner.plan.execute(this.task, this));
		} catch (error) {
			outcome = failed(error);
		}
		this.#workDone = true;
		this.#settle(outcome);
	}

	/** Gives the task up for now, and pauses the run. Resuming the run tries it again. */
	interrupt(reason: RunReason): void {
		if (this.ended) return;
		this.#parts.pause(reason);
		this.#settle({ status: "interrupted", detail: reason.code });
	}

	#settle(outcome: Outcome): void {
		if (this.ended) return;
		this.#parts.transitions.settle(this.task, outcome);
		this.#parts.planner.drain();
		this.#parts.writer.commit();
	}

	/** Called once, when the task has left `running` or the run was lost. */
	end(outcome: Outcome): void {
		this.flush();
		this.ended = true;
		this.deadline.set(null);
		this.#attempts.remove(this, outcome.status === "completed");
		if (!this.#workDone) {
			const why = (outcome.status !== "completed" && outcome.error?.message) || outcome.detail;
			this.#abortReason = new DOMException(why ?? outcome.status, "AbortError");
		}
		if (!this.#abortReason && this.onEnd.length === 0) return;
		// Listeners are other people's code, which must not run in the middle of a transition.
		queueMicrotask(() => {
			if (this.#abortReason) this.#controller?.abort(this.#abortReason);
			for (const listener of this.onEnd) listener(this.#abortReason !== undefined);
		});
	}

	/** Moves buffered artifacts and activity into the next commit. */
	flush(): void {
		const { writer } = this.#parts;
		writer.touch(this.task);
		if (!this.#artifacts) return;
		writer.push("artifacts", { task: this.task.number, chunk: this.#artifacts.toChunk() });
		this.#artifacts = undefined;
	}

	/** Books a model reply, or a nested run's. It counts even if the attempt has just ended. */
	charge(usage: Usage): void {
		const { writer, parent, budget } = this.#parts;
		this.task.usage = addUsage(this.task.usage, usage);
		writer.usage = addUsage(writer.usage, usage);
		if (this.reservation) this.reservation.used = addUsage(this.reservation.used, usage);
		if (parent) parent.charge(usage);
		else budget.spent = addUsage(budget.spent, usage);
		writer.touch(this.task);
		writer.commit();
	}

	/** Interrupts the attempt if the budget allows it no further request. */
	checkBudget(): void {
		const { budget, transitions } = this.#parts;
		if (!budget.allowsRequest(this.reservation))
			this.interrupt(budget.reason(transitions.tasks.counts));
	}

	/** True to the moment, even in a process that has just woken. It creates no signal. */
	throwIfEnded(): void {
		if (!this.ended) this.#parts.writer.confirmClaim();
		if (this.ended) throw this.#abortReason ?? new Error(`${this.task.key} has already ended.`);
	}

	// Most attempts never look at their signal, and a controller is the dearest part of a step.
	get signal(): AbortSignal {
		if (!this.#controller) {
			this.#controller = new AbortController();
			if (this.#abortReason) this.#controller.abort(this.#abortReason);
			// Code asks this just before it acts, as in starting a command.
			this.#controller.signal.throwIfAborted = () => {
				if (!this.ended) this.#parts.writer.confirmClaim();
				if (this.#abortReason) throw this.#abortReason;
			};
		}
		return this.#controller.signal;
	}

	setTimeout(timeoutMs: number | null): void {
		if (!this.ended) this.deadline.set(timeoutMs);
	}

	publishUpdate(
		update: WorkflowUpdateInput,
		options?: PublishOptions,
	): Promise<WorkflowUpdateReceipt> {
		return this.#parts.updates.publish(this, update, options);
	}

	async signalPlan(signal: JsonValue): Promise<void> {
		this.throwIfEnded();
		this.#parts.planner.tell({ type: "signal", task: this.task, signal });
		await this.#parts.writer.commit();
	}

	async waitFor(keys: readonly string[]): Promise<Task[]> {
		this.throwIfEnded();
		const tasks = keys.map((key) => this.#parts.transitions.tasks.require(key));
		await this.#parts.waits.awaitTasks(this, tasks);
		return tasks;
	}

	async hold(reason: RunReason): Promise<void> {
		this.throwIfEnded();
		const released = this.#parts.waits.hold(this);
		this.#parts.pause(reason);
		await released;
	}

	async whenSettled(): Promise<void> {
		if (!this.ended) await new Promise((resolve) => this.onEnd.push(resolve));
		await this.#parts.writer.commit();
	}

	async runNested(key: string, program: Program, input: JsonValue): Promise<RunView> {
		this.throwIfEnded();
		return this.#parts.runNested(this, key, program, input);
	}

	openAgent(options: AgentOptions): Promise<Agent> {
		return this.#parts.openAgent(this, options);
	}

	saveArtifact(name: string, text: string): void {
		this.#buffer()?.set(name, text);
	}

	appendArtifact(name: string, text: string): void {
		this.#buffer()?.append(name, text);
	}

	reportActivity(text: string): void {
		if (this.ended) return;
		const at = Math.floor(this.#parts.clock.now());
		this.task.activity = { text: text.slice(0, MAX_ACTIVITY_CHARS), at };
		this.#attempts.flushSoon(this);
	}

	trackProcessGroup(pid: number): () => void {
		const record = (running: boolean): void =>
			this.#parts.writer.push("processGroups", { pid, running });
		record(true);
		this.#parts.writer.commit();
		return () => record(false);
	}

	#buffer(): ArtifactBuffer | undefined {
		if (this.ended) return undefined;
		this.#attempts.flushSoon(this);
		this.#artifacts ??= new ArtifactBuffer();
		return this.#artifacts;
	}
}
