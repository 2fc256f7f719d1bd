import type { CancelTimer } from "../clock.ts";
import { messageOf } from "../errors.ts";
import { kernelDocument } from "./documents.ts";
import type { Plan, PlanChange, PlanEvent } from "./plan.ts";
import { Queue } from "./queue.ts";
import type { EarlierResults } from "./reuse.ts";
import type { Run } from "./run.ts";
import { hasEnded } from "./task.ts";
import type { TaskRecord } from "./task-record.ts";
import { isReady } from "./task-table.ts";
import { addTask, completed, resetTask, settleTask, supersedeTask } from "./transitions.ts";

const STATUS_OF = {
	fail: "failed",
	block: "blocked",
	skip: "skipped",
	cancel: "cancelled",
} as const;

/** Tells a plan what happened and carries out its answers, until nothing more follows. */
export class Planner {
	readonly plan: Plan;
	readonly #run: Run;
	readonly #earlier: EarlierResults | undefined;
	readonly #events = new Queue<PlanEvent>();
	readonly #timers = new Map<string, CancelTimer>();
	#busy = false;

	constructor(run: Run, plan: Plan, earlier: EarlierResults | undefined) {
		this.#run = run;
		this.plan = plan;
		this.#earlier = earlier;
	}

	get hasTimers(): boolean {
		return this.#timers.size > 0;
	}

	/** Queues an event for the next `drain`. */
	tell(event: PlanEvent): void {
		this.#events.push(event);
	}

	drain(): void {
		if (this.#busy) return;
		this.#busy = true;
		try {
			while (!this.#run.ended && this.#step());
		} catch (error) {
			const message = `The workflow's plan failed: ${messageOf(error)}`;
			this.#run.end({ status: "failed", reason: { code: "plan_error", message } });
		} finally {
			this.#busy = false;
		}
	}

	armTimer(key: string, atMs: number): void {
		const cancel = this.#run.services.clock.at(atMs, () => {
			this.#setTimer(key, undefined);
			this.tell({ type: "timer", key });
			this.drain();
			this.#run.writer.commit();
		});
		this.#timers.set(key, cancel);
	}

	/** The timers stay in the store, for the next owner. */
	disarmTimers(): void {
		for (const cancel of this.#timers.values()) cancel();
		this.#timers.clear();
	}

	// Events come before readiness, so a plan can give a parent more children when one settles.
	#step(): boolean {
		const event = this.#events.shift();
		if (event) {
			this.#ask(event);
			return true;
		}
		const task = this.#run.tasks.nextReady();
		if (!task) return false;
		task.gotChild = false;
		this.#ask({ type: "ready", task });
		if (task.gotChild) this.#run.tasks.recheck(task);
		else if (isReady(task)) this.#run.scheduler.enqueue(task);
		return true;
	}

	#ask(event: PlanEvent): void {
		for (const change of this.plan.on(event)) if (!this.#run.ended) this.#apply(change);
	}

	#apply(change: PlanChange): void {
		const run = this.#run;
		const { writer, tasks } = run;
		switch (change.type) {
			case "add":
				addTask(run, change.task);
				break;
			case "adopt":
				settleTask(run, addTask(run, change.task), { ...completed(change.output), reused: true });
				break;
			case "hash":
				this.#reuse(tasks.require(change.key), change.inputHash);
				break;
			case "complete":
				settleTask(run, this.#unfinished(change), completed(change.output, change.detail));
				break;
			case "fail":
			case "block":
			case "skip":
			case "cancel":
				settleTask(run, this.#unfinished(change), {
					status: STATUS_OF[change.type],
					detail: change.detail,
					error: change.message === undefined ? undefined : { message: change.message },
				});
				break;
			case "supersede":
				supersedeTask(run, tasks.require(change.key));
				break;
			case "retry":
				resetTask(run, tasks.require(change.key));
				break;
			case "timer":
				this.#setTimer(change.key, change.atMs);
				break;
			case "journal":
				writer.push("journal", JSON.stringify(change.entry));
				break;
			case "outline":
				run.scheduler.setOutline(change.outline);
				writer.push("documents", kernelDocument("outline", change.outline));
				break;
			case "notify": {
				const { key, kind, message } = change;
				const createdAt = Math.floor(run.services.clock.now());
				writer.push("outbox", { key, kind, message, createdAt });
				writer.event("notification_queued", undefined, { key, kind });
				break;
			}
			case "end":
				if (change.status === "blocked") run.windDown(change);
				else run.end(change);
				break;
		}
	}

	#unfinished(change: { type: string; key: string }): TaskRecord {
		const task = this.#run.tasks.require(change.key);
		if (hasEnded(task.status)) {
			throw new Error(`The plan tried to ${change.type} "${task.key}", which is ${task.status}.`);
		}
		return task;
	}

	#setTimer(key: string, atMs: number | undefined): void {
		this.#timers.get(key)?.();
		this.#timers.delete(key);
		this.#run.writer.push("timers", { key, at: atMs ?? null });
		if (atMs !== undefined) this.armTimer(key, atMs);
	}

	#reuse(task: TaskRecord, inputHash: string): void {
		const run = this.#run;
		task.nextHash = inputHash;
		if (task.status !== "pending") return;
		if (task.inputHash === inputHash && task.output !== undefined) {
			settleTask(run, task, { ...completed(task.output), reused: task.reused });
			return;
		}
		const earlier = this.#earlier?.find(task, inputHash);
		if (!earlier) return;
		for (const chunk of earlier.artifactChunks) {
			run.writer.push("artifacts", { task: task.number, chunk });
		}
		const json = earlier.output;
		settleTask(run, task, { status: "completed", output: JSON.parse(json), json, reused: true });
	}
}
