/** Settles as `work` does, or rejects as soon as `signal` aborts. The work itself goes on. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
	if (!signal) return work;
	return new Promise((resolve, reject) => {
		const abort = (): void => reject(signal.reason);
		if (signal.aborted) abort();
		else signal.addEventListener("abort", abort, { once: true });
		work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
	});
}

/** Whether `work` settled, one way or the other, within the time. */
export function settlesWithin(work: Promise<unknown>, timeoutMs: number): Promise<boolean> {
	return new Promise((resolve) => {
		const timer = setTimeout(resolve, timeoutMs, false);
		const settled = (): void => {
			clearTimeout(timer);
			resolve(true);
		};
		work.then(settled, settled);
	});
}

/** Shares one result for each key. A failure is forgotten, so that a fix takes effect. */
export function remember<T>(
	results: Map<string, Promise<T>>,
	key: string,
	compute: () => Promise<T>,
): Promise<T> {
	let result = results.get(key);
	if (!result) {
		result = compute();
		results.set(key, result);
		result.catch(() => results.delete(key));
	}
	return result;
}
