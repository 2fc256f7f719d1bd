import { expect, it } from "vitest";
import { carryOn, crashAtEveryCommit } from "./crash.fixture.ts";
import {
	echoWorker,
	randomGraph,
	randomPlan,
	repeatWatch,
	resultsOf,
	SOAK,
	seeded,
} from "./workloads.fixture.ts";

it.for([
	["a graph", randomGraph, SOAK ? 10 : 7],
	["a plan with a fan-out, a loop, a controller and a nested run", randomPlan, SOAK ? 12 : 3],
])(
	"%s ends the same after a crash on either side of any commit",
	{ timeout: SOAK ? 3_600_000 : undefined },
	async ([, workload, size], { annotate }) => {
		let crashes = 0;
		for (let seed = 1; seed <= (SOAK ? 10 : 1); seed++) {
			crashes += await crashAtEveryCommit(({ clock }) => {
				const watch = repeatWatch();
				let current = null;
				const workflow = workload(seeded(seed), size, async (task) =>
					watch.saw(current.runs, task),
				);
				return {
					options: { worker: echoWorker() },
					async drive(engine) {
						current = engine;
						const next = () => carryOn(engine, workflow, {}, { conversationId: "c" });
						for (let handle = await next(); handle; handle = await next()) {
							const { view } = await clock.runUntil(handle.done);
							expect(view.status, view.reason?.message).toMatch(/completed|waiting/);
						}
					},
					outcome(engine) {
						expect(watch.faults).toEqual([]);
						return resultsOf(engine);
					},
				};
			});
		}
		expect(crashes).toBeGreaterThan(10);
		await annotate(`${crashes} crashes`);
	},
);
