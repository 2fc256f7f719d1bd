import * as tui from "@earendil-works/pi-tui";
import { expect, it, vi } from "vitest";
import { ago, fanOut, HOSTILE, RUN_ID, UNSAFE } from "../runs.fixture.ts";
import { openBoard } from "./board.fixture.ts";

const TASK = "task-16";
const call = (name, input) => ({ id: "", name, input });
const numbered = (turns) =>
	turns.map((turn, at) => ({ id: at + 1, attempt: 1, at: ago(9), ...turn }));

const TALK = [
	{ role: "user", opening: true, text: "Fix the test.\n1\n2\n3\n4\nthe last rule" },
	{
		role: "assistant",
		text: "First a look.",
		usage: { tokens: 900, costUsd: 0.02 },
		toolCalls: [call("bash", { command: "npm test" }), call("edit", { path: "a.ts" })],
	},
	{ role: "tool", text: "ran 3\n1 failed", isError: true },
	{ role: "tool", text: "Edited.", details: { diff: " 1 same\n-2 old\n+2 new" } },
	{
		role: "user",
		interjected: true,
		text: "wrapped",
		messages: [{ by: "person", text: "Use tabs." }],
	},
	{ role: "assistant", text: "", toolCalls: [call("ask", { question: "Which port?" })] },
	{ role: "tool", text: "8080" },
	{ role: "assistant", text: "", toolCalls: [call("bash", { command: "npm run build" })] },
];

async function openTask(turns, options = {}, view = fanOut()) {
	vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
	const opened = openBoard([view], { runId: RUN_ID, ...options });
	opened.state.turns[TASK] = numbered(turns);
	await opened.terminal.resize(80, 44);
	await opened.press("enter", "enter");
	return opened;
}

it("draws each call on one line, edits as diffs, and what people said", async () => {
	const { press } = await openTask(TALK);
	await expect(`${await press()}\n`).toMatchFileSnapshot("./conversation.screens.txt");
});

it("expands the part under the cursor, or all of them", async () => {
	const { press } = await openTask(TALK);
	expect(await press("home", "enter")).toContain("the last rule");
	expect(await press("enter")).not.toContain("the last rule");
	const opened = await press(...Array(9).fill("down"), "enter");
	expect(opened).toMatch(/❯ +✗ bash: npm test +▾ 2 lines\n +command: npm test\n +ran 3/);
	expect(opened).not.toContain("1 same");
	expect(await press("e")).toMatch(/the last rule[\s\S]*ran 3[\s\S]*1 same/);
});

it("follows a reply as it streams, shows it once when it is stored, and stays put when scrolled", async () => {
	const filler = Array.from({ length: 30 }, (_, n) => ({ role: "assistant", text: `step ${n}` }));
	const turns = [...filler, { role: "user", text: "Go on." }];
	const { press, state } = await openTask(turns);
	const next = (change) => {
		Object.assign(state, change);
		vi.advanceTimersByTime(100);
		return press();
	};
	expect(await next({ draft: "Half a" })).toMatch(/Writing\n❯ +Half a/);
	const stored = numbered([...turns, { role: "assistant", text: "Half a loaf." }]);
	expect((await next({ turns: { [TASK]: stored }, version: 2 })).match(/Half a.*/g)).toEqual([
		"Half a loaf.",
	]);
	await press("home");
	expect(await next({ draft: "More" })).toContain("step 0");
	expect(await press("end")).toContain("More");
});

it("shows the conversation that a follow-up continues, and a guard's question with its answer", async () => {
	const { press, state } = await openTask([]);
	state.turns["task-3"] = numbered(TALK.slice(0, 4));
	state.turns[TASK] = numbered([
		{ ...TALK[0], text: "Also b.ts", follows: { runId: RUN_ID, taskId: "task-3", attempt: 1 } },
		TALK.at(-1),
		{ role: "user", question: "Allow a build?", text: "Yes" },
	]);
	state.version++;
	vi.advanceTimersByTime(100);
	expect(await press()).toMatch(
		/Fix the test.*Follow-up\s+Also b\.ts.*● bash: npm run build.*guard\s+Allow a build\?\s+Answer\s+❯ +Yes/s,
	);
});

it("keeps hostile, wide and huge text as text, at any width", async () => {
	const text = `漢字😀${HOSTILE}`;
	const huge = `${text}${"漢x".repeat(1e6)}`;
	const { board, state } = await openTask([
		{ role: "user", text, messages: [{ by: "model", text }] },
		{
			role: "assistant",
			text,
			model: text,
			toolCalls: [call(text, { [text]: text }), call("write", { path: text, content: huge })],
		},
		{ role: "tool", text, isError: true },
		{ role: "tool", text },
		{ role: "assistant", text, toolCalls: [call("ask", { question: text, choices: [text] })] },
		{ role: "tool", text },
	]);
	state.draft = text;
	vi.advanceTimersByTime(100);
	for (const key of ["\x1b[F", "\x1b[H", "e", "\x1b[6~", "\x1b[F", "\x1b[5~"]) {
		board.handleInput(key);
		for (const width of [5, 80, 200]) {
			const lines = board.render(width);
			expect(Math.max(...lines.map(tui.visibleWidth))).toBeLessThanOrEqual(width);
			// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the colours of the theme.
			expect(lines.join("").replaceAll(/\x1b\[[\d;]+m/g, "")).not.toMatch(UNSAFE);
			expect(lines.join("")).not.toMatch(/\n|Cannot read/);
		}
	}
});

it("lays a turn out once, however many frames and turns follow", async () => {
	const fg = vi.fn((_tone, text) => text);
	const many = Array.from({ length: 500 }, () => TALK.slice(1, 4)).flat();
	const { press, state } = await openTask(many, { theme: { fg, bold: (text) => text } });
	fg.mockClear();
	state.turns[TASK] = numbered([...many, { role: "assistant", text: "Done." }]);
	state.version++;
	vi.advanceTimersByTime(1000);
	expect(await press("up", "down")).toContain("Done.");
	expect(fg.mock.calls.length).toBeLessThan(200);
});

it("marks an agent that has gone quiet, and keeps the time of a long command in sight", async () => {
	const view = fanOut();
	const text = `bash: ${"long ".repeat(30)}`;
	view.tasks.find(({ taskId }) => taskId === TASK).activity = {
		text,
		at: ago(200),
		heardAt: ago(130),
	};
	view.tasks.find(({ taskId }) => taskId === "task-17").activity = {
		text: "waiting",
		at: ago(200),
	};
	const { press } = openBoard([view], { runId: RUN_ID });
	expect(await press()).toContain("2 running, 1 failed, 1 quiet");
	expect(await press("enter", "down")).toMatch(
		/quiet 2m: bash: long [a-z ]+…, 3m 20s\n.*claim-15 .* {2}waiting, 3m 20s/,
	);
});
