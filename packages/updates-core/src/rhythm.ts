/** A gap this close to the job's usual pause counts as that pause coming round again. */
const SAME_PAUSE = 0.75;
/** After this many pauses' time, a job that kept moving is steady and one that did not has stalled. */
const PATIENCE = 4;
/** Neighbouring rates that differ by more than this factor mean that samples are too close. */
const UNEVEN = 2;
/** Samples come closer again after this many even intervals' time. */
const CALM_INTERVALS = 8;

export type Count = { atMs: number; completed: number };
export type Bounds = { minIntervalMs: number; maxIntervalMs: number };

/** What the sampler has learnt about how a job moves in one epoch. Part of its saved state. */
export type Rhythm = {
	/** The latest `completed`, and when it was first seen. */
	seen: Count;
	/** The latest count that was let through. */
	passed: Count;
	/** The longest recent gap between two advances, and when it ended. */
	pause?: { atMs: number; lengthMs: number };
	/** Set by the second advance. The gap before the first began at an arbitrary moment. */
	paceKnown?: true;
	/** The rate up to `passed`, the least time until the next count, and when that last changed. */
	spacing?: { rate: number; lengthMs: number; atMs: number };
};

/** Takes in an observation, and says whether it would end a telling interval. */
export function observe(rhythm: Rhythm, count: Count, bounds: Bounds): boolean {
	if (count.completed === rhythm.seen.completed) return hasStalled(rhythm, count.atMs, bounds);
	const spacingMs = rhythm.spacing?.lengthMs ?? bounds.minIntervalMs;
	return beginsCycle(rhythm, count, bounds) && count.atMs - rhythm.passed.atMs >= spacingMs;
}

/** Widens the spacing while the rate swings, and narrows it once the rate has settled. */
export function notePassed(rhythm: Rhythm, count: Count, bounds: Bounds): void {
	const { passed, spacing } = rhythm;
	const { atMs } = count;
	const intervalMs = atMs - passed.atMs;
	const rate = (count.completed - passed.completed) / intervalMs;
	rhythm.passed = count;
	if (!(rate > 0 && Number.isFinite(rate))) return;
	if (!spacing) {
		rhythm.spacing = { rate, lengthMs: bounds.minIntervalMs, atMs };
		return;
	}
	const calmMs = Math.max(CALM_INTERVALS * spacing.lengthMs, bounds.maxIntervalMs);
	if (rate > UNEVEN * spacing.rate || spacing.rate > UNEVEN * rate) {
		const widerMs = Math.min(2 * (spacing.lengthMs || intervalMs), bounds.maxIntervalMs / 2);
		rhythm.spacing = { rate, lengthMs: Math.max(widerMs, bounds.minIntervalMs), atMs };
	} else if (atMs - spacing.atMs >= calmMs) {
		rhythm.spacing = { rate, lengthMs: Math.max(spacing.lengthMs / 2, bounds.minIntervalMs), atMs };
	} else {
		spacing.rate = rate;
	}
}

/** Records an advance, and says whether it begins a new cycle of work and rest. */
function beginsCycle(rhythm: Rhythm, count: Count, { maxIntervalMs }: Bounds): boolean {
	const { pause } = rhythm;
	const { atMs } = count;
	const gapMs = atMs - rhythm.seen.atMs;
	rhythm.seen = count;
	if (pause) {
		rhythm.paceKnown = true;
		const burstLimitMs = Math.min(PATIENCE * pause.lengthMs, maxIntervalMs);
		if (gapMs < SAME_PAUSE * pause.lengthMs && atMs - pause.atMs < burstLimitMs) return false;
	}
	rhythm.pause = { atMs, lengthMs: gapMs };
	return true;
}

/** A stalled job must lose its ETA, and that takes intervals without progress. */
function hasStalled(rhythm: Rhythm, atMs: number, { maxIntervalMs }: Bounds): boolean {
	const { seen, passed, pause } = rhythm;
	if (!pause || (!rhythm.paceKnown && seen.completed === passed.completed)) return false;
	const stallMs = Math.max(PATIENCE * pause.lengthMs, maxIntervalMs);
	return atMs - Math.max(seen.atMs, passed.atMs) >= stallMs;
}
