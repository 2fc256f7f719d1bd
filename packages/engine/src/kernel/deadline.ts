import type { CancelTimer, Clock } from "../model/clock.ts";

/** An attempt's time limit. It counts time awake, less the waits that were excused. */
export class Deadline {
	readonly #clock: Clock;
	readonly #expire: (timeoutMs: number) => void;
	#cancel: CancelTimer | undefined;
	#creditMs = 0;
	#excused = 0;
	#excusedSince = 0;

	constructor(clock: Clock, expire: (timeoutMs: number) => void) {
		this.#clock = clock;
		this.#expire = expire;
	}

	set(timeoutMs: number | null | undefined): void {
		this.#cancel?.();
		this.#creditMs = 0;
		if (typeof timeoutMs === "number") this.#arm(timeoutMs, timeoutMs);
	}

	/** Waits for something that is not the attempt's fault, such as a provider's cool-down. */
	async excuse<T>(wait: Promise<T>): Promise<T> {
		this.#collect();
		this.#excused++;
		try {
			return await wait;
		} finally {
			this.#collect();
			this.#excused--;
		}
	}

	#collect(): void {
		const now = this.#clock.now();
		if (this.#excused > 0) this.#creditMs += Math.max(0, now - this.#excusedSince);
		this.#excusedSince = now;
	}

	#arm(delayMs: number, timeoutMs: number): void {
		this.#cancel = this.#clock.after(delayMs, () => {
			this.#collect();
			const creditMs = this.#creditMs;
			this.#creditMs = 0;
			if (creditMs > 0) this.#arm(creditMs, timeoutMs);
			else this.#expire(timeoutMs);
		});
	}
}
