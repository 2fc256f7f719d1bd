import { UPDATE_LIMITS } from "./limits.ts";

export type TokenBucket = {
	/** Spends a token if there is one. */
	take(nowMs: number): boolean;
	/** How long until `take` succeeds; 0 if it would now. */
	waitMs(nowMs: number): number;
};

/** One run's rate limit. It starts full. A clock that jumps back earns nothing and costs nothing. */
export function createTokenBucket(): TokenBucket {
	// Credit is kept in whole milliseconds, so no rounding error can make `waitMs` fall short.
	const tokenMs = 1000 / UPDATE_LIMITS.ratePerSecond;
	const fullMs = UPDATE_LIMITS.burst * tokenMs;
	let creditMs = fullMs;
	let refilledAtMs = Number.POSITIVE_INFINITY;

	function waitMs(nowMs: number): number {
		const wholeMs = Math.floor(nowMs);
		if (wholeMs > refilledAtMs) creditMs = Math.min(fullMs, creditMs + (wholeMs - refilledAtMs));
		refilledAtMs = wholeMs;
		return Math.max(0, tokenMs - creditMs);
	}

	function take(nowMs: number): boolean {
		if (waitMs(nowMs) > 0) return false;
		creditMs -= tokenMs;
		return true;
	}

	return { take, waitMs };
}
