import { type Claim, claimLost, type RunIdentity } from "@piw/store-sqlite";
import { Conversations } from "../agents/conversations.ts";
import type { AgentWorker } from "../agents/port.ts";
import { messageOf } from "../errors.ts";
import type { JsonObject, JsonValue } from "../json.ts";
import type { RunReason, RunStatus } from "../view/run-view.ts";
import { announce, warn } from "./announce.ts";
import type { RunningAttempt } from "./attempt.ts";
import { Attempts } from "./attempts.ts";
import type { BudgetLedger } from "./budget.ts";
import { applyControl, type ControlAction } from "./control.ts";
import { kernelDocument, type RunSetup } from "./documents.ts";
import type { Plan } from "./plan.ts";
import { Planner } from "./planner.ts";
import { EarlierResults } from "./reuse.ts";
import { Scheduler } from "./scheduler.ts";
import type { Services } from "./services.ts";
import { hasEnded } from "./task.ts";
import type { TaskRecord } from "./task-record.ts";
import { TaskTable } from "./task-table.ts";
import { resetTask, settleTask } from "./transitions.ts";
import { RunUpdates } from "./updates.ts";
import { type Batch, RunWriter, type WriterOrigin } from "./writer.ts";

const RENEW_MS = 10_000;

export interface Ending {
	status: Exclude<RunStatus, "running">;
	reason?: RunReason;
	finalOutput?: JsonValue;
	waitingOn?: JsonObject;
}

const STUCK: Ending = {
	status: "failed",
	reason: { code: "plan_error", message: "The workflow has nothing to run, yet did not end." },
};

export interface RunParts {
	services: Services;
	identity: RunIdentity;
	origin: WriterOrigin;
	setup: RunSetup;
	tasks: TaskRecord[];
	budget: BudgetLedger;
	worker: AgentWorker | undefined;
	/** The attempt that this run is nested in. */
	parent: RunningAttempt | undefined;
}

/** One run, from the moment this process owns it until it stops. */
export class Run {
	readonly runId: string;
	readonly services: Services;
	readonly setup: RunSetup;
	readonly budget: BudgetLedger;
	readonly worker: AgentWorker | undefined;
	readonly parent: RunningAttempt | undefined;
	readonly tasks: TaskTable;
	readonly writer: RunWriter;
	readonly scheduler = new Scheduler();
	readonly attempts: Attempts;
	readonly updates: RunUpdates;
	readonly conversations: Conversations;
	/** Nested runs that are under way. Undefined marks one that is still being set up. */
	readonly nested = new Map<string, Run | undefined>();
	/** Resolves when the run has stopped and that is on disk. Rejects if a commit failed. */
	readonly done: Promise<void>;
	planner!: Planner;
	ended = false;
	/** Its pause was called off just after it had taken hold, so its parent must resume it. */
	resumedTooLate = false;
	/** How the run will stop, once its running tasks have finished. */
	#windingDown: Ending | undefined;
	#starts: (() => void)[] = [];
	#closed = false;
	#seenVersion: number | undefined;
	readonly #nestedWork = new Set<Promise<unknown>>();
	readonly #stopped = Promise.withResolvers<void>();
	/** Money came free, perhaps in another run of the family. Only a queued task can use it. */
	readonly #poke = (): void => {
		if (this.scheduler.hasQueued) this.writer.commit();
	};

	constructor(parts: RunParts) {
		this.runId = parts.identity.runId;
		this.services = parts.services;
		this.setup = parts.setup;
		this.budget = parts.budget;
		this.worker = parts.worker;
		this.parent = parts.parent;
		this.tasks = new TaskTable(parts.tasks);
		this.writer = new RunWriter(parts.services, parts.identity, parts.origin, {
			counts: this.tasks.counts,
			beforeCommit: () => this.#advance(),
			afterCommit: (batch) => this.#committed(batch),
			onFailure: (error) => this.#lose(error),
		});
		this.attempts = new Attempts(this);
		this.updates = new RunUpdates(parts.services, this.writer);
		this.conversations = new Conversations(this);
		this.done = this.#stopped.promise;
		this.done.catch(() => {});
	}

	/** Hands the run its plan. From here on it is owned, and must be driven to an end. */
	attach(plan: Plan): void {
		const { relation, parentRunId, dryRun } = this.writer.identity;
		const earlier =
			relation === "rerun" && parentRunId && !dryRun
				? new EarlierResults(this.services.store, parentRunId, this.setup.force ?? [])
				: undefined;
		this.planner = new Planner(this, plan, earlier);
		this.budget.listeners.add(this.#poke);
		this.services.owned.add(this);
	}

	onSettled(task: TaskRecord): void {
		this.attempts.onSettled(task);
		if (task.status === "interrupted" || task.status === "superseded") return;
		this.planner.tell({ type: "settled", task });
	}

	/** Launches nothing more, and stops when the running tasks have finished. The first cause wins. */
	windDown(ending: Ending): void {
		if (this.ended || this.#windingDown) return;
		this.#windingDown = ending;
		this.writer.reason = ending.reason;
		this.writer.event("run_pausing", undefined, { ...ending.reason });
		for (const child of this.nested.values())
			child?.windDown({ status: "paused", reason: ending.reason });
		this.writer.commit();
	}

	get pauseReason(): RunReason | undefined {
		return this.#windingDown?.status === "paused" ? this.#windingDown.reason : undefined;
	}

	/** Calls off a pause that has not released the run. */
	carryOn(): void {
		if (this.ended) {
			this.resumedTooLate = this.writer.status === "paused";
			return;
		}
		this.#windingDown = undefined;
		this.writer.status = "running";
		this.writer.reason = undefined;
		this.writer.event("run_resumed");
		this.attempts.releaseHeld();
		for (const task of this.tasks.all()) if (task.status === "interrupted") resetTask(this, task);
		this.planner.drain();
		for (const child of this.nested.values()) if (child?.pauseReason) child.carryOn();
	}

	/** Stops now. The run and its unfinished tasks settle in one commit. */
	end({ status, reason, finalOutput, waitingOn }: Ending): void {
		if (this.ended) return;
		this.ended = true;
		this.planner.disarmTimers();
		for (const child of this.nested.values()) child?.end(inherited({ status, reason }));
		const everything = status === "cancelled" || reason?.code === "stopped";
		const left = status === "cancelled" ? "cancelled" : "interrupted";
		for (const task of this.tasks.all()) {
			const unfinished = everything && !hasEnded(task.status) && task.status !== left;
			if (unfinished || task.status === "running") {
				settleTask(this, task, { status: left, detail: reason?.code ?? status });
			}
		}
		const { writer } = this;
		writer.status = status;
		writer.reason = reason;
		if (finalOutput !== undefined || waitingOn) {
			writer.push("documents", kernelDocument("result", { finalOutput, waitingOn }));
		}
		writer.event(`run_${status}`, undefined, reason && { ...reason });
		writer.batch.release = true;
		writer.commit();
	}

	/** Keeps `done` waiting for a nested run, from its set-up to its last commit. */
	outlast<T>(work: Promise<T>): Promise<T> {
		this.#nestedWork.add(work);
		return work.finally(() => this.#nestedWork.delete(work));
	}

	budgetReason(): RunReason {
		const { completed, total } = this.tasks.counts;
		return {
			code: "budget",
			message: `The run reached its ${this.budget.describe()} with ${completed} of ${total} tasks done.`,
		};
	}

	/** Ends every attempt at once if the run has a new owner, without waiting for a commit to fail. */
	confirmClaim(): void {
		if (this.writer.isReplaced) this.#lose(claimLost(this.writer.claim as Claim));
	}

	/** Renews the lease when it is due, and obeys requests from other processes. */
	keepClaim(): void {
		const { claim, committedAt } = this.writer;
		if (!claim || this.ended) return;
		const { store, clock } = this.services;
		if (Math.abs(clock.now() - committedAt) >= RENEW_MS) this.writer.commit();
		try {
			const version = store.externalVersion();
			if (version === this.#seenVersion) return;
			for (const { id, action } of store.read.controlRequests(claim.id)) {
				this.writer.batch.handledRequest = id;
				applyControl(this, action as ControlAction);
				this.writer.commit();
			}
			this.#seenVersion = version;
		} catch {
			// The next tick reads again, and a store that stays broken fails the next renewal.
		}
	}

	// Runs inside each commit, so that a result and the starts that it allows land together.
	#advance(): void {
		while (!this.ended && this.#schedule());
		this.#starts = this.attempts.takeStarts();
	}

	/** Returns true if it changed something that calls for another look. */
	#schedule(): boolean {
		const { attempts, scheduler, planner } = this;
		attempts.wake();
		if (!this.#windingDown && !attempts.launch()) {
			this.windDown({ status: "paused", reason: this.budgetReason() });
		}
		if (attempts.isBusy || this.nested.size > 0) return false;
		const ending = this.#windingDown;
		const hasWork = scheduler.hasQueued || planner.hasTimers;
		if (ending && attempts.isHeld) {
			if (this.writer.status !== "paused")
				this.writer.event("run_paused", undefined, { ...ending.reason });
			this.writer.status = "paused";
		} else if (ending && (ending.status === "blocked" || hasWork || this.#hasInterrupted())) {
			this.end(ending);
		} else if (!hasWork) {
			planner.tell({ type: "idle" });
			planner.drain();
			const gotWork = scheduler.hasQueued || planner.hasTimers || attempts.canWake;
			if (gotWork || this.#windingDown !== ending) return true;
			this.end(ending ?? STUCK);
		}
		return false;
	}

	#hasInterrupted(): boolean {
		for (const { status } of this.tasks.all()) {
			if (status === "interrupted" || status === "running") return true;
		}
		return false;
	}

	#committed(batch: Batch): void {
		announce(this, batch);
		for (const start of this.#starts) start();
		if (batch.release) this.#close().then(this.#stopped.resolve);
	}

	#lose(error: unknown): void {
		if (this.#closed) return;
		this.ended = true;
		this.planner.disarmTimers();
		const outcome = { status: "interrupted", error: { message: messageOf(error) } } as const;
		for (const attempt of this.attempts.all()) attempt.end(outcome);
		Promise.all([this.writer.abandon(), this.#close()]).then(() => this.#stopped.reject(error));
	}

	async #close(): Promise<void> {
		this.#closed = true;
		this.attempts.close();
		this.budget.listeners.delete(this.#poke);
		const closePlan = async (): Promise<void> => this.planner.plan.close?.();
		await Promise.allSettled([
			...this.#nestedWork,
			this.conversations.close(),
			closePlan().catch(warn),
		]);
		this.services.owned.delete(this);
	}
}

/** A nested run is parked by any ending of its parent that is not aimed at it. */
export function inherited({ status, reason }: { status: RunStatus; reason?: RunReason }): Ending {
	if (status === "cancelled") return { status, reason };
	const parked = { code: "parked", message: "The run that it is nested in stopped." };
	return { status: "interrupted", reason: reason?.code === "stopped" ? reason : parked };
}
