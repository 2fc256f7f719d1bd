import { expect, it } from "vitest";
import { callTool, createGate, inOrder, useSandbox } from "../src/index.ts";
import {
	command,
	dialog,
	FAN_OUT,
	fanOutScript,
	lastRun,
	notified,
	reopen,
	respond,
	sections,
	sharedPi,
	toolResults,
	widget,
} from "./pi.fixture.ts";

const stage = (id, type, more) => ({ id, type, prompt: `Do ${id}.`, ...more });
const READ = { source: "analysis.final", artifact: "control", path: "$.summary", maxChars: 4000 };
const DIAMOND = {
	schemaVersion: 1,
	defaults: { agent: "scout", readOnly: true, tools: ["read", "grep", "find", "ls"] },
	artifactGraph: {
		stages: [
			stage("plan", "single"),
			{ ...FAN_OUT[".pi/workflows/fan.json"].artifactGraph.stages[1], id: "scan" },
			stage("review", "single", { after: "plan" }),
			stage("merge", "reduce", {
				from: ["scan", "review"],
				sourceProjection: { include: ["$.digest"] },
			}),
			{
				id: "analysis",
				type: "dag",
				from: "merge",
				outputFrom: "final",
				stages: [
					stage("scan", "single"),
					stage("review", "single", { after: "scan" }),
					stage("final", "reduce", { from: ["scan", "review"] }),
				],
			},
			stage("report", "reduce", {
				from: "analysis",
				inputPolicy: { requiredReads: [{ ...READ, count: 1 }], enforcement: "fail" },
			}),
		],
	},
};

const converse = sharedPi();

it("runs a diamond in the background, with stage counts, a result and the spend", async () => {
	const gate = createGate();
	const { box, pi } = await converse({
		files: { ".pi/workflows/diamond.json": DIAMOND },
		async script({ prompt, toolResults }) {
			if (prompt === "Still there?") return "Yes.";
			if (prompt.includes("Verify c.")) await gate.opened;
			if (!prompt.includes("Do report."))
				return sections({ items: ["a", "b", "c"], summary: "Sound." });
			if (toolResults.length === 0)
				return callTool("workflow_artifact", { action: "read", ...READ });
			return sections({
				digest: toolResults[0].includes("Sound.") ? "It is sound." : toolResults[0],
			});
		},
	});
	expect(await command(pi, 'run diamond "Look it over."')).toContain("scripted/paid");
	expect((await widget(pi, /scan.*2\/3/)).widgetLines.length).toBeLessThanOrEqual(10);
	await pi.prompt("Still there?");
	gate.open();

	const [result] = await notified(pi);
	expect(result.content).toContain("It is sound.");
	await pi.waitFor((record) => record.method === "setWidget" && !record.widgetLines);
	expect(await lastRun(pi)).toMatchObject({ status: "completed", usage: { tokens: 1100 } });
	expect((await pi.request({ type: "get_session_stats" })).cost).toBeCloseTo(0.12);
	expect(await notified(pi)).toHaveLength(1);
	expect(box.model.requests).toHaveLength(12);
});

it("parks a fan-out on quitting, and repeats no finished task when reopened", async () => {
	const gate = createGate();
	const box = await useSandbox({ files: FAN_OUT, script: fanOutScript(gate) });
	const before = await box.piRpc();
	await before.prompt("Hi");
	await command(before, "fan Check them.");
	await widget(before, /verify.*2\/5/);
	const pi = await reopen(box, before);
	gate.open();
	expect((await notified(pi))[0].content).toContain("All verified.");
	const count = (text) => box.model.requests.filter(({ prompt }) => prompt.includes(text)).length;
	expect([count("List the items"), count("Verify quick")]).toEqual([1, 2]);
	await expect
		.poll(async () => (await pi.request({ type: "get_session_stats" })).cost)
		.toBeCloseTo(0.07);
});

it("gives the model the result as the tool's own, when there is no UI", async () => {
	const gate = createGate();
	gate.open();
	const chat = inOrder(
		callTool("workflow_run", { workflow: "fan", task: "Check them." }),
		({ toolResults }) => toolResults[0],
	);
	const box = await useSandbox({
		files: FAN_OUT,
		script: (request) =>
			(request.tools.includes("workflow_run") ? chat : fanOutScript(gate))(request),
	});
	const { stdout, exitCode } = await box.piPrint("Use the fan workflow.");
	expect(stdout + exitCode).toMatch(/fan completed.*All verified.*0$/s);
});

it("lets the model give a stage workflow a task and input, with either tool, and drops nothing", async () => {
	const [workflow, task, input] = ["echo", "Look.", { depth: 2 }];
	const box = await useSandbox({
		script: inOrder(
			callTool("workflow_run", { workflow, task, input }),
			callTool("workflow", { action: "start", workflow, task, input: JSON.stringify(input) }),
			callTool("workflow", { action: "start", workflow, input: { task, ...input } }),
			callTool("workflow_dynamic", { task, input }),
			"Done.",
		),
	});
	await box.write({
		[`${box.agentDir}/workflows/echo/spec.json`]: {
			schemaVersion: 1,
			artifactGraph: { stages: [{ id: "say", support: { uses: "./say.mjs" } }] },
		},
		[`${box.agentDir}/workflows/echo/say.mjs`]:
			"export default ({ context }) => ({ digest: context.task + ' at ' + context.input.depth });",
	});
	await box.piPrint("Use the echo workflow.");
	const results = box.model.requests.slice(1).map(({ toolResults }) => toolResults.at(-1));
	expect(results).toEqual([
		...Array(3).fill(expect.stringContaining("Look. at 2")),
		"workflow_dynamic takes only the fields task",
	]);
});

it("blocks a controller that nobody can approve, tells a refusal apart, and runs it on a yes", async () => {
	const dynamic = {
		uses: "./controller.mjs",
		mode: "graph-splice",
		permissions: { approval: "ask" },
	};
	const { box, pi } = await converse({
		files: {
			".pi/workflows/adapt/spec.json": {
				...DIAMOND,
				artifactGraph: { stages: [{ id: "adapt", type: "dynamic", dynamic }] },
			},
			".pi/workflows/adapt/controller.mjs": `export default async (ctx) => {
				await ctx.agent({ id: "look", agent: "scout", prompt: "Look." });
				return { control: { schema: "stage-control-v1", digest: "Looked." }, analysis: "Notes.", refs: [] };
			};`,
		},
		script: () => sections(),
	});
	const headless = await box.piPrint("/workflow run adapt Go. --json");
	expect(JSON.parse(headless.stdout).reason.code).toBe("dynamic_ui_unavailable");

	for (const [confirmed, outcome] of [
		[false, { status: "blocked", reason: { code: "dynamic_approval_rejected" } }],
		[true, { status: "completed" }],
	]) {
		expect(box.model.requests).toEqual([]);
		const from = pi.records.length;
		await command(pi, "resume last");
		respond(pi, await dialog(pi, "confirm", from), { confirmed });
		await expect.poll(() => lastRun(pi)).toMatchObject(outcome);
	}
});

it("starts a dynamic run for the model, with no dialog, and tells it how the run ended", async () => {
	const chat = inOrder(
		callTool("workflow_dynamic", { task: "Compare the two parsers." }),
		"Started.",
	);
	const { box, pi } = await converse({
		script: (request) =>
			request.tools.includes("workflow_run") ? chat(request) : { status: 401, message: "Bad key" },
	});
	await pi.prompt("Use a dynamic workflow to compare the two parsers.");
	expect(toolResults(pi)).toEqual([
		{ isError: false, text: expect.stringContaining("in the background") },
	]);
	expect((await notified(pi))[0].content).toMatch(/paused.*Bad key/s);
	const planner = box.model.requests.find(({ tools }) => !tools.includes("workflow_run"));
	expect(planner.prompt).toContain("Compare the two parsers.");
});
