const MIN_CHECK_MS = 20;
const MAX_CHECK_MS = 60_000;

/**
 * Measures a thread's own time. While it waits for tasks, that is only the time in which it
 * computes. Otherwise it is all the time that passes.
 */
export class ActiveClock {
	/** How long the thread has computed in all, as its process last said. */
	busyMs = 0;
	#isSuspended = false;
	#totalMs = 0;
	#mark: number | undefined;
	#timer: NodeJS.Timeout | undefined;

	get activeMs(): number {
		if (this.#mark === undefined) return this.#totalMs;
		return this.#totalMs + Math.max(0, this.#read() - this.#mark);
	}

	start(limitMs: number, onSpent: () => void): void {
		this.#mark = this.#read();
		const check = (): void => {
			const leftMs = limitMs - this.activeMs;
			if (leftMs <= 0) onSpent();
			else this.#timer = setTimeout(check, Math.min(Math.max(leftMs, MIN_CHECK_MS), MAX_CHECK_MS));
		};
		check();
	}

	setSuspended(isSuspended: boolean): void {
		if (isSuspended === this.#isSuspended || this.#mark === undefined) return;
		this.#totalMs = this.activeMs;
		this.#isSuspended = isSuspended;
		this.#mark = this.#read();
	}

	stop(): void {
		this.#totalMs = this.activeMs;
		this.#mark = undefined;
		clearTimeout(this.#timer);
	}

	#read(): number {
		return this.#isSuspended ? this.busyMs : performance.now();
	}
}
