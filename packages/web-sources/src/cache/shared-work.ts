/** Lets all who ask for one key while its work is under way share that work. */
export class SharedWork<T> {
	readonly #running = new Map<string, Promise<T>>();

	has(key: string): boolean {
		return this.#running.has(key);
	}

	join(key: string, start: () => Promise<T>): Promise<T> {
		let work = this.#running.get(key);
		if (!work) {
			work = start().finally(() => this.#running.delete(key));
			this.#running.set(key, work);
		}
		return work;
	}

	async settled(): Promise<void> {
		await Promise.allSettled(this.#running.values());
	}
}

/** Stops waiting when the signal aborts. The work goes on, for the others who wait for it. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
	if (!signal) return work;
	return new Promise((resolve, reject) => {
		// A signal of our own keeps a large batch from piling listeners on the caller's.
		const own = AbortSignal.any([signal]);
		const abort = (): void => reject(signal.reason);
		own.addEventListener("abort", abort);
		work.then(resolve, reject).finally(() => own.removeEventListener("abort", abort));
		if (signal.aborted) abort();
	});
}
