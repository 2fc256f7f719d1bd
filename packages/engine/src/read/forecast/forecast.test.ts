import { describe, expect, it } from "vitest";
import type { OutlineEdge, OutlineGroup } from "../../model/outline.ts";
import { forecastRun } from "./forecast.ts";
import type { ForecastInput, ForecastTask } from "./input.ts";
import { logChanceAbove, normal, seededRandom } from "./random.ts";

const MINUTE = 60_000;
const free = { tokens: 0, costUsd: 0 };
const times = <T>(count: number, item: T) => Array.from({ length: count }, () => item);
const waiting = (group: string): ForecastTask => ({ group, status: "pending", usage: free });
const running = (group: string, minutes = 0): ForecastTask => ({
	group,
	status: "running",
	startedAt: -minutes * MINUTE,
	usage: free,
});
const done = (group: string, minutes = 1): ForecastTask => ({
	group,
	status: "completed",
	startedAt: -minutes * MINUTE,
	finishedAt: 0,
	usage: { tokens: 1, costUsd: 0.1 },
});
/** Forty earlier tasks of each group, which all took a minute and cost ten cents. */
const past = (...groups: string[]) =>
	groups.flatMap((group) =>
		times(40, { run: 1, group, model: "m", durationMs: MINUTE, costUsd: 0.1 }),
	);
const sizes = (...runs: Record<string, number>[]) =>
	runs.map((run) => new Map(Object.entries(run)));
const edges = (kind: OutlineEdge["kind"], ...pairs: string[]) =>
	pairs.map((pair) => ({ from: pair[0] ?? "", to: pair[1] ?? "", kind }));

function forecast(
	groups: (Partial<OutlineGroup> & { id: string })[],
	tasks: ForecastTask[],
	more: Partial<ForecastInput["history"]> & {
		edges?: OutlineEdge[];
		width?: number;
		spentUsd?: number;
	} = {},
) {
	const result = forecastRun({
		outline: {
			width: more.width ?? 8,
			groups: groups.map((group) => ({
				kind: "single",
				model: group.kind ? undefined : "m",
				...group,
			})),
			edges: more.edges ?? [],
		},
		tasks,
		history: { tasks: more.tasks ?? [], sizes: more.sizes ?? [] },
		now: 0,
		spentUsd: more.spentUsd ?? 0,
	});
	return { ...result, minutes: Math.round((result.remainingMedianMs ?? NaN) / MINUTE) };
}

const a = { id: "a" };

describe("a forecast", () => {
	it("follows the run's width and a group's own", () => {
		const tasks = times(40, waiting("a"));
		expect(forecast([a], tasks, { tasks: past("a") })).toMatchObject({
			minutes: 5,
			costUsd: 4,
			basis: "40 tasks of earlier runs",
		});
		expect(forecast([{ id: "a", width: 4 }], tasks, { tasks: past("a") }).minutes).toBe(10);
	});

	it("runs branches side by side, and waits for all that a container holds", () => {
		const groups = [
			a,
			{ id: "d", kind: "dag" },
			{ id: "b", parent: "d" },
			{ id: "c", parent: "d" },
			{ id: "e" },
		];
		const tasks = [..."abce"].map(waiting);
		const history = { tasks: past(..."abce"), edges: edges("data", "ad", "de") };
		expect(forecast(groups, tasks, history).minutes).toBe(3);
		expect(forecast(groups, tasks, { ...history, width: 1 }).minutes).toBe(4);
	});

	it("allows for a running task's age, and does not call an overdue task nearly done", () => {
		const left = (minutes: number) =>
			forecast([a], [...times(30, done("a", 10)), running("a", minutes)]).minutes;
		expect([left(0), left(7)]).toEqual([10, 3]);
		expect(left(100)).toBeGreaterThan(20);
	});

	it("lets this run's tasks overrule misleading history", () => {
		const tasks = [...times(8, done("a", 3)), ...times(32, waiting("a"))];
		expect(forecast([a], tasks, { tasks: past("a") }).minutes).toBe(12);
	});

	it("widens its range when earlier runs differed from each other", () => {
		const spread = (...minutes: number[]) => {
			const tasks = minutes.flatMap((each, run) =>
				past("a").map((task) => ({ ...task, run, durationMs: each * MINUTE })),
			);
			const { remainingLowMs = NaN, remainingHighMs = NaN } = forecast(
				[a],
				times(40, waiting("a")),
				{ tasks },
			);
			return remainingHighMs / remainingLowMs;
		};
		expect(spread(2, 2, 2)).toBeLessThan(1.4);
		expect(spread(1, 2, 4)).toBeGreaterThan(3);
	});

	it("expects stragglers where earlier tasks had a heavy tail", () => {
		const random = seededRandom(3);
		const tasks = past("a", "a", "a").map((task) => ({
			...task,
			durationMs: MINUTE * random() ** (-1 / 1.5),
		}));
		// Under this power law, one task in ten that has run for 5 minutes takes 18 more.
		expect(forecast([a], [running("a", 5)], { tasks }).remainingHighMs).toBeGreaterThan(
			10 * MINUTE,
		);
	});

	it("learns nothing from reused tasks, failures or another model", () => {
		const tasks = [
			{ ...done("a"), reused: true },
			{ ...done("a"), status: "failed" as const },
			waiting("a"),
		];
		const other = past("a").map((task) => ({ ...task, model: "other" }));
		expect(forecast([a], tasks, { tasks: other })).toMatchObject({
			unavailableReason: "nothing like a has finished yet",
			minutes: NaN,
		});
	});

	it("borrows from the same model's tasks, and says so, but not for a command", () => {
		const tasks = [...times(5, done("a")), waiting("b")];
		const borrowed = forecast([a, { id: "b" }], tasks, { spentUsd: 0.5 });
		expect(borrowed).toMatchObject({ minutes: 1, costUsd: 0.6, basis: "similar tasks for b" });
		expect(borrowed.remainingHighMs).toBeGreaterThan(2 * MINUTE);
		expect(forecast([a, { id: "b", kind: "shell" }], tasks).unavailableReason).toContain("b");
	});

	it("says when a fan-out's size is unknown, with or without a figure", () => {
		const groups = [{ id: "a", grows: "unknown" as const }];
		expect(forecast(groups, [], { tasks: past("a") }).unavailableReason).toBe(
			"the size of a is not known yet",
		);
		const guided = forecast(groups, [], { tasks: past("a"), sizes: sizes(...times(9, { a: 20 })) });
		expect(guided.minutes).toBe(3);
		expect(guided.basis).toContain(
			"the size of a is not known yet, and is taken from 9 earlier runs",
		);
		const skipped = { ...waiting("a"), status: "skipped" as const, structural: true };
		expect(forecast(groups, [skipped]).minutes).toBe(0);
	});

	it("gives no time for a script that has made no call yet", () => {
		const lead = { ...running("script"), structural: true };
		expect(forecast([{ id: "script", kind: "script" }], [lead]).unavailableReason).toBe(
			"the next tasks are not known yet",
		);
	});

	it("spans a loop's possible rounds, one step at a time", () => {
		const step = { parent: "l", grows: "per-round" as const };
		const groups = [
			{ id: "l", kind: "loop", maxRounds: 5 },
			{ id: "a", ...step },
			{ id: "b", ...step },
		];
		const open = forecast(groups, [running("a")], { tasks: past("a", "b") });
		expect(open.basis).toContain("l may end in any round from 1 to 5");
		expect(open.remainingLowMs).toBeLessThan(2.5 * MINUTE);
		expect(open.remainingHighMs).toBeGreaterThan(9 * MINUTE);
		const guided = { tasks: past("a", "b"), sizes: sizes(...times(9, { a: 2, b: 2 })) };
		expect(forecast(groups, [running("a")], guided).minutes).toBe(4);
	});

	describe("of a graph", () => {
		const nodes = [..."abcd"].map((id) => ({ id, kind: "action", grows: "per-visit" as const }));
		const history = { width: 1, tasks: past(..."abcd") };
		const cycle = { ...history, edges: edges("route", "ab", "bb", "bc") };

		it("follows a route that has no choices, as far as a checkpoint", () => {
			const line = { ...history, edges: edges("route", "ab", "bc", "cd") };
			expect(forecast(nodes, [running("a")], line).minutes).toBe(4);
			const gated = nodes.map((node) => (node.id === "b" ? { ...node, kind: "checkpoint" } : node));
			expect(forecast(gated, [running("a")], line).minutes).toBe(2);
		});

		it("takes a choice of routes only from earlier runs that came this way", () => {
			const tasks = [done("a"), done("b"), running("b")];
			expect(forecast(nodes, tasks, cycle).unavailableReason).toBe(
				"the route after b is not known yet",
			);
			const short = { a: 1, b: 1, c: 1 };
			expect(forecast(nodes, tasks, { ...cycle, sizes: sizes(short) }).minutes).toBeNaN();
			expect(
				forecast(nodes, tasks, { ...cycle, sizes: sizes(short, { a: 1, b: 6, c: 1 }) }).minutes,
			).toBe(6);
		});
	});

	it.each([
		["log-normal", (z: number) => Math.exp(0.8 * z)],
		["half instant", (z: number) => (z > 0 ? 2 : 0)],
	])("is within 5%% for 10,000 %s tasks, and the same each time", (_name, minutesOf) => {
		const random = seededRandom(7);
		const finished = Array.from({ length: 2000 }, () => minutesOf(normal(random)));
		const tasks = [...finished.map((minutes) => done("a", minutes)), ...times(8000, waiting("a"))];
		const expected = (finished.reduce((sum, minutes) => sum + minutes) * 4) / 8;
		expect(Math.abs(forecast([a], tasks).minutes / expected - 1)).toBeLessThan(0.05);
		expect(forecast([a], tasks)).toEqual(forecast([a], tasks));
	});
});

it("approximates the normal tail", () => {
	const exact = [
		[-2, 0.97725],
		[0, 0.5],
		[1, 0.158655],
		[5, 2.8665e-7],
	] as const;
	for (const [z, chance] of exact) expect(Math.exp(logChanceAbove(z)) / chance).toBeCloseTo(1, 1.7);
});
