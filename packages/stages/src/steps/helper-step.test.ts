import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { helper, single, spec } from "../project.fixture.ts";
import { setUp, taskOf } from "../run.fixture.ts";

const withHelper = (code, more, host) =>
	setUp(spec([helper("h", "./h.mjs", more)]), {}, { files: { "./h.mjs": code }, host });

it("gives a helper copies of its sources, its options and its context", async () => {
	const files = {
		"./h.mjs": `export default async ({ sources, options, context }) => {
			const seen = structuredClone(sources);
			sources.a.n = "changed";
			await context.publishUpdate({ type: "note", key: "k", data: {} });
			const { task, input, stageId, cwd, signal } = context;
			return { value: { seen, options, task, input, stageId, cwd, aborted: signal.aborted, page: await context.sources.read("u") } };
		};`,
	};
	const stage = (id) => ({
		id,
		from: "a",
		after: "b",
		support: { uses: "./h.mjs", options: { o: 1 } },
	});
	const web = () => ({
		tools: () => [],
		sources: { read: async (url) => ({ url }) },
		close: async () => {},
	});
	const flow = setUp(
		spec([single("a"), single("b"), stage("first"), stage("h")], { input: { i: 1 } }),
		{ a: { n: 1 } },
		{ files, host: { web } },
	);
	const view = await flow.run();
	expect(view.finalOutput).toMatchObject({
		schema: "stage-control-v1",
		digest: "Helper h completed.",
		value: {
			seen: { a: { n: 1 }, b: {} },
			options: { o: 1 },
			task: "The task.",
			input: { i: 1 },
			stageId: "h",
			cwd: flow.cwd,
			aborted: false,
			page: { url: "u" },
		},
	});
	expect(view.updates.map(({ key }) => key).sort()).toEqual(["task-3/k", "task-4/k"]);
});

it.each([
	["[1]", { control: { value: [1] }, refs: [] }],
	[
		'({ markdown: "# Hi", summary: "s", sourceUrls: ["u"] })',
		{ control: { summary: "s" }, analysis: "# Hi", refs: ["u"] },
	],
])("turns the result %s into artifacts", async (result, output) => {
	const flow = withHelper(`export default () => ${result};`);
	expect(flow.engine.runs.task((await flow.run()).runId, "h.main").output).toMatchObject(output);
});

it.each([
	['export default () => { throw new Error("No diff."); };', "support_failed", "./h.mjs: No diff."],
	["\nexport default ({ options }) => options.x;", "support_failed", "./h.mjs:2: Cannot read"],
	["export const helper = 1;", "support_failed", "default export"],
	["export default () => ({ n: 1n });", "support_failed", "BigInt"],
	['export default () => ({ digest: "x".repeat(1001) });', "output_invalid", "limit is 1000"],
])("fails on %s", async (code, statusDetail, message) => {
	expect(taskOf(await withHelper(code).run(), "h.main")).toMatchObject({
		statusDetail,
		error: { message: expect.stringContaining(message) },
	});
});

it("saves a helper's file with the run, and refuses a name that is a path", async () => {
	const code = `export default async ({ context }) => ({
		reportPath: await context.saveFile("report.md", "# Report"),
		refused: await context.saveFile("../x", "").catch(() => true),
	});`;
	const { finalOutput } = await withHelper(code, {}, { runsDir: ".pi/workflows" }).run();
	expect(readFileSync(finalOutput.reportPath, "utf8")).toBe("# Report");
	expect(finalOutput.refused).toBe(true);
});
