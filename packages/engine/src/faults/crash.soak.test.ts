import { expect, it } from "vitest";
import { add, agents, program } from "../kernel/plan.fixture.ts";
import { createScriptedWorker } from "../testing/index.ts";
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

it("books a nested run's lost request with its parent, and sends none past the cap", async () => {
	const cost = { tokens: 100, costUsd: 0.25 };
	const limits = { usdPerOutputToken: 0, maxOutputTokens: 1, minOutputTokens: 1 };
	const quote = { input: cost, likelyInput: cost, ...limits };
	const plan = program({
		start: () => [add("nest")],
		execute: async (_task, attempt) => (await attempt.runNested("child", agents(9), null)).status,
	});
	await crashAtEveryCommit(() => {
		const scripted = createScriptedWorker(() => ({ text: "ok", usage: cost }));
		const open = (settings, host) =>
			scripted.open(settings, { ...host, admit: () => host.admit(quote) });
		return {
			options: { worker: { ...scripted, open } },
			drive: async (engine) => (await carryOn(engine, plan, {}, { budget: { usd: 1 } })).done,
			outcome(engine) {
				expect(scripted.requests.length).toBeLessThanOrEqual(4);
				const { status, usage } = engine.runs.summary(engine.runs.resolve("last"));
				// The harness can part the two runs' writes, which share a transaction. One request is
				// then booked twice.
				expect(usage.costUsd).toBeOneOf([1, 1.25]);
				return status;
			},
		};
	});
});
