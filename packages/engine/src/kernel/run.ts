import type { RunIdentity } from "@piw/store-sqlite/internal";
import { messageOf } from "../model/errors.ts";
import type { Closable } from "../model/plan.ts";
import type { AgentWorker } from "../model/port.ts";
import type { RunReason } from "../model/run-view.ts";
import { hasEnded } from "../model/task.ts";
import { announce, warn } from "./announce.ts";
import type { RunNested, RunningAttempt } from "./attempt.ts";
import { Attempts } from "./attempts.ts";
import type { BudgetLedger } from "./budget.ts";
import { Desk } from "./desk.ts";
import { type AgentRules, kernelDocument, type RunSetup } from "./documents.ts";
import { CONTROLS, type ControlAction, type Ending, inherited } from "./endings.ts";
import { Interim } from "./interim.ts";
import { Planner } from "./planner.ts";
import { Scheduler } from "./scheduler.ts";
import type { RunAgents, RunServices } from "./services.ts";
import type { TaskRecord } from "./task-record.ts";
import { TaskTable } from "./task-table.ts";
import { Transitions } from "./transitions.ts";
import { RunUpdates } from "./updates.ts";
import { Waits } from "./waits.ts";
import { type Batch, RunWriter, type WriterOrigin } from "./writer.ts";

const RENEW_MS = 10_000;

const STUCK: Ending = {
	status: "failed",
	reason: { code: "plan_error", message: "The workflow has nothing to run, yet did not end." },
};

interface RunParts {
	identity: RunIdentity;
	origin: WriterOrigin;
	setup: RunSetup;
	tasks: TaskRecord[];
	budget: BudgetLedger;
	worker: AgentWorker | undefined;
	rules: AgentRules;
	/** The attempt that this run is nested in, and its run. */
	parent: RunningAttempt | undefined;
	within: Run | undefined;
	runNested: RunNested;
}

/** One run, from the moment this process owns it until it stops. */
export class Run {
	readonly runId: string;
	readonly setup: RunSetup;
	readonly budget: BudgetLedger;
	readonly worker: AgentWorker | undefined;
	readonly rules: AgentRules;
	readonly tasks: TaskTable;
	readonly writer: RunWriter;
	readonly planner: Planner;
	readonly attempts: Attempts;
	readonly waits: Waits;
	readonly updates: RunUpdates;
	readonly agents: RunAgents;
	readonly desk: Desk;
	/** Nested runs that are under way. Undefined marks one that is still being set up. */
	readonly nested = new Map<string, Run | undefined>();
	/** The outermost run, which may be this one. */
	readonly root: Run;
	/** What the plans of a root and of the runs inside it have in common, by its class. */
	readonly shared = new Map<unknown, Closable>();
	/** Resolves when the run has stopped and that is on disk. Rejects if a commit failed. */
	readonly done: Promise<void>;
	ended = false;
	/** Its pause was called off just after it had taken hold, so its parent must resume it. */
	resumedTooLate = false;
	readonly #services: RunServices;
	readonly #scheduler = new Scheduler();
	readonly #interim = new Interim();
	readonly #transitions: Transitions;
	/** How the run will stop, once its running tasks have finished. */
	#windingDown: Ending | undefined;
	#starts: (() => void)[] = [];
	#closed = false;
	#onClosed: (() => void) | undefined;
	#seenVersion: number | undefined;
	readonly #nestedWork = new Set<Promise<unknown>>();
	readonly #stopped = Promise.withResolvers<void>();
	/** Money came free, perhaps in another run of the family. Only a queued task can use it. */
	readonly #poke = (): void => {
		if (this.#scheduler.hasQueued) this.writer.commit();
	};

	constructor(services: RunServices, parts: RunParts) {
		const { clock } = services;
		const { budget, parent, runNested } = parts;
		this.#services = services;
		this.runId = parts.identity.runId;
		this.setup = parts.setup;
		this.budget = budget;
		this.worker = parts.worker;
		this.rules = parts.rules;
		this.tasks = new TaskTable(parts.tasks);
		const writer = new RunWriter(services, parts.identity, parts.origin, {
			counts: this.tasks.counts,
			isClosing: () => services.closing,
			beforeCommit: () => this.#advance(),
			afterCommit: (batch) => this.#committed(batch),
			onFailure: (error) => this.#lose(error),
		});
		this.writer = writer;
		this.#transitions = new Transitions(this.tasks, writer, services, (task) => {
			if (hasEnded(task.status) && task.status !== "superseded") this.desk.questions.forget(task);
			this.waits.onSettled(task);
			this.planner.onSettled(task);
		});
		this.root = parts.within?.root ?? this;
		this.desk = new Desk(services, this, this.#transitions, this.#scheduler, parts.within?.desk);
		this.planner = new Planner(this.#transitions, this.#scheduler, writer, clock, {
			inbox: this.desk.inbox,
			questions: this.desk.questions,
			onEnd: (ending) => (ending.status === "blocked" ? this.windDown(ending) : this.end(ending)),
			onTimer: () => writer.commit(),
		});
		this.waits = new Waits(this.#scheduler, budget, () => writer.commit());
		this.updates = new RunUpdates(services, writer);
		this.agents = services.createAgents(this);
		this.attempts = new Attempts(this.#scheduler, {
			clock,
			writer,
			budget,
			parent,
			runNested,
			transitions: this.#transitions,
			planner: this.planner,
			waits: this.waits,
			updates: this.updates,
			desk: this.desk,
			model: () => this.rules.model,
			pauseReason: () => this.pauseReason,
			pause: (reason) => this.windDown({ status: "paused", reason }),
			openAgent: (attempt, options) => this.agents.open(attempt, options),
		});
		this.done = this.#stopped.promise;
		this.done.catch(() => {});
	}

	/** From here on the run is owned, and must be driven to an end. */
	own(onClosed: () => void): void {
		this.#onClosed = onClosed;
		this.budget.listeners.add(this.#poke);
	}

	/** From here on, each of its tasks needs a slot of `outer` as well. */
	shareWidthOf(outer: Run): void {
		const poke = (): void => {
			for (const run of [outer, this]) {
				if (run.isRunning && (run.#scheduler.hasQueued || run.waits.canWake)) run.writer.commit();
			}
		};
		this.#scheduler.outer = outer.#scheduler;
		outer.#scheduler.listeners.add(poke);
		const forget = (): boolean => outer.#scheduler.listeners.delete(poke);
		this.done.then(forget, forget);
	}

	get isRunning(): boolean {
		return this.#onClosed !== undefined && !this.ended;
	}

	control(action: ControlAction): void {
		const { ending } = CONTROLS[action];
		const reason = this.pauseReason;
		if (action === "pause") this.windDown(ending);
		// A parked run may be resumed without being asked for, which would undo a pause.
		else this.end(action === "park" && reason ? { status: "paused", reason } : ending);
	}

	/**
	 * Launches nothing more, and stops when the running tasks have ended. On a pause, an agent's task
	 * ends at its next request. The first cause wins.
	 */
	windDown(ending: Ending): void {
		if (this.ended || this.#windingDown) return;
		this.#windingDown = ending;
		this.writer.reason = ending.reason;
		this.writer.event("run_pausing", undefined, { ...ending.reason });
		for (const child of this.nested.values())
			child?.windDown({ status: "paused", reason: ending.reason });
		// This may be the middle of a transition.
		queueMicrotask(() => {
			for (const attempt of this.attempts.all()) attempt.obeyPause();
		});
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
		this.#interim.drop();
		this.writer.status = "running";
		this.writer.reason = undefined;
		this.writer.event("run_resumed");
		this.waits.releaseHeld();
		for (const task of this.tasks.all())
			if (task.status === "interrupted") this.#transitions.reset(task);
		this.planner.drain();
		for (const child of this.nested.values()) if (child?.pauseReason) child.carryOn();
	}

	/** Stops now. The run and its unfinished tasks settle in one commit. */
	end({ status, reason, finalOutput, waitingOn, pilot }: Ending): void {
		if (this.ended) return;
		this.ended = true;
		this.planner.halt();
		for (const child of this.nested.values()) child?.end(inherited({ status, reason }));
		const everything = status === "cancelled" || reason?.code === "stopped";
		const left = status === "cancelled" ? "cancelled" : "interrupted";
		for (const task of this.tasks.all()) {
			const unfinished = everything && !hasEnded(task.status) && task.status !== left;
			if (unfinished || task.status === "running") {
				this.#transitions.settle(task, { status: left, detail: reason?.code ?? status });
			}
		}
		const { writer } = this;
		writer.status = status;
		writer.reason = reason;
		if (finalOutput !== undefined || waitingOn || pilot) {
			writer.push("documents", kernelDocument("result", { finalOutput, waitingOn, pilot }));
		}
		writer.event(`run_${status}`, undefined, reason && { ...reason });
		writer.batch.release = true;
		writer.commit();
	}

	/** Lets go of a run that was claimed and not yet committed to, with nothing written. */
	async refuse(error: unknown): Promise<void> {
		this.writer.discard(error);
		this.#lose(error);
		await this.done.catch(() => {});
	}

	/** Keeps `done` waiting for a nested run, from its set-up to its last commit. */
	outlast<T>(work: Promise<T>): Promise<T> {
		this.#nestedWork.add(work);
		return work.finally(() => this.#nestedWork.delete(work));
	}

	/** Renews the lease when it is due, and obeys requests from other processes. */
	keepClaim(): void {
		const { claim, committedAt } = this.writer;
		if (!claim || this.ended) return;
		const { store, clock } = this.#services;
		if (Math.abs(clock.now() - committedAt) >= RENEW_MS) this.writer.commit();
		try {
			const version = store.externalVersion();
			if (version !== this.#seenVersion || this.desk.inbox.hasUndecided) this.desk.read();
			if (version === this.#seenVersion) return;
			for (const { id, action } of store.read.controlRequests(claim.id)) {
				this.writer.batch.handledRequest = id;
				// A newer release may leave a request that this one does not know.
				if (Object.hasOwn(CONTROLS, action)) this.control(action as ControlAction);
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
		const { attempts, waits, planner } = this;
		const scheduler = this.#scheduler;
		attempts.wake();
		if (!this.#windingDown && !attempts.launch()) {
			this.windDown({ status: "paused", reason: this.budget.reason(this.tasks.counts) });
		}
		if (attempts.isBusy) return false;
		const ending = this.#windingDown;
		if (!ending && this.desk.reason) return this.desk.blockIfIdle();
		if (this.nested.size > 0) return false;
		// An attempt that can wake and has not is waiting for a slot of the run's parent.
		const hasWork = scheduler.hasQueued || planner.isExpecting || waits.canWake;
		if (ending && waits.isHeld) {
			if (this.writer.status !== "paused")
				this.writer.event("run_paused", undefined, { ...ending.reason });
			this.writer.status = "paused";
		} else if (ending && (ending.status === "blocked" || hasWork || this.#hasInterrupted())) {
			const whole = this.#interim.complete(ending, planner.plan, () => this.writer.commit());
			if (whole) this.end(whole);
		} else if (!hasWork) {
			planner.tell({ type: "idle" });
			const gotWork = scheduler.hasQueued || planner.isExpecting || waits.canWake;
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
		announce(this.runId, batch, this.planner.plan, this.#services.listeners);
		for (const start of this.#starts) start();
		if (batch.release) this.#close().then(this.#stopped.resolve);
	}

	#lose(error: unknown): void {
		if (this.#closed) return;
		this.ended = true;
		this.planner.halt();
		const outcome = { status: "interrupted", error: { message: messageOf(error) } } as const;
		for (const attempt of this.attempts.all()) attempt.end(outcome);
		Promise.all([this.writer.abandon(), this.#close()]).then(() => this.#stopped.reject(error));
	}

	async #close(): Promise<void> {
		this.#closed = true;
		this.#interim.drop();
		this.attempts.close();
		this.desk.close();
		this.budget.listeners.delete(this.#poke);
		const closePlan = async (): Promise<void> => this.planner.plan.close?.();
		await Promise.allSettled([...this.#nestedWork, this.agents.close(), closePlan().catch(warn)]);
		await Promise.all(Array.from(this.shared.values(), (one) => one.close().catch(warn)));
		this.#onClosed?.();
	}
}
