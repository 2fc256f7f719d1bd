import type { ProgressData } from "./progress-data.ts";
import { type ProgressSample, readSample, startsEpoch } from "./sample.ts";
import { copyState, restoreState } from "./saved-state.ts";

/** A gap this close to the job's usual pause counts as that pause coming round again. */
const SAME_PAUSE = 0.75;
/** After this many pauses' time, a job that kept moving is steady and one that did not has stalled. */
const PATIENCE = 4;

type Rhythm = {
	/** The latest sample that was let through. */
	passed: { atMs: number; data: ProgressData };
	/** The epoch's latest `completed`, and when it was first seen. */
	count?: { atMs: number; completed: number };
	/** The longest recent gap between two advances, and when it ended. */
	pause?: { atMs: number; lengthMs: number };
	/** Set by the second advance. The gap before the first began at an arbitrary moment. */
	paceKnown?: true;
};

/** Plain JSON of bounded size. Store it as it is; later releases will read it. */
export type ProgressSamplerState = { version: 1; rhythm?: Rhythm };

export type ProgressSamplerOptions = {
	/** The least time between two routine samples. Default: 1 second. */
	minIntervalMs?: number;
	/** The longest burst to wait out, and the shortest stall to report. Default: 2 minutes. */
	maxIntervalMs?: number;
	/** Carries on from an earlier sampler's `save()`. */
	saved?: ProgressSamplerState;
};

export type ProgressSampler = {
	/** Call it with every observation of one track. True means: publish or track this one. */
	accept(sample: ProgressSample): boolean;
	save(): ProgressSamplerState;
};

/**
 * Chooses the observations that make a good ETA. The estimator takes the median rate of eight
 * intervals, which is zero if most polls see no change and too high if most fall inside a burst.
 * So this lets a sample through when the job moves again after its usual pause: each interval then
 * spans whole cycles of work and rest.
 */
export function createProgressSampler(options: ProgressSamplerOptions = {}): ProgressSampler {
	const { minIntervalMs = 1000, saved } = options;
	const { maxIntervalMs = Math.max(minIntervalMs, 120_000) } = options;
	if (!(Number.isFinite(minIntervalMs) && minIntervalMs >= 0)) {
		throw new RangeError("minIntervalMs must be a finite number, at least 0");
	}
	if (!(maxIntervalMs >= minIntervalMs)) {
		throw new RangeError("maxIntervalMs must be a number, at least minIntervalMs");
	}
	let rhythm = saved === undefined ? undefined : restoreState(saved, "sampler").rhythm;

	function accept(sample: ProgressSample): boolean {
		const next = readSample(sample);
		const { atMs, data } = next;
		if (!rhythm || breaksRhythm(rhythm, atMs, data)) {
			rhythm = { passed: next };
			noteCount(rhythm, atMs, data.completed, maxIntervalMs);
			return true;
		}
		const { passed } = rhythm;
		const beginsCycle = noteCount(rhythm, atMs, data.completed, maxIntervalMs);
		const isDue =
			beginsCycle ||
			data.completed === undefined ||
			data.sourceEstimatedFinishAt !== passed.data.sourceEstimatedFinishAt ||
			hasStalled(rhythm, atMs, maxIntervalMs);
		if (!isNews(passed.data, data) && !(isDue && atMs - passed.atMs >= minIntervalMs)) return false;
		rhythm.passed = next;
		return true;
	}

	return { accept, save: () => copyState({ version: 1, rhythm }) };
}

function breaksRhythm({ passed, count }: Rhythm, atMs: number, data: ProgressData): boolean {
	const clockWentBack = atMs < Math.max(passed.atMs, count?.atMs ?? passed.atMs);
	return clockWentBack || startsEpoch(passed.data, count?.completed, data);
}

/** A change that must not wait, since no later sample may follow it. */
function isNews(passed: ProgressData, data: ProgressData): boolean {
	const reachedTotal = data.completed === data.total && data.completed !== passed.completed;
	return reachedTotal || data.status !== passed.status;
}

/** Records an advance, and says whether it begins a new cycle of work and rest. */
function noteCount(
	rhythm: Rhythm,
	atMs: number,
	completed: number | undefined,
	maxIntervalMs: number,
): boolean {
	const { count, pause } = rhythm;
	if (completed === undefined || completed === count?.completed) return false;
	rhythm.count = { atMs, completed };
	if (!count) return true;
	const gapMs = atMs - count.atMs;
	if (pause) {
		rhythm.paceKnown = true;
		const burstLimitMs = Math.min(PATIENCE * pause.lengthMs, maxIntervalMs);
		if (gapMs < SAME_PAUSE * pause.lengthMs && atMs - pause.atMs < burstLimitMs) return false;
	}
	rhythm.pause = { atMs, lengthMs: gapMs };
	return true;
}

/**
 * A stalled job must lose its ETA, which takes intervals without progress. They come at doubling
 * distances, so that one long rest does not fill the estimator's window.
 */
function hasStalled(rhythm: Rhythm, atMs: number, maxIntervalMs: number): boolean {
	const { passed, count, pause } = rhythm;
	if (!count || !pause) return false;
	if (!rhythm.paceKnown && count.completed === passed.data.completed) return false;
	const stillMs = atMs - count.atMs;
	const stallMs = Math.max(PATIENCE * pause.lengthMs, maxIntervalMs);
	return stillMs >= stallMs && atMs - passed.atMs >= stillMs / 2;
}
