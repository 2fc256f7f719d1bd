import { checkpoint, defineWorkflow } from "@piw/engine";
import { expect, it } from "vitest";
import { controllerOf, oneStep, PAID, useHosted, useWorld } from "./hosting.fixture.ts";

const HOUR = 3_600_000;
const SLOW = oneStep("slow", (c) => c.sleepUntil(Date.UTC(2026, 0, 1, 1)));
const ask = checkpoint({ summary: "Go on?" });
const ASKS = defineWorkflow({ name: "asks", startAt: "ask", edges: [], nodes: { ask } });

/** Asks for a run for each key of its spec, and keeps the answers as its status. */
async function ensureAll(ctx, { spec: { keys = ["k"], ...request } }) {
	const asked = keys.map((requestKey) => ctx.workflows.ensure({ requestKey, ...request }));
	return ctx.settled({ controllerStatus: await Promise.all(asked) });
}

const answers = (world) => world.get("a").status.controllerStatus;
const states = (world) => answers(world).map(({ state }) => state);

it("starts a run once without waiting for it, and reconciles again when it stops", async () => {
	const world = await useHosted(ensureAll, { workflows: [SLOW] });
	await world.apply("a", { workflow: "slow", keys: ["k", "k"] });
	const [{ runId }] = world.engine.runs.list();
	expect(answers(world)).toEqual(Array(2).fill({ runId, state: "running", attempt: 1 }));
	await world.pass(HOUR);
	expect(states(world)).toEqual(["succeeded", "succeeded"]);
	await world.apply("a", { workflow: "slow", input: 1 });
	expect(world.get("a").error).toContain('requestKey "k" was already used with another input');
	expect(world.engine.runs.list()).toHaveLength(1);
});

it("says why a run cannot start, and starts it once it can", async () => {
	const workflows = [];
	const world = await useHosted(ensureAll, { workflows });
	await world.apply("a", { workflow: "slow" });
	expect(answers(world)).toEqual([
		{ state: "failed", attempt: 0, error: "No workflow has this name." },
	]);
	workflows.push(SLOW);
	await world.wake("a");
	expect(states(world)).toEqual(["running"]);
});

it("follows a run through its answer, and never starts a pruned one again", async () => {
	const world = await useHosted(ensureAll, { workflows: [ASKS] });
	const { engine } = world;
	await world.apply("a", { workflow: "asks" });
	expect(states(world)).toEqual(["waiting"]);
	const { runId } = await (await engine.answer(answers(world)[0].runId, ASKS, "yes")).done;
	await engine.deleteRuns(engine.runs.list().map((run) => run.runId));
	await world.pass();
	expect(answers(world)).toMatchObject([{ runId, state: "succeeded" }]);
	expect(engine.runs.list()).toEqual([]);
});

it("resumes a run that its host parked, and leaves one that a person stopped", async () => {
	const world = useWorld({ controller: controllerOf(ensureAll), workflows: [SLOW] });
	await world.host();
	await world.apply("a", { workflow: "slow", keys: ["parked", "stopped"] });
	await world.engine.stop(answers(world)[1].runId);
	await world.close();
	const next = world.open();
	await next.host();
	await next.pass(HOUR);
	expect(answers(next)).toMatchObject([
		{ state: "succeeded", attempt: 2 },
		{ state: "interrupted", error: "Stopped on request." },
	]);
});

it("tries once to resume a run whose workflow is gone, and again when a person asks", async () => {
	const workflows = [SLOW];
	const world = await useHosted(ensureAll, { workflows });
	await world.apply("a", { workflow: "slow" });
	workflows.pop();
	await world.engine.park(answers(world)[0].runId);
	await world.pass();
	workflows.push(SLOW);
	await world.pass(HOUR / 2);
	expect(answers(world)).toMatchObject([
		{ state: "interrupted", error: "No workflow has this name." },
	]);
	await world.wake("a");
	expect(states(world)).toEqual(["running"]);
});

it("holds runs back once the day's budget is spent, until midnight in its time zone", async () => {
	const world = await useHosted(ensureAll, { workflows: [PAID] });
	const terms = { budget: { usd: 2 }, dailyBudget: { usd: 3.5 }, timeZone: "Asia/Kolkata" };
	const spent = () => world.engine.runs.list().reduce((sum, run) => sum + run.usage.costUsd, 0);
	await world.apply("a", { workflow: "paid", keys: ["1", "2", "3", "4", "5"] }, terms);
	await expect.poll(() => world.pass().then(spent)).toBe(3);
	await world.engine.deleteRuns([answers(world)[0].runId]);
	await world.wake("a");
	await world.pass(18.5 * HOUR - 1);
	expect(states(world)).toEqual([...Array(3).fill("succeeded"), "pending", "pending"]);
	const caps = world.engine.runs
		.list()
		.map(({ runId }) => world.engine.runs.view(runId).budget.usd);
	expect(caps).toEqual([1.5, 2]);
	await world.pass(1);
	await expect
		.poll(() => world.pass().then(() => states(world)))
		.toEqual(Array(5).fill("succeeded"));
});

it("keeps a share of the day for a run that waits for an answer, until someone gives it up", async () => {
	const world = await useHosted(ensureAll, { workflows: [ASKS] });
	const terms = { budget: { usd: 2 }, dailyBudget: { usd: 5 } };
	await world.apply("a", { workflow: "asks", keys: ["1", "2", "3"] }, terms);
	await world.wake("a");
	expect(states(world)).toEqual(["waiting", "waiting", "pending"]);
	await world.engine.cancel(answers(world)[0].runId);
	await world.pass();
	expect(states(world)).toEqual(["failed", "waiting", "waiting"]);
});

it("counts the tokens of runs that cost no dollars against the day", async () => {
	const world = useWorld({ controller: controllerOf(ensureAll), workflows: [PAID], costUsd: 0 });
	await world.host();
	const budget = { usd: 10, unpricedTokens: 150 };
	const terms = { budget, dailyBudget: { usd: 50, unpricedTokens: 250 } };
	await world.apply("a", { workflow: "paid", keys: ["1", "2", "3"] }, terms);
	await expect
		.poll(() => world.pass().then(() => states(world)))
		.toEqual(["succeeded", "succeeded", "pending"]);
});

it("publishes an update only when asked to, and only on a run that it is running", async () => {
	const update = { type: "note", key: "n", data: { seen: true } };
	const world = await useHosted(
		async (ctx) => {
			await ctx.workflows.ensure({ requestKey: "k", workflow: "slow" });
			await ctx.workflows.publishUpdate("k", update);
			return ctx.settled();
		},
		{ workflows: [SLOW] },
	);
	await world.apply("a");
	await world.pass(HOUR);
	const { runs } = world.engine;
	const published = runs.events(runs.resolve("last")).filter(({ type }) => /^update/.test(type));
	expect(published).toMatchObject([{ payload: update }]);
	expect(world.get("a").error).toMatch(/attempt/);
});
