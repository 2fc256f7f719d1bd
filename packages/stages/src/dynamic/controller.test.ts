import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { exportStageRun } from "../folder/stored-run.ts";
import { reduce, single } from "../project.fixture.ts";
import { forever, sourcesIn, statuses, taskOf } from "../run.fixture.ts";
import { setUpController } from "./controller.fixture.ts";

const fail = () => {
	throw new Error("The model is down.");
};
const CAUGHT = "const caught = (call) => call.then(() => 'accepted', (error) => error.message);";

describe("a controller", () => {
	it("makes ordinary tasks, and hands the exported ones to later stages", async () => {
		const flow = setUpController(
			`const found = await ctx.parallel(ctx.sources.plan.topics.map((topic) => () => ask(topic, { branchId: topic })));
			const last = await ask("sum", { model: null, dependsOn: ctx.graph.generatedTaskIds() });
			const peek = await ctx.result({ taskId: found[0].value.taskId, include: ["$.n"] });
			return {
				control: { summary: "Two topics.", found, peek, branches: ctx.graph.generatedBranchTaskIds(), outputTasks: [last.specId, "b"] },
				refs: ["a.md"],
			};`,
			{
				before: [single("plan")],
				after: [reduce("report", "d")],
				script: { plan: { topics: ["A é!", "b"] }, d: { n: 1, other: 2 } },
			},
		);
		const view = await flow.run();
		expect(view.status).toBe("completed");
		expect(flow.asked()).toEqual(["plan.main", "d.a", "d.b", "d.sum", "report.main"]);
		expect(sourcesIn(flow.prompt("d.sum"))).toEqual(["plan", "d.a", "d.b"]);
		expect(sourcesIn(flow.prompt("report.main"))).toEqual(["d", "d.output", "d.output.2"]);
		const { control, analysis, refs } = flow.engine.runs.task(view.runId, "d.controller").output;
		expect([analysis, refs]).toEqual(["Two topics.", ["a.md"]]);
		expect(control).toMatchObject({
			schema: "dynamic-controller-result-v1",
			digest: "Two topics.",
			branches: ["d.a", "d.b"],
		});
		expect(control.found[1]).toMatchObject({
			status: "fulfilled",
			value: { status: "completed", specId: "d.b", control: { other: 2 } },
		});
		expect(control.peek.control).toEqual({ schema: "stage-control-v1", digest: "Done.", n: 1 });
	});

	it("is invalid if the spec's default agent does not exist", async () => {
		const flow = setUpController("", { top: { defaults: { agent: "scuot" } } });
		expect((await flow.validate()).issues).toMatchObject([{ path: "$.defaults.agent" }]);
	});

	it("leaves its events, state, log and tasks in the run folder, and in an export", async () => {
		const flow = setUpController(
			`ctx.phase("scan"); ctx.log("hello", { n: 1 }, 2n); console.log("printed");
			await ctx.publishUpdate({ type: "note", key: "k", data: { n: 1 } });
			await ctx.fanout.plan({ round: 0, branches: [{ branchId: "a" }] });
			await ask("a"); return {};`,
		);
		const view = await flow.run();
		const events = flow.lines(view, "dynamic/events.jsonl");
		expect(events.find(({ type }) => type === "task.generated")).toMatchObject({
			name: "d.a",
			requestHash: expect.any(String),
		});
		expect(flow.lines(view, "dynamic/controller.log")).toMatchObject([
			{ args: ["hello", { n: 1 }, "2"] },
		]);
		expect(
			JSON.parse(flow.read(view, "dynamic/state.json")).controllers["d.controller"],
		).toMatchObject({
			status: "completed",
			phase: "scan",
			generatedTaskIds: ["d.a"],
			counters: { agents: 1, graphMutations: 1, helperRuns: 0 },
			fanouts: [{ round: 0 }],
		});
		expect(JSON.parse(flow.read(view, "compiled.json")).generatedTasks).toMatchObject([
			{ specId: "d.a" },
		]);
		expect(JSON.parse(flow.read(view, "run.json")).tasks[1]).toMatchObject({
			specId: "d.a",
			agent: "scout",
		});
		expect(flow.read(view, "tasks/task-1/output.log")).toContain("printed\n");
		expect(flow.read(view, "tasks/task-2/system-prompt.md")).toBe("You read code.");
		expect(view.updates).toMatchObject([{ key: "task-1/k" }]);
		await exportStageRun(flow.engine.runs, view.runId, flow.path(".pi/workflows/copy"));
		expect(flow.lines({ runId: "copy" }, "dynamic/events.jsonl")).toEqual(events);
	});

	it("gives an agent the inputs, projections and required reads that it names", async () => {
		const flow = setUpController(
			`await ask("a");
			await ask("b", { compact: true, inputs: [ctx.artifact("a.analysis", { required: true }), ctx.artifact("plan", { include: ["$.n"] }), ctx.artifact("gone", { required: false })] });
			await ask("c", { inputs: [] }); return {};`,
			{
				before: [single("plan")],
				script: {
					plan: { n: 41 },
					"d.b": async ({ turn, call }) => {
						if (turn > 1)
							await call("workflow_artifact", {
								action: "read",
								source: "d.a",
								artifact: "analysis",
							});
						return {};
					},
				},
			},
		);
		expect((await flow.run()).status).toBe("completed");
		expect(flow.asked()).toEqual(["plan.main", "d.a", "d.b", "d.b", "d.c"]);
		expect(flow.prompt("d.b")).toContain('"controlProjection":{"n":41}');
		expect(sourcesIn(flow.prompt("d.c"))).toEqual([]);
	});

	it("is told what is wrong with a request, and spends nothing on it", async () => {
		const flow = setUpController(
			`${CAUGHT} return { said: await Promise.all([
				ask("a", { promt: "x" }), ask("controller"), ask("a", { agent: "scuot" }), ask("a", { tools: ["bash"] }),
				ask("a", { dependsOn: ["a"] }), ask("a", { dependsOn: ["later"] }), ctx.helper("x"), ctx.workflow("x"),
				ctx.parallel([1]), ctx.result("x"),
			].map(caught)) };`,
		);
		const view = await flow.run();
		const expected = [
			/promt.*Did you mean "prompt"/,
			/cannot be "controller"/,
			/Did you mean "scout"/,
			/does not allow "bash"/,
			/depend on itself/,
			/"later" is neither/,
			/dynamic.helpers/,
			/dynamic.workflows/,
			/takes functions/,
			/"x" is neither/,
		];
		expect(view.finalOutput.said).toEqual(
			expected.map((pattern) => expect.stringMatching(pattern)),
		);
		expect(flow.asked()).toEqual([]);
	});

	it("cannot choose agents or tools when the switches are off, but can use a profile", async () => {
		const flow = setUpController(
			`${CAUGHT} return { said: await Promise.all([ask("a", { agent: "scout" }), ask("b", { role: "editor" }), ask("c", { tools: ["read"] }), ask("e", { profile: "verifier" })].map(caught)) };`,
			{
				dynamic: {
					permissions: { allowDynamicRoles: false, allowDynamicTools: false },
					decisionLoop: { verifier: { tools: ["grep"], model: "test/strict" } },
				},
			},
		);
		const { said } = (await flow.run()).finalOutput;
		expect(said.map((text) => /allowDynamic\w+|accepted/.exec(text)[0])).toEqual([
			"allowDynamicRoles",
			"allowDynamicRoles",
			"allowDynamicTools",
			"accepted",
		]);
		expect(flow.requests).toMatchObject([{ settings: { tools: ["grep"], model: "test/strict" } }]);
	});

	it("puts agents that can write, or have Pi's default tools, in worktrees", async () => {
		const flow = setUpController(
			`await ask("reads", { agent: "editor", tools: ["read"] }); await ask("writes", { agent: "editor" }); await ask("plain", { agent: "plain" }); return {};`,
			{ files: { ".pi/agents/plain.md": "You help." }, top: { defaults: { tools: ["grep"] } } },
		);
		flow.initGit();
		expect((await flow.run()).status).toBe("completed");
		expect(flow.requests.map(({ settings }) => settings.cwd === flow.cwd)).toEqual([
			true,
			false,
			false,
		]);
	});

	it("waits for every branch of a fan-out, then fails with those that failed", async () => {
		const flow = setUpController(
			`await ctx.parallel([() => ask("a"), () => ask("b"), () => ask("c", { dependsOn: ["a"] })]);`,
			{ script: { "d.a": fail } },
		);
		const view = await flow.run();
		expect(statuses(view)).toEqual({
			"d.controller": "failed",
			"d.a": "failed",
			"d.b": "completed",
			"d.c": "skipped",
		});
		expect(taskOf(view, "d.controller").error.message).toMatch(
			/2 of 3 failed. d.a failed: .*The model is down/,
		);
	});

	it("lets the agents of one fan-out depend on each other in any order, but not in a cycle", async () => {
		const flow = setUpController(
			`const chain = (...pairs) => ctx.parallel(pairs.map(([id, ...dependsOn]) => () => ask(id, { dependsOn })));
			const done = await chain(["c", "d.b"], ["b", "a"], ["a"]);
			const cycle = await chain(["x", "y"], ["y", "x"]).catch((error) => error.message);
			return { keys: done.map(({ value }) => value.specId), cycle };`,
			{ script: { "d.c": forever } },
		);
		const { runId } = await flow.interrupt(() => flow.asked().includes("d.c"));
		expect(flow.asked()).toEqual(["d.a", "d.b", "d.c"]);
		flow.script["d.c"] = {};
		expect((await flow.resume(runId)).finalOutput).toMatchObject({
			keys: ["d.c", "d.b", "d.a"],
			cycle: expect.stringMatching(/^2 of 2 failed.*not in a cycle/),
		});
		expect(flow.asked()).toEqual(["d.c"]);
	});

	it("states the model that its agents get, yet runs without one if it asks for none", async () => {
		expect((await setUpController(`await ask("a");`).run()).model).toBe("test/default");
		const modelless = setUpController("return {};", { top: { defaults: { model: "missing" } } });
		expect((await modelless.run()).status).toBe("completed");
	});

	it("gives the line of its own bug as the run's reason", async () => {
		const { reason } = await setUpController(`await ask("a"); null.x;`).run();
		expect(reason.message).toMatch(/^d\.controller: \.\/controller\.mjs:6: Cannot read/);
	});

	it("waits for an agent that it did not await", async () => {
		const flow = setUpController(`ask("a"); return { outputTasks: ["a"] };`, {
			script: { d: { n: 7 } },
		});
		expect((await flow.run()).finalOutput).toMatchObject({ n: 7 });
	});

	it.each([
		[
			`return { status: "blocked", blockers: ["Needs a key."] };`,
			"blocked",
			"dynamic_blocked",
			/Needs a key/,
		],
		[`return { omissions: ["Part two."] };`, "failed", "dynamic_incomplete", /Part two/],
		[`return { outputTasks: ["x"] };`, "failed", "output_invalid", /no task "x"/],
		[`throw new Error("Oops.");`, "failed", "dynamic_controller_failed", /controller.mjs: Oops/],
		[`await new Promise(() => {});`, "failed", "dynamic_controller_failed", /without a result/],
		[`process.exit(1);`, "failed", "dynamic_controller_failed", /without a result/],
		[
			`await new Promise(() => setTimeout(() => { throw new Error("Late."); }));`,
			"failed",
			"dynamic_controller_failed",
			/Late/,
		],
		[
			`await ask("a", { model: "missing" }).catch(() => {}); return {};`,
			"failed",
			"agent_unavailable",
			/No such model/,
		],
		[
			`await ask("a"); await ask("a", { prompt: "Else." }).catch(() => {}); return {};`,
			"failed",
			"dynamic_replay_invariant",
			/twice/,
		],
		[`await ask("a", { agent: "odd" });`, "blocked", "needs_attention", /"scrape"/],
	])("ends its task fittingly after: %s", async (body, status, statusDetail, message) => {
		const files = { ".pi/agents/odd.md": "---\ntools: scrape\n---\nYou scrape." };
		const view = await setUpController(body, { files }).run();
		expect(view.status).toBe(status);
		expect(taskOf(view, "d.controller")).toMatchObject({
			status,
			statusDetail,
			error: { message: expect.stringMatching(message) },
		});
	});

	it("uses stand-ins and fixtures in a dry run", async () => {
		const flow = setUpController(
			`return { n: (await ask("a", { agent: "editor" })).control.n, dry: ctx.dryRun };`,
		);
		const view = await flow.run({ dryRun: true }, { fixtures: { "d.a": { n: 3 } } });
		expect(view.finalOutput).toMatchObject({ n: 3, dry: true });
		expect(flow.asked()).toEqual([]);
	});
});

describe("a declared helper", () => {
	it("runs to its end although the controller has returned, which asks for nothing more", async () => {
		const flow = setUpController(`ctx.helper("save").then(() => ask("late")); return {};`, {
			dynamic: { helpers: { save: { uses: "./save.mjs" } } },
			files: {
				"./save.mjs": "export default ({ context }) => context.saveFile('a.md', 'Saved.');",
			},
		});
		expect([flow.read(await flow.run(), "files/a.md"), flow.asked()]).toEqual(["Saved.", []]);
	});

	it("gets its input as options, within its schemas, and a helper's context", async () => {
		const flow = setUpController(
			`${CAUGHT} return { got: [await ctx.helper("echo", 3), await ctx.helper("echo", { a: 1 }), await ctx.helper("echo", { sources: { s: 1 }, options: { b: 2 } }), await ctx.helper("echo")],
				saved: await ctx.helper("save"), refused: [await caught(ctx.helper("typed", "x")), await caught(ctx.helper("typed", 1))] };`,
			{
				before: [single("plan")],
				dynamic: {
					helpers: {
						echo: { uses: "./echo.mjs" },
						save: { uses: "./save.mjs" },
						typed: { uses: "./echo.mjs", inputSchema: "./n.json", outputSchema: "./n.json" },
					},
				},
				files: {
					"./echo.mjs": "export default ({ sources, options }) => [Object.keys(sources), options];",
					"./save.mjs":
						"export default ({ context }) => context.saveFile('a.md', context.stageId);",
					"./n.json": { type: "number" },
				},
			},
		);
		const { got, saved, refused } = (await flow.run()).finalOutput;
		expect(got).toEqual([
			[["plan"], { value: 3 }],
			[["plan"], { a: 1 }],
			[["s"], { b: 2 }],
			[["plan"], null],
		]);
		expect(existsSync(saved)).toBe(true);
		expect(refused).toEqual([
			"Helper typed: input must be number",
			"Helper typed: output must be number",
		]);
	});
});
