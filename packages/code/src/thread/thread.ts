import { messageOf } from "@piw/engine";
import { ActiveClock } from "./active-clock.ts";
import type { FromHub, ToHub } from "./hub.ts";
import { type Api, type Invocation, type Outcome, serve, type ToThread } from "./inside.ts";
import { type CodeProcess, PRELUDE, ProcessLost, type Stream, type Tenant } from "./process.ts";

const STOPPED = "The task has been stopped.";
const ABRUPT_GRACE_MS = 250;
/** Longer than the second for which a command may ignore SIGTERM. */
export const CLEAN_UP_MS = 1_500;

function sourceFor(apis: Record<string, Api>): string {
	const table = Object.entries(apis).map(([name, api]) => `${JSON.stringify(name)}: ${api}`);
	return `${PRELUDE}\n(${serve})((url) => import(url), { ${table.join()} });`;
}

export interface ThreadOwner {
	apis: Record<string, Api>;
	/** Node's options for the thread. */
	execArgv?: string[];
	/** For what the thread sends. The default is 32. */
	maxMessageMiB?: number;
	/** Answers at once. What it throws is thrown in the thread. */
	ask(name: string, args: unknown[]): unknown;
	/** Starts work whose outcome follows through `settle`. */
	call(name: string, args: unknown[], settle: (outcome: Outcome) => void): void;
	onOutput(stream: Stream, text: string): void;
	/** Without it, the thread's `clock` stands still. */
	limit?: { maxActiveMs: number; onSpent(): void };
	onStarted?(): void;
	/** The thread was released, and has nothing left to wait for. It can be invoked again. */
	onDrained?(): void;
	/** The thread has ended unasked: it threw or exited, or its process did. */
	onLost(why: Error): void;
}

export function failureOf(error: unknown): Outcome {
	const { name, code } = Object(error);
	return { error: { message: messageOf(error), ...(typeof code === "string" && { name, code }) } };
}

/** What code can ask of its owner, by name, outside any record. */
export interface Offers {
	/** Answered at once. */
	questions: Record<string, (...args: never[]) => unknown>;
	/** Answered with a promise, and done afresh each time. */
	passing: Record<string, (...args: never[]) => unknown>;
}

export function serving({ questions, passing }: Offers): Pick<ThreadOwner, "ask" | "call"> {
	return {
		ask: (name, args) => questions[name]?.(...(args as never[])),
		call(name, args, settle) {
			const work = async (): Promise<Outcome> => ({
				value: await passing[name]?.(...(args as never[])),
			});
			work().catch(failureOf).then(settle);
		},
	};
}

/** A thread of the child process, in which a workflow's modules run. */
export class CodeThread implements Tenant {
	readonly clock = new ActiveClock();
	isIdle = false;
	readonly #owner: ThreadOwner;
	readonly #send: (message: ToHub) => void;
	readonly #invocations = new Map<number, (outcome: Outcome) => void>();
	readonly #gone = Promise.withResolvers<void>();
	#invoked = 0;
	#tickets = 0;
	#closed: Promise<void> | undefined;

	constructor(process: CodeProcess, owner: ThreadOwner) {
		const { apis, execArgv = [], limit } = owner;
		this.#owner = owner;
		this.#send = process.admit(this);
		this.#send({ type: "open", source: sourceFor(apis), execArgv, isTimed: Boolean(limit) });
	}

	/** Resolves once the thread has ended, asked or not. */
	get gone(): Promise<void> {
		return this.#gone.promise;
	}

	/** Gives an error if the thread is closed or lost first. Its owner hears of a loss before that. */
	invoke(invocation: Invocation): Promise<Outcome> {
		if (this.#closed) return Promise.resolve({ error: { message: STOPPED } });
		this.isIdle = false;
		return new Promise((resolve) => {
			this.#invocations.set(++this.#invoked, resolve);
			this.#post({ type: "invoke", id: this.#invoked, invocation });
		});
	}

	/** Lets the thread drain unless it has timers or I/O of its own, or has called again since. */
	release(): void {
		this.#post({ type: "idle", tickets: this.#tickets });
	}

	/** Aborts the thread's signal and ends it. With `mayCleanUp`, its timers and I/O get a moment. */
	close({ mayCleanUp = false } = {}): Promise<void> {
		this.#closed ??= (async () => {
			this.clock.stop();
			this.#post({ type: "abort", mayCleanUp });
			const timer = setTimeout(this.#gone.resolve, mayCleanUp ? CLEAN_UP_MS : ABRUPT_GRACE_MS);
			await this.#gone.promise;
			clearTimeout(timer);
			// A thread inside a blocking system call ends only when that returns, or with its process.
			this.#send({ type: "end" });
			this.#failInvocations({ message: STOPPED });
		})();
		return this.#closed;
	}

	onOutput(stream: Stream, text: string): void {
		this.#owner.onOutput(stream, text);
	}

	hear(message: FromHub | ProcessLost): void {
		if (message instanceof ProcessLost) this.#lose(message);
		else if (message.type === "gone") {
			const exited = `it exited with ${message.exitCode}, without a result.`;
			this.#lose(Object.assign(new Error(exited), { stack: "" }, message.error));
		} else {
			this.clock.busyMs = message.busyMs;
			if (message.type === "asked") this.#answer(message.text);
		}
	}

	#lose(why: Error): void {
		this.#gone.resolve();
		if (this.#closed) return;
		this.#owner.onLost(why);
		this.#failInvocations({ message: why.message, stack: why.stack });
	}

	#failInvocations(error: Outcome["error"]): void {
		for (const resolve of this.#invocations.values()) resolve({ error });
	}

	#post(message: ToThread): void {
		this.#send({ type: "post", text: JSON.stringify(message) });
	}

	#answer(asked: string): void {
		let text: string;
		try {
			text = JSON.stringify({ value: this.#handle(asked) });
		} catch (error) {
			text = JSON.stringify(failureOf(error));
		}
		this.#send({ type: "answer", text });
	}

	#handle(text: string): unknown {
		const { limit, maxMessageMiB = 32 } = this.#owner;
		if (text.length > maxMessageMiB * 1024 * 1024) {
			throw new Error(
				`A value is over the limit of ${maxMessageMiB} MiB. Write it to a file and pass its path.`,
			);
		}
		const { name, args, ticket } = JSON.parse(text);
		if (name === "printed") this.onOutput(args[0], args[1]);
		else if (this.#closed) {
			if (ticket !== undefined) throw new Error(STOPPED);
		} else if (name === "started") {
			if (limit) this.clock.start(limit.maxActiveMs, limit.onSpent);
			this.#owner.onStarted?.();
		} else if (name === "returned") {
			this.#invocations.get(args[0])?.(args[1]);
			this.#invocations.delete(args[0]);
		} else if (name === "drained") {
			this.isIdle = true;
			this.#owner.onDrained?.();
		} else if (ticket === undefined) {
			return this.#owner.ask(name, args);
		} else {
			this.#tickets = ticket;
			try {
				this.#owner.call(name, args, (outcome) => this.#post({ type: "settle", ticket, outcome }));
			} catch (error) {
				this.#tickets--;
				throw error;
			}
		}
		return undefined;
	}
}
