import type { Store, TurnRow } from "@piw/store-sqlite/internal";
import type { RunningAttempt } from "../kernel/attempt.ts";
import type { RunWriter } from "../kernel/writer.ts";
import type { Clock } from "../model/clock.ts";
import { TaskError } from "../model/errors.ts";
import type { AgentTool } from "../model/port.ts";
import type { Task } from "../model/task.ts";
import type { Turn, WorkerTurn } from "../model/turn.ts";

/** What the model reads in place of a result that was never stored. */
const OUTCOME_UNKNOWN =
	"This call was interrupted, and its outcome is unknown: it may have had all, some or none of its effect. It was not run again. Check what happened before you repeat it.";

/** Ends what came before. The next turn begins a new conversation, after the one that `data` names. */
const RESET = mark("reset");
/** Takes all that its task has said so far out of a shared conversation. */
const REWIND = mark("rewind");
/** The last reply's calls wait for an answer, and none is under way. Or they no longer do. */
const [HELD, RELEASED] = [mark("held"), mark("released")];

function mark(text: string): string {
	return JSON.stringify({ role: "system", text } satisfies Turn);
}

export const isReply = ({ role, summary }: Turn): boolean => role === "assistant" && !summary;

const isSpoken = ({ turn }: TurnRow): boolean => ![REWIND, HELD, RELEASED].includes(turn);

const SHOWN_ONLY = "-";

/** Names a task's first conversation as its latest attempt leaves it. This is a stored format. */
export function conversationOf(runId: string, { taskId, attempts }: Task): string {
	return `${runId}/${taskId}/${attempts}`;
}

function partsOf(name: string): NonNullable<Turn["follows"]> {
	const [, runId = "", taskId = "", attempt] = /^(.+)\/(task-\d+)\/(\d+)$/.exec(name) ?? [];
	return { runId, taskId, attempt: Number(attempt) };
}

/** What marks a task's first message, given the name of the conversation that it continues. */
export function openingAfter(name: string | undefined): Pick<Turn, "opening" | "follows"> {
	return { opening: true, ...(name !== undefined && { follows: partsOf(name) }) };
}

function toTurn({ turn, data }: TurnRow): WorkerTurn {
	return { ...JSON.parse(turn), ...(data !== null && { data: JSON.parse(data) }) };
}

/** A named conversation, from the start of the first one that it follows. */
function readConversation({ read }: Store, name: string): WorkerTurn[] {
	const parts: TurnRow[][] = [];
	for (let next: string | null = name; next !== null; ) {
		const { runId, taskId, attempt: attempts } = partsOf(next);
		const run = read.run(runId);
		const filter = { conversation: "#1", task: Number(taskId.slice(5)), data: true };
		const all = run ? read.turns(run.id, filter) : [];
		const rows: TurnRow[] = all.filter(({ attempt }) => attempt <= attempts);
		const start = rows.findLastIndex(({ turn }) => turn === RESET);
		parts.push(rows.slice(start + 1));
		next = JSON.parse(rows[start]?.data ?? "null");
	}
	if (parts.at(-1)?.length === 0) {
		throw new TaskError("no_conversation", "The conversation that it continues is not stored.");
	}
	const turns = parts.reverse().flat().filter(isSpoken).map(toTurn);
	return turns.filter(({ error }) => error === undefined);
}

/** One conversation's turns in the store. */
export class Thread {
	/** What the worker goes on from. */
	readonly history: WorkerTurn[];
	/** Those of the task that opened it, failed requests included, if its attempt continues. */
	readonly own: Turn[] = [];
	/** The history, less the turns of other tasks that share it. */
	readonly told: Turn[];
	isHeld = false;
	readonly #name: string;
	readonly #writer: RunWriter;
	readonly #clock: Clock;
	#hasUnsaved = false;
	#saving: Promise<void> | undefined;

	/** Attempts that give one name have one conversation. A name that starts with `#` is a task's own. */
	constructor(
		{ store, writer, clock }: { store: Store; writer: RunWriter; clock: Clock },
		name: string,
		attempt: RunningAttempt,
		{ after, isRetry }: { after?: string; isRetry: boolean },
	) {
		const { task, continues } = attempt;
		this.#name = name;
		this.#writer = writer;
		this.#clock = clock;
		this.history = after === undefined ? [] : readConversation(store, after);
		this.told = [...this.history];
		const isShared = !name.startsWith("#");
		if (!isShared && !continues && (after !== undefined || task.attempts > 1)) {
			this.append(attempt, { ...JSON.parse(RESET), data: after });
		}
		if (!writer.claim || !(isShared || continues)) return;
		const filter = { conversation: name, task: isShared ? undefined : task.number, data: true };
		const rows = store.read.turns(writer.claim.id, filter);
		const since = (continues && task.thread?.since) || Number.POSITIVE_INFINITY;
		const rewound = new Map(
			rows.flatMap((row) => (row.turn === REWIND ? [[row.task, row.id]] : [])),
		);
		if (isShared && isRetry && !continues) {
			this.append(attempt, JSON.parse(REWIND));
			rewound.set(task.number, Number.POSITIVE_INFINITY);
		}
		for (const row of rows.slice(rows.findLastIndex(({ turn }) => turn === RESET) + 1)) {
			const isOwn = row.task === task.number && row.attempt >= since;
			if ((!isOwn && !isShared) || row.id < (rewound.get(row.task) ?? 0)) continue;
			if (!isSpoken(row)) {
				this.isHeld = isOwn && row.turn === HELD;
				continue;
			}
			const turn = toTurn(row);
			if (row.task === task.number) this.told.push(turn);
			const { data: _data, ...neutral } = turn;
			if (isOwn) this.own.push(neutral);
			if (turn.error === undefined) this.history.push(turn);
		}
	}

	/** From here on, the task's next attempt goes on from these turns. */
	begin({ task, attemptId }: RunningAttempt): void {
		task.thread ??= { since: task.attempts, attemptId, hash: task.nextHash };
		this.#writer.touch(task);
	}

	/** Adds a turn to the next commit. */
	append(attempt: RunningAttempt, turn: WorkerTurn): void {
		this.#hasUnsaved = true;
		this.#push(attempt, this.#name, turn);
	}

	/** Like `append`, for a turn that is only shown: no worker ever goes on from it. */
	note(attempt: RunningAttempt, turn: Turn): void {
		this.#push(attempt, SHOWN_ONLY, turn);
	}

	#push({ task }: RunningAttempt, conversation: string, { role, data, ...rest }: WorkerTurn): void {
		this.#writer.push("turns", {
			task: task.number,
			attempt: task.attempts,
			conversation,
			at: Math.floor(this.#clock.now()),
			// The role comes first, where a reader can see it without parsing.
			turn: JSON.stringify({ role, ...rest }),
			data: JSON.stringify(data) ?? null,
		});
	}

	reset(attempt: RunningAttempt): void {
		this.append(attempt, JSON.parse(RESET));
	}

	/** Notes that no call of the last reply is under way, or that one may be from now on. */
	setHeld(attempt: RunningAttempt, isHeld: boolean): void {
		if (isHeld === this.isHeld || attempt.ended) return;
		this.isHeld = isHeld;
		this.append(attempt, JSON.parse(isHeld ? HELD : RELEASED));
	}

	/** Resolves once every turn so far is on disk. */
	save(): Promise<void> | undefined {
		if (this.#hasUnsaved) this.#saving = this.#writer.commit();
		this.#hasUnsaved = false;
		return this.#saving;
	}

	/** Answers the calls that an earlier task left open, so that a new message can follow them. */
	closeCalls(attempt: RunningAttempt, tools: readonly AgentTool[]): void {
		const spoken = this.history.filter(({ role, summary }) => role !== "system" && !summary);
		const at = spoken.findLastIndex(({ role }) => role !== "tool");
		for (const { id, name, input } of spoken[at]?.toolCalls?.slice(spoken.length - at - 1) ?? []) {
			const known = tools.find((tool) => tool.name === name)?.recall?.(input);
			const text = known ?? OUTCOME_UNKNOWN;
			const turn = { role: "tool", text, name, callId: id, isError: known === undefined } as const;
			this.history.push(turn);
			this.append(attempt, turn);
		}
	}
}

/** Splits a task's turns at each message that its plan sent. */
export function exchangesOf(turns: readonly Turn[]): Turn[][] {
	const exchanges: Turn[][] = [];
	for (const turn of turns) {
		if (turn.role === "user" && !turn.interjected) exchanges.push([]);
		if (turn.error === undefined) exchanges.at(-1)?.push(turn);
	}
	return exchanges;
}
