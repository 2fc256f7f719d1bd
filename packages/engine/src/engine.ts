import { setTimeout as sleep } from "node:timers/promises";
import { StoreError } from "@piw/store-sqlite";
import type { WorkflowUpdateInput, WorkflowUpdateReceipt } from "@piw/updates-core";
import { Conversations } from "./agents/conversations.ts";
import { executorWorker } from "./agents/executor.ts";
import type { AnyWorkflow } from "./graph/types.ts";
import { control } from "./kernel/control.ts";
import { OwnedRuns } from "./kernel/owned-runs.ts";
import type { Run } from "./kernel/run.ts";
import { reply, steer } from "./kernel/steer.ts";
import { inactiveAttempt, storedReceipt } from "./kernel/updates.ts";
import {
	answer,
	checkStored,
	type EngineServices,
	type Runnable,
	resume,
	rulesOf,
	start,
} from "./launcher.ts";
import { systemClock } from "./model/clock.ts";
import { randomIds } from "./model/ids.ts";
import type { AgentWorker } from "./model/port.ts";
import type { RunView, TraceEvent } from "./model/run-view.ts";
import type { Reply, Speaker, Steering } from "./model/steering.ts";
import {
	type AnswerOptions,
	checkOptions,
	type ResumeOptions,
	type RunHandle,
	type RunResult,
	type StartOptions,
	type WorkflowEngineOptions,
} from "./options.ts";
import { deliverNotices, type Messenger } from "./read/notices.ts";
import { Outbox } from "./read/outbox.ts";
import { RunReader } from "./read/reader.ts";
import { engineClosed, StoreHandle } from "./store-handle.ts";

const WAIT_POLL_MS = 200;

/**
 * Runs any number of workflows on one store. It prints nothing and installs no signal handler. An
 * unknown option is an error. A refused request throws a `WorkflowError`, and a failure of the
 * store a `StoreError`. Both have a `code`.
 */
export class WorkflowEngine {
	/** Synchronous reads of any process's runs. */
	readonly runs: RunReader;
	/** The messages of `notify` nodes. */
	readonly outbox: Outbox;
	readonly #store: StoreHandle;
	readonly #services: EngineServices;
	readonly #worker: AgentWorker | undefined;
	readonly #cwd: string;
	readonly #handles = new Map<string, RunHandle>();
	readonly #launching = new Set<Promise<RunHandle>>();

	constructor(options: WorkflowEngineOptions) {
		checkOptions("WorkflowEngine", options);
		const { clock = systemClock, ids = randomIds, worker, executor } = options;
		if (worker && executor)
			throw new TypeError("Give the engine a worker or an executor, not both.");
		const store = new StoreHandle(options.storePath);
		const owned = new OwnedRuns();
		this.#store = store;
		this.#worker = worker ?? (executor && executorWorker(executor));
		this.#cwd = options.cwd ?? process.cwd();
		this.runs = new RunReader(
			() => store.forReading(),
			clock,
			(runId) => owned.get(runId)?.writer,
		);
		this.outbox = new Outbox(() => store.forReading(), clock);
		this.#services = {
			get store() {
				return store.forWriting();
			},
			clock,
			ids,
			owned,
			listeners: new Set(),
			runs: this.runs,
			closing: false,
			createAgents: (run) => new Conversations(run, clock, store.forWriting()),
		};
	}

	/** For piw's own packages, which keep more than runs in it. */
	static storeOf(engine: WorkflowEngine): Pick<StoreHandle, "forReading" | "forWriting"> {
		return engine.#store;
	}

	/** Resolves once the run is on disk. If it rejects, there is no run and nothing was spent. */
	async start(
		workflow: Runnable,
		input: unknown = {},
		options: StartOptions = {},
	): Promise<RunHandle> {
		checkOptions("start", options);
		const settled = { ...this.#withWorker(options), cwd: options.cwd ?? this.#cwd };
		return this.#launch(() => start(this.#services, workflow, input, settled));
	}

	/** Starts a run and waits until it stops. */
	async run(workflow: Runnable, input?: unknown, options?: StartOptions): Promise<RunResult> {
		return (await this.start(workflow, input, options)).done;
	}

	/**
	 * Goes on with a paused, blocked, interrupted or failed run, without repeating finished work.
	 * For a decision whose time is up, it starts the continuation with the default answer.
	 */
	async resume(runId: string, workflow: Runnable, options: ResumeOptions = {}): Promise<RunHandle> {
		checkOptions("resume", options);
		const own = this.#services.owned.get(runId);
		const handle = this.#handles.get(runId);
		if (own) checkStored(this.#services, runId, workflow, options);
		const { questions = own?.rules.questions, ...others } = rulesOf(options);
		const changesTerms =
			options.budget ||
			options.parked ||
			Object.keys(others).length > 0 ||
			questions !== own?.rules.questions;
		if (handle && own?.pauseReason && !own.ended && !changesTerms) {
			own.carryOn();
			await own.writer.commit();
			return handle;
		}
		if (own?.ended || own?.pauseReason) {
			if (own.waits.isHeld) own.control("park");
			await own.done.catch(() => {});
		} else if (own) {
			// The store alone would allow it just after a sleep, when the lease has run out.
			throw new StoreError("claimed", `Run ${runId} is already being run by this process.`);
		}
		return this.#launch(() => resume(this.#services, runId, workflow, this.#withWorker(options)));
	}

	/** Completes a waiting run and starts its continuation. Only the first answer succeeds. */
	async answer(
		runId: string,
		workflow: AnyWorkflow,
		value: unknown,
		options: AnswerOptions = {},
	): Promise<RunHandle> {
		checkOptions("answer", options);
		const given = { value, by: options.by ?? "person" };
		return this.#launch(() =>
			answer(this.#services, runId, workflow, given, this.#withWorker(options)),
		);
	}

	/**
	 * Sends a task or a group a message, or skips or retries a task, wherever the run is. Resolves
	 * once that is on disk. False means that the run had gone on from the task, and nothing changed.
	 */
	steer(
		runId: string,
		steering: Steering,
		{ by = "person" }: { by?: Speaker } = {},
	): Promise<boolean> {
		return steer(this.#services, runId, steering, by);
	}

	/**
	 * Answers one of a run's `questions`, and gives the answer as it was read. A stopped run stays
	 * so. A run has questions only with the option `questions: true`.
	 */
	reply(
		runId: string,
		questionId: string,
		text: string,
		{ by = "person" }: { by?: Speaker } = {},
	): Promise<Reply> {
		return reply(this.#services, runId, questionId, { text, by });
	}

	/** Launches nothing more, and stops each agent before its next request. Then the status changes. */
	pause(runId: string): Promise<void> {
		return control(this.#services, runId, "pause");
	}

	/** Aborts the running tasks. The run can be resumed, but nothing does so unasked. */
	stop(runId: string): Promise<void> {
		return control(this.#services, runId, "stop");
	}

	/** Ends the run for good. */
	cancel(runId: string): Promise<void> {
		return control(this.#services, runId, "cancel");
	}

	/** Lets go of a run that this engine drives, for someone to resume. Others are left alone. */
	async park(runId: string): Promise<void> {
		const own = this.#services.owned.get(runId);
		if (own) own.control("park");
		await own?.done;
	}

	/** Resolves once the run is not running, whichever process drives it. */
	async wait(runId: string, { signal }: { signal?: AbortSignal } = {}): Promise<RunView> {
		while (this.runs.summary(runId).status === "running")
			await sleep(WAIT_POLL_MS, undefined, { signal });
		const own = this.#services.owned.get(runId);
		if (own?.ended) await own.done;
		return this.runs.view(runId);
	}

	/** Hears each event of this engine's runs, in order, once it is on disk. */
	subscribe(listener: (event: TraceEvent) => void): () => void {
		this.#services.listeners.add(listener);
		return () => void this.#services.listeners.delete(listener);
	}

	/**
	 * Publishes for a running attempt of a run that this engine owns. Repeating an `idempotencyKey`
	 * within an attempt gives the first receipt.
	 */
	async publishUpdate(
		runId: string,
		attemptId: string,
		update: WorkflowUpdateInput,
		{ idempotencyKey }: { idempotencyKey?: string } = {},
	): Promise<WorkflowUpdateReceipt> {
		const attempts = this.#services.owned.get(runId)?.attempts.all();
		const attempt = attempts?.find((attempt) => attempt.attemptId === attemptId);
		if (attempt) return attempt.publishUpdate(update, { idempotencyKey });
		const store = this.#store.forReading();
		const row = store.read.run(runId);
		const first = row && idempotencyKey && storedReceipt(store, row, attemptId, idempotencyKey);
		if (first) return first;
		throw inactiveAttempt();
	}

	/** Removes runs and those nested in them. If any has a live owner, nothing is removed. */
	async deleteRuns(runIds: readonly string[]): Promise<void> {
		const store = this.#store.forReading();
		const all = new Set(runIds);
		for (const runId of all) for (const child of store.read.nestedRuns(runId)) all.add(child.runId);
		await store.deleteRuns([...all], this.#services.clock.now());
	}

	/** The problems that SQLite finds in the store. A sound one has none. */
	checkIntegrity(): string[] {
		return this.#store.forReading().checkIntegrity();
	}

	/** Tells a person of each stop and question, at least once. It opens no store that is not open. */
	async deliverNotices(find: () => Promise<Messenger | undefined>): Promise<void> {
		const store = this.#store.opened;
		if (store) await deliverNotices(store, find);
	}

	/** Parks every run that this engine drives, awaits `last`, and then closes the store. */
	async close({ last }: { last?(): Promise<void> } = {}): Promise<void> {
		const { owned } = this.#services;
		this.#services.closing = true;
		for (const run of owned.all()) run.control("park");
		await Promise.allSettled(this.#launching);
		await Promise.allSettled([...owned.all(), ...this.#handles.values()].map(({ done }) => done));
		await last?.();
		this.#store.close();
	}

	#withWorker<Options extends ResumeOptions>(
		options: Options,
	): Options & { worker: AgentWorker | undefined } {
		return { ...options, worker: options.worker ?? this.#worker };
	}

	async #launch(own: () => Promise<Run>): Promise<RunHandle> {
		if (this.#services.closing) throw engineClosed();
		this.#store.leaveDeletedFile(this.#handles.size + this.#launching.size > 0);
		const launching = own().then((run) => {
			const handle = { runId: run.runId, done: this.#result(run) };
			const forget = (): void => {
				if (this.#handles.get(run.runId) === handle) this.#handles.delete(run.runId);
			};
			this.#handles.set(run.runId, handle);
			handle.done.then(forget, forget);
			return handle;
		});
		this.#launching.add(launching);
		return launching.finally(() => this.#launching.delete(launching));
	}

	async #result({ runId, done }: Run): Promise<RunResult> {
		await done;
		return { runId, view: this.runs.view(runId), state: this.runs.state(runId) };
	}
}
