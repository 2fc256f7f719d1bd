import { checkOptions } from "./options.ts";
import type { ProgressData } from "./progress-data.ts";
import { type Bounds, notePassed, observe, type Rhythm } from "./rhythm.ts";
import { type ProgressSample, readSample, startsEpoch } from "./sample.ts";
import { copyState, restoreState } from "./saved-state.ts";

/** Plain JSON of bounded size. Store it as it is; later releases will read it. */
export type ProgressSamplerState = {
	version: 1;
	/** The latest sample that was let through. */
	last?: { atMs: number; data: ProgressData };
	/** Absent until the epoch has a sample with `completed`. */
	rhythm?: Rhythm;
};

export type ProgressSamplerOptions = {
	/** The least time between two routine samples. Default: 1 second. */
	minIntervalMs?: number;
	/** The longest burst to wait out, and the shortest stall to report. Default: 2 minutes. */
	maxIntervalMs?: number;
	/** Carries on from an earlier sampler's `save()`. */
	saved?: ProgressSamplerState;
};

export type ProgressSampler = {
	/**
	 * Call it with every observation of one track. True means: publish or track this one.
	 * - A steady job gets a sample every `minIntervalMs`, and a slow one whenever its count moves.
	 * - A bursty job gets the first observation of each burst.
	 * - A job that is fast and slow in turn gets samples up to half of `maxIntervalMs` apart.
	 * - A stalled job gets one every `maxIntervalMs`, or every four of its usual pauses if that is
	 *   longer. Five without progress withdraw the ETA.
	 * - The first sample, a new status, a new epoch and the count that reaches the total pass at
	 *   once.
	 * - A new source estimate, or a sample without a count, passes every `minIntervalMs`.
	 */
	accept(sample: ProgressSample): boolean;
	save(): ProgressSamplerState;
};

/**
 * Chooses the observations that make a good ETA. The estimator takes the median rate of eight
 * intervals, which is zero if most polls see no change and too high if most fall inside a burst.
 * So this lets a sample through when the job moves again after its usual pause, and spaces samples
 * further apart while their rates disagree: each interval then spans whole cycles of work and rest.
 */
export function createProgressSampler(options: ProgressSamplerOptions = {}): ProgressSampler {
	const bounds = boundsOf(options);
	const state: ProgressSamplerState =
		options.saved === undefined
			? { version: 1 }
			: restoreState(options.saved, "sampler", ["last", "rhythm"]);

	function accept(sample: ProgressSample): boolean {
		const { atMs, data } = readSample(sample);
		if (startsOver(state, atMs, data)) {
			state.last = undefined;
			state.rhythm = undefined;
		}
		const { last, rhythm } = state;
		const count = data.completed === undefined ? undefined : { atMs, completed: data.completed };
		const endsInterval = count !== undefined && (!rhythm || observe(rhythm, count, bounds));
		if (last && !endsInterval && !isUrgent(last.data, data)) {
			if (atMs - last.atMs < bounds.minIntervalMs || !needsNoRate(last.data, data)) return false;
		}
		state.last = { atMs, data };
		if (count && rhythm) notePassed(rhythm, count, bounds);
		else if (count) state.rhythm = { seen: count, passed: count };
		return true;
	}

	return { accept, save: () => copyState(state) };
}

function boundsOf(options: ProgressSamplerOptions): Bounds {
	checkOptions("createProgressSampler", options, ["minIntervalMs", "maxIntervalMs", "saved"]);
	const { minIntervalMs = 1000, maxIntervalMs = Math.max(minIntervalMs, 120_000) } = options;
	if (!(Number.isFinite(minIntervalMs) && minIntervalMs >= 0)) {
		throw new RangeError("minIntervalMs must be a finite number, at least 0");
	}
	if (!(Number.isFinite(maxIntervalMs) && maxIntervalMs >= minIntervalMs)) {
		throw new RangeError("maxIntervalMs must be a finite number, at least minIntervalMs");
	}
	return { minIntervalMs, maxIntervalMs };
}

function startsOver(state: ProgressSamplerState, atMs: number, data: ProgressData): boolean {
	const { last, rhythm } = state;
	if (!last) return false;
	const clockWentBack = atMs < Math.max(last.atMs, rhythm?.seen.atMs ?? last.atMs);
	return clockWentBack || startsEpoch(last.data, rhythm?.seen.completed, data);
}

/** A change that must not wait, since no later sample may follow it. */
function isUrgent(last: ProgressData, data: ProgressData): boolean {
	const reachedTotal = data.completed === data.total && data.completed !== last.completed;
	return reachedTotal || data.status !== last.status;
}

/** A sample with nothing to measure, or whose source has new word on the finish. */
function needsNoRate(last: ProgressData, data: ProgressData): boolean {
	return (
		data.completed === undefined || data.sourceEstimatedFinishAt !== last.sourceEstimatedFinishAt
	);
}
