import { describe, expect, it } from "vitest";
import { chain, openEngine, statuses, virtualEngine } from "../engine.fixture.ts";
import { agent, checkpoint, createScriptedWorker } from "../index.ts";
import { add, agents, ask, MODEL, program } from "./plan.fixture.ts";

function paidEngine(costUsd = () => 0.1) {
	const load = { now: 0, seen: [] };
	const worker = createScriptedWorker(async ({ text, step }) => {
		load.seen.push(++load.now);
		await made.clock.sleep(1_000);
		load.now--;
		return { text: "ok", submit: step && 1, usage: { tokens: 100, costUsd: costUsd(text) } };
	});
	const made = virtualEngine({ worker });
	return { ...made, worker, load };
}

describe("a budget", () => {
	it("holds 40 tasks at $0.10, 16 at a time, to $1.00, and a higher cap pays for no task twice", async () => {
		const { engine, finish, worker, load } = paidEngine();
		const plan = agents(40);
		const { runId, view } = await finish(engine.start(plan, {}, { budget: { usd: 1 } }));
		expect(view).toMatchObject({
			status: "paused",
			reason: {
				code: "budget",
				message: "The run reached its $1.00 budget with 10 of 40 tasks done.",
			},
		});
		expect(view.usage.costUsd).toBeCloseTo(1);
		expect(load.seen).toEqual([1, 1, 2, 2, 3, 3, 3, 2, 1, 1]);

		expect((await finish(engine.resume(runId, plan))).view.status).toBe("paused");
		expect(worker.requests).toHaveLength(10);

		const resumed = await finish(engine.resume(runId, plan, { budget: { usd: 5 } }));
		expect(resumed.view).toMatchObject({ status: "completed", budget: { usd: 5 } });
		expect([worker.requests.length, Math.max(...load.seen)]).toEqual([40, 16]);
	});

	it("tries one task of each new group side by side, once some cost is known", async () => {
		const { engine, finish, load, worker } = paidEngine();
		const after = (key) => add(key, { group: key[0], model: MODEL, dependsOn: ["plan"] });
		const plan = agents(0, {
			start: () => [add("plan", { model: MODEL }), ...["a1", "a2", "a3", "b1"].map(after)],
		});
		await finish(engine.start(plan, {}, { budget: { usd: 5 } }));
		expect(worker.requests.map(({ text }) => text)).toEqual(["plan", "a1", "b1", "a2", "a3"]);
		expect(load.seen.slice(0, 3)).toEqual([1, 1, 2]);
	});

	it("counts tokens too, and raising one cap keeps the other", async () => {
		const { engine, finish } = paidEngine();
		const plan = agents(10);
		const { runId } = await finish(engine.start(plan, {}, { budget: { usd: 0.2, tokens: 500 } }));
		const { view } = await finish(engine.resume(runId, plan, { budget: { usd: 9 } }));
		expect(view.reason.message).toBe(
			"The run reached its budget of 500 tokens with 5 of 10 tasks done.",
		);
	});

	it("lets a run complete that spends exactly its cap", async () => {
		const { engine, finish } = paidEngine();
		expect((await finish(engine.start(agents(10), {}, { budget: { usd: 1 } }))).view.status).toBe(
			"completed",
		);
	});

	it("stops an agent before the reply that would pass the cap", async () => {
		const { engine, finish, worker } = paidEngine();
		const plan = agents(1, {
			async execute(_task, attempt) {
				const agent = await attempt.openAgent({ settings: { cwd: "/" } });
				for (;;) await agent.send({ text: "More" });
			},
		});
		const { view } = await finish(engine.start(plan, {}, { budget: { usd: 0.35 } }));
		expect(view).toMatchObject({
			status: "paused",
			tasks: [{ status: "interrupted", statusDetail: "budget" }],
		});
		expect(worker.requests).toHaveLength(3);
	});

	it("finishes tasks, and does not cut them all short, when the first was the cheapest", async () => {
		const { engine, finish } = paidEngine(() => 0.01);
		const plan = agents(40, {
			async execute({ key }, attempt) {
				const agent = await attempt.openAgent({ settings: { cwd: "/" } });
				for (let turn = 0; turn < (key === "t0" ? 1 : 10); turn++) await agent.send({ text: key });
				return key;
			},
		});
		const first = await finish(engine.start(plan, {}, { budget: { usd: 1 } }));
		const { view } = await finish(engine.resume(first.runId, plan, { budget: { usd: 2 } }));
		expect(view.counts.completed).toBeGreaterThanOrEqual(8);
	});

	it("keeps the results of the tasks beside one that overspends", async () => {
		const { engine, finish } = paidEngine((key) => (key === "t1" ? 5 : 0.1));
		const { view } = await finish(
			engine.start(agents(8, { width: 4 }), {}, { budget: { usd: 4 } }),
		);
		expect(view).toMatchObject({ status: "paused", counts: { completed: 5 } });
	});

	it("does not let a waiting parent's reservation starve its children", async () => {
		const { engine, finish } = paidEngine();
		const plan = program({
			start: () => [add("parent", { model: MODEL }), add("child", { model: MODEL })],
			async execute(task, attempt) {
				if (task.key === "parent") await attempt.waitFor(["child"]);
				return ask(task, attempt);
			},
		});
		const { view } = await finish(engine.start(plan, {}, { budget: { usd: 1 } }));
		expect(statuses(view)).toEqual({ parent: "completed", child: "completed" });
	});

	it("carries over to a checkpoint's continuation", async () => {
		const { engine, finish, worker } = paidEngine();
		const step = agent({ prompt: () => "Go" });
		const workflow = chain({ a: step, gate: checkpoint(), b: step, c: step });
		const { runId } = await finish(engine.start(workflow, {}, { budget: { usd: 0.2 } }));
		const { view } = await finish(engine.answer(runId, workflow, {}));
		expect(view).toMatchObject({
			status: "paused",
			reason: { code: "budget" },
			usage: { costUsd: 0.1 },
		});
		expect(worker.requests).toHaveLength(2);
	});

	it("refuses dollars for a model with no price", async () => {
		const worker = {
			...createScriptedWorker(() => ""),
			check: async () => ({ model: "local/x", priced: false }),
		};
		const started = openEngine({ worker }).start(
			chain({ a: agent({ prompt: () => "Go" }) }),
			{},
			{ budget: { usd: 1 } },
		);
		await expect(started).rejects.toThrow("local/x has no price");
	});

	it.each([{ usd: 1 }, { tokens: 1 }])("refuses %o for an executor", async (budget) => {
		const executor = { runAgentStep: async () => ({ output: 1 }) };
		const workflow = chain({ a: agent({ prompt: () => "Go" }) });
		await expect(openEngine({ executor }).start(workflow, {}, { budget })).rejects.toThrow(
			"The executor reports no usage",
		);
	});

	it.each([{ usd: 0 }, { usd: Number.NaN }, { tokens: -1 }, { usd: "1" }, { euros: 1 }])(
		"refuses %o",
		async (budget) => {
			await expect(openEngine().start(agents(1), {}, { budget })).rejects.toMatchObject({
				code: "invalid_budget",
			});
		},
	);
});
