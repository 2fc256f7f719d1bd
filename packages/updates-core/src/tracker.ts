import { estimateTrack, type ProgressEstimate, type TrackSummary } from "./estimate.ts";
import { type ProgressSample, readSample, startsEpoch } from "./sample.ts";
import { copyState, restoreState } from "./saved-state.ts";
import { nowMsOf } from "./timestamp.ts";

const WINDOW_INTERVALS = 8;

/** Plain JSON of bounded size. Store it as it is; later releases will read it. */
export type ProgressTrackerState = {
	version: 1;
	/** Absent until the first sample. */
	track?: TrackSummary & {
		/** The epoch's latest sample that had `completed`: where the next interval begins. */
		counted?: { atMs: number; completed: number };
	};
};

export type ProgressTracker = {
	/** Takes samples in the order they were published. An invalid one throws and changes nothing. */
	add(sample: ProgressSample): void;
	/** Throws if no sample was added. */
	estimate(now?: Date): ProgressEstimate;
	save(): ProgressTrackerState;
};

/** Estimates one track in constant time and memory per sample. */
export function createProgressTracker(key: string, saved?: ProgressTrackerState): ProgressTracker {
	if (typeof key !== "string") throw new TypeError("key must be a string that names the track");
	let track = saved === undefined ? undefined : restoreState(saved, "tracker", ["track"]).track;

	function add(sample: ProgressSample): void {
		const { atMs, data } = readSample(sample);
		const latest = { at: sample.at, data };
		if (!track || startsEpoch(track.latest.data, track.counted?.completed, data)) {
			track = { firstAtMs: track?.firstAtMs ?? atMs, latest, rates: [] };
		}
		track.latest = latest;
		if (data.completed === undefined) return;
		const { counted, rates } = track;
		if (counted && atMs > counted.atMs) {
			track.delta = data.completed - counted.completed;
			if (rates.length === WINDOW_INTERVALS) rates.shift();
			rates.push(track.delta / (atMs - counted.atMs));
		}
		track.counted = { atMs, completed: data.completed };
	}

	function estimate(now: Date = new Date()): ProgressEstimate {
		if (!track) throw new RangeError("A progress estimate needs at least one sample.");
		return estimateTrack(key, track, nowMsOf(now));
	}

	return { add, estimate, save: () => copyState({ version: 1, track }) };
}

/** Estimates one track from its whole history, oldest first. Throws if that is empty or invalid. */
export function estimateProgress(
	key: string,
	samples: Iterable<ProgressSample>,
	now?: Date,
): ProgressEstimate {
	const tracker = createProgressTracker(key);
	for (const sample of samples) tracker.add(sample);
	return tracker.estimate(now);
}
