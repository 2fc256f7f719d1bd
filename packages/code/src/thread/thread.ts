import { once } from "node:events";
import { MessageChannel, Worker } from "node:worker_threads";
import { messageOf } from "@piw/engine";
import { ActiveClock } from "./active-clock.ts";
import type { Api } from "./inside.ts";
import { type Invocation, type Outcome, serve, type ToThread } from "./inside.ts";

const MAX_HEAP_MB = 2048;
const MAX_MESSAGE_CHARS = 32 * 1024 * 1024;
const ABORT_GRACE_MS = 250;

function sourceFor(apis: Record<string, Api>): string {
	const table = Object.entries(apis).map(([name, api]) => `${JSON.stringify(name)}: ${api}`);
	// A compiler that keeps function names wraps each function in a call of `__name`.
	return `const __name = (target) => target;
(${serve})(require("node:worker_threads"), (url) => import(url), { ${table.join()} });`;
}

interface ThreadOwner {
	apis: Record<string, Api>;
	/** Answers at once. What it throws is thrown in the thread. */
	ask(name: string, args: unknown[]): unknown;
	/** Starts work whose outcome follows through `settle`. */
	call(name: string, args: unknown[], settle: (outcome: Outcome) => void): void;
	onOutput(stream: "stdout" | "stderr", text: string): void;
	maxActiveMs: number;
	/** The thread cannot go on. `drained` means that it had nothing left to wait for. */
	onLost(why: "overtime" | "drained" | Error): void;
}

export const failureOf = (error: unknown): Outcome => ({ error: { message: messageOf(error) } });

/** A worker thread in which a workflow's modules run. */
export class CodeThread {
	readonly clock: ActiveClock;
	readonly #worker: Worker;
	readonly #owner: ThreadOwner;
	readonly #channel = new MessageChannel();
	readonly #answered = new Int32Array(new SharedArrayBuffer(4));
	readonly #invocations: (((outcome: Outcome) => void) | undefined)[] = [];
	#tickets = 0;
	#closed: Promise<void> | undefined;
	#hasExited = false;

	constructor(owner: ThreadOwner) {
		const answers = this.#channel.port2;
		this.#owner = owner;
		this.#worker = new Worker(sourceFor(owner.apis), {
			eval: true,
			execArgv: [],
			stdout: true,
			stderr: true,
			workerData: { answers, answered: this.#answered },
			transferList: [answers],
			resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
		});
		this.clock = new ActiveClock(this.#worker);
		for (const stream of ["stdout", "stderr"] as const) {
			this.#worker[stream]?.setEncoding("utf8").on("data", (text) => owner.onOutput(stream, text));
		}
		this.#worker.on("message", (text: string) => this.#answer(text));
		this.#worker.on("error", (error: unknown) => {
			if (!this.#closed) owner.onLost(error instanceof Error ? error : new Error(messageOf(error)));
		});
		this.#worker.on("exit", () => {
			this.#hasExited = true;
			if (!this.#closed) owner.onLost("drained");
		});
	}

	/** Never settles if the thread is lost first. */
	invoke(invocation: Invocation): Promise<Outcome> {
		return new Promise((resolve) => {
			this.#post({ type: "invoke", id: this.#invocations.push(resolve) - 1, invocation });
		});
	}

	/** Lets the thread end unless it has timers or I/O of its own, or has called again since. */
	release(): void {
		this.#post({ type: "idle", tickets: this.#tickets });
	}

	/** A thread that still listens gets a moment to abort its signal and flush its output. */
	close(): Promise<void> {
		this.#closed ??= (async () => {
			this.clock.stop();
			this.#post({ type: "abort" });
			const signal = AbortSignal.timeout(ABORT_GRACE_MS);
			if (!this.#hasExited) await once(this.#worker, "exit", { signal }).catch(() => {});
			// A thread inside a blocking system call ends only when that call returns.
			this.#worker.unref();
			void this.#worker.terminate();
			this.#channel.port1.close();
		})();
		return this.#closed;
	}

	#post(message: ToThread): void {
		this.#worker.postMessage(JSON.stringify(message));
	}

	#answer(text: string): void {
		let answer: string;
		try {
			answer = JSON.stringify({ value: this.#handle(text) });
		} catch (error) {
			answer = JSON.stringify(failureOf(error));
		}
		this.#channel.port1.postMessage(answer);
		Atomics.store(this.#answered, 0, 1);
		Atomics.notify(this.#answered, 0);
	}

	#handle(text: string): unknown {
		if (this.#closed) throw new Error("The controller has been stopped.");
		if (text.length > MAX_MESSAGE_CHARS) {
			throw new Error("A value is over the limit of 32 MiB. Write it to a file and pass its path.");
		}
		const { name, args, ticket } = JSON.parse(text);
		if (name === "started") {
			this.clock.start(this.#owner.maxActiveMs, () => this.#owner.onLost("overtime"));
		} else if (name === "printed") {
			this.#owner.onOutput(args[0], args[1]);
		} else if (name === "returned") {
			this.#invocations[args[0]]?.(args[1]);
			this.#invocations[args[0]] = undefined;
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
