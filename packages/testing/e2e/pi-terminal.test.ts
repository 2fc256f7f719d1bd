import { expect, it } from "vitest";
import { createGate, hang, inOrder, useSandbox } from "../src/index.ts";
import { ask, chain, decide, FAN_OUT, fanOutScript, say, submit, untilGo } from "./pi.fixture.ts";

async function enter(pi, line) {
	// Pasted, since typing opens a list of completions that would take the Enter.
	await pi.type(`\u001b[200~${line}\u001b[201~`);
	await pi.press("Enter");
}

it.each(["fullscreen", "regular"])(
	"shows a live fan-out in the widget and the board, in %s mode",
	async (mode) => {
		const gate = createGate();
		const box = await useSandbox({ files: FAN_OUT, script: fanOutScript(gate) });
		const pi = await box.piTerminal({ args: ["--tui-mode", mode], columns: 80 });
		await enter(pi, "/workflow run fan Check them.");
		await pi.waitFor(/verify.*2\/5/);
		await enter(pi, "/workflow");
		await pi.waitFor(/q close/);
		await pi.press("Enter");
		await pi.waitFor(/plan.*\n.*verify/);
		await pi.resize(44, 20);
		await pi.resize(100, 30);
		gate.open();
		await pi.waitFor(/verify.*5\/5/);
		await pi.press("q");
		await pi.waitFor("All verified.");
		expect(await pi.waitFor("$0.06")).not.toContain("q close");
	},
);

it("scrolls the widget to every track on the configured keys, and survives a narrow terminal", async () => {
	const publish = `for (let n = 1; n <= 14; n++) await c.publishUpdate({ type: "progress", key: n > 1 ? "t" + (100 + n) : "overall",
		data: { schema: "pi-workflows.progress.v1", status: "running", label: "Track " + n + " 処🚀", completed: n, total: 20, unit: "rows" } });`;
	const box = await useSandbox({
		files: {
			...chain("busy", { work: untilGo(publish) }),
			".pi/piw.json": { scrollDownKey: "alt+j" },
		},
	});
	const pi = await box.piTerminal({ args: ["--tui-mode", "regular"] });
	await enter(pi, "/workflow busy");
	const first = await pi.waitFor(/Track 1 .*\n.*Track 2 /);
	expect(first).not.toContain("Track 14");
	await expect.poll(() => pi.screen()).not.toBe(first);
	await expect.poll(() => pi.press("M-j").then(() => pi.screen())).toContain("Track 14");
	await pi.resize(24, 30);
	await box.write({ go: "" });
	await pi.waitFor("went");
});

it("folds a step into a card, pauses on Escape, and parks on quitting", async () => {
	const box = await useSandbox({
		files: chain("two", {
			report: say("Plain \\u001b[2J\\u001b]0;title\\u0007text."),
			first: ask("The secret prompt."),
			second: ask("Second."),
		}),
		script: inOrder(hang, submit(), hang, submit()),
	});
	const pi = await box.piTerminal({ rows: 60 });
	await enter(pi, "/workflow two");
	await box.model.waitForRequests(1);
	const folded = await pi.waitFor("step first");
	expect(folded).toContain("Plain text.");
	expect(folded).not.toContain("The secret prompt.");
	await pi.press("C-o");
	await pi.waitFor("The secret prompt.");
	await pi.press("C-o", "Escape");
	await pi.waitFor("Paused. To go on");
	await enter(pi, "/workflow resume");
	await box.model.waitForRequests(3);
	await pi.press("C-d");
	expect(await pi.waitForExit()).toBe(0);

	const again = await box.piTerminal({ args: ["--continue"], rows: 60 });
	expect(await again.waitFor("completed")).toContain("resuming second");
});

it("completes arguments, keeps a workflow's console out of the editor, and keeps a decision's dialog from under the board", async () => {
	const box = await useSandbox({
		files: chain("release", {
			wait: untilGo('console.log("Built %d files", 3); console.error("Two\\nlines");'),
			gate: decide(),
			act: "compute({ run: (c) => 'chose ' + c.outputs.gate.choice })",
		}),
	});
	const pi = await box.piTerminal({ rows: 40 });
	await pi.type("/workflow run rele");
	await pi.waitFor("release");
	await pi.press("Tab");
	await pi.waitFor("/workflow run release");
	await enter(pi, " ");
	await pi.waitFor(/ Built 3 files *\n Two *\n lines[\s\S]*release +running/);
	await enter(pi, "/workflow");
	await pi.waitFor("q close");
	await box.write({ go: "" });
	await pi.waitFor("A question is waiting");
	await pi.press("Down", "Enter");
	await pi.waitFor("Runs › release");
	await pi.press("q");
	expect(await pi.waitFor("→ Decide later")).toContain("12 commits");
	await pi.press("Down", "Enter");
	await pi.waitFor("chose ship");
});
