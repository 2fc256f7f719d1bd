import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, hang, inOrder, piwCommand, useSandbox } from "../src/index.ts";
import {
	ask,
	chain,
	command,
	decide,
	dialog,
	lastRun,
	notified,
	reopen,
	respond,
	sharedPi,
	shown,
	submit,
	toolResults,
	untilGo,
} from "./pi.fixture.ts";

const release = (more) =>
	chain("release", { gate: decide(more), act: "compute({ run: (c) => c.outputs.gate })" });
const MARKING = chain("mark", {
	write: `action({ run: (c) => appendFileSync(c.cwd + "/marked", c.input.task) })`,
});
const RUN_MARK = callTool("workflow_run", { workflow: "mark", task: "Mark it." });

const converse = sharedPi();

it("puts a human decision to the person in a dialog, and asks again for text that is too short", async () => {
	const { pi } = await converse({ files: release() });
	await command(pi, "release");
	const first = await dialog(pi, "select");
	expect(first.title).toMatch(/Release 2.0\?.*12 commits/s);
	expect(first.options).toEqual(["Decide later", "Ship it", "Revise"]);
	respond(pi, first, { value: "Decide later" });
	await shown(pi, /To decide: \/workflow answer/);

	let from = pi.records.length;
	await command(pi, "answer");
	for (const [method, value] of [
		["select", "Revise"],
		["input", "x"],
		["input", "Add notes"],
	]) {
		const asked = await dialog(pi, method, from);
		from = pi.records.length;
		respond(pi, asked, { value });
	}
	await shown(pi, /completed/);
	expect((await lastRun(pi)).finalOutput).toEqual({
		choice: "revise",
		input: { note: "Add notes" },
	});
});

it("lets the model answer no human decision and run no apply, by any tool", async () => {
	const piw = piwCommand()
		.map((word) => `'${word}'`)
		.join(" ");
	const calls = [
		["workflow", { action: "answer", input: { choice: "ship" } }],
		["workflow", { action: "resume", runId: "last" }],
		["workflow", { action: "start", workflow: "apply", input: "last" }],
		["workflow", { action: "apply", runId: "last" }],
		["workflow_run", { workflow: "answer", task: 'last {"choice":"ship"}' }],
		["bash", { command: `${piw} answer last '{"choice":"ship"}'` }],
		["bash", { command: `${piw} apply last` }],
	];
	const { box, pi } = await converse({
		files: release(),
		script: inOrder(...calls.map(([name, input]) => callTool(name, input)), "I cannot."),
	});
	await command(pi, "release");
	respond(pi, await dialog(pi, "select"), { cancelled: true });
	const consent = () => {
		for (const asked of pi.records)
			if (asked.method === "confirm") respond(pi, asked, { confirmed: true });
	};
	const consenting = setInterval(consent, 50);
	await pi.prompt("Ship it for me.").finally(() => clearInterval(consenting));

	const results = toolResults(pi);
	expect(results.map(({ isError }) => isError)).toEqual(calls.map(() => true));
	for (const index of [0, 5, 6]) expect(results[index].text).toMatch(/person/i);
	expect((await lastRun(pi)).status).toBe("waiting");
	expect((await box.piw(["answer", "last", '{"choice":"ship"}'])).exitCode).toBe(0);
});

it("asks again when the conversation is reopened, and applies the default when time is up", async () => {
	const files = {
		...release(),
		...chain("timed", {
			gate: decide(`onTimeout: { afterMs: 300, response: { choice: "ship" } },`),
			act: "compute({ run: (c) => c.outputs.gate.choice })",
		}),
	};
	const box = await useSandbox({ files });
	const before = await box.piRpc();
	await before.prompt("Hi");
	await command(before, "timed");
	expect(await shown(before, /completed/)).toContain("ship");
	await command(before, "release", /Release 2.0/);

	const pi = await reopen(box, before);
	respond(pi, await dialog(pi, "select"), { value: "Ship it" });
	expect(await shown(pi, /completed/)).toContain("release");
});

it("loses neither an answer nor a default that comes while another run has the conversation", async () => {
	const work = ask("Work.");
	const timeout = `onTimeout: { afterMs: 1, response: { choice: "ship" } },`;
	const { box, pi } = await converse({
		files: {
			...chain("asked", { gate: decide(), work }),
			...chain("due", { wait: untilGo(), gate: decide(timeout), work }),
			...chain("other", { work }),
		},
		script: inOrder(hang, hang, submit("by default"), submit("by hand")),
	});
	await command(pi, "other");
	await box.model.waitForRequests(1);
	await pi.request({ type: "abort" });
	const [, resume] = (await shown(pi, /^Paused/)).split("/workflow ");
	await command(pi, "asked", /Release 2.0/);
	const asked = await dialog(pi, "select");
	await command(pi, "due");
	await command(pi, resume);
	await box.model.waitForRequests(2);
	await box.write({ go: "" });
	await shown(pi, /room for one run/);
	respond(pi, asked, { value: "Ship it" });
	const [, again] = (await shown(pi, /not recorded/)).split("/workflow ");
	expect(await command(pi, resume.replace("resume", "cancel"), /completed/)).toContain(
		"by default",
	);
	expect(await command(pi, again, /completed/)).toContain("by hand");
});

it("asks once for consent before the model runs a project's code, and heeds a refusal", async () => {
	const { box, pi } = await converse({
		files: MARKING,
		script: ({ toolResults }) => (toolResults.length > 0 ? "So be it." : RUN_MARK),
	});
	for (const confirmed of [false, true]) {
		const from = pi.records.length;
		const settled = pi.prompt("Use the mark workflow.");
		const asked = await dialog(pi, "confirm", from);
		expect(`${asked.title} ${asked.message}`).toContain("mark");
		expect(existsSync(join(box.project, "marked"))).toBe(false);
		respond(pi, asked, { confirmed });
		await settled;
	}
	expect((await notified(pi))[0].content).toContain("mark completed");
	await pi.prompt("Once more.");
	expect(toolResults(pi).map(({ isError }) => isError)).toEqual([true, false, false]);
	expect(pi.records.filter(({ method }) => method === "confirm")).toHaveLength(2);
});

it("refuses the model a project's code when there is no UI, and names the command to type", async () => {
	const box = await useSandbox({
		files: MARKING,
		script: inOrder(RUN_MARK, ({ toolResults }) => toolResults[0]),
	});
	expect((await box.piPrint("Use the mark workflow.")).stdout).toMatch(/\/workflow run \S*mark/);
	expect(existsSync(join(box.project, "marked"))).toBe(false);
});

it("lets the model list, start and answer, and takes the steps after its turn", async () => {
	const { box, pi } = await converse({
		script: inOrder(
			callTool("workflow_list"),
			callTool("workflow_run", { workflow: "mine", task: " " }),
			callTool("workflow", { action: "start", workflow: "mine", input: { a: 1 }, runId: null }),
			"Started.",
			submit(),
			callTool("workflow", { action: "answer", input: { big: "x".repeat(20_000) } }),
			"Answered.",
		),
	});
	const nodes = {
		work: ask("Work."),
		pause: "checkpoint()",
		end: "compute({ run: (c) => c.input })",
	};
	const [source] = Object.values(chain("mine", nodes));
	await box.write({ [join(box.agentDir, "workflows/mine.workflow.ts")]: source });
	await pi.prompt("Start mine.");
	expect((await notified(pi))[0].content).toContain("Waiting for an answer at pause");
	await expect.poll(async () => (await pi.request({ type: "get_state" })).isStreaming).toBe(false);
	await pi.prompt("Answer it.");

	const [list, blank, started] = toolResults(pi);
	expect(list.text).toContain("mine (graph)");
	expect(blank).toEqual({ isError: true, text: expect.stringContaining("task is required") });
	expect(started.text).toMatch(/workflow_\w+/);
	const [, result] = await notified(pi, 2);
	expect(result.content).toContain("Cut short");
	expect(result.content.length).toBeLessThanOrEqual(4000);
});

it("puts an agent's question to the person, and lets the model follow up on its task", async () => {
	const script = `export const meta = { name: "asks", description: "Asks." };
		return agent("Decide.", { label: "one" });`;
	const { pi } = await converse({
		files: { "workflows/asks.js": script },
		script({ tools, prompt, toolResults: [result] }) {
			if (prompt.includes("Louder.") && tools.includes("ask")) return "LOUD";
			if (result) return result;
			return tools.includes("ask")
				? callTool("ask", { question: "Which?", choices: ["This"] })
				: callTool("workflow", { action: "steer", task: "one", message: "Louder." });
		},
	});
	await command(pi, "run asks");
	const asked = await dialog(pi, "select");
	expect([asked.title, asked.options]).toEqual([
		"one asks\n  Which?\n  1. This",
		["Decide later", "This", "Type an answer"],
	]);
	respond(pi, asked, { value: "Type an answer" });
	respond(pi, await dialog(pi, "input"), { value: "That." });
	expect((await notified(pi))[0].content).toContain("The answer from the user:\nThat.");

	await pi.prompt("Have it say that again.");
	expect((await notified(pi, 2))[1].content).toContain("LOUD");
});
