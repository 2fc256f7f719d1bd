import { existsSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { previewStageRun } from "../preview.ts";
import { reduce, single } from "../project.fixture.ts";
import { forever, statuses, taskOf } from "../run.fixture.ts";
import { controller, onceAsked, setUpController } from "./controller.fixture.ts";

const fail = () => {
	throw new Error("The model is down.");
};
const COUNTER = `import * as fs from "node:fs";
	export default async ({ context }) => {
		fs.appendFileSync(context.cwd + "/count", "x");
		if (fs.existsSync(context.cwd + "/hang")) await new Promise(() => {});
		return Math.random();
	};`;
const counting = (idempotent) => ({
	dynamic: { helpers: { count: { uses: "./count.mjs", idempotent } } },
	files: { "./count.mjs": COUNTER },
});
const count = (flow) =>
	existsSync(flow.path("count")) ? readFileSync(flow.path("count")).length : 0;

describe("a resumed controller", () => {
	it("gets its results in their first order, and repeats no agent, helper or log line", async () => {
		const script = {
			"d.a": () => onceAsked(flow, "d.after-b"),
			"d.last": forever,
		};
		const flow = setUpController(
			`ctx.log("top");
			const chance = await ctx.helper("count");
			const order = [];
			await Promise.all(["a", "b"].map(async (id) => { await ask(id); order.push(id); await ask("after-" + id); }));
			await ask("last", { prompt: order + chance + ctx.budget.remaining().maxAgents });
			return { order };`,
			{ ...counting(false), script },
		);
		const { runId } = await flow.interrupt(() => flow.asked().includes("d.last"));
		script["d.last"] = {};
		const view = await flow.resume(runId);
		expect(view.finalOutput.order).toEqual(["b", "a"]);
		expect([flow.asked(), count(flow)]).toEqual([["d.last"], 1]);
		expect(flow.lines(view, "dynamic/controller.log")).toHaveLength(1);
		expect(taskOf(view, "d.last")).toMatchObject({ taskId: "task-6", attempts: 2 });
	});

	it.each([
		[
			"changes a request",
			`await Promise.all([ask("a", { prompt: "Else." }), ask("b")]);`,
			/request 1, agent d.a, has changed/,
		],
		[
			"reorders requests",
			`await Promise.all([ask("b"), ask("a")]);`,
			/request 1 was agent d.a, and is now agent d.b/,
		],
		["returns early", `return {};`, /request 1, agent d.a, was omitted/],
		[
			"waits without a request",
			`await ask("a"); await ask("b");`,
			/request 2, agent d.b, was omitted/,
		],
	])("fails closed when it %s", async (_name, changed, message) => {
		const flow = setUpController(
			`if (fs.existsSync(ctx.task + "/changed")) { try { ${changed} } catch {} return {}; }
			await Promise.all([ask("a"), ask("b")]); await ask("c");`,
			{ script: { "d.a": () => onceAsked(flow, "d.b"), "d.c": forever } },
		);
		const { runId } = await flow.interrupt(() => flow.asked().includes("d.c"));
		flow.write("changed", "");
		const view = await flow.resume(runId);
		expect(taskOf(view, "d.controller")).toMatchObject({
			status: "failed",
			statusDetail: "dynamic_replay_invariant",
			error: { message: expect.stringMatching(message) },
		});
		expect(flow.asked()).toEqual([]);
	});

	it.each([
		[false, "failed", 1],
		[true, "completed", 2],
	])("with idempotent %s, is %s after a helper was cut short", async (idempotent, status, runs) => {
		const { dynamic, files } = counting(idempotent);
		const flow = setUpController(`await ctx.helper("count"); return {};`, {
			dynamic,
			files: { ...files, hang: "" },
		});
		const { runId } = await flow.interrupt(() => count(flow) === 1);
		rmSync(flow.path("hang"));
		const view = await flow.resume(runId);
		expect([view.status, count(flow)]).toEqual([status, runs]);
		if (!idempotent)
			expect(taskOf(await flow.resume(runId), "d.controller").statusDetail).toBe(
				"dynamic_helper_interrupted",
			);
	});

	it("keeps its course past a failure that it handled, until the run has ended", async () => {
		const script = { "d.a": fail, "d.last": forever };
		const flow = setUpController(
			`const way = await ask("a").then(() => "first", () => ask("fallback").then(() => "second"));
			await ctx.helper("count"); await ask("same"); await ask("last", { prompt: way }); return { way };`,
			{ ...counting(false), script },
		);
		const { runId } = await flow.interrupt(() => flow.asked().includes("d.last"));
		Object.assign(script, { "d.a": {}, "d.last": {} });
		expect(await flow.resume(runId)).toMatchObject({
			status: "failed",
			finalOutput: { way: "second" },
		});
		expect(flow.asked()).toEqual(["d.last"]);

		const view = await flow.resume(runId);
		expect(view).toMatchObject({ status: "completed", finalOutput: { way: "first" } });
		expect([flow.asked(), count(flow)]).toEqual([["d.a", "d.last"], 1]);
		expect(statuses(view)).not.toHaveProperty(["d.fallback"]);
	});

	it("starts afresh when a retried stage changes its sources", async () => {
		const script = { first: fail };
		const flow = setUpController(
			`await ask("own", { inputs: [] }); await ask("n" + Object.keys(ctx.sources).length); return {};`,
			{
				before: [single("first")],
				stage: { sourcePolicy: "partial" },
				script,
			},
		);
		const { runId } = await flow.run();
		script.first = {};
		expect((await flow.resume(runId)).status).toBe("completed");
		expect(flow.asked()).toEqual(["first.main", "d.n1"]);
	});

	it("goes on after a pause, without the agents that finished meanwhile", async () => {
		const flow = setUpController(`await ask("a"); await ask("b"); return {};`, {
			script: { "d.a": () => flow.engine.pause(flow.engine.runs.resolve("last")) && {} },
		});
		const { runId, status } = await flow.run();
		expect(status).toBe("paused");
		const preview = await previewStageRun(flow.engine.runs, runId, { worker: flow.worker });
		expect(preview.map(({ key, action }) => `${key} ${action}`)).toEqual([
			"d.controller unknown",
			"d.a reuse",
			"d.b run",
		]);
		expect((await flow.resume(runId)).status).toBe("completed");
		expect(flow.asked()).toEqual(["d.b"]);
	});
});

describe("a rerun", () => {
	it("reuses each agent whose request is unchanged, although the controller was edited", async () => {
		const body = (prompt) => `await ask("a"); await ask("b", { prompt: "${prompt}" }); return {};`;
		const flow = setUpController(body("One."), { after: [reduce("report", "d")] });
		const { runId } = await flow.run();
		flow.write("./controller.mjs", controller(body("Two.")));
		expect(taskOf(await flow.rerun(runId), "d.a").reused).toBe(true);
		expect(flow.asked()).toEqual(["d.b"]);
		await flow.rerun(runId, ["d"]);
		expect(flow.asked()).toEqual(["d.a", "d.b"]);
	});
});
