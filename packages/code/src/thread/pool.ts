import type { Api } from "./inside.ts";
import type { CodeProcess } from "./process.ts";
import { CodeThread, type ThreadOwner } from "./thread.ts";

/** Of threads whose function has returned. Past it, the oldest is ended with what it left running. */
const MAX_SPARE_THREADS = 16;
/** About what it costs to start a thread. */
const PATIENCE_MS = 30;

export type Guest = Pick<ThreadOwner, "ask" | "call" | "onOutput" | "onLost">;

/** What a thread was made for, and the call that it serves or served last. */
interface Seat {
	api: Api;
	guest: Guest;
}

interface Waiter extends Seat {
	take(thread: CodeThread): void;
}

/**
 * Gives each call a thread to itself. Only a thread in which nothing is left running is used again,
 * so an error is always the call's own. Most calls are over sooner than a thread could start, so a
 * call waits for one to come free. If one has to wait for long, the threads are doubled.
 */
export class ThreadPool {
	readonly #process: CodeProcess;
	readonly #seats = new Map<CodeThread, Seat>();
	readonly #spare = new Set<CodeThread>();
	readonly #starting = new Set<CodeThread>();
	readonly #waiting = new Set<Waiter>();
	#timer: NodeJS.Timeout | undefined;

	constructor(process: CodeProcess) {
		this.#process = process;
	}

	take(api: Api, signal: AbortSignal, guest: Guest): Promise<CodeThread> {
		return new Promise((resolve, reject) => {
			const leave = (): void => {
				this.#waiting.delete(waiter);
				reject(signal.reason);
			};
			const take = (thread: CodeThread): void => {
				signal.removeEventListener("abort", leave);
				resolve(thread);
			};
			const waiter: Waiter = { api, guest, take };
			signal.addEventListener("abort", leave);
			this.#waiting.add(waiter);
			this.#serve();
		});
	}

	/** For a thread whose function has returned. */
	release(thread: CodeThread): void {
		thread.release();
		this.#spare.add(thread);
		for (const oldest of this.#spare) {
			if (this.#spare.size <= MAX_SPARE_THREADS) break;
			this.#spare.delete(oldest);
			void oldest.close();
		}
	}

	#serve({ mayGrow = false } = {}): void {
		let room = mayGrow || this.#seats.size === 0 ? Math.max(1, this.#seats.size) : 0;
		for (const waiter of this.#waiting) {
			const fits = (one: CodeThread): boolean =>
				one.isIdle && this.#seats.get(one)?.api === waiter.api;
			const thread = this.#spare.values().find(fits) ?? (room-- > 0 && this.#open(waiter));
			if (!thread) break;
			this.#spare.delete(thread);
			this.#waiting.delete(waiter);
			Object.assign(this.#seats.get(thread) ?? {}, { guest: waiter.guest });
			waiter.take(thread);
		}
		const [longest] = this.#waiting;
		if (!longest || this.#starting.size > 0 || this.#timer) return;
		const review = (): void => {
			this.#timer = undefined;
			this.#serve({ mayGrow: this.#waiting.has(longest) });
		};
		// After a long turn of the event loop, the news of a free thread may only be unread.
		this.#timer = setTimeout(setImmediate, PATIENCE_MS, review);
	}

	#open({ api, guest }: Seat): CodeThread {
		const seat: Seat = { api, guest };
		const thread = new CodeThread(this.#process, {
			apis: { call: api },
			// As much as a task's output can be.
			maxMessageMiB: 64,
			ask: (...args) => seat.guest.ask(...args),
			call: (...args) => seat.guest.call(...args),
			onOutput: (...args) => seat.guest.onOutput(...args),
			onLost: (why) => {
				this.#spare.delete(thread);
				seat.guest.onLost(why);
			},
			onStarted: () => {
				this.#starting.delete(thread);
				this.#serve();
			},
			onDrained: () => this.#serve(),
		});
		this.#seats.set(thread, seat);
		this.#starting.add(thread);
		void thread.gone.then(() => {
			for (const list of [this.#seats, this.#spare, this.#starting]) list.delete(thread);
			this.#serve();
		});
		return thread;
	}
}
