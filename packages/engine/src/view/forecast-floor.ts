import type { ProgressEstimate } from "@piw/updates-core";
import type { Forecast, RunView } from "./run-view.ts";

interface TimeLeft {
	key: string;
	lowMs: number;
	medianMs: number;
	highMs: number;
}

/** A track's ETA, counted from now. */
function timeLeft(track: ProgressEstimate, now: number): TimeLeft {
	const { key, sourceEstimatedFinishAt: finishAt, remainingMedianMs: median = 0 } = track;
	const left = (ms = median): number =>
		Math.round((finishAt ? Date.parse(finishAt) : Date.parse(track.updatedAt) + ms) - now);
	return {
		key,
		lowMs: left(track.remainingLowMs),
		medianMs: left(),
		highMs: left(track.remainingHighMs),
	};
}

/** A run cannot end before the work that it is measuring, whatever earlier tasks suggest. */
export function notBeforeTracks(forecast: Forecast, view: RunView, now: number): Forecast {
	const { remainingLowMs = 0, remainingMedianMs, remainingHighMs = 0 } = forecast;
	if (remainingMedianMs === undefined || view.status !== "running") return forecast;
	// A graph's track may pass from node to node. A stage task's ends with the task.
	const running = new Set(
		view.tasks.flatMap((task) => (task.status === "running" ? task.attemptId : [])),
	);
	const live = new Set(
		view.updates
			.filter(({ type }) => type === "progress")
			.filter(({ attemptId }) => view.kind === "graph" || running.has(attemptId))
			.map(({ key }) => key),
	);
	const [longest] = view.progress
		.filter(({ key }) => live.has(key))
		.map((track) => timeLeft(track, now))
		.sort((a, b) => b.medianMs - a.medianMs);
	if (!(longest && longest.medianMs > remainingMedianMs)) return forecast;
	return {
		...forecast,
		basis: `${forecast.basis}; raised to the ETA of ${longest.key}`,
		remainingLowMs: Math.max(remainingLowMs, longest.lowMs),
		remainingMedianMs: longest.medianMs,
		remainingHighMs: Math.max(remainingHighMs, longest.highMs),
	};
}
