import { describe, expect, it } from "vitest";
import { statuses } from "../run.fixture.ts";
import { setUpController } from "./controller.fixture.ts";

describe("a controller's budget", () => {
	const helpers = { h: { uses: "./h.mjs" } };
	const files = {
		"./h.mjs": "export default () => 1;",
		"./spin.mjs": "export default () => { for (;;); };",
	};

	it.each([
		["maxAgents", 2, `for (let n = 0; ; n++) await ask("a" + n).catch(() => {});`, 2],
		["maxGraphMutations", 1, `await ask("a"); await ask("b");`, 1],
		["maxHelperRuns", 2, `for (;;) await ctx.helper("h");`, 0],
		["maxRuntimeMs", 100, `for (;;);`, 0],
		["maxRuntimeMs", 100, `for (;;) ctx.log("again");`, 0],
		["maxRuntimeMs", 100, `await ctx.helper("spin");`, 0],
		["maxRuntimeMs", 100, `await new Promise((resolve) => setTimeout(resolve, 1e6));`, 0],
	])("blocks at %s %d in: %s", async (name, limit, body, agents) => {
		const dynamic = {
			budget: { [name]: limit },
			helpers: { ...helpers, spin: { uses: "./spin.mjs" } },
		};
		const flow = setUpController(body, { dynamic, files });
		const { status, reason } = await flow.run();
		expect([status, reason.code]).toEqual(["blocked", "dynamic_budget_blocked"]);
		expect(reason.message).toContain(`${name} of ${limit}`);
		expect(flow.asked()).toHaveLength(agents);
	});

	it("counts a busy loop while an agent runs, and lets that agent finish", async () => {
		const flow = setUpController(
			`ask("a"); while (!fs.existsSync(ctx.task + "/asked")); for (;;);`,
			{
				dynamic: { budget: { maxRuntimeMs: 700 } },
				script: {
					async d() {
						flow.write("asked", "");
						const isBlocked = () =>
							flow.engine.runs.view(flow.engine.runs.resolve("last")).tasks[0].status;
						await expect.poll(isBlocked, { timeout: 20_000 }).toBe("blocked");
						return {};
					},
				},
			},
		);
		expect(statuses(await flow.run())).toEqual({ "d.controller": "blocked", "d.a": "completed" });
	});

	it("does not count the time spent waiting for an agent", async () => {
		const flow = setUpController(`await ask("slow"); return {};`, {
			dynamic: { budget: { maxRuntimeMs: 600 } },
			script: { d: () => new Promise((resolve) => setTimeout(resolve, 700, {})) },
		});
		expect((await flow.run()).status).toBe("completed");
	});

	it("holds agents to maxConcurrency, and reports what is left at once", async () => {
		let [running, most] = [0, 0];
		const flow = setUpController(
			`const before = ctx.budget.check();
			const calls = ["a", "b", "c", "e"].map((id) => ask(id));
			const during = [ctx.budget.check(), ctx.budget.remaining().maxConcurrency];
			await Promise.all(calls); await ctx.helper("h");
			return { before, during, after: ctx.budget.remaining(), bash: ctx.tools.available().find(({ name }) => name === "bash") };`,
			{
				dynamic: { budget: { maxConcurrency: 2, maxAgents: 9 }, helpers },
				files,
				script: {
					async d() {
						most = Math.max(most, ++running);
						await expect.poll(() => most, { timeout: 20_000, interval: 5 }).toBe(2);
						running--;
						return {};
					},
				},
			},
		);
		expect((await flow.run()).finalOutput).toMatchObject({
			before: true,
			during: [false, 0],
			after: {
				maxAgents: 5,
				maxConcurrency: 2,
				maxGraphMutations: 4996,
				maxHelperRuns: 999,
				maxNestedWorkflowDepth: 3,
			},
			bash: { classification: "mutation-capable", builtin: true },
		});
		expect(most).toBe(2);
	});
});
