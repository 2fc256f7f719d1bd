import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { Clock } from "../model/clock.ts";
import { TaskError } from "../model/errors.ts";
import type { JsonValue } from "../model/json.ts";
import type { Agent, AgentOptions, Attempt, PublishOptions } from "../model/plan.ts";
import type { RunReason, RunView } from "../model/run-view.ts";
import { type Ask, QUESTION, type Reply } from "../model/steering.ts";
import type { Task } from "../model/task.ts";
import { addUsage, type ReplyUsage, type Usage } from "../model/usage.ts";
import { ArtifactBuffer } from "./artifacts.ts";
import type { BudgetLedger, Reservation } from "./budget.ts";
import { Deadline } from "./deadline.ts";
import type { Desk } from "./desk.ts";
import { kernelDocument } from "./documents.ts";
import type { Planner } from "./planner.ts";
import type { TaskRecord } from "./task-record.ts";
import { completed, failed, type Outcome, RESUMED, type Transitions } from "./transitions.ts";
import type { RunUpdates } from "./updates.ts";
import type { Waits } from "./waits.ts";
import type { RunWriter } from "./writer.ts";

export type RunNested = (
	attempt: RunningAttempt,
	...child: Parameters<Attempt["runNested"]>
) => Promise<RunView>;

/** What an attempt works with. */
export interface AttemptParts {
	clock: Clock;
	writer: RunWriter;
	transitions: Transitions;
	planner: Planner;
	waits: Waits;
	budget: BudgetLedger;
	updates: RunUpdates;
	desk: Desk;
	/** The attempt that the run is nested in, which is charged for what this one spends. */
	parent: RunningAttempt | undefined;
	/** Takes the place of the model that a task names. */
	model(): string | undefined;
	pauseReason(): RunReason | undefined;
	pause(reason: RunReason): void;
	openAgent(attempt: RunningAttempt, options: AgentOptions): Promise<Agent>;
	runNested: RunNested;
}

/** What an attempt needs of the set that it is in. */
interface Siblings {
	remove(attempt: RunningAttempt, succeeded: boolean): void;
	flushSoon(attempt: RunningAttempt): void;
	meanCost(group: string): Usage | undefined;
}

/** One running attempt. Creating it starts the task, and `begin` its work. */
export class RunningAttempt implements Attempt {
	readonly task: TaskRecord;
	readonly attemptId: string;
	readonly resumed: boolean;
	readonly continues: boolean;
	readonly firstAttemptId: string;
	readonly reservation: Reservation | undefined;
	readonly deadline: Deadline;
	ended = false;
	/** Set while the plan holds a reply. If the attempt fails then, its conversation led nowhere. */
	isJudging = false;
	/** Set once its agent has submitted an answer that stands. */
	isAnswered = false;
	/** Whether a message waits for the agent that it last spoke to. */
	hasUnheard: (() => boolean) | undefined;
	/** Set while a request waits to be sent, in a conversation that a pause would not lose. */
	canPause = false;
	/** Each books a request that is open, and is called as the attempt ends. */
	readonly openRequests = new Set<() => void>();
	/** Told whether the attempt was cut short, or its work came to an end by itself. */
	readonly onEnd: ((aborted: boolean) => void)[] = [];
	readonly #parts: AttemptParts;
	readonly #attempts: Siblings;
	#controller: AbortController | undefined;
	#abortReason: Error | undefined;
	#workDone = false;
	#artifacts: ArtifactBuffer | undefined;

	constructor(
		parts: AttemptParts,
		attempts: Siblings,
		task: TaskRecord,
		reservation: Reservation | undefined,
	) {
		this.#parts = parts;
		this.#attempts = attempts;
		this.task = task;
		this.reservation = reservation;
		this.continues = task.canContinue;
		this.resumed = this.continues || task.statusDetail === RESUMED;
		if (task.model !== undefined && (parts.model() ?? task.model) !== task.model) {
			task.model = parts.model();
			parts.writer.touch(task, true);
		}
		parts.transitions.start(task, (outcome) => this.end(outcome));
		this.attemptId = task.attemptId as string;
		this.firstAttemptId = task.thread?.attemptId ?? this.attemptId;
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
			const keeps = error instanceof TaskError && error.keepsConversation;
			if (this.isJudging && !keeps) this.dropConversations();
		}
		this.#workDone = true;
		// A message to its group came after its answer. The next attempt replays that, and hears it.
		const isSteered = outcome.status === "completed" && this.task.thread && this.hasUnheard?.();
		if (isSteered) this.#settle({ status: "interrupted", detail: "steered" }, { goesAgain: true });
		else this.#settle(outcome);
	}

	/** Gives the task up for now, and pauses the run. Resuming the run tries it again. */
	interrupt(reason: RunReason): void {
		if (this.ended) return;
		this.#parts.pause(reason);
		this.#settle({ status: "interrupted", detail: reason.code });
	}

	/** Interrupts the attempt if the run is pausing and nothing would be lost. */
	obeyPause(): void {
		const reason = this.canPause && this.#parts.pauseReason();
		if (reason) this.interrupt(reason);
	}

	interruptForBudget(request: Usage): void {
		this.interrupt(this.#parts.budget.reason(this.#parts.transitions.tasks.counts, request));
	}

	fail(error: TaskError): void {
		this.#settle(failed(error));
	}

	/** Gives the stored conversation up, and queues the task again. */
	startOver(): void {
		this.dropConversations();
		this.#settle({ status: "interrupted", detail: "retried" }, { goesAgain: true });
	}

	/** What the group's completed tasks cost on average. */
	get meanCost(): Usage | undefined {
		return this.#attempts.meanCost(this.task.group);
	}

	#settle(outcome: Outcome, { goesAgain = false } = {}): void {
		if (this.ended) return;
		this.#parts.transitions.settle(this.task, outcome);
		if (goesAgain) this.#parts.transitions.reset(this.task);
		this.#parts.planner.drain();
		this.#parts.writer.commit();
	}

	/** Called once, when the task has left `running` or the run was lost. */
	end(outcome: Outcome): void {
		this.flush();
		this.ended = true;
		for (const book of this.openRequests) book();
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

	/**
	 * Books a model reply, or a nested run's. It counts even if the attempt has just ended.
	 * `isCounted` says that the budget has it already.
	 */
	charge(usage: ReplyUsage, isCounted = false): void {
		const { writer, parent, budget } = this.#parts;
		this.task.usage = addUsage(this.task.usage, usage);
		writer.usage = addUsage(writer.usage, usage);
		const counted = { ...usage, tokens: usage.tokens - budget.waive(usage) };
		if (this.reservation) this.reservation.used = addUsage(this.reservation.used, counted);
		if (parent) parent.charge({ ...usage, cacheReadTokens: 0 }, isCounted);
		else if (!isCounted) budget.spent = addUsage(budget.spent, usage);
		if (!parent && budget.cap.cacheReads)
			writer.push("documents", kernelDocument("budget", budget.cap));
		writer.touch(this.task);
		writer.commit();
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

	meanwhile<T>(work: Promise<T>): Promise<T> {
		return this.#parts.desk.meanwhile(work);
	}

	get follows(): JsonValue | undefined {
		return this.#parts.desk.inbox.followedBy(this.task);
	}

	ask(question: Ask): Promise<Reply | undefined> {
		const scope = this.task.nextHash ?? "";
		return this.#parts.desk.questions.ask(this, question, { scope, wouldLose: "outcome" });
	}

	async standBy(start: (done: () => void) => void): Promise<void> {
		const { clock, waits, writer } = this.#parts;
		const [since, before] = [clock.now(), this.task.waitedMs ?? 0];
		await this.deadline.excuse(waits.suspend(this, start));
		if (this.ended) return;
		this.task.waitedMs = before + Math.max(0, Math.floor(clock.now() - since));
		writer.touch(this.task);
	}

	setAside(): void {
		this.#settle({ status: "interrupted", detail: QUESTION });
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

	async runNested(...child: Parameters<Attempt["runNested"]>): Promise<RunView> {
		this.throwIfEnded();
		return this.#parts.runNested(this, ...child);
	}

	openAgent(options: AgentOptions): Promise<Agent> {
		return this.#parts.openAgent(this, options);
	}

	dropConversations(): void {
		if (!this.ended) this.task.thread = undefined;
	}

	saveArtifact(name: string, text: string): void {
		this.#buffer()?.set(name, text);
	}

	appendArtifact(name: string, text: string, options?: { withNextCommit?: boolean }): void {
		this.#buffer()?.append(name, text);
		if (options?.withNextCommit && !this.ended) this.flush();
	}

	reportActivity(text: string, isHeard = false): void {
		const isNews = !this.ended && this.task.noteActivity(text, this.#parts.clock.now(), isHeard);
		if (isNews) this.#attempts.flushSoon(this);
	}

	reportRunner(runner: Parameters<Attempt["reportRunner"]>[0]): void {
		if (this.ended) return;
		this.task.runner = runner?.name;
		if (runner?.isUnconfined)
			this.#parts.writer.push("documents", kernelDocument("unconfined", true));
		this.#attempts.flushSoon(this);
	}

	excuse<T>(wait: Promise<T>, { isIdle = false } = {}): Promise<T> {
		const excused = this.deadline.excuse(wait);
		if (!isIdle) return excused;
		this.canPause = true;
		this.obeyPause();
		return excused.finally(() => {
			this.canPause = false;
		});
	}

	trackProcessGroup(pid: number): () => void {
		return this.#parts.writer.trackProcessGroup(pid);
	}

	#buffer(): ArtifactBuffer | undefined {
		if (this.ended) return undefined;
		this.#attempts.flushSoon(this);
		this.#artifacts ??= new ArtifactBuffer();
		return this.#artifacts;
	}
}
