import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { RunView, TaskView } from "@piw/engine/internal";
import type { WorkflowUpdateRecord } from "@piw/updates-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { renderReport } from "../index.ts";
import {
	ago,
	fanOut,
	history,
	NOW,
	RUN_ID,
	run,
	sourceOf,
	tainted,
	task,
	withTracks,
} from "../runs.fixture.ts";
import { criticalPath, spansOf } from "./critical-path.ts";

const ran = (key: string, from: number, to: number, more: Partial<TaskView> = {}) =>
	task(key, "completed", { startedAt: ago(100 - from), finishedAt: ago(100 - to), ...more });

const diamond = run({
	status: "completed",
	finalOutput: { digest: "Two claims are wrong." },
	tasks: [
		ran("plan", 0, 10),
		task("scan", "completed", { structural: true, dependsOn: ["plan"] }),
		ran("scan.a", 10, 20, { parent: "scan" }),
		ran("scan.b", 10, 40, { parent: "scan" }),
		ran("scan.c", 20, 50, { parent: "scan" }),
		ran("aside", 0, 50),
		ran("merge", 50, 60, { dependsOn: ["scan"], usage: { tokens: 100, costUsd: 0.25 } }),
	],
});

it("traces the critical path through dependencies and freed slots", () => {
	const keys = criticalPath(diamond, spansOf(diamond, NOW)).map((span) => span.task.key);
	expect(keys).toEqual(["plan", "scan.a", "scan.c", "merge"]);
});

it("puts every step of a graph on the critical path, however quick", () => {
	const view = run({
		kind: "graph",
		tasks: Array.from({ length: 10_000 }, (_, i) => ran(`a#${i}`, 0, 0)),
	});
	expect(criticalPath(view, spansOf(view, NOW))).toHaveLength(10_000);
});

it("puts the last stage's analysis with the result, though its task was not the last created", () => {
	const outline = fanOut().outline;
	const tasks = [task("report", "completed"), task("verify.a", "completed")];
	const { source } = sourceOf([run({ outline, tasks, finalOutput: { digest: "fine" } })]);
	expect(renderReport(source, RUN_ID).split("</section>")[0]).toContain("finding 1 on report");
});

it("lists a fan-out's tasks before those of the stages that follow it", () => {
	const tasks = [task("report", "completed"), task("verify.a", "completed")];
	const { source } = sourceOf([run({ outline: fanOut().outline, tasks })]);
	const listed = renderReport(source, RUN_ID).matchAll(/<\/span> ([\w.]+)<small>/g);
	expect([...listed].map(([, key]) => key)).toEqual(["verify.a", "report"]);
});

it("shows a result's prose and records as such, and folds the rest", () => {
	const findings = [{ file: "a.js", line: 2 }, { file: "<b>.js" }];
	const finalOutput = { digest: "Two findings.", findings, files: 7, audit: { raised: 9 } };
	const page = renderReport(sourceOf([run({ finalOutput })]).source, RUN_ID);
	const [open, folded] = page.split("The whole result");
	expect(open).toContain("<td>a.js</td><td>2</td></tr><tr><td>&#60;b&#62;.js</td><td></td>");
	expect(open).toContain("files: 7");
	expect(open).not.toContain("raised");
	expect(folded).toContain("raised");
});

it("leaves a cell empty when its row lacks a field that objects inherit", () => {
	const finalOutput = { classes: [{ name: "A", constructor: "A()" }, { name: "B" }] };
	const page = renderReport(sourceOf([run({ finalOutput })]).source, RUN_ID);
	expect(page).toContain("<td>B</td><td></td>");
});

it("holds the files that the workflow saved", () => {
	const source = {
		...sourceOf([diamond]).source,
		documentNames: (_runId, prefix) => [`${prefix}report.md`],
		document: () => "# <Findings>",
	};
	expect(renderReport(source, RUN_ID)).toContain(
		"<h3>files/report.md</h3><pre># &#60;Findings&#62;",
	);
});

it("cuts a huge artifact, and says so", () => {
	const { source } = sourceOf([run({ tasks: [ran("a", 0, 1)] })]);
	const huge = { ...source.task(RUN_ID, "task-1"), artifacts: { "output.log": "x".repeat(1e6) } };
	const page = renderReport({ ...source, task: () => huge }, RUN_ID);
	expect(page).toContain("the first 200,000 of 1,000,000 characters");
	expect(page.length).toBeLessThan(220_000);
});

const executablePath = (process.env.PATH ?? "")
	.split(delimiter)
	.flatMap((folder) =>
		["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
	)
	.find(existsSync);

describe.skipIf(!executablePath)("the report in Chromium", () => {
	let browser: Browser;
	let folder: string;
	beforeAll(async () => {
		folder = mkdtempSync(join(tmpdir(), "piw-report-"));
		browser = await chromium.launch({ executablePath });
	});
	afterAll(async () => {
		await browser?.close();
		rmSync(folder, { recursive: true });
	});

	async function open(view: RunView, histories: WorkflowUpdateRecord[] = []) {
		const file = join(folder, "report.html");
		writeFileSync(file, renderReport(sourceOf([view], histories).source, RUN_ID, { now: NOW }));
		const page = await browser.newPage({ offline: true });
		const requests: string[] = [];
		page.on("request", (request) => requests.push(request.url()));
		await page.goto(pathToFileURL(file).href);
		return { page, requests };
	}

	it("shows the result, the critical path, plots and costs, and loads nothing else", async () => {
		const rows = history("rows", [0, 400, 1000]);
		const { page, requests } = await open(withTracks(diamond, rows), rows);
		expect(await page.locator("h2").allInnerTexts()).toEqual([
			"Result",
			"Timeline",
			"Progress",
			"Cost by stage",
			"Tasks",
		]);
		expect(await page.locator("body").innerText()).toMatch(
			/private run data[\s\S]*Two claims are wrong/,
		);
		expect(await page.locator(".row .critical").count()).toBe(4);
		expect(await page.locator("polyline").getAttribute("points")).toBe(
			"0.0,80.0 150.0,48.0 300.0,0.0",
		);
		expect(await page.locator("tr", { hasText: "merge" }).innerText()).toContain("$0.25");
		expect(requests).toHaveLength(1);
	});

	it("opens a task's artifacts from its bar, and fits a phone in either colour scheme", async () => {
		const { page } = await open(fanOut({ dryRun: true }));
		expect(await page.locator("h1").innerText()).toContain("dry run");
		expect(await page.getByText("check.mjs:14:9").isVisible()).toBe(true);
		const prompt = page.getByText("Please check plan.");
		expect(await prompt.isVisible()).toBe(false);
		await page.locator('.row a[href="#task-1"]').click();
		await prompt.waitFor();

		await page.setViewportSize({ width: 400, height: 800 });
		expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(400);
		const background = "getComputedStyle(document.body).backgroundColor";
		expect(await page.evaluate(background)).toBe("rgb(255, 255, 255)");
		await page.emulateMedia({ colorScheme: "dark" });
		expect(await page.evaluate(background)).toBe("rgb(20, 23, 28)");
	});

	it("keeps a model's markup as text", async () => {
		const text = `"'></title></pre><img src="pixel.png"><script>document.title="ran"</script>`;
		const { page, requests } = await open(tainted(text));
		expect(await page.locator("img, script").count()).toBe(0);
		expect(await page.locator("h1").innerText()).toContain(text);
		expect(await page.locator(".row a").first().getAttribute("title")).toContain(text);
		expect(requests).toHaveLength(1);
	});
});
