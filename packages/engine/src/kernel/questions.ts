import type { Store } from "@piw/store-sqlite";
import type { Clock } from "../model/clock.ts";
import type { RunReason } from "../model/run-view.ts";
import { type Ask, QUESTION, type Reply } from "../model/steering.ts";
import { familiarNames, labelOf } from "../model/task.ts";
import { toTime } from "../model/trace.ts";
import type { AgentRules } from "./documents.ts";
import type { TaskRecord } from "./task-record.ts";
import type { Transitions } from "./transitions.ts";
import type { Recorder } from "./writer.ts";

/** An agent that waits keeps its process and its worktree. Past this many, it gives them up. */
const MAX_WAITING = 16;
const MAX_QUOTED_CHARS = 200;

function nameOf({ key, data, label = labelOf(key) }: TaskRecord): string {
	return (familiarNames({ label, data })[0] ?? key).slice(0, MAX_QUOTED_CHARS);
}

/** The attempt that asks. */
export interface Asker {
	readonly task: TaskRecord;
	/** Holds no slot, and uses none of its time, until `start` calls back. */
	standBy(start: (done: () => void) => void): Promise<void>;
	/** Ends the attempt, and leaves the task for later. */
	setAside(): void;
	throwIfEnded(): void;
}

export interface AskOptions {
	/** With the task and the question, it says which answer an attempt that goes on may take. */
	scope: string;
	/**
	 * What it would cost to end the attempt and go on later: `nothing`, a tool call's `outcome`, or
	 * the whole `conversation`, which its worker does not store.
	 */
	wouldLose: "nothing" | "outcome" | "conversation";
}

interface Entry {
	ask: Ask;
	reply?: Reply;
	/** The waits of the running attempt. */
	waits: Set<{ wake(): void; isAnchored: boolean }>;
}

interface QuestionParts {
	store: Store;
	runId: string;
	clock: Clock;
	rules: AgentRules;
	transitions: Transitions;
	recorder: Recorder;
}

/** The questions of a run's tasks, each kept with its answer until the task has made use of that. */
export class Questions {
	readonly #parts: QuestionParts;
	readonly #byTask = new Map<TaskRecord, Map<string, Entry>>();
	#waiting = 0;

	constructor(parts: QuestionParts) {
		this.#parts = parts;
	}

	/** Undefined if the run takes no questions. */
	async ask(asker: Asker, ask: Ask, { scope, wouldLose }: AskOptions): Promise<Reply | undefined> {
		const { rules, recorder, clock } = this.#parts;
		const { task } = asker;
		asker.throwIfEnded();
		const { hash } = process.getBuiltinModule("node:crypto");
		const id = `q-${hash("sha256", JSON.stringify([this.#parts.runId, task.key, scope, ask])).slice(0, 12)}`;
		let entry = this.#byTask.get(task)?.get(id);
		if (entry?.reply) return entry.reply;
		const yes = rules.yes ? ask.yes : undefined;
		const kept = rules.questions && !yes ? entry : undefined;
		this.forget(task, (other) => other !== kept && !other.reply && other.waits.size === 0);
		if (yes) return { text: yes, by: "person" };
		if (!rules.questions) return undefined;
		if (!entry) {
			entry = this.#add(task, id, ask);
			const question = JSON.stringify({
				...ask,
				label: nameOf(task),
				askedAt: toTime(clock.now()),
			});
			recorder.push("questions", { id, task: task.number, question });
			recorder.event("question_asked", task, { id, kind: ask.kind, text: ask.text });
		}
		if (wouldLose === "nothing" && this.#waiting >= MAX_WAITING) asker.setAside();
		asker.throwIfEnded();
		const wait = { wake(): void {}, isAnchored: wouldLose === "conversation" };
		entry.waits.add(wait);
		this.#waiting++;
		try {
			await asker.standBy((done) => {
				wait.wake = done;
			});
		} finally {
			entry.waits.delete(wait);
			this.#waiting--;
		}
		return entry.reply;
	}

	/** Takes up the questions that the run's last owner left. */
	load(): void {
		const { store, runId, transitions } = this.#parts;
		for (const { runId: of, id, key, question } of store.steering.questions(runId)) {
			if (of === runId) this.#add(transitions.tasks.require(key), id, JSON.parse(question));
		}
		this.read({ isLive: false });
	}

	/** Reads the answers, and returns true if any is new. */
	read({ isLive = true } = {}): boolean {
		const { store, runId, transitions, recorder } = this.#parts;
		if (this.#byTask.size === 0) return false;
		let hasNews = false;
		for (const { runId: of, id, key, question, answer } of store.steering.questions(runId)) {
			const task = of === runId ? transitions.tasks.get(key) : undefined;
			const entry = task && this.#byTask.get(task)?.get(id);
			if (!task || !entry || entry.reply || answer === null) continue;
			const { isNoted, ...reply }: Reply & { isNoted?: true } = JSON.parse(answer);
			entry.reply = reply;
			hasNews = true;
			if (!isNoted) {
				const noted = JSON.stringify({ ...reply, isNoted: true });
				recorder.push("questions", { id, task: task.number, question, answer: noted });
				recorder.event("question_answered", task, { id, ...reply });
			}
			for (const { wake } of entry.waits) wake();
			if (isLive && task.status === "interrupted") transitions.reset(task);
		}
		return hasNews;
	}

	/** Drops a task's questions: all, or those that `isOver`. */
	forget(task: TaskRecord, isOver: (entry: Entry) => boolean = () => true): void {
		const entries = this.#byTask.get(task);
		if (!entries) return;
		for (const [id, entry] of entries) {
			if (!isOver(entry)) continue;
			entries.delete(id);
			this.#parts.recorder.push("questions", { id, task: task.number, question: null });
		}
		if (entries.size === 0) this.#byTask.delete(task);
	}

	/** Whether the task would start only to ask the same again. */
	awaitsAnswer(task: TaskRecord): boolean {
		const entries = this.#byTask.get(task);
		if (!entries || !this.#parts.rules.questions || !task.canContinue) return false;
		return entries.values().some(({ reply }) => !reply);
	}

	/** Whether a conversation would be lost if the run stopped to wait. */
	get isAnchored(): boolean {
		return this.#open().some(([, { waits }]) => waits.values().some((wait) => wait.isAnchored));
	}

	/** The first question that holds a task up, as the reason for a run to stop. */
	get reason(): RunReason | undefined {
		const [task, entry] = this.#open().next().value ?? [];
		if (!task || !entry) return undefined;
		const text = entry.ask.text.slice(0, MAX_QUOTED_CHARS).toWellFormed();
		return {
			code: QUESTION,
			message: `${nameOf(task)} needs an answer: ${text}`,
			task: task.key,
		};
	}

	*#open(): Generator<[TaskRecord, Entry], undefined> {
		for (const [task, entries] of this.#byTask) {
			for (const entry of entries.values()) {
				const isAsking = task.status === "interrupted" || entry.waits.size > 0;
				if (isAsking && !entry.reply) yield [task, entry];
			}
		}
	}

	#add(task: TaskRecord, id: string, ask: Ask): Entry {
		const entry = { ask, waits: new Set<never>() };
		this.#byTask.set(task, (this.#byTask.get(task) ?? new Map()).set(id, entry));
		return entry;
	}
}
