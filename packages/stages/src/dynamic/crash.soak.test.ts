import { carryOn, crashAtEveryCommit } from "@piw/engine/crash-harness";
import { expect, it } from "vitest";
import { stageProgram } from "../program.ts";
import { single, spec } from "../project.fixture.ts";
import { statuses } from "../run.fixture.ts";
import { setUpController } from "./controller.fixture.ts";
import { decide, synthesize, work } from "./decision/decisions.fixture.ts";

it.runIf(process.env.PIW_SOAK === "1")(
	"ends a controller the same after a crash on either side of any commit",
	{ timeout: 600_000 },
	async ({ annotate }) => {
		const flow = setUpController(
			`const n = await ctx.helper("count");
			await ctx.parallel(["a", "b"].map((id) => async () => { await ask(id); await ask("after-" + id); }));
			const { tasks } = await ctx.workflow("sub");
			const { control } = await ctx.dynamic.runDecisionLoop();
			return { n, nested: tasks[0].control, loop: control.status, left: ctx.budget.remaining().maxAgents };`,
			{
				dynamic: {
					helpers: { count: { uses: "./count.mjs", idempotent: true } },
					workflows: { sub: { uses: "./sub.json" } },
				},
				files: { "./count.mjs": "export default () => 1;", "./sub.json": spec([single("one")]) },
				script: {
					"d.decide-r0": decide(0, "continue", work("c")),
					"d.decide-r1": decide(1, "synthesize", synthesize),
				},
			},
		);
		const program = stageProgram(await flow.load());
		const completed = ({ runs }) =>
			runs
				.list()
				.flatMap(({ runId }) =>
					runs.view(runId).tasks.filter(({ status }) => status === "completed"),
				);
		const crashes = await crashAtEveryCommit(() => ({
			options: { worker: flow.worker },
			async drive(engine) {
				const before = completed(engine).map(({ key }) => key);
				flow.requests.length = 0;
				await (await carryOn(engine, program, { task: "The task." }))?.done;
				expect(flow.asked().filter((key) => before.includes(key))).toEqual([]);
			},
			outcome({ runs }) {
				const view = runs.view(runs.resolve("last"));
				expect(view.status, view.reason?.message).toBe("completed");
				return [view.finalOutput, statuses(view), runs.list().length];
			},
		}));
		expect(crashes).toBeGreaterThan(20);
		await annotate(`${crashes} crashes`);
	},
);
