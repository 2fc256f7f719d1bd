import { stripVTControlCharacters } from "node:util";
import * as tui from "@earendil-works/pi-tui";
import type { RunView } from "@piw/engine";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { ansiTheme, createWidget } from "../index.ts";
import {
	ago,
	fanOut,
	graph,
	HOSTILE,
	history,
	NOW,
	run,
	tainted,
	task,
	UNSAFE,
	withTracks,
} from "../runs.fixture.ts";

function widgetOf(views: RunView[], now = () => NOW) {
	const widget = createWidget({ tui, now, scrollHint: "shift+↑/↓" });
	widget.show(views);
	return widget;
}

const draw = (...views: RunView[]) => `\n${widgetOf(views).render(80).join("\n")}\n`;

it("shows a heading and a row per node when there is no progress", () => {
	expect(draw(graph())).toMatchInlineSnapshot(`
		"
		● import  running  4m 12s
		  ✓ fetch        42s
		  ● load     ×2  1m 40s
		  ○ confirm
		"
	`);
});

it("shows a node's statusDetail under a theme that colours even empty text", () => {
	const groups = [{ id: "load", kind: "action", grows: "per-visit", statusDetail: "loading rows" }];
	const view = graph({ outline: { width: 1, groups, edges: [] } });
	const theme = { fg: (_tone, text) => `\x1b[2m${text}\x1b[22m`, bold: (text) => text };
	expect(widgetOf([view]).render(80, theme).join()).toContain("loading rows");
});

it("marks a checkpoint as open, though its task has completed", () => {
	const waitingOn = { nodeId: "confirm", summary: "Go on?" };
	const view = graph({ status: "waiting", waitingOn, tasks: [task("confirm#1", "completed")] });
	expect(draw(view)).toContain("? confirm  waiting for an answer");
});

it("shows each stage's counts, the spend and the forecast", () => {
	expect(draw(withTracks(fanOut(), history("task-16/pages", [10, 200])))).toMatchInlineSnapshot(`
		"
		● review  running  4m 12s  $1.26 of $5.00  ~6m left (4–9m)
		  ✓ plan      1/1                42s
		  ● verify  12/40  ████░░░░░░░░  2 running, 1 failed
		  ○ report    0/1
		  ● verify.claim-14 pages  ██░░░░░░░░░░  200/1,000 rows  ETA 5m
		  Last update 7s ago
		"
	`);
});

it("gives each of several runs its own line", () => {
	expect(draw(withTracks(graph(), history("rows", [10, 200])), fanOut())).toMatchInlineSnapshot(`
		"
		● import  running  4m 12s
		  load ×2
		● review  running  4m 12s  $1.26 of $5.00  ~6m left (4–9m)
		  verify 12/40
		  ● import: rows  ██░░░░░░░░░░  200/1,000 rows  ETA 5m
		  Last update 7s ago
		"
	`);
});

it("puts overall first, then trouble, then active tracks, then finished ones", () => {
	const states = {
		t1: "completed",
		t2: "running",
		t3: "waiting",
		t4: "failed",
		overall: "running",
	} as const;
	const tracks = Object.entries(states).map(([key, status]) => history(key, [1], { status }));
	expect(draw(withTracks(graph(), ...tracks)).match(/overall|t\d/g)).toEqual([
		"overall",
		"t4",
		"t3",
		"t2",
		"t1",
	]);
});

it("ticks its clocks with no new view", () => {
	const schedule = history("next-check", [1]).map((record) => ({
		...record,
		at: ago(420),
		type: "monitor.schedule",
		data: { nextCheckAt: ago(-1380) },
	}));
	let now = NOW;
	const widget = widgetOf([graph({ updates: schedule })], () => now);
	expect(widget.render(80).at(-1)).toBe("  Last update 7m ago  next check 23m");
	now += 60_000;
	expect(widget.render(80).at(-1)).toBe("  Last update 8m ago  next check 22m");
});

it("cuts a long label rather than the ETA", () => {
	const view = withTracks(graph(), history("a", [300, 330], { label: "long ".repeat(39).trim() }));
	expect(draw(view)).toMatch(/long.*… {2}330\/1,000 rows {2}ETA 23m/);
});

it("follows the active step, and scrolls to every step and track within ten lines", async () => {
	const sizes = fc.record({
		steps: fc.integer({ min: 1, max: 25 }),
		active: fc.nat(24),
		tracks: fc.nat(25),
		runs: fc.integer({ min: 1, max: 12 }),
		paused: fc.boolean(),
	});
	await fc.assert(
		fc.property(sizes, fc.boolean(), ({ steps, active, tracks, runs, paused }, single) => {
			const views = Array.from({ length: single ? 1 : runs }, (_, r) => {
				const tasks = Array.from({ length: steps }, (_, i) =>
					task(`s${i}_`, i === active % steps ? "running" : "pending"),
				);
				const histories = Array.from({ length: r < 2 ? tracks : 0 }, (_, i) =>
					history(`r${r}t${i}_`, [1]),
				);
				const stopped = paused && {
					status: "paused" as const,
					reason: { code: "requested", message: "Paused." },
				};
				return withTracks(run({ workflow: `w${r}_`, tasks, ...stopped }), ...histories);
			});
			const widget = widgetOf(views);
			expect(widget.render(120).join()).toContain(
				views.length === 1 ? `s${active % steps}_` : "w0_",
			);
			let seen = "";
			for (const direction of ["up", "down"] as const) {
				for (let before = ""; before !== widget.render(120).join(); widget.scroll(direction)) {
					before = widget.render(120).join();
					seen += before;
					expect(widget.render(120).length).toBeLessThanOrEqual(10);
				}
			}
			const names = views.flatMap((view) => [
				view.workflow,
				...view.progress.map(({ key }) => key),
			]);
			if (views.length === 1) names.push(...(views[0]?.tasks.map(({ key }) => key) ?? []));
			expect(names.filter((name) => !seen.includes(name))).toEqual([]);
		}),
		{ seed: 2, numRuns: 60 },
	);
});

it("never draws a line wider than the terminal, from a width of zero", async () => {
	const piece = fc.oneof(
		fc.constantFrom(
			"漢字",
			"👩‍👩‍👧",
			"🇯🇵",
			"\t",
			"\n",
			"e\u0301",
			"\ufe0f",
			"ำ",
			"\ud83d",
			HOSTILE,
		),
		fc.string({ unit: "binary", maxLength: 6 }),
	);
	await fc.assert(
		fc.property(
			fc.array(piece, { maxLength: 20 }),
			fc.nat(130),
			fc.integer({ min: 1, max: 3 }),
			(pieces, width, runs) => {
				const widget = widgetOf(Array.from({ length: runs }, () => tainted(pieces.join(""))));
				for (const columns of [width, width % 4]) {
					for (const line of widget.render(columns, ansiTheme)) {
						expect(tui.visibleWidth(line)).toBeLessThanOrEqual(columns);
						expect(stripVTControlCharacters(line)).not.toContain("\n");
					}
					expect(widget.render(columns).join("")).not.toMatch(UNSAFE);
				}
			},
		),
		{ seed: 3, numRuns: 200 },
	);
});
