import { expect, it } from "vitest";
import { createProgressSampler, createProgressTracker, estimateProgress } from "./index.ts";
import { JOBS } from "./jobs.fixture.ts";
import { sample, timeAt } from "./samples.fixture.ts";

const HOUR = 3600;

/** Polls for `until` seconds, about twice a second and never quite evenly. */
function poll(job, until, total = job(HOUR)) {
	return Array.from({ length: until * 2 }, (_, n) => {
		const seconds = n / 2 + ((n * 7) % 10) / 100;
		return sample(seconds, job(seconds), { total });
	});
}

function sift(samples, options?) {
	return samples.filter(createProgressSampler(options).accept);
}

it.each(Object.keys(JOBS))("keeps the ETA of a %s job within 15 percent once settled", (kind) => {
	const sampler = createProgressSampler();
	const tracker = createProgressTracker("a");
	const errors = [];
	poll(JOBS[kind], HOUR / 2).forEach((next, n) => {
		if (sampler.accept(next)) tracker.add(next);
		if (n / 2 < 600) return;
		errors.push(Math.abs(tracker.estimate().remainingMedianMs / 1000 / (HOUR - n / 2) - 1));
	});
	expect(Math.max(...errors)).toBeLessThan(0.15);
});

it.each(["slow", "bursty"])("is what gives a %s job an ETA at all", (kind) => {
	const samples = poll(JOBS[kind], 640);
	expect(estimateProgress("a", samples).unavailableReason).toBe("no positive progress rate");
	expect(estimateProgress("a", sift(samples)).confidence).toBe("high");
});

it("gives a steady job an ETA after a second, and keeps its count fresh", () => {
	expect(estimateProgress("a", sift(poll(JOBS.steady, 2))).basis).toBe("measured");
	expect(sift(poll(JOBS.steady, 120)).length).toBeGreaterThan(80);
	expect(sift(poll(JOBS.steady, 120), { minIntervalMs: 9900 })).toHaveLength(12);
});

it("comes back to a fresh count after one long interruption", () => {
	const job = (seconds) => JOBS.steady(Math.min(seconds, 60) + Math.max(0, seconds - 660));
	const lastMinute = sift(poll(job, 1200)).filter(({ at }) => at > timeAt(1140));
	expect(lastMinute.length).toBeGreaterThan(40);
});

it("shows the true count of a stalled job, and withdraws its ETA within 13 minutes", () => {
	const job = (seconds) => JOBS.steady(Math.min(seconds, 60.5));
	const samples = poll(job, 14 * 60, 1e6);
	expect(sift(samples.slice(0, 2 * 185)).at(-1).data.completed).toBe(job(HOUR));
	const passed = sift(samples);
	expect(passed.filter(({ at }) => at > timeAt(61))).toHaveLength(6);
	expect(estimateProgress("a", passed).unavailableReason).toBe("no positive progress rate");
});

it("does not take the wait for a slow job's second step for a stall", () => {
	const job = (seconds) => Math.floor((seconds + 595) / 600);
	expect(sift(poll(job, 1300)).map(({ data }) => data.completed)).toEqual([0, 1, 2, 3]);
});

it.each([
	["a new status", sample(10.1, 5, { status: "failed" })],
	["a new phase", sample(10.1, 5, { phase: "b" })],
	["a new unit", sample(10.1, 5, { unit: "files" })],
	["a new total", sample(10.1, 5, { total: 2000 })],
	["a lower count", sample(10.1, 4)],
	["the last row", sample(10.1, 1000)],
	["a clock that went back", sample(0, 5)],
])("lets %s through at once, and once only", (_name, next) => {
	const first = sample(10, 5);
	expect(sift([first, next, { ...next }])).toEqual([first, next]);
});

it("lets a new source estimate, or a sample without a count, through at the least interval", () => {
	const seconds = [0, 0.5, 1, 1.5, 2];
	const sourced = seconds.map((n) => sample(n, 5, { sourceEstimatedFinishAt: timeAt(99 + n) }));
	const uncounted = seconds.map((n) => sample(n));
	for (const samples of [sourced, uncounted]) {
		expect(sift(samples).map(({ at }) => at)).toEqual([0, 1, 2].map(timeAt));
	}
});

it("waits out a burst no longer than maxIntervalMs", () => {
	const inTenthBurst = ({ at }) => at >= timeAt(540) && at < timeAt(546);
	const samples = poll(JOBS.bursty, 600);
	expect(sift(samples).filter(inTenthBurst)).toHaveLength(1);
	expect(sift(samples, { maxIntervalMs: 2000 }).filter(inTenthBurst).length).toBeGreaterThan(1);
});

it.each(Object.keys(JOBS))("decides alike for a %s job when restored before each poll", (kind) => {
	const samples = poll(JOBS[kind], 400);
	let json = JSON.stringify(createProgressSampler().save());
	const passed = samples.filter((next) => {
		const sampler = createProgressSampler({ saved: JSON.parse(json) });
		const accepted = sampler.accept(next);
		json = JSON.stringify(sampler.save());
		return accepted;
	});
	expect(passed).toEqual(sift(samples));
	expect(json.length).toBeLessThan(600);
});

it("refuses bad options, states and samples", () => {
	expect(() => createProgressSampler({ minIntervalMs: -1 })).toThrow("minIntervalMs must be");
	expect(() => createProgressSampler({ maxIntervalMs: 10 })).toThrow("at least minIntervalMs");
	expect(() => createProgressSampler({ saved: "{}" })).toThrow("an object from save()");
	expect(() => createProgressSampler().accept(sample(0, 1001))).toThrow("data.total");
});
