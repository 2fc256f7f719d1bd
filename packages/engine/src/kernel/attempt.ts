import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import type { Usage } from "../agents/port.ts";
import type { JsonValue } from "../json.ts";
import type { RunReason, RunView } from "../view/run-view.ts";
import { ArtifactBuffer } from "./artifacts.ts";
import type { Agent, AgentOptions, Attempt, PublishOptions } from "./attempt-context.ts";
import type { Reservation } from "./budget.ts";
import { Deadline } from "./deadline.ts";
import { runNested } from "./nested.ts";
import type { Program } from "./plan.ts";
import type { Run } from "./run.ts";
import type { Task } from "./task.ts";
import { addUsage, type TaskRecord } from "./task-record.ts";
import { completed, failed, type Outcome, RESUMED, settleTask, startTask } from "./transitions.ts";

const MAX_ACTIVITY_CHARS = 200;

/** One running attempt. Creating it starts the task, and `begin` its work. */
export class RunningAttempt implements Attempt {
	readonly run: Run;
	readonly task: TaskRecord;
	readonly attemptId: string;
	readonly resumed: boolean;
	readonly reservation: Reservation | undefined;
	readonly deadline: Deadline;
	ended = false;
	/** Told whether the attempt was cut short, or its work came to an end by itself. */
	readonly onEnd: ((aborted: boolean) => void)[] = [];
	#controller: AbortController | undefined;
	#abortReason: Error | undefined;
	#workDone = false;
	#artifacts: ArtifactBuffer | undefined;

	constructor(run: Run, task: TaskRecord, reservation: Reservation | undefined) {
		this.run = run;
		this.task = task;
		this.reservation = reservation;
		this.resumed = task.statusDetail === RESUMED;
		startTask(run, task);
		this.attemptId = task.attemptId as string;
		this.deadline = new Deadline(run.services.clock, (timeoutMs) => {
			const error = { message: `${task.key} timed out after ${timeoutMs} ms` };
			this.#settle({ status: "failed", detail: "timed_out", error });
		});
	}

	async begin(): Promise<void> {
		if (this.ended) return;
		this.deadline.set(this.task.timeoutMs);
		let outcome: Outcome;
		try {
			outcome = completed(await this.run.planner.plan.execute(this.task, this));
		} catch (error) {
			outcome = failed(error);
		}
		this.#workDone = true;
		this.#settle(outcome);
	}

	/** Gives the task up for now, and pauses the run. Resuming the run tries it again. */
	interrupt(reason: RunReason): void {
		if (this.ended) return;
		this.run.windDown({ status: "paused", reason });
		this.#settle({ status: "interrupted", detail: reason.code });
	}

	#settle(outcome: Outcome): void {
		if (this.ended) return;
		settleTask(this.run, this.task, outcome);
		this.run.planner.drain();
		this.run.writer.commit();
	}

	/** Called once, when the task has left `running` or the run was lost. */
	end(outcome: Outcome): void {
		this.flush();
		this.ended = true;
		this.deadline.set(null);
		this.run.attempts.remove(this, outcome.status === "completed");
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
		const { writer } = this.run;
		writer.touch(this.task);
		if (!this.#artifacts) return;
		writer.push("artifacts", { task: this.task.number, chunk: this.#artifacts.toChunk() });
		this.#artifacts = undefined;
	}

	/** Books a model reply, or a nested run's. It counts even if the attempt has just ended. */
	charge(usage: Usage): void {
		const { writer, parent, budget } = this.run;
		this.task.usage = addUsage(this.task.usage, usage);
		writer.usage = addUsage(writer.usage, usage);
		if (this.reservation) this.reservation.used = addUsage(this.reservation.used, usage);
		if (parent) parent.charge(usage);
		else budget.spent = addUsage(budget.spent, usage);
		writer.touch(this.task);
		writer.commit();
	}

	/** True to the moment, even in a process that has just woken. It creates no signal. */
	throwIfEnded(): void {
		if (!this.ended) this.run.confirmClaim();
		if (this.ended) throw this.#abortReason ?? new Error(`${this.task.key} has already ended.`);
	}

	// Most attempts never look at their signal, and a controller is the dearest part of a step.
	get signal(): AbortSignal {
		if (!this.#controller) {
			this.#controller = new AbortController();
			if (this.#abortReason) this.#controller.abort(this.#abortReason);
			// Code asks this just before it acts, as in starting a command.
			this.#controller.signal.throwIfAborted = () => {
				if (!this.ended) this.run.confirmClaim();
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
		return this.run.updates.publish(this, update, options);
	}

	async signalPlan(signal: JsonValue): Promise<void> {
		this.throwIfEnded();
		this.run.planner.tell({ type: "signal", task: this.task, signal });
		this.run.planner.drain();
		await this.run.writer.commit();
	}

	async waitFor(keys: readonly string[]): Promise<Task[]> {
		this.throwIfEnded();
		const tasks = keys.map((key) => this.run.tasks.require(key));
		await this.run.attempts.awaitTasks(this, tasks);
		return tasks;
	}

	async hold(reason: RunReason): Promise<void> {
		this.throwIfEnded();
		const released = this.run.attempts.hold(this);
		this.run.windDown({ status: "paused", reason });
		await released;
	}

	async whenSettled(): Promise<void> {
		if (!this.ended) await new Promise((resolve) => this.onEnd.push(resolve));
		await this.run.writer.commit();
	}

	async runNested(key: string, program: Program, input: JsonValue): Promise<RunView> {
		this.throwIfEnded();
		return runNested(this, key, program, input);
	}

	openAgent(options: AgentOptions): Promise<Agent> {
		return this.run.conversations.open(this, options);
	}

	saveArtifact(name: string, text: string): void {
		this.#buffer()?.set(name, text);
	}

	appendArtifact(name: string, text: string): void {
		this.#buffer()?.append(name, text);
	}

	reportActivity(text: string): void {
		if (this.ended) return;
		const at = Math.floor(this.run.services.clock.now());
		this.task.activity = { text: text.slice(0, MAX_ACTIVITY_CHARS), at };
		this.run.attempts.flushSoon(this);
	}

	trackProcessGroup(pid: number): () => void {
		const record = (running: boolean): void =>
			this.run.writer.push("processGroups", { pid, running });
		record(true);
		this.run.writer.commit();
		return () => record(false);
	}

	#buffer(): ArtifactBuffer | undefined {
		if (this.ended) return undefined;
		this.run.attempts.flushSoon(this);
		this.#artifacts ??= new ArtifactBuffer();
		return this.#artifacts;
	}
}
