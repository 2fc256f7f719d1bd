import { addAbortListener } from "node:events";

/** DBOS's calls take no signal, and wait out any outage. This stops waiting for one. */
export async function untilAborted<T>(
	work: Promise<T>,
	signal: AbortSignal | undefined,
): Promise<T> {
	const { promise: aborted, reject } = Promise.withResolvers<never>();
	const listener = signal && addAbortListener(signal, () => reject(signal.reason));
	return Promise.race([work, aborted]).finally(() => listener?.[Symbol.dispose]());
}
