import type { Store } from "@piw/store-sqlite";
import type { CancelTimer, Clock } from "../model/clock.ts";
import type { Plan } from "../model/plan.ts";
import type { RunReason } from "../model/run-view.ts";
import type { AgentRules, RunSetup } from "./documents.ts";
import type { Ending } from "./endings.ts";
import { Inbox } from "./inbox.ts";
import { Questions } from "./questions.ts";
import type { Scheduler } from "./scheduler.ts";
import type { TaskRecord } from "./task-record.ts";
import type { Transitions } from "./transitions.ts";
import type { Waits } from "./waits.ts";
import type { RunWriter } from "./writer.ts";

/** Code that directs tasks may be about to add one, and nothing says when it is not. */
const QUIET_MS = 1_000;

/** What a desk uses of its run. */
interface DeskRun {
	readonly runId: string;
	readonly isRunning: boolean;
	readonly setup: RunSetup;
	readonly rules: AgentRules;
	readonly writer: RunWriter;
	readonly waits: Waits;
	readonly planner: { plan: Plan; isExpecting: boolean; drain(): void };
	readonly attempts: {
		isBusy: boolean;
		all(): { task: TaskRecord; isJudging: boolean; isAnswered: boolean }[];
	};
	readonly nested: ReadonlyMap<string, { desk: Desk } | undefined>;
	end(ending: Ending): void;
}

/** Where a live run meets people. It reads their requests and answers, and stops a run that can only wait. */
export class Desk {
	readonly inbox: Inbox;
	readonly questions: Questions;
	readonly #run: DeskRun;
	readonly #clock: Clock;
	readonly #scheduler: Scheduler;
	/** That of the run which this one is nested in. */
	readonly #outer: Desk | undefined;
	#working = 0;
	#quiet: { turnover: number; isOver: boolean; cancel: CancelTimer } | undefined;

	constructor(
		{ store, clock }: { store: Store; clock: Clock },
		run: DeskRun,
		transitions: Transitions,
		scheduler: Scheduler,
		outer: Desk | undefined,
	) {
		const { runId, rules, setup, writer: recorder } = run;
		this.#run = run;
		this.#clock = clock;
		this.#scheduler = scheduler;
		this.#outer = outer;
		this.questions = new Questions({ store, runId, clock, rules, transitions, recorder });
		this.inbox = new Inbox({
			store,
			setup,
			transitions,
			scheduler,
			recorder,
			run: () => recorder.claim?.id,
			isStepwise: recorder.identity.kind === "graph",
			isAnswering: (task) =>
				run.attempts.all().some((one) => one.task === task && (one.isJudging || one.isAnswered)),
			mayReopen: (task) => run.planner.plan.mayReopen?.(task) ?? false,
			onRetry: (task) => this.questions.forget(task),
		});
	}

	/** Takes up what was said while the run had no owner. */
	load(): void {
		this.questions.load();
		this.inbox.read({ isLive: false });
	}

	/** Acts on what has been said since. If there was anything, it gives the commit of that. */
	read(): Promise<void> | undefined {
		return this.#hasNews() ? this.#run.writer.commit() : undefined;
	}

	meanwhile<T>(work: Promise<T>): Promise<T> {
		this.#working++;
		return work.finally(() => {
			if (--this.#working === 0 && this.reason) this.#run.writer.commit();
		});
	}

	/** Set while a task of the run, or of one nested in it, waits for an answer. */
	get reason(): RunReason | undefined {
		for (const desk of this.#family()) {
			const { reason } = desk.questions;
			if (reason) return desk === this ? reason : { ...reason, task: undefined };
		}
		return undefined;
	}

	/**
	 * Stops the whole family of runs once nothing in it can go on unanswered. It is called inside a
	 * commit, so an answer is either seen here or finds the run stopped. True calls for another look.
	 */
	blockIfIdle(): boolean {
		if (this.#outer) {
			this.#outer.#run.writer.commit();
			return false;
		}
		const family = [...this.#family()];
		if (!family.every((desk) => desk.#isIdle)) return false;
		if (family.filter((desk) => desk.read()).length > 0) return true;
		if (this.#isQuiet(family)) this.#run.end({ status: "blocked", reason: this.reason });
		return false;
	}

	close(): void {
		this.#quiet?.cancel();
	}

	#hasNews(): boolean {
		if (!this.#run.isRunning) return false;
		const hasNews = [this.inbox.read(), this.questions.read()].includes(true);
		if (hasNews) this.#run.planner.drain();
		return hasNews;
	}

	*#family(): Generator<Desk> {
		yield this;
		for (const child of this.#run.nested.values()) if (child) yield* child.desk.#family();
	}

	get #isIdle(): boolean {
		const { attempts, planner, waits, nested, isRunning } = this.#run;
		const hasWork =
			attempts.isBusy || this.#scheduler.hasQueued || planner.isExpecting || waits.canWake;
		const isStarting = nested.values().some((child) => child === undefined);
		return (
			isRunning && !hasWork && !isStarting && this.#working === 0 && !this.questions.isAnchored
		);
	}

	#isQuiet(family: Desk[]): boolean {
		const runs = family.map((desk) => desk.#run);
		if (!runs.some(({ attempts }) => attempts.all().some(({ task }) => task.structural)))
			return true;
		const turnover = runs.reduce((sum, { waits }) => sum + waits.turnover, 0);
		if (this.#quiet?.turnover === turnover) return this.#quiet.isOver;
		this.#quiet?.cancel();
		const cancel = this.#clock.after(QUIET_MS, () => {
			quiet.isOver = true;
			this.#run.writer.commit();
		});
		const quiet = { turnover, isOver: false, cancel };
		this.#quiet = quiet;
		return false;
	}
}
