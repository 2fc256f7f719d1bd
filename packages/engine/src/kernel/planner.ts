import type { Store } from "@piw/store-sqlite";
import type { CancelTimer, Clock } from "../model/clock.ts";
import { messageOf } from "../model/errors.ts";
import type { Plan, PlanChange, PlanEvent } from "../model/plan.ts";
import { QUESTION } from "../model/steering.ts";
import { hasEnded } from "../model/task.ts";
import { foldArtifacts } from "./artifacts.ts";
import { kernelDocument, readKernelDocument } from "./documents.ts";
import type { Ending } from "./endings.ts";
import type { Inbox } from "./inbox.ts";
import type { Questions } from "./questions.ts";
import { Queue } from "./queue.ts";
import type { Candidate, EarlierResults } from "./reuse.ts";
import type { Scheduler } from "./scheduler.ts";
import type { TaskRecord } from "./task-record.ts";
import { isReady } from "./task-table.ts";
import { completed, type Transitions } from "./transitions.ts";
import type { Recorder } from "./writer.ts";

type HashChange = Extract<PlanChange, { type: "hash" }>;

const STATUS_OF = {
	fail: "failed",
	block: "blocked",
	skip: "skipped",
	cancel: "cancelled",
} as const;

const NO_PLAN: Plan = {
	on: () => [],
	execute: () => Promise.reject(new Error("A run that has no plan starts no task.")),
};

interface PlannerHooks {
	inbox: Inbox;
	questions?: Questions;
	/** The plan ended the run, or failed. */
	onEnd(ending: Ending): void;
	/** A timer fired or a check ended, so changes were made that no caller will commit. */
	onTimer(): void;
}

/** Tells a plan what happened and carries out its answers, until nothing more follows. */
export class Planner {
	plan: Plan = NO_PLAN;
	/** What a rerun may reuse. */
	earlier: EarlierResults | undefined;
	readonly #transitions: Transitions;
	readonly #scheduler: Scheduler;
	readonly #recorder: Recorder;
	readonly #clock: Clock;
	readonly #hooks: PlannerHooks;
	readonly #events = new Queue<PlanEvent>();
	readonly #timers = new Map<string, CancelTimer>();
	readonly #checks = new Set<Promise<void>>();
	#busy = false;
	#halted = false;

	constructor(
		transitions: Transitions,
		scheduler: Scheduler,
		recorder: Recorder,
		clock: Clock,
		hooks: PlannerHooks,
	) {
		this.#transitions = transitions;
		this.#scheduler = scheduler;
		this.#recorder = recorder;
		this.#clock = clock;
		this.#hooks = hooks;
	}

	/** Something will happen without any task at work: a timer is set, or a check is under way. */
	get isExpecting(): boolean {
		return this.#timers.size + this.#checks.size > 0;
	}

	async checksEnded(): Promise<void> {
		while (this.#checks.size > 0) await Promise.all(this.#checks);
	}

	/** Tells the plan, and carries out all that follows. */
	tell(event: PlanEvent): void {
		this.#events.push(event);
		this.drain();
	}

	/** For a rehearsal, in which no task can signal. */
	carryOut(changes: PlanChange[]): void {
		for (const change of changes) this.#apply(change);
		this.drain();
	}

	/** The plan hears of it in the next `drain`. */
	onSettled(task: TaskRecord): void {
		if (task.status === "interrupted" || task.status === "superseded") return;
		this.#events.push({ type: "settled", task });
	}

	/** Takes up a stored run where its last owner left it. */
	resume(store: Store, run: number): void {
		const { tasks } = this.#transitions;
		const outline = readKernelDocument(store, run, "outline");
		if (outline) this.#scheduler.setOutline(outline);
		for (const task of tasks.all()) {
			if (task.status === "running" || task.status === "interrupted") this.#transitions.reset(task);
		}
		tasks.recheckAll();
		for (const { key, at } of store.read.timers(run)) this.#armTimer(key, at);
		this.tell({
			type: "resume",
			journal: store.read.journal(run).map((entry) => JSON.parse(entry)),
		});
	}

	drain(): void {
		if (this.#busy) return;
		this.#busy = true;
		try {
			while (!this.#halted && this.#step());
		} catch (error) {
			const message = `The workflow's plan failed: ${messageOf(error)}`;
			this.#hooks.onEnd({ status: "failed", reason: { code: "plan_error", message } });
		} finally {
			this.#busy = false;
		}
	}

	#armTimer(key: string, atMs: number): void {
		const cancel = this.#clock.at(atMs, () => {
			this.#setTimer(key, undefined);
			this.tell({ type: "timer", key });
			this.#hooks.onTimer();
		});
		this.#timers.set(key, cancel);
	}

	/** The plan hears nothing more. Its timers stay in the store, for the next owner. */
	halt(): void {
		this.#halted = true;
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
		const task = this.#transitions.tasks.nextReady();
		if (!task) return false;
		if (this.#hooks.inbox.skipIfAsked(task)) return true;
		task.gotChild = false;
		this.#ask({ type: "ready", task });
		if (task.gotChild) this.#transitions.tasks.recheck(task);
		else this.#enqueue(task);
		return true;
	}

	#enqueue(task: TaskRecord): void {
		if (!isReady(task)) return;
		if (this.#hooks.questions?.awaitsAnswer(task))
			this.#transitions.settle(task, { status: "interrupted", detail: QUESTION });
		else this.#scheduler.enqueue(task);
	}

	#ask(event: PlanEvent): void {
		for (const change of this.plan.on(event)) if (!this.#halted) this.#apply(change);
	}

	#apply(change: PlanChange): void {
		const transitions = this.#transitions;
		const { tasks } = transitions;
		switch (change.type) {
			case "add":
				transitions.add(change.task);
				break;
			case "adopt":
				transitions.settle(transitions.add(change.task), {
					...completed(change.output),
					reused: true,
				});
				break;
			case "hash":
				this.#reuse(tasks.require(change.key), change);
				break;
			case "complete":
				transitions.settle(this.#unfinished(change), completed(change.output, change.detail));
				break;
			case "fail":
			case "block":
			case "skip":
			case "cancel":
				transitions.settle(this.#unfinished(change), {
					status: STATUS_OF[change.type],
					detail: change.detail,
					error:
						change.message === undefined
							? undefined
							: {
									message: change.message,
									...(change.rerunFrom && { rerunFrom: change.rerunFrom }),
								},
				});
				break;
			case "revise": {
				const { key, status, detail, message } = change;
				transitions.settle(tasks.require(key), { status, detail, error: { message } });
				break;
			}
			case "supersede":
				if (change.forget) tasks.require(change.key).inputHash = undefined;
				transitions.supersede(tasks.require(change.key));
				break;
			case "retry":
				transitions.reset(tasks.require(change.key));
				break;
			case "timer":
				this.#setTimer(change.key, change.atMs);
				break;
			case "journal":
				this.#recorder.push("journal", JSON.stringify(change.entry));
				break;
			case "outline":
				this.#scheduler.setOutline(change.outline);
				this.#recorder.push("documents", kernelDocument("outline", change.outline));
				break;
			case "notify": {
				const { key, kind, message } = change;
				const createdAt = Math.floor(this.#clock.now());
				this.#recorder.push("outbox", { key, kind, message, createdAt });
				this.#recorder.event("notification_queued", undefined, { key, kind });
				break;
			}
			case "end":
				this.#hooks.onEnd(change);
				break;
		}
	}

	#unfinished(change: { type: string; key: string }): TaskRecord {
		const task = this.#transitions.tasks.require(change.key);
		if (hasEnded(task.status)) {
			throw new Error(`The plan tried to ${change.type} "${task.key}", which is ${task.status}.`);
		}
		return task;
	}

	#setTimer(key: string, atMs: number | undefined): void {
		this.#timers.get(key)?.();
		this.#timers.delete(key);
		this.#recorder.push("timers", { key, at: atMs ?? null });
		if (atMs !== undefined) this.#armTimer(key, atMs);
	}

	#reuse(task: TaskRecord, { inputHash, anyKey = false, check }: HashChange): void {
		task.nextHash = inputHash;
		if (task.status !== "pending") return;
		if (task.inputHash === inputHash && task.output !== undefined) {
			this.#transitions.settle(task, { ...completed(task.output), reused: task.reused });
			return;
		}
		const { inbox } = this.#hooks;
		// Its conversation in this run is further on than any result of another.
		if (inbox.mustRun(task) || (inbox.hasNews(task) && task.attempts > 0)) return;
		const candidates = this.earlier?.find(task, inputHash, anyKey);
		const first = candidates?.next().value;
		if (!candidates || !first) return;
		if (!check || this.earlier?.isKept(task.group) || inbox.keepsResults || inbox.hasNews(task)) {
			if (!first.draft && first.take()) this.#takeOver(task, first);
			return;
		}
		const token = {};
		task.checking = token;
		const checked: Promise<void> = findValid(task, first, candidates, check).then((valid) => {
			this.#checks.delete(checked);
			if (!this.#halted && task.checking === token) {
				task.checking = undefined;
				if (valid) this.#takeOver(task, valid);
				this.#enqueue(task);
				this.drain();
			}
			if (!this.#halted) this.#hooks.onTimer();
		});
		this.#checks.add(checked);
	}

	#takeOver(task: TaskRecord, { output: json, artifactChunks, draft }: Candidate): void {
		if (draft && (task.attempts > 0 || task.thread)) return;
		for (const chunk of artifactChunks)
			this.#recorder.push("artifacts", { task: task.number, chunk });
		if (draft) {
			for (const turn of draft.turns) this.#recorder.push("turns", { ...turn, task: task.number });
			task.thread = draft.thread;
			this.#recorder.touch(task);
			return;
		}
		const output = JSON.parse(json);
		const { inbox } = this.#hooks;
		if (inbox.hasNews(task)) inbox.follow(task, { inputHash: task.nextHash as string, output });
		else this.#transitions.settle(task, { status: "completed", output, json, reused: true });
	}
}

/** The first that still holds. One that cannot be checked does not. */
async function findValid(
	task: TaskRecord,
	first: Candidate,
	rest: Iterator<Candidate>,
	check: NonNullable<HashChange["check"]>,
): Promise<Candidate | undefined> {
	for (let one: Candidate | undefined = first; one; one = rest.next().value) {
		const earlier = {
			output: JSON.parse(one.output),
			artifacts: foldArtifacts(one.artifactChunks),
			...(one.draft && { unfinished: { tools: one.draft.tools } }),
		};
		const why = await check(earlier).catch(
			(error) => `it could not be checked: ${messageOf(error)}`,
		);
		if (why === undefined && one.take()) return one;
		task.staleBecause ??= why;
	}
	return undefined;
}
