import { isPaused, isTerminal, type ProgressData } from "./progress-data.ts";
import type { ProgressSample } from "./sample.ts";
import { parseTimestamp } from "./timestamp.ts";

export type ProgressConfidence = "low" | "medium" | "high";

/**
 * Rates are in `data.unit` per millisecond. Remaining times count from `updatedAt`. The 25th and
 * 75th percentile rates are interpolated linearly. Intervals with no progress and time spent
 * waiting count, and one in which no time passed does not. A measured ETA changes only with a new
 * sample, and a source ETA counts down.
 */
export type ProgressEstimate = {
	key: string;
	/** The latest sample's data, never extrapolated. */
	data: ProgressData;
	/** The latest sample's time. */
	updatedAt: string;
	/** The intervals in the window, plus one. */
	sampleCount: number;
	/** From the track's first sample until now, or until its terminal sample. */
	elapsedMs: number;
	/** The gain over the latest usable interval. */
	delta?: number;
	/** Which ETA to show. Absent when there is none. */
	basis?: "measured" | "source";
	/** Absent, like `remainingHighMs`, when the job often stands still. */
	rateLow?: number;
	rateMedian?: number;
	rateHigh?: number;
	remainingLowMs?: number;
	remainingMedianMs?: number;
	remainingHighMs?: number;
	/** Of the measured figures, whatever the basis. */
	confidence?: ProgressConfidence;
	/** Present only while it is fresh. */
	sourceEstimatedFinishAt?: string;
	/** Why a track that has not ended has no ETA. */
	unavailableReason?: string;
};

/** All that an estimate needs from a track's history. */
export type TrackSummary = {
	firstAtMs: number;
	latest: ProgressSample;
	/** Of the epoch's latest usable intervals, oldest first. */
	rates: number[];
	delta?: number;
};

type Measurement = Pick<
	ProgressEstimate,
	`rate${"Low" | "Median" | "High"}` | `remaining${"Low" | "Median" | "High"}Ms` | "confidence"
>;

/** Keeps a spread of exactly 0.25 or 0.5 on the right side of its threshold. */
const ROUNDING_SLACK = 1e-9;

export function estimateTrack(key: string, track: TrackSummary, nowMs: number): ProgressEstimate {
	const { latest, rates } = track;
	const ended = isTerminal(latest.data.status);
	const estimate: ProgressEstimate = {
		key,
		data: { ...latest.data },
		updatedAt: latest.at,
		sampleCount: rates.length + 1,
		elapsedMs: Math.max(0, (ended ? parseTimestamp(latest.at) : nowMs) - track.firstAtMs),
	};
	if (track.delta !== undefined) estimate.delta = track.delta;
	if (ended) return estimate;

	const measured = measure(latest.data, rates);
	if (typeof measured !== "string") Object.assign(estimate, measured);
	const finishAt = freshSourceFinish(latest, nowMs);
	if (finishAt !== undefined) {
		estimate.basis = "source";
		estimate.sourceEstimatedFinishAt = finishAt;
	} else if (typeof measured === "string") {
		estimate.unavailableReason = measured;
	} else {
		estimate.basis = "measured";
	}
	return estimate;
}

function freshSourceFinish({ at, data }: ProgressSample, nowMs: number): string | undefined {
	const finishMs = parseTimestamp(data.sourceEstimatedFinishAt);
	const isFresh = finishMs > nowMs && finishMs > parseTimestamp(data.sourceUpdatedAt ?? at);
	return isFresh ? data.sourceEstimatedFinishAt : undefined;
}

/** The measured figures, or the reason why there are none. */
function measure(data: ProgressData, rates: readonly number[]): Measurement | string {
	if (isPaused(data.status)) return `progress is ${data.status}`;
	if (data.total === undefined || data.completed === undefined) return "total is unknown";
	if (rates.length === 0) return "needs another progress sample";

	const sorted = [...rates].sort((a, b) => a - b);
	const rateLow = quantile(sorted, 0.25);
	const rateMedian = quantile(sorted, 0.5);
	const rateHigh = quantile(sorted, 0.75);
	const left = data.total - data.completed;
	// Dividing by a rate of zero, or by one too small to tell from it, gives no finite time.
	const remainingMedianMs = left / rateMedian;
	const remainingHighMs = left / rateLow;
	if (!Number.isFinite(remainingMedianMs)) return "no positive progress rate";

	const openRange = { rateMedian, rateHigh, remainingLowMs: left / rateHigh, remainingMedianMs };
	if (!Number.isFinite(remainingHighMs)) return { ...openRange, confidence: "low" };
	const confidence = confidenceOf(rates.length, (rateHigh - rateLow) / rateMedian);
	return { rateLow, ...openRange, remainingHighMs, confidence };
}

function confidenceOf(intervals: number, spread: number): ProgressConfidence {
	if (intervals >= 5 && spread <= 0.25 + ROUNDING_SLACK) return "high";
	return intervals >= 2 && spread <= 0.5 + ROUNDING_SLACK ? "medium" : "low";
}

/** Interpolates linearly between the two nearest ranks. */
function quantile(sorted: readonly number[], fraction: number): number {
	const rank = (sorted.length - 1) * fraction;
	const below = sorted[Math.floor(rank)] ?? 0;
	const above = sorted[Math.ceil(rank)] ?? 0;
	return below + (above - below) * (rank % 1);
}
