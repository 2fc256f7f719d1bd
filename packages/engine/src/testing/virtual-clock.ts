import type { CancelTimer, Clock } from "../model/clock.ts";

/** Turns of the event loop in which no timer changed, after which the engine counts as idle. */
const QUIET_TURNS = 6;

export interface VirtualClock extends Clock {
	/** Moves time on, firing each timer that falls due and letting the engine react to it. */
	advance(ms: number): Promise<void>;
	/** Moves wall time alone, as a laptop's sleep does. A negative value sets the clock back. */
	jump(ms: number): Promise<void>;
	/**
	 * Skips from timer to timer until the promise settles. It cannot see real I/O, so a node that
	 * waits on a file or a process needs `timeoutMs: null`.
	 */
	runUntil<T>(promise: Promise<T>): Promise<T>;
	sleep(ms: number): Promise<void>;
}

interface Timer {
	/** How long until it is due. */
	leftMs(): number;
	fire(): void;
}

/** A clock that moves only when told to. */
export function createVirtualClock(startMs: number = Date.UTC(2026, 0, 1)): VirtualClock {
	const timers = new Set<Timer>();
	let awakeMs = 0;
	let offsetMs = startMs;
	let changes = 0;
	const now = (): number => awakeMs + offsetMs;

	const add = (timer: Timer): CancelTimer => {
		timers.add(timer);
		changes++;
		return () => {
			if (timers.delete(timer)) changes++;
		};
	};
	const settle = async (): Promise<void> => {
		for (let quiet = 0; quiet < QUIET_TURNS; ) {
			const before = changes;
			await new Promise(setImmediate);
			quiet = changes === before ? quiet + 1 : 0;
		}
	};
	const fireNext = (withinMs: number): boolean => {
		let next: Timer | undefined;
		for (const timer of timers) if (!next || timer.leftMs() < next.leftMs()) next = timer;
		if (!next || next.leftMs() > withinMs) return false;
		awakeMs += Math.max(0, next.leftMs());
		timers.delete(next);
		next.fire();
		return true;
	};

	const clock: VirtualClock = {
		now,
		// Whole milliseconds, like the system clock, so that no rounding error can leave a timer short.
		after(delayMs, fire) {
			const dueMs = awakeMs + Math.ceil(delayMs);
			return add({ leftMs: () => dueMs - awakeMs, fire });
		},
		at: (timeMs, fire) => add({ leftMs: () => Math.ceil(timeMs) - now(), fire }),
		sleep: (ms) => new Promise((resolve) => clock.after(ms, resolve)),
		async advance(ms) {
			const endMs = awakeMs + ms;
			do await settle();
			while (fireNext(endMs - awakeMs));
			awakeMs = endMs;
		},
		jump(ms) {
			offsetMs += ms;
			return clock.advance(0);
		},
		async runUntil(promise) {
			let pending = true;
			const stop = (): void => {
				pending = false;
			};
			promise.then(stop, stop);
			for (await settle(); pending; await settle()) {
				if (!fireNext(Number.POSITIVE_INFINITY))
					await new Promise((resolve) => setTimeout(resolve, 1));
			}
			return promise;
		},
	};
	return clock;
}
