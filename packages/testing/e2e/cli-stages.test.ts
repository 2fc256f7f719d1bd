import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { callTool, hang, useSandbox } from "../src/index.ts";
import { asked, fanOut, itemFiles, stage, stageFiles, statusOf, taskOf } from "./cli.fixture.ts";
import { sections } from "./pi.fixture.ts";

const READ = { source: "analysis.final", artifact: "control", path: "$.summary", maxChars: 4000 };

const diamond = (prompt) =>
	stageFiles([
		stage("plan"),
		fanOut("scan", "plan"),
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
				stage("scan"),
				stage("review", "single", { after: "scan" }),
				stage("final", "reduce", { from: ["scan", "review"] }),
			],
		},
		stage("report", "reduce", {
			prompt,
			from: "analysis",
			inputPolicy: { requiredReads: [{ ...READ, count: 1 }], enforcement: "fail" },
		}),
	]);

it("runs the diamond, and after an edit to its last prompt reruns only that stage", async () => {
	const box = await useSandbox({
		files: diamond("Report."),
		script(request) {
			if (taskOf(request) !== "report.main")
				return sections({ items: ["a", "b"], summary: "Sound." });
			const [summary] = request.toolResults;
			return summary
				? sections({ summary })
				: callTool("workflow_artifact", { action: "read", ...READ });
		},
	});
	const { exitCode, json, stderr } = await box.piwJson([
		"run",
		"w",
		"Look it over.",
		"--thinking",
		"high",
	]);
	expect([exitCode, json.finalOutput.summary]).toEqual([0, expect.stringContaining("Sound.")]);
	expect(stderr).toContain("model scripted/paid · no budget");
	expect(
		existsSync(join(box.project, ".pi/workflows", json.runId, "tasks/task-1/control.json")),
	).toBe(true);
	expect((await box.piw(["logs", "last"])).stdout).toMatch(/no thinking level high.*<control>/s);

	await box.write(diamond("Report briefly."));
	const before = box.model.requests.length;
	const preview = (await box.piwJson(["rerun", "last", "--preview"])).json;
	expect(preview.tasks.filter(({ action }) => action !== "reuse")).toMatchObject([
		{ key: "report.main" },
	]);
	expect(preview.forecast.costUsd).toBeGreaterThan(0);
	expect((await box.piw(["rerun", "last"])).exitCode).toBe(0);
	expect(asked(box, before)).toEqual(["report.main", "report.main"]);
});

it("resumes a 200-item fan-out killed halfway with no request for a finished task", async () => {
	const script = ({ index }) => (index < 100 ? sections() : hang());
	const box = await useSandbox({ files: itemFiles(200), script });
	const owner = box.startPiw(["run", "w", "Go."]);
	await box.model.waitForRequests(116);
	await owner.kill();
	const { tasks } = await statusOf(box);
	const finished = tasks.filter(({ group, status }) => group === "scan" && status === "completed");
	expect(finished).toHaveLength(100);

	box.model.script = () => sections();
	expect((await box.piw(["resume", "last"])).exitCode).toBe(0);
	const again = asked(box, 116);
	expect(again).toHaveLength(100);
	expect(finished.filter(({ key }) => again.includes(key))).toEqual([]);
});

it("resumes a loop killed in round two where it was", async () => {
	const until = { stage: "check", path: "$.pass", equals: true };
	const box = await useSandbox({
		files: stageFiles([
			{ id: "fix", type: "loop", maxRounds: 3, until, stages: [stage("edit"), stage("check")] },
		]),
		script: ({ index }) => (index === 3 ? hang() : sections({ pass: index > 3 })),
	});
	const owner = box.startPiw(["run", "w", "Go."]);
	await box.model.waitForRequests(4);
	await owner.kill();
	expect((await box.piw(["resume", "last"])).exitCode).toBe(0);
	expect(asked(box, 4)).toEqual(["fix.r02.check"]);
});

it("pauses 40 tasks of $0.10 under a $1.00 cap, and in the end has asked 40 times", async () => {
	const script = () => ({ text: sections(), usage: { input: 800, output: 200 } });
	const box = await useSandbox({ files: itemFiles(40), script });
	const paused = await box.piwJson(["run", "w", "Go.", "--budget-usd", "1"]);
	expect(paused).toMatchObject({
		exitCode: 3,
		json: { status: "paused", reason: { code: "budget" } },
	});
	expect(box.model.requests.length).toBeOneOf([8, 9, 10]);
	expect(paused.json.usage.costUsd).toBeCloseTo(box.model.requests.length / 10);
	expect((await box.piw(["resume", "last", "--budget-usd", "5"])).exitCode).toBe(0);
	expect(box.model.requests).toHaveLength(40);
});

it("gets 60 tasks through a server that allows 4 at once, with at most 30 refusals", async () => {
	let [active, refusals] = [0, 0];
	async function script() {
		if (active === 4) return { status: 429, message: `Too many requests (${++refusals})` };
		active++;
		await sleep(100);
		active--;
		return sections();
	}
	const box = await useSandbox({ files: itemFiles(60), script });
	expect((await box.piw(["run", "w", "Go."])).exitCode).toBe(0);
	expect(box.model.requests).toHaveLength(60 + refusals);
	expect(refusals).toBeLessThanOrEqual(30);
});

it("holds back a run in another project, once the provider has refused one", async () => {
	const script = () => ({ status: 429, headers: { "retry-after": "600" } });
	const box = await useSandbox({ files: stageFiles([stage("ask")]), script });
	const other = join(box.root, "other");
	await box.write({ [join(other, "w.json")]: stageFiles([stage("ask")])["workflows/w.json"] });
	for (const [cwd, workflow] of [
		[box.project, "w"],
		[other, "w.json"],
	]) {
		box.startPiw(["run", workflow, "Go."], { cwd });
		const status = async () => (await box.piw(["status", "last"], { cwd })).stdout;
		await expect.poll(status).toContain("waiting for the provider's rate limit");
	}
	expect(box.model.requests).toHaveLength(1);
});

it("after one of 100 tasks fails, asks only for that one and for what consumes it", async () => {
	const box = await useSandbox({
		files: itemFiles(100, stage("sum", "reduce", { from: "scan", sourcePolicy: "partial" })),
		script: (request) =>
			taskOf(request) === "scan.i7" ? { status: 400, message: "Refused." } : sections(),
	});
	expect(await box.piwJson(["run", "w", "Go."])).toMatchObject({
		exitCode: 1,
		json: { status: "failed", finalOutput: { digest: "Done." } },
	});
	const { tasks } = (await box.piwJson(["resume", "last", "--preview"])).json;
	expect(
		tasks
			.filter(({ action }) => action !== "reuse")
			.map(({ key }) => key)
			.sort(),
	).toEqual(["scan.i7", "sum.main"]);
	box.model.script = () => sections();
	expect((await box.piw(["resume", "last"])).exitCode).toBe(0);
	expect(asked(box, 101)).toEqual(["scan.i7", "sum.main"]);
});
