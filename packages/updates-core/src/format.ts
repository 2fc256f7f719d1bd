import type { ProgressEstimate } from "./estimate.ts";
import {
	formatCount,
	formatRate,
	formatRemaining,
	formatRemainingRange,
} from "./format-quantity.ts";
import { printable } from "./printable.ts";
import { isPaused, isTerminal, type ProgressData } from "./progress-data.ts";
import { nowMsOf, parseTimestamp } from "./timestamp.ts";
import { prioritizeProgressEstimates } from "./tracks.ts";

const MINUTE_MS = 60_000;

/** One track on one line, such as `Import  420/1,000 rows  ETA 18–20m`. Safe to print. */
export function formatProgressLine(estimate: ProgressEstimate, now: Date = new Date()): string {
	const nowMs = nowMsOf(now);
	const { data } = estimate;
	const count = countOf(data);
	const parts = [data.label?.trim() ?? estimate.key, count ?? data.status];
	const reasonGivesStatus = isPaused(data.status) && estimate.unavailableReason !== undefined;
	if (count && data.status !== "running" && !reasonGivesStatus) parts.push(data.status);
	if (data.phase !== undefined) {
		parts.push(data.phase.trim(), `elapsed ${formatRemaining(estimate.elapsedMs)}`);
	}
	if (!isTerminal(data.status)) parts.push(etaOf(estimate, nowMs));
	return printable(parts.join("  "));
}

/**
 * A few lines per track, most urgent first, for a notification. Tracks that do not fit in
 * `maxChars` are counted instead of shown.
 */
export function formatProgressReport(
	estimates: readonly ProgressEstimate[],
	nextCheckMinutes?: number,
	now: Date = new Date(),
	maxChars = 4000,
): string {
	if (nextCheckMinutes !== undefined && !Number.isFinite(nextCheckMinutes)) {
		throw new TypeError("nextCheckMinutes must be a finite number, or undefined");
	}
	const footer =
		nextCheckMinutes === undefined ? [] : [`Next check: ${formatCount(nextCheckMinutes)} min`];
	const blocks: string[] = [];
	let length = 0;
	for (const estimate of prioritizeProgressEstimates(estimates)) {
		if (length > maxChars) break;
		const block = reportTrack(estimate, now);
		blocks.push(block);
		length += block.length;
	}
	for (;;) {
		const hidden = estimates.length - blocks.length;
		const notice = hidden > 0 ? [`… ${hidden} more ${hidden === 1 ? "track" : "tracks"}`] : [];
		const report = [...blocks, ...notice, ...footer].join("\n");
		if (report.length <= maxChars) return report;
		if (blocks.length <= 1) return cutShort(report, maxChars);
		blocks.pop();
	}
}

function cutShort(text: string, maxChars: number): string {
	return maxChars < 1 ? "" : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

function reportTrack(estimate: ProgressEstimate, now: Date): string {
	const { rateLow, rateMedian, rateHigh, confidence, sampleCount, data } = estimate;
	const lines = [`Progress: ${formatProgressLine(estimate, now)}`];
	if (rateMedian !== undefined) {
		const ends = rateLow === undefined ? [rateMedian] : [rateLow, rateHigh ?? rateMedian];
		const distinct = new Set(ends.map((rate) => formatRate(rate * MINUTE_MS)));
		lines.push(`Rate: ${[...distinct].join("–")} ${data.unit?.trim()}/min`);
	}
	if (sourceRemainingMs(estimate, now.getTime()) > 0) lines.push("Estimate: from the source");
	else if (confidence) lines.push(`Estimate: ${confidence} confidence, ${sampleCount} samples`);
	return lines.map(printable).join("\n");
}

function countOf({ completed, total, unit }: ProgressData): string | undefined {
	if (completed === undefined) return undefined;
	const ofTotal = total === undefined ? "" : `/${formatCount(total)}`;
	return `${formatCount(completed)}${ofTotal} ${unit?.trim()}`;
}

function etaOf(estimate: ProgressEstimate, nowMs: number): string {
	// A display may hold an estimate for longer than its source time stays fresh.
	const sourceMs = sourceRemainingMs(estimate, nowMs);
	if (sourceMs > 0) return `source ETA ${formatRemaining(sourceMs)}`;
	const { remainingLowMs: low, remainingMedianMs: median, remainingHighMs: high } = estimate;
	if (median === undefined) {
		return `ETA unavailable (${estimate.unavailableReason ?? "the source estimate has passed"})`;
	}
	if (low === undefined || high === undefined) {
		return `ETA ${formatRemaining(median)} (low confidence)`;
	}
	return `ETA ${high - low < 1000 ? formatRemaining(median) : formatRemainingRange(low, high)}`;
}

/** NaN when there is no source estimate. */
function sourceRemainingMs(estimate: ProgressEstimate, nowMs: number): number {
	return parseTimestamp(estimate.sourceEstimatedFinishAt) - nowMs;
}
