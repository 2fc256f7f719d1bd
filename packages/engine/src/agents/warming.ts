import { type Clock, sleepFor } from "../model/clock.ts";

/** How long providers keep a prefix that nobody reads. */
const CACHED_MS = 5 * 60_000;
/** A model may think for long before it sends anything, and by then it has read its prompt. */
const MAX_WAIT_MS = 10_000;

interface Prefix {
	usedAt: number;
	/** Aborts once the first request is being answered, or has ended. */
	warm: AbortController;
}

/** Oldest first. Keyed by clock, as the gates are. */
const known = new WeakMap<Clock, Map<string, Prefix>>();

/**
 * A provider caches a prefix only as it begins to answer, so requests that start together would all
 * pay for it in full. The first gets `warmed` to call, and those that come before it has get `wait`.
 */
export function warming(
	clock: Clock,
	key: string,
): { warmed?(): void; wait?(signal: AbortSignal): Promise<void> } {
	const prefixes = known.get(clock) ?? new Map<string, Prefix>();
	known.set(clock, prefixes);
	const now = clock.now();
	for (const [old, { usedAt }] of prefixes) {
		if (now - usedAt < CACHED_MS) break;
		prefixes.delete(old);
	}
	const earlier = prefixes.get(key);
	const warm = earlier?.warm ?? new AbortController();
	prefixes.delete(key);
	prefixes.set(key, { usedAt: now, warm });
	const warmed = (): void => warm.abort();
	if (!earlier) return { warmed };
	if (warm.signal.aborted) return {};
	return {
		wait: (signal) =>
			sleepFor(clock, MAX_WAIT_MS, AbortSignal.any([signal, warm.signal])).then(warmed, () =>
				signal.throwIfAborted(),
			),
	};
}
