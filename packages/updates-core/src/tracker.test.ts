import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createProgressTracker, estimateProgress } from "./index.ts";
import { estimatePlainly } from "./plain-estimator.fixture.ts";
import { dateAt, minutely, sample, timeAt } from "./samples.fixture.ts";

const estimate = (samples, seconds = 0) => estimateProgress("a", samples, dateAt(seconds));
const mostly = (usual, rare, weight = 12) =>
	fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });

const step = fc.record({
	seconds: mostly(fc.integer({ min: 50, max: 60 }), fc.integer({ min: -2, max: 2 })),
	gain: mostly(fc.integer({ min: 8, max: 12 }), fc.constantFrom(0, 0, 0, 0.5, 40, -3), 3),
	hidesCount: mostly(fc.constant(false), fc.constant(true)),
	finishIn: mostly(fc.constant(undefined), fc.integer({ min: -10, max: 60 })),
	fields: mostly(
		fc.constant({}),
		fc.constantFrom(
			...["pending", "waiting", "blocked", "completed", "failed", "cancelled", "unknown"].map(
				(status) => ({ status }),
			),
			{ phase: "b" },
			{ unit: "files" },
			{ total: 9000 },
			{ total: undefined },
			{ label: "A" },
			{ sourceUpdatedAt: timeAt(600) },
		),
		8,
	),
});

it("matches a plain batch calculation after every sample, through saves and restores", async () => {
	const outcomes = new Set();
	const rounded = (value) =>
		JSON.stringify(Object.entries(value).sort(), (_, n) =>
			typeof n === "number" ? Math.fround(n) : n,
		);
	await fc.assert(
		fc.property(fc.array(step, { minLength: 1, maxLength: 30, size: "max" }), (steps) => {
			let tracker = createProgressTracker("a");
			const samples = [];
			let [seconds, count] = [0, 100];
			for (const step of steps) {
				seconds += step.seconds;
				count += step.gain;
				const finish = step.finishIn === undefined ? undefined : timeAt(seconds + step.finishIn);
				const fields = { total: 5000, sourceEstimatedFinishAt: finish, ...step.fields };
				samples.push(sample(seconds, step.hidesCount ? undefined : count, fields));
				tracker.add(samples.at(-1));
				if (count % 2)
					tracker = createProgressTracker("a", JSON.parse(JSON.stringify(tracker.save())));
				const now = dateAt(seconds + 5);
				const actual = tracker.estimate(now);
				expect(rounded(actual)).toBe(rounded(estimatePlainly("a", samples, now)));
				outcomes.add(actual.unavailableReason ?? actual.confidence ?? actual.basis ?? "ended");
			}
			expect(estimate(samples)).toEqual(tracker.estimate(dateAt(0)));
		}),
		{ seed: 1, numRuns: 400 },
	);
	// Five reasons, three confidences, a source estimate alone, and a track that has ended.
	expect(outcomes.size).toBe(10);
});

it("keeps a state of the same size however many samples it has seen", () => {
	const tracker = createProgressTracker("a");
	for (let n = 0; n < 10_000; n++) tracker.add(sample(n, n, { total: 1e6 }));
	expect(JSON.stringify(tracker.save()).length).toBeLessThan(400);
});

it("reads and writes version 1 of its stored state", () => {
	const saved = {
		version: 1,
		track: {
			firstAtMs: dateAt(0).getTime(),
			latest: sample(60, 120),
			rates: [0.002],
			delta: 120,
			counted: { atMs: dateAt(60).getTime(), completed: 120 },
		},
	};
	const tracker = createProgressTracker("a", saved);
	expect(tracker.save()).toStrictEqual(saved);
	tracker.add(sample(120, 240));
	expect(tracker.estimate(dateAt(120))).toEqual(estimate(minutely([0, 120, 240]), 120));
	expect(saved.track.rates).toEqual([0.002]);
	expect(() => createProgressTracker("a", { version: 2 })).toThrow("with version 1");
});

it("is not changed by a caller that reuses its sample, or by an invalid one", () => {
	const tracker = createProgressTracker("a");
	const reused = sample(0, 10);
	tracker.add(reused);
	reused.data.completed = -1;
	expect(() => tracker.add(reused)).toThrow("data.completed");
	expect(() => tracker.add({ ...sample(0, 20), at: "today" })).toThrow("sample.at must be");
	expect(tracker.estimate().data.completed).toBe(10);
});

it("has no estimate without a sample", () => {
	expect(() => estimate([])).toThrow("at least one sample");
});

it("fills the window with eight usable intervals, however many unusable ones follow", () => {
	const samples = minutely([0, 10, 20, 30, 40, 50, 60, 70, 80, 90]);
	for (let n = 1; n <= 20; n++) samples.push(sample(540, 90 + n));
	expect(estimate(samples)).toMatchObject({ sampleCount: 9, confidence: "high", delta: 10 });
});

it("measures across a sample without a count, and sees a decrease across one", () => {
	expect(estimate(minutely([0, undefined, 120])).rateMedian).toBe(0.001);
	expect(estimate(minutely([0, 500, undefined, 10])).sampleCount).toBe(1);
});

it("keeps the better confidence at a spread of exactly 0.25 or 0.5, at any scale", () => {
	for (let scale = 1; scale <= 24; scale++) {
		const confidence = (counts) => estimate(minutely(counts.map((n) => n * scale))).confidence;
		expect(confidence([0, 7, 14, 22, 31, 40])).toBe("high");
		expect(confidence([0, 3, 6, 10, 15, 20])).toBe("medium");
		expect(confidence([0, 1, 4])).toBe("medium");
	}
});

it("drops a source estimate at the moment it passes", () => {
	const samples = minutely([0, 100], { sourceEstimatedFinishAt: "2030-01-31T10:05:00+01:00" });
	expect(estimate(samples, 299.999).basis).toBe("source");
	expect(estimate(samples, 300).basis).toBe("measured");
});

it("gives no ETA rather than an infinite one", () => {
	const samples = [sample(0, 0, { total: 1e300 }), sample(60, 1e-300, { total: 1e300 })];
	expect(estimate(samples).unavailableReason).toBe("no positive progress rate");
});
