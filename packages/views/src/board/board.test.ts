import * as tui from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { createBoard } from "../index.ts";
import {
	ago,
	fanOut,
	graph,
	HOSTILE,
	history,
	RUN_ID,
	sourceOf,
	tainted,
	task,
	UNSAFE,
	withTracks,
} from "../runs.fixture.ts";
import { KEYS, openBoard as open } from "./board.fixture.ts";

const twoRuns = () => [fanOut(), graph({ runId: "workflow_mq224pi7_000001" })];

/** The title bar, and the selected row or tab. */
function place(screen: string) {
	const lines = screen.split("\n");
	const selected =
		lines.find((line) => line.startsWith("❯"))?.split(" ")[2] ?? /\[\w+\]/.exec(screen)?.[0];
	return `${lines[0]?.replace(/ +/g, " ")} | ${selected}`;
}

it("draws runs, stages, tasks and a task's detail", async () => {
	const { press } = open(twoRuns());
	const screens = [
		await press(),
		await press("enter"),
		await press("enter"),
		await press("f", "enter"),
	];
	await expect(`${screens.join("\n\n\n")}\n`).toMatchFileSnapshot("./levels.screens.txt");
});

it("answers every key", async () => {
	const { press, onClose } = open(twoRuns());
	await press();
	for (const [key, expected] of [
		["down", "Runs 2/2 | import"],
		["up", "Runs 1/2 | review"],
		["]", "Runs 2/2 | import"],
		["right", "Runs › import 2/3 | load"],
		["[", "Runs › review 2/3 | verify"],
		["enter", "Runs › review › verify 14/40 | claim-14"],
		["n", "Runs › review › report 1/1 | report"],
		["p", "Runs › review › verify 14/40 | claim-14"],
		["end", "Runs › review › verify 40/40 | claim-40"],
		["f", "Runs › review › verify 13/40 | claim-13"],
		["home", "Runs › review › verify 1/40 | claim-1"],
		["pageDown", "Runs › review › verify 11/40 | claim-11"],
		["enter", "Runs › review › verify › claim-11 1–12/66 | [Output]"],
		["down", "Runs › review › verify › claim-11 2–13/66 | [Output]"],
		["right", "Runs › review › verify › claim-11 1–2/2 | [Prompt]"],
		["left", "Runs › review › verify › claim-11 2–13/66 | [Output]"],
		["end", "Runs › review › verify › claim-11 55–66/66 | [Output]"],
		["up", "Runs › review › verify › claim-11 54–65/66 | [Output]"],
		["left", "Runs › review › verify › claim-11 1–2/2 | [Prompt]"],
		["]", "Runs › review › verify › claim-12 1–2/2 | [Prompt]"],
		["b", "Runs › review › verify 12/40 | claim-12"],
		["left", "Runs › review 2/3 | verify"],
		["s", "Runs › review › Status 1–16/16 | undefined"],
		["g", "Runs › review › Progress | undefined"],
		["?", "Runs › review › Progress › Keys 1–13/13 | undefined"],
		["b", "Runs › review › Progress | undefined"],
		["b", "Runs › review 2/3 | verify"],
		["esc", "Runs 1/2 | review"],
		["b", "Runs 1/2 | review"],
	] as const) {
		expect(place(await press(key)), `after ${key}`).toBe(expected);
	}
	expect(onClose).not.toHaveBeenCalled();
	await press("q");
	expect(onClose).toHaveBeenCalledOnce();
});

it("shows each track's evidence and history, and other updates in the task and the trace", async () => {
	const rows = history("a", [0, 30, 90, 210, 300, 420], {
		label: "Worker A",
		sourceUpdatedAt: ago(10),
	});
	const other = history("item-1", [1]).map((record) => ({
		...record,
		type: "batch.item",
		data: { outcome: "succeeded" },
	}));
	const { press } = open([withTracks(graph({ updates: other }), rows)], { runId: RUN_ID }, rows);
	await expect(`${await press("g")}\n`).toMatchFileSnapshot("./progress.screens.txt");
	expect(await press("enter")).toMatch(/420\/1,000 rows[\s\S]* 0\/1,000 rows/);
	expect(await press("t")).toMatch(/❯ 7 .*batch\.item item-1/);
	expect(await press("enter")).toContain('"outcome": "succeeded"');
	expect(await press("b", "b", "enter", "enter")).toMatch(
		/batch\.item item-1.*\n +outcome +succeeded/,
	);
});

it("updates live, keeps the cursor on its run, and reads nothing while nothing changes", async () => {
	vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
	const { press, state } = open([fanOut({ status: "completed" })]);
	await press();
	const reads = state.reads;
	vi.advanceTimersByTime(5000);
	await press("down", "up");
	expect(state.reads).toBe(reads);

	state.views = [graph({ runId: "workflow_new" }), ...state.views];
	state.version++;
	vi.advanceTimersByTime(1000);
	expect(place(await press())).toBe("Runs 2/2 | review");

	state.views = state.views.map((view) => ({ ...view, status: "interrupted" }));
	vi.advanceTimersByTime(1000);
	expect(await press()).toContain("interrupted");

	state.views = [];
	expect(await press("r")).toContain("No runs yet");
	await press("esc");
	expect(vi.getTimerCount()).toBe(0);
});

it("rests on the newest run until the cursor is used", async () => {
	const { press, state } = open([fanOut()]);
	await press();
	state.views = [graph({ runId: "workflow_new" }), ...state.views];
	expect(place(await press("r"))).toBe("Runs 1/2 | import");
});

it("lists as many steps as fit, and follows the active one until the cursor is used", async () => {
	const groups = Array.from({ length: 13 }, (_, n) => ({ id: `step${n}`, kind: "action" }));
	const at = (n: number) =>
		graph({ outline: { width: 1, groups, edges: [] }, tasks: [task(`step${n}#1`, "running")] });
	const { press, state } = open([at(0)], { runId: RUN_ID });
	expect(await press()).toContain("step12");
	state.views = [at(3)];
	expect(place(await press("r"))).toContain("| step3");
	await press("up");
	state.views = [at(7)];
	expect(place(await press("r"))).toContain("| step2");
});

it("stays open when its run is pruned", async () => {
	const { press, state } = open(twoRuns(), { runId: RUN_ID });
	state.views = state.views.slice(1);
	expect(await press("r")).toContain(`Cannot read: No run ${RUN_ID}.`);
	expect(place(await press("b"))).toBe("Runs 1/1 | import");
});

it("keeps the selection in sight when resized", async () => {
	const { press, terminal } = open(twoRuns(), { runId: RUN_ID });
	await press("enter", "end");
	for (const [columns, rows] of [
		[40, 6],
		[140, 60],
	] as const) {
		await terminal.resize(columns, rows);
		const screen = await press();
		expect(screen).toContain("❯ ○ claim-40");
		expect(screen.split("\n")).toHaveLength(rows);
	}
});

it("formats only the rows on show, among 1,000 runs and 10,000 tasks", async () => {
	const runs = Array.from({ length: 999 }, (_, index) => graph({ runId: `workflow_${index}` }));
	const fg = vi.fn((_tone, text) => text);
	const { press, state } = open([...runs, fanOut({}, 10_000)], {
		theme: { fg, bold: (text) => text },
	});
	expect(place(await press("end"))).toBe("Runs 1,000/1,000 | review");
	expect(place(await press("enter", "enter", "end"))).toContain("10,000/10,000 | claim-10000");
	expect(fg.mock.calls.length).toBeLessThan(500);
	expect(state.reads).toBe(2);
});

it("fills any screen exactly, after any keys, and keeps untrusted text as text", async () => {
	const key = fc.constantFrom("\r", "\r", "\r", ...Object.values(KEYS), ..."b[]fgts?r");
	await fc.assert(
		fc.property(
			fc.array(key, { minLength: 6, maxLength: 12 }),
			fc.nat(100),
			fc.integer({ min: 1, max: 30 }),
			(keys, width, rows) => {
				const histories = history("rows", [1, 2], { phase: HOSTILE, unit: HOSTILE });
				const { source } = sourceOf([tainted(`漢字😀${HOSTILE}`)], histories);
				const board = createBoard({
					source,
					tui,
					rows: () => rows,
					requestRender() {},
					onClose() {},
				});
				board.dispose();
				for (const data of keys) {
					board.handleInput(data);
					const lines = board.render(width);
					expect(lines).toHaveLength(rows);
					expect(Math.max(...lines.map(tui.visibleWidth))).toBeLessThanOrEqual(width);
					expect(lines.join("")).not.toMatch(UNSAFE);
					expect(lines.join("")).not.toMatch(/\n|Cannot read/);
				}
			},
		),
		{ seed: 4, numRuns: 100 },
	);
});
