import type { RunView } from "@piw/engine";
import {
	formatCount,
	formatProgressLine,
	formatRemaining,
	type ProgressData,
	type ProgressEstimate,
	prioritizeProgressEstimates,
} from "@piw/updates-core/internal";
import { dotted, formatAge, formatTime, plural } from "../style/figures.ts";
import { bar, mark, type Status, toneOf } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";
import type { RunSource } from "./source.ts";
import { taskTitle } from "./tasks.ts";

export interface Track {
	estimate: ProgressEstimate;
	label: string;
	status: Status;
	/** Its publisher has stopped without closing it, so its last estimate no longer holds. */
	abandoned: boolean;
	/** Over, and no cause for concern. */
	settled: boolean;
}

const TERMINAL = new Set(["completed", "failed", "cancelled"]);

/** `overall` first, then trouble, then active tracks, then those that are over. */
export function tracksOf(view: RunView): Track[] {
	if (view.progress.length === 0) return [];
	const owners = new Map(view.stepwise ? [] : view.tasks.map((task) => [task.taskId, task]));
	const tracks = prioritizeProgressEstimates(view.progress).map((estimate): Track => {
		const [prefix = "", ...rest] = estimate.key.split("/");
		const owner = owners.get(prefix);
		const name = estimate.data.label ?? (owner ? rest.join("/") : estimate.key);
		const { status } = estimate.data;
		const live = view.status === "running" && (!owner || owner.status === "running");
		const abandoned = !live && !TERMINAL.has(status);
		return {
			estimate,
			label: owner ? `${taskTitle(owner)} ${safeLine(name)}` : safeLine(name),
			status: abandoned && status === "running" ? "unknown" : status,
			abandoned,
			settled: abandoned || status === "completed" || status === "cancelled",
		};
	});
	const last = (track: Track): number => Number(track.settled && track.estimate.key !== "overall");
	return tracks.sort((a, b) => last(a) - last(b));
}

export function amountOf({ completed, total, unit }: ProgressEstimate["data"]): string {
	if (completed === undefined) return "";
	const outOf = total === undefined ? "" : `/${formatCount(total)}`;
	return `${formatCount(completed)}${outOf} ${safeLine(unit ?? "")}`;
}

/** Everything on a track's line but its label: `420/1,000 rows  ETA 18–20m`. */
export function trackFacts({ estimate, abandoned }: Track, now: number): string {
	const { data } = estimate;
	if (abandoned) return `${amountOf(data)}  last reported ${data.status}`.trim();
	const line = formatProgressLine({ ...estimate, data: { ...data, label: "_" } }, new Date(now));
	return line
		.split("  ")
		.slice(1)
		.map((part) => safeLine(part))
		.join("  ");
}

export function trackCells(track: Track, { theme, now }: Style, barWidth = 12): string[] {
	const { completed, total } = track.estimate.data;
	const drawn = barWidth > 0 && completed !== undefined && total !== undefined;
	return [
		`${mark(track.status, theme)} ${track.label}`,
		drawn ? bar(completed / total, barWidth, toneOf(track.status), theme) : "",
		trackFacts(track, now),
	];
}

function rateOf({ rateMedian, data }: ProgressEstimate): string | undefined {
	if (!rateMedian || rateMedian < 0) return undefined;
	const [ms, per] =
		rateMedian >= 0.01 ? [1e3, "s"] : rateMedian * 6e4 >= 1 ? [6e4, "min"] : [3.6e6, "h"];
	return `${formatCount(Number((rateMedian * ms).toPrecision(3)))} ${safeLine(data.unit ?? "")}/${per}`;
}

/** What a track's estimate rests on: basis, samples, confidence, rate and the source's own times. */
export function trackEvidence({ estimate, settled }: Track, now: number): string[] {
	const { basis, sampleCount, confidence, updatedAt, data } = estimate;
	const estimated = basis !== undefined && !settled;
	const finish = data.sourceEstimatedFinishAt;
	const passed = finish !== undefined && Date.parse(finish) <= now;
	return [
		dotted(
			estimated ? `${basis} estimate` : !settled && "no estimate",
			plural(sampleCount, "sample"),
			estimated && confidence && `${confidence} confidence`,
			rateOf(estimate),
			formatAge(updatedAt, now),
		),
		data.sourceUpdatedAt &&
			`source updated ${formatTime(data.sourceUpdatedAt)} (${formatAge(data.sourceUpdatedAt, now)})`,
		finish && `source expects to finish ${formatTime(finish)}${passed ? " (passed)" : ""}`,
	].filter((line): line is string => Boolean(line));
}

const isSchedule = ({ type, key }: RunView["updates"][number]): boolean =>
	type === "monitor.schedule" && key === "next-check";

/** The earliest check that a running monitor has announced. */
export function nextCheckAt(views: readonly RunView[]): number | undefined {
	const times = views
		.flatMap(({ status, updates }) => (status === "running" ? updates.filter(isSchedule) : []))
		.map(({ data }) => Date.parse(String(data.nextCheckAt)))
		.filter(Number.isFinite);
	return times.length > 0 ? Math.min(...times) : undefined;
}

/** `Last update 7m ago  next check 23m`, over all the runs given. */
export function freshness(views: readonly RunView[], now: number): string {
	const latest = views
		.flatMap(({ updates }) => updates.filter((one) => one.type === "progress" || isSchedule(one)))
		.map(({ at }) => at)
		.sort()
		.at(-1);
	if (!latest) return "";
	const [last, next] = [`Last update ${formatAge(latest, now)}`, nextCheckAt(views)];
	if (next === undefined) return last;
	return `${last}  next check ${next > now ? formatRemaining(next - now) : "due"}`;
}

export interface Sample {
	at: string;
	data: ProgressData;
}

/** A track's latest samples, oldest first. Progress data was validated when it was stored. */
export function trackHistory(
	source: Pick<RunSource, "updateHistory">,
	runId: string,
	key: string,
	limit: number,
): Sample[] {
	return source
		.updateHistory(runId, "progress", key, limit)
		.map(({ at, data }) => ({ at, data: data as unknown as ProgressData }));
}

/** Work per millisecond between samples. A count that went back, or changed unit, gives no rate. */
export function rates(samples: readonly Sample[]): number[] {
	return samples.flatMap(({ at, data }, index) => {
		const before = samples[index - 1];
		if (!before || before.data.unit !== data.unit) return [];
		const gained = (data.completed ?? NaN) - (before.data.completed ?? NaN);
		const ms = Date.parse(at) - Date.parse(before.at);
		return gained >= 0 && ms > 0 ? gained / ms : [];
	});
}
