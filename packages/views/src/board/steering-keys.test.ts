import { expect, it, vi } from "vitest";
import { fanOut, graph, RUN_ID, run, task } from "../runs.fixture.ts";
import { renderRuns } from "../text/runs.ts";
import { openBoard } from "./board.fixture.ts";

function open(view = fanOut(), options = {}) {
	const choice = { names: ["task-3"], taken: true };
	const done = () => vi.fn(async () => ({ text: "Done." }));
	const actions = {
		...{ steer: done(), skip: done(), retry: done(), answer: done() },
		choices: async () => [{ ...choice }],
		diff: async () => ({ text: "-old\n+new \x1b[2J", notes: [] }),
		choose: async (_run, _task, take) => Object.assign(choice, { taken: take }),
	};
	return { actions, ...openBoard([view], { runId: RUN_ID, actions, ...options }) };
}

it("sends a message to a stage or a task, with the board's own keys as plain letters", async () => {
	const { press, actions, onClose } = open();
	await press(
		"m",
		..."quix b",
		"enter",
		"enter",
		"m",
		"enter",
		"\x1b[200~漢\r\n字\x1b[2J\x1b[201~",
		"enter",
	);
	await press("M", "a", "enter", "m", "z", "esc");
	expect(actions.steer.mock.calls).toEqual([
		[RUN_ID, "verify", "quix b"],
		[RUN_ID, "task-16", "漢 字␛[2J"],
		[RUN_ID, "verify", "a"],
	]);
	expect(onClose).not.toHaveBeenCalled();
});

it("skips only after a y, and retries with or without a note", async () => {
	const { press, actions } = open();
	expect(await press("x")).toContain("put the cursor on a task first");
	await press("enter", "x", "enter", "x", "n");
	expect(actions.skip).not.toHaveBeenCalled();
	await press("x", "y", "f", "R", "enter", "R", "k", "enter");
	expect(actions.skip.mock.calls).toEqual([[RUN_ID, "task-16"]]);
	expect(actions.retry.mock.calls).toEqual([
		[RUN_ID, "task-15", undefined],
		[RUN_ID, "task-15", "k"],
	]);
});

it("goes to the run that a follow-up starts, and stays put otherwise", async () => {
	const { press, actions, state } = open();
	state.views.unshift(fanOut({ runId: "workflow_later", workflow: "again" }));
	actions.steer.mockResolvedValueOnce({ text: "Sent.", runId: RUN_ID });
	actions.steer.mockResolvedValueOnce({ text: "Followed up.", runId: "workflow_later" });
	await press("enter", "m", "a", "enter");
	expect(await press()).toMatch(/^Runs › review › verify .*Sent\./s);
	await press("m", "a", "enter");
	expect(await press()).toMatch(/^Runs › again .*Followed up\./s);
});

it("says why a message was refused, and keeps what was typed", async () => {
	const { press, actions } = open();
	actions.steer.mockRejectedValueOnce(new Error("The store is busy."));
	await press("m", ..."keep me", "enter");
	expect(await press()).toMatch(/The store is busy\.[\s\S]*> keep me/);
	await press("enter");
	expect(await press()).toContain("Done.");
});

it("shows a question whole, chooses nothing unasked, and answers the one that it showed", async () => {
	const question = {
		id: "q1",
		task: "verify.claim-14",
		text: "Allow it?",
		call: "bash: rm -r out",
	};
	const { press, actions, state } = open(
		fanOut({ questions: [{ ...question, choices: ["yes", "no"] }] }),
	);
	expect(await press("a", "enter")).toMatch(/Allow it\?\s+bash: rm -r out\s+• yes\n• no/);
	state.views = [fanOut({ questions: [{ ...question, id: "q2" }] })];
	await press("down", "down", "enter");
	expect(actions.answer.mock.calls).toEqual([[RUN_ID, "q1", "no"]]);
});

it("answers a graph's decision, with the text that its choice asks for", async () => {
	const input = { name: "why", prompt: "What should change?", minLength: 1, maxLength: 99 };
	const choices = [{ id: "amend", label: "Amend", input }];
	const decision = { audience: "operator", title: "Ship?", presentation: {}, choices };
	const waitingOn = { nodeId: "load", summary: "Ready.", decision };
	const { press, actions } = open(graph({ status: "waiting", waitingOn }));
	expect(await press("a", "down", "enter")).toContain("What should change?");
	await press("x", "enter");
	expect(actions.answer.mock.calls).toEqual([
		[RUN_ID, undefined, { choice: "amend", input: { why: "x" } }],
	]);
});

it("shows a task's diff, and leaves and takes it", async () => {
	const { press } = open();
	await press("enter", "home", "d");
	await expect.poll(() => press()).toMatch(/\[Changes\]\s+-old\n\+new ␛\[2J/);
	await press("L", "b");
	await expect.poll(() => press()).toMatch(/claim-1 .*left out/);
	await press("T");
	await expect.poll(() => press()).not.toMatch(/claim-1 .*left out/);
});

it("opens a script at its agents, calls them by their labels, and reads blocked while it waits", async () => {
	const key = "a.js~0123456789ab";
	const question = { id: "q-1", task: key, label: "a.js", text: "Keep?", choices: ["Yes\n• No"] };
	const script = (status) => [
		task("script", status, { structural: true }),
		task(key, "blocked", { group: "Fix", label: "a.js", question }),
		task("b.js~0123456789ab", "failed", { group: "Fix", label: "b.js" }),
	];
	const { press, state } = open(run({ tasks: script("running"), questions: [question] }));
	const screens = [await press(), await press("enter"), await press("enter"), await press("a")];
	expect(screens[1]).toMatch(/❯ ! a\.js +42s +asks: Keep\?/);
	expect(screens[3]).toContain("• Yes • No");
	expect(screens.join()).not.toContain("~0123");
	state.views = [run({ status: "blocked", tasks: script("interrupted"), questions: [question] })];
	expect(await press("esc", "b", "b", "r")).toMatch(/! script +blocked/);
	expect(await press("up", "enter")).toContain("task-1");
});

it("marks a run that asks while it goes on, and shows a notice without hiding the keys", async () => {
	const { press } = open(fanOut({ asking: 2 }), { notice: () => "A question is waiting." });
	expect(await press("b")).toMatch(/waiting\. ─.*review +asks.*1 failed, 2 questi.*enter open/s);
	expect(renderRuns([fanOut({ asking: 2 })])).toMatch(/2 questions open\n.*piw status workflow_/);
});
