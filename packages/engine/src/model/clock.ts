/** Cancels a timer. Calling it twice, or after the timer fired, does nothing. */
export type CancelTimer = () => void;

export interface Clock {
	/** Wall time, in milliseconds since the epoch. */
	now(): number;
	/** Fires after this much time awake. Time that the machine spends asleep does not count. */
	after(delayMs: number, fire: () => void): CancelTimer;
	/** Fires once wall time reaches `timeMs`, so promptly after a sleep that passed it. */
	at(timeMs: number, fire: () => void): CancelTimer;
}

// Long timers run in slices. That lifts setTimeout's 24-day ceiling, and bounds what a sleep can
// distort: at most one slice is charged to a delay, and a wall time is noticed within one slice.
const SLICE_MS = 5_000;

function inSlices(remainingMs: (sliceMs: number) => number, fire: () => void): CancelTimer {
	let timer: NodeJS.Timeout;
	const arm = (leftMs: number): void => {
		const sliceMs = Math.min(Math.max(leftMs, 0), SLICE_MS);
		timer = setTimeout(() => {
			const left = remainingMs(sliceMs);
			if (left > 0) arm(left);
			else fire();
		}, sliceMs);
	};
	arm(remainingMs(0));
	return () => clearTimeout(timer);
}

export const systemClock: Clock = {
	now: () => Date.now(),
	after(delayMs, fire) {
		let leftMs = delayMs;
		return inSlices((sliceMs) => {
			leftMs -= sliceMs;
			return leftMs;
		}, fire);
	},
	at: (timeMs, fire) => inSlices(() => timeMs - Date.now(), fire),
};

/** Resolves at the wall time `timeMs`, or rejects with the signal's reason. */
export function sleepUntil(clock: Clock, timeMs: number, signal: AbortSignal): Promise<void> {
	return sleep((fire) => clock.at(timeMs, fire), signal);
}

/** For a back-off, which a clock that is set back must not stretch. */
export function sleepFor(clock: Clock, delayMs: number, signal: AbortSignal): Promise<void> {
	return sleep((fire) => clock.after(delayMs, fire), signal);
}

function sleep(arm: (fire: () => void) => CancelTimer, signal: AbortSignal): Promise<void> {
	return new Promise((resolve, reject) => {
		signal.throwIfAborted();
		const onAbort = (): void => {
			cancel();
			reject(signal.reason);
		};
		const cancel = arm(() => {
			signal.removeEventListener("abort", onAbort);
			resolve();
		});
		signal.addEventListener("abort", onAbort, { once: true });
	});
}
