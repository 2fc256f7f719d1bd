import * as tui from "@earendil-works/pi-tui";
import { expect, it } from "vitest";
import { createProgressPrinter } from "../index.ts";
import { fanOut, graph, HOSTILE, history, NOW, UNSAFE, withTracks } from "../runs.fixture.ts";
import { headlessTerminal } from "../terminal.fixture.ts";

const loading = (done: number) => withTracks(graph(), history("rows", [done - 100, done]));

it("redraws bars in place below lasting text, and leaves only that text", async () => {
	const terminal = headlessTerminal(80, 24);
	const printer = createProgressPrinter({ stream: terminal, tui, now: () => NOW });
	printer.update(loading(200));
	printer.log("A note");
	printer.update(loading(500));
	expect(`\n${await terminal.screen()}\n`).toMatchInlineSnapshot(`
		"
		A note
		● import  running  4m 12s
		  ✓ fetch        42s
		  ● load     ×2  1m 40s
		  ○ confirm
		  ● rows  ██████░░░░░░  500/1,000 rows  ETA 5m
		  Last update 7s ago
		"
	`);
	printer.clear();
	expect(await terminal.screen()).toBe("A note");
});

it("leaves no stale rows when the terminal narrows", async () => {
	const terminal = headlessTerminal(80, 24);
	const printer = createProgressPrinter({ stream: terminal, tui, now: () => NOW });
	printer.log("A note");
	printer.update(loading(200));
	await terminal.resize(30, 24);
	printer.clear();
	expect(await terminal.screen()).toBe("A note");
});

it("prints a plain line now and then when there is no terminal", () => {
	let [text, now] = ["", NOW];
	const printer = createProgressPrinter({
		stream: { write: (more) => (text += more) },
		now: () => now,
	});
	for (; now <= NOW + 25_000; now += 100) printer.update(loading(100 + (now - NOW) / 100));
	expect(text.split("\n")).toMatchInlineSnapshot(`
		[
		  "[4m 12s] load ×2 · rows  100/1,000 rows  ETA 9m",
		  "[4m 22s] load ×2 · rows  200/1,000 rows  ETA 8m",
		  "[4m 32s] load ×2 · rows  300/1,000 rows  ETA 7m",
		  "",
		]
	`);
});

it("says once, with no terminal, what holds a run up", () => {
	let text = "";
	const printer = createProgressPrinter({ stream: { write: (more) => (text += more) } });
	const view = { ...loading(200), pausing: { code: "disk_full", message: "The disk is full." } };
	printer.update(view);
	printer.update(view);
	expect(text.match(/^The disk is full\.$/gm)).toHaveLength(1);
});

it("reports each failure once, and keeps logged text as text", () => {
	let text = "";
	const printer = createProgressPrinter({ stream: { write: (more) => (text += more) } });
	printer.update(fanOut());
	printer.update(fanOut());
	printer.log(HOSTILE);
	expect(text.match(/claim-13: claim has no source/g)).toHaveLength(1);
	expect(text).not.toMatch(UNSAFE);
});
