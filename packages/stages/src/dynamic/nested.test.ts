import { cpSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { loadStageWorkflow } from "../load/load.ts";
import { stageProgram } from "../program.ts";
import { SPEC, single, spec } from "../project.fixture.ts";
import { forever } from "../run.fixture.ts";
import { controller, dynamicStage, onceAsked, setUpController } from "./controller.fixture.ts";

const dynamic = { workflows: { sub: { uses: "./sub/spec.json" } } };
const files = { "./sub/spec.json": spec([single("one"), single("two")]) };

describe("a nested workflow", () => {
	it("runs from the snapshot under its parent, resumes with it, and is reused by a rerun", async () => {
		const script = { one: { n: 1 }, two: forever };
		const flow = setUpController(`return { nested: await ctx.workflow("sub", "The part.") };`, {
			dynamic,
			files,
			script,
		});
		const { runId } = await flow.interrupt(() => flow.asked().includes("two.main"));
		expect(flow.prompt("one.main")).toContain("The part.");
		rmSync(flow.path("./sub"), { recursive: true });
		script.two = {};
		const { finalOutput, usage } = await flow.resume(runId);
		expect(flow.asked()).toEqual(["two.main"]);
		expect(finalOutput.nested).toMatchObject({
			status: "completed",
			taskSummary: { completed: 2, failed: 0, total: 2 },
			tasks: [{ specId: "one.main", stageId: "one", control: { n: 1 } }, { specId: "two.main" }],
		});
		expect(flow.engine.runs.summary(finalOutput.nested.runId)).toMatchObject({
			parentRunId: runId,
			relation: "nested",
		});
		expect(usage.tokens).toBeGreaterThanOrEqual(20);

		flow.write("./sub/spec.json", files["./sub/spec.json"]);
		expect((await flow.rerun(runId)).finalOutput).toEqual(finalOutput);
		expect(flow.asked()).toEqual([]);
	});

	it("is reused when the project has moved", async () => {
		const flow = setUpController(`await ctx.workflow("sub"); return {};`, { dynamic, files });
		const { runId } = await flow.run();
		const cwd = flow.path("moved");
		for (const name of ["workflows", ".pi/agents"])
			cpSync(flow.path(name), `${cwd}/${name}`, { recursive: true });
		const program = stageProgram(await loadStageWorkflow(SPEC, { cwd }));
		const options = { cwd, rerun: { runId } };
		const { view } = await flow.engine.run(program, { task: flow.cwd }, options);
		expect(view.tasks.find(({ key }) => key === "d.sub#1")).toMatchObject({ reused: true });
	});

	it("reports its failure as a result, and is retried by a resume", async () => {
		const script = { two: () => Promise.reject(new Error("Down.")) };
		const flow = setUpController(`return { was: (await ctx.workflow("sub")).status };`, {
			dynamic,
			files,
			script,
		});
		const view = await flow.run();
		expect(view).toMatchObject({ status: "failed", finalOutput: { was: "failed" } });
		script.two = {};
		expect(await flow.resume(view.runId)).toMatchObject({
			status: "completed",
			finalOutput: { was: "completed" },
		});
		expect(flow.asked()).toEqual(["two.main"]);
	});

	it("runs beside the controller when it is not waited for", async () => {
		const flow = setUpController(
			`const { status, specId } = await ctx.workflow("sub", { wait: false }); await ask("beside");
			return { both: [status, (await ctx.result(specId)).status] };`,
			{
				dynamic,
				files,
				script: {
					one: () => onceAsked(flow, "d.beside"),
				},
			},
		);
		expect((await flow.run()).finalOutput.both).toEqual(["running", "completed"]);
	});

	it("may be its own spec, down to maxNestedWorkflowDepth", async () => {
		const flow = setUpController(`await ask("a"); await ctx.workflow("self"); return {};`, {
			dynamic: {
				workflows: { self: { uses: "./spec.json" } },
				budget: { maxNestedWorkflowDepth: 2 },
			},
		});
		const { status, reason } = await flow.run();
		expect([status, reason.code, flow.asked().length]).toEqual([
			"blocked",
			"dynamic_budget_blocked",
			3,
		]);
	});

	it("keeps its own approval policy", async () => {
		const flow = setUpController(`await ctx.workflow("sub"); return {};`, {
			dynamic,
			files: {
				"./sub/spec.json": spec([dynamicStage({ permissions: { approval: "ask" } })]),
				"./sub/controller.mjs": controller("return {};"),
			},
		});
		expect(await flow.run()).toMatchObject({
			status: "blocked",
			reason: { code: "dynamic_ui_unavailable" },
		});
	});

	it("is validated with its parent, and cannot reach above its folder", async () => {
		const flow = setUpController("", {
			dynamic: { ...dynamic },
			files: { "./sub/spec.json": spec([dynamicStage({ uses: "./../controller.mjs" })]) },
		});
		expect((await flow.validate()).issues).toMatchObject([
			{ file: "workflows/flow/sub/spec.json", path: "$.artifactGraph.stages[0].dynamic.uses" },
		]);
	});
});
