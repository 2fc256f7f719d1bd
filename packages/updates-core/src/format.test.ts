import { describe, expect, it } from "vitest";
import {
	estimateProgress,
	formatProgressLine,
	formatProgressReport,
	formatRemaining,
	formatRemainingRange,
} from "./index.ts";
import { dateAt, minutely, sample, timeAt } from "./samples.fixture.ts";

const now = dateAt(300);
const estimate = (samples, key = "a") => estimateProgress(key, samples, now);
const typical = estimate(minutely([267.5, 296.5, 328.75, 357.75, 390, 420], { label: " Import " }));
const source = { sourceEstimatedFinishAt: timeAt(900) };

it.each([
	[-5, "0s"],
	[1, "1s"],
	[59_000, "59s"],
	[59_001, "1m"],
	[61_000, "2m"],
	[1_200_000.0000001, "20m"],
	[3_599_000, "60m"],
	[5_400_000, "1.5h"],
	[35_990_000, "10h"],
	[39_600_000, "11h"],
	[216_000_000, "2.5d"],
	[Number.NaN, "unknown"],
])("writes %d ms as %s", (ms, text) => {
	expect(formatRemaining(ms)).toBe(text);
});

it.each([
	[1_080_000, 1_200_000, "18–20m"],
	[45_000, 120_000, "45s–2m"],
	[430_000, 470_000, "8m"],
])("writes the range from %d to %d ms as %s", (low, high, text) => {
	expect(formatRemainingRange(low, high)).toBe(text);
});

describe("a progress line", () => {
	it("gives the label, the count and the range, which does not count down", () => {
		expect(formatProgressLine(typical, now)).toBe("Import  420/1,000 rows  ETA 18–20m");
		expect(formatProgressLine(typical, dateAt(900))).toBe(formatProgressLine(typical, now));
	});

	it.each([
		[[0, 100], {}, "100/1,000 rows  ETA 9m"],
		[[0, 105, 212], {}, "212/1,000 rows  ETA 8m"],
		[[0, 0, 0, 50, 100, 150], {}, "150/1,000 rows  ETA 17m (low confidence)"],
		[[5, 5], {}, "5/1,000 rows  ETA unavailable (no positive progress rate)"],
		[[1234567.891], { total: undefined }, "1,234,567.89 rows  ETA unavailable (total is unknown)"],
		[[undefined], {}, "running  ETA unavailable (total is unknown)"],
		[[0, 100], { status: "pending" }, "100/1,000 rows  pending  ETA 9m"],
		[[0, 100], { status: "failed", ...source }, "100/1,000 rows  failed"],
		[[undefined], { status: "completed" }, "completed"],
		[[0, 100], source, "100/1,000 rows  source ETA 10m"],
		[[1], { status: "waiting", ...source }, "1/1,000 rows  waiting  source ETA 10m"],
		[
			[1],
			{ phase: "load" },
			"1/1,000 rows  load  elapsed 5m  ETA unavailable (needs another progress sample)",
		],
		[
			[1],
			{ phase: "load", status: "blocked" },
			"1/1,000 rows  load  elapsed 5m  ETA unavailable (progress is blocked)",
		],
	])("for counts %j ending in %j reads %s", (counts, fields, text) => {
		expect(formatProgressLine(estimate(minutely(counts, fields)), now)).toBe(`a  ${text}`);
	});

	it("counts a source estimate down, and lets go of it once it has passed", () => {
		const measured = estimate(minutely([0, 100], source));
		expect(formatProgressLine(measured, dateAt(870))).toMatch(/ {2}source ETA 30s$/);
		expect(formatProgressLine(measured, dateAt(900))).toMatch(/ {2}ETA 9m$/);
		expect(formatProgressLine(estimate(minutely([0], source)), dateAt(900))).toMatch(
			/ETA unavailable \(the source estimate has passed\)$/,
		);
	});
});

describe("a report", () => {
	it("gives each track's rate and confidence, then the next check", () => {
		expect(formatProgressReport([typical], 30, now).split("\n")).toEqual([
			"Progress: Import  420/1,000 rows  ETA 18–20m",
			"Rate: 29–32 rows/min",
			"Estimate: high confidence, 6 samples",
			"Next check: 30 min",
		]);
	});

	it("shows a slow rate as more than zero, and names a source estimate", () => {
		const slow = estimate([sample(-18_000, 0), sample(0, 1, source)]);
		expect(formatProgressReport([slow], undefined, now)).toMatch(
			/\nRate: 0.0033 rows\/min\nEstimate: from the source$/,
		);
	});

	it("keeps urgent tracks and the footer when there is no room for all", () => {
		const failed = estimate(minutely([1], { status: "failed" }), "broken");
		const report = formatProgressReport([...Array(1000).fill(typical), failed], 30, now, 200);
		expect(report).toMatch(/^Progress: broken.*\n… 999 more tracks\nNext check: 30 min$/s);
	});

	it("never exceeds maxChars or cuts a character in half", () => {
		const wide = estimate(minutely([1], { label: "😀".repeat(20) }));
		for (let maxChars = 0; maxChars < 300; maxChars++) {
			const report = formatProgressReport([wide, typical], 30, now, maxChars);
			expect(report.length).toBeLessThanOrEqual(maxChars);
			expect(report.isWellFormed()).toBe(true);
		}
	});
});

it("prints no control character, even from an estimate that was never validated", () => {
	const text = "a\x1b[2J\n\r\x07\x9b\u202e\u2028z";
	const data = { ...typical.data, label: text, phase: text, unit: text, status: text };
	const estimates = [
		{ ...typical, data, confidence: text },
		{ ...estimate(minutely([1]), text), unavailableReason: text },
	];
	const lines = formatProgressReport(estimates, undefined, now).split("\n");
	expect(lines).toHaveLength(4);
	lines.push(...estimates.map((each) => formatProgressLine(each, now)));
	expect(lines.join("")).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
});
