import { relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
	type RemoteCall,
	type RemoteResult,
	type RemoteTask,
	type RunnerRequest,
	type Runners,
	TaskError,
} from "@piw/engine/internal";
import { isInside, type Worktree, WorktreeError } from "@piw/workspace/internal";
import { Mirror, type Outbox } from "@piw/workspace/mirrors";
import type { Database } from "../link/database.ts";
import { type Order, PROTOCOL, type ToOwner, type ToRunner } from "../link/protocol.ts";
import { untilAborted } from "../link/waiting.ts";
import { Hub, RunnerLost, type Stay } from "./hub.ts";

/** A task that takes down every runner that it meets must not go on to the rest. */
const MAX_LOSSES_IN_A_ROW = 4;
/** How long a task's end waits for its rows to go. Any that outlast the owner, a runner removes. */
const REMOVAL_MS = { usual: 10_000, hurried: 1_000 };

const OUTCOME_UNKNOWN =
	"The machine that ran this command was lost, so its outcome is unknown: it may or may not have happened, in whole or in part. It was not run again. Check before you repeat it.";
const MOVED =
	"[This task has moved to another machine. The files are as your earlier calls left them. Background jobs, temporary files and what commands wrote to ignored paths are gone.]";

interface RunnersOptions {
	/** What no tool may read on this machine, should a runner be on it too. */
	hidden(): string[];
	/** Hears why tasks are waiting, when a person has to do something about it. */
	warn(message: string): void;
}

interface Seat {
	stay: Stay;
	runner: string;
	outbox: Outbox;
	/** The worktree may have what the runner lacks. */
	isBehind: boolean;
}

type Done = ToOwner & { type: "done" };

/** It is no fault of the agent's, so a resume goes on from its last turn. */
const failure = (detail: string, message: string): TaskError =>
	new TaskError(detail, message, { keepsConversation: true });

/** For a task's row, and for the person if they have to do something about it. */
function whyWaiting(
	{ shown }: Database,
	{ outage, cards }: Hub,
	label: string | undefined,
): { text?: string; advice?: string } {
	if (outage) {
		const advice = `Tasks are waiting for PostgreSQL at ${outage.why}`;
		return { text: "waiting for the runners' database", advice };
	}
	if (!cards) return {};
	const fitting = cards.filter(
		(card) => !card.isDraining && (!label || card.labels.includes(label)),
	);
	if (fitting.some(({ protocol }) => protocol === PROTOCOL))
		return { text: "waiting for a free slot on a runner" };
	const wanted = label ? `has the label ${label}` : "is available";
	const lack = `no runner ${fitting.length > 0 ? "has this version of piw" : wanted}`;
	const start = label ? `piw runner --label ${label}` : "piw runner";
	return {
		text: `waiting: ${lack}`,
		advice: `Tasks are waiting, since ${lack} at ${shown}. To start one: ${start}`,
	};
}

/** One task, on one runner after another. Its worktree holds all that the next one needs. */
class Task implements RemoteTask {
	readonly failed: Promise<never>;
	readonly #database: Database;
	readonly #options: RunnersOptions;
	readonly #request: RunnerRequest<Worktree>;
	readonly #mirror: Mirror;
	readonly #hub: Hub;
	readonly #fail: (error: unknown) => void;
	readonly #closing = new AbortController();
	readonly #signal: AbortSignal;
	readonly #ends: Promise<void>[] = [];
	#seat: Seat | undefined;
	#turn: Promise<unknown> = Promise.resolve();
	#open = 0;
	#losses = 0;
	#isQueued = false;
	#told: string | undefined;
	#hasLocalChanges = false;
	#hasMoved = false;

	constructor(database: Database, options: RunnersOptions, request: RunnerRequest<Worktree>) {
		this.#database = database;
		this.#options = options;
		this.#request = request;
		this.#mirror = new Mirror(request.worktree);
		this.#signal = AbortSignal.any([request.attempt.signal, this.#closing.signal]);
		const { promise, reject } = Promise.withResolvers<never>();
		[this.failed, this.#fail] = [promise, reject];
		promise.catch(() => {});
		this.#hub = Hub.hold(database);
		this.#hub.events.on("change", this.#sayWhyWaiting);
	}

	readonly #sayWhyWaiting = (): void => {
		const { attempt, label } = this.#request;
		const { outage } = this.#hub;
		const isWaiting = this.#isQueued || (outage !== undefined && this.#open > 0);
		const { text, advice } = isWaiting ? whyWaiting(this.#database, this.#hub, label) : {};
		if (outage && text && text !== this.#told) void attempt.excuse(outage.over.promise);
		if (text === this.#told) return;
		if (text || this.#open > 0) attempt.reportActivity(text ?? "going on");
		if (advice) this.#options.warn(advice);
		this.#told = text;
	};

	get #knownAs(): string {
		const { worktree, readsProject } = this.#request;
		return readsProject ? worktree.original : worktree.path;
	}

	async #sitDown(): Promise<Seat> {
		const { attempt, worktree, label, setup, hasShell, mayWrite } = this.#request;
		const [mirror, layout] = [this.#mirror, await this.#mirror.layout()];
		const order: Order = {
			...{ layout, label, setup, hasShell, mayWrite },
			title: `${this.#request.readsProject ? "a read-only task" : layout.task} of ${layout.run}`,
			cwd: relative(worktree.path, this.#request.cwd),
			knownAs: this.#knownAs,
			hidden: this.#options.hidden(),
		};
		this.#isQueued = true;
		attempt.reportRunner(undefined);
		this.#sayWhyWaiting();
		const stay = await attempt.excuse(this.#hub.enqueue(order, this.#signal), { isIdle: true });
		const inbox = mirror.inbox();
		const log = (chunk: Buffer): void => attempt.appendArtifact("setup.log", chunk.toString());
		try {
			let runner = "";
			for (;;) {
				const receiving = stay.line.receive(inbox, log);
				const message = await (runner ? receiving : attempt.excuse(receiving, { isIdle: true }));
				if (message.type === "failed") {
					throw failure("worktree_failed", `On runner ${runner}: ${message.message}`);
				} else if (message.type === "claimed") {
					[runner, this.#isQueued, this.#told] = [message.name, false, undefined];
					attempt.reportRunner(message);
					attempt.reportActivity("preparing its worktree");
				} else if (message.type === "needs") {
					await stay.line.send({ type: "supplies" }, mirror.supplies(layout, message.has));
				} else break;
			}
			const outbox = mirror.outbox();
			outbox.agree(await mirror.takeSetup(inbox));
			return { stay, runner, outbox, isBehind: !this.#request.readsProject };
		} catch (error) {
			this.#ends.push(stay.end());
			throw error;
		} finally {
			inbox.discard();
		}
	}

	/** Rethrows anything but the loss of a runner. */
	#noteLoss(error: unknown): void {
		if (this.#seat) this.#ends.push(this.#seat.stay.end());
		const runner = this.#seat?.runner;
		this.#hasMoved ||= runner !== undefined && this.#request.hasShell;
		this.#seat = undefined;
		if (!(error instanceof RunnerLost)) throw error;
		this.#request.attempt.appendArtifact("stderr.log", `Lost its runner ${runner ?? ""}\n`);
		if (++this.#losses >= MAX_LOSSES_IN_A_ROW)
			throw new Error(
				`${this.#losses} runners in a row were lost while they had this task. ${error.message}`.trim(),
			);
	}

	async seated(): Promise<Seat> {
		for (;;) {
			try {
				this.#seat ??= await this.#sitDown();
				this.#seat.stay.signal.throwIfAborted();
				return this.#seat;
			} catch (error) {
				this.#noteLoss(error);
			}
		}
	}

	async #exchange(
		seat: Seat,
		body: ToRunner,
		onOutput?: (chunk: Buffer) => unknown,
	): Promise<Done> {
		const { stay, outbox, runner, isBehind } = seat;
		const inbox = this.#mirror.inbox();
		try {
			await stay.line.send(body, isBehind || this.#hasLocalChanges ? outbox.changes() : undefined);
			seat.isBehind = false;
			const answer = await stay.line.receive(inbox, onOutput);
			if (answer.type !== "done") throw new Error(`On runner ${runner}: ${Object(answer).message}`);
			stay.signal.throwIfAborted();
			outbox.agree(this.#mirror.take(inbox));
			this.#losses = 0;
			return answer;
		} finally {
			inbox.discard();
		}
	}

	/**
	 * One request at a time, so that the worktree is always as some call left it. If the runner is
	 * lost, `again` says whether another gets the request.
	 */
	#ask(
		body: ToRunner,
		how: { again(): unknown; signal?: AbortSignal; onOutput?(chunk: Buffer): unknown },
	): Promise<Done | undefined> {
		const work = async (): Promise<Done | undefined> => {
			for (;;) {
				const seat = await this.seated();
				how.signal?.throwIfAborted();
				try {
					return await untilAborted(this.#exchange(seat, body, how.onOutput), how.signal);
				} catch (error) {
					this.#noteLoss(error);
					if (!(await how.again())) return undefined;
				}
			}
		};
		this.#open++;
		const asked = this.#turn.then(work).catch((error: unknown) => {
			if (!how.signal?.aborted) this.#fail(this.wordFailure(error));
			throw error;
		});
		this.#turn = asked.catch(() => {}).then(() => this.#open--);
		return untilAborted(asked, how.signal);
	}

	wordFailure(cause: unknown): unknown {
		if (this.#signal.aborted || cause instanceof TaskError) return cause;
		if (cause instanceof WorktreeError) return failure("worktree_failed", cause.message);
		return failure("runner_failed", this.#database.describe(cause));
	}

	/** Whether only this machine has what the call is about. */
	#isLocal({ name, path }: RemoteCall): boolean {
		const { worktree, readsProject, hasShell, setup } = this.#request;
		if (path === undefined) return false;
		if (!isInside(this.#knownAs, path)) return readsProject || isInside(worktree.original, path);
		const steps = relative(this.#knownAs, path).split(sep);
		// A listing of the user's own folder shows their ignored files too.
		if (readsProject) return name === "ls" || steps.includes(".git");
		return !hasShell && !setup && steps.includes("node_modules");
	}

	async call(call: RemoteCall, signal?: AbortSignal): Promise<RemoteResult | undefined> {
		// A file tool's work counts only once it has come back, so it can safely be done again.
		const again = (): boolean => call.name !== "bash";
		const isLocal = this.#isLocal(call);
		const done = isLocal ? undefined : await this.#ask({ type: "call", call }, { again, signal });
		const { result, readHash } = done ?? {};
		if (call.name === "read") this.#request.onRead(call, readHash);
		if (isLocal || (result?.isError && this.#request.readsProject)) return undefined;
		const told: RemoteResult = result ?? {
			content: [{ type: "text", text: OUTCOME_UNKNOWN }],
			isError: true,
		};
		if (told.isError && call.path && !isInside(this.#knownAs, call.path)) {
			return { ...told, mayBeHere: true };
		}
		if (this.#hasMoved) told.content.push({ type: "text", text: `\n\n${MOVED}` });
		this.#hasMoved = false;
		return told;
	}

	async run(command: string, onOutput: (chunk: Uint8Array) => unknown): Promise<number> {
		async function again(): Promise<true> {
			await onOutput(
				Buffer.from("\n[The runner was lost. The command starts again on another.]\n"),
			);
			return true;
		}
		return (await this.#ask({ type: "run", command }, { again, onOutput }))?.exitCode ?? 1;
	}

	expectLocalChanges(): void {
		this.#hasLocalChanges = !this.#request.readsProject;
	}

	async close(): Promise<void> {
		const seat = this.#seat;
		// Background jobs may have written since the last call. With no runner, nothing is lacking.
		if (seat && this.#open === 0 && !seat.stay.signal.aborted) {
			this.#open++;
			[seat.isBehind, this.#hasLocalChanges] = [false, false];
			await this.#exchange(seat, { type: "close" }).catch(() => {});
		}
		this.#closing.abort();
		this.#hub.events.off("change", this.#sayWhyWaiting);
		const ended = Promise.all([...this.#ends, seat?.stay.end()]);
		const isHurried = this.#request.attempt.signal.aborted || this.#hub.outage !== undefined;
		const waitMs = isHurried ? REMOVAL_MS.hurried : REMOVAL_MS.usual;
		await Promise.race([ended, sleep(waitMs, undefined, { ref: false })]);
		void ended.then(() => this.#hub.release());
	}
}

/** Connects when a task first asks for a runner, and disconnects when none has one. */
export function createRunners(database: Database, options: RunnersOptions): Runners<Worktree> {
	return {
		async open(request) {
			const task = new Task(database, options, request);
			try {
				await task.seated();
				return task;
			} catch (error) {
				const worded = task.wordFailure(error);
				await task.close();
				throw worded;
			}
		},
	};
}
