import { carryOn, crashAtEveryCommit } from "@piw/engine/crash-harness";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { stageProgram } from "../program.ts";
import { single, spec } from "../project.fixture.ts";
import { statuses, withOneCodeProcess } from "../run.fixture.ts";
import { setUpController } from "./controller.fixture.ts";
import { decide, synthesize, work } from "./decision/decisions.fixture.ts";

const SOAK = process.env.PIW_SOAK === "1";

const STEPS = [
	`await ctx.helper("count")`,
	`(await ctx.parallel(["a", "b"].map((id) => async () => { await ask(id); await ask("after-" + id); }))).length`,
	`(await ctx.workflow("sub")).tasks[0].control`,
	`(await ctx.dynamic.runDecisionLoop()).control.status`,
];

function completedKeys({ runs }) {
	return runs
		.list()
		.flatMap(({ runId }) => runs.view(runId).tasks)
		.flatMap(({ key, status }) => (status === "completed" ? key : []));
}

async function crashThrough(steps) {
	const flow = setUpController(
		`return { results: [${steps}], left: ctx.budget.remaining().maxAgents };`,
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
	const program = withOneCodeProcess(stageProgram(await flow.load()));
	return crashAtEveryCommit(() => ({
		options: { worker: flow.worker },
		async drive(engine) {
			const before = completedKeys(engine);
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
}

it("ends a controller the same after a crash on either side of any commit", {
	timeout: SOAK ? 3_600_000 : undefined,
}, async ({ annotate }) => {
	const length = SOAK ? STEPS.length : 2;
	const controllers = await fc.sample(
		fc.shuffledSubarray(STEPS, { minLength: length, maxLength: length }),
		{ seed: 1, numRuns: SOAK ? 10 : 1 },
	);
	let crashes = 0;
	for (const steps of controllers) crashes += await crashThrough(steps);
	expect(crashes).toBeGreaterThan(10);
	await annotate(`${crashes} crashes of ${controllers.length} controllers`);
});
