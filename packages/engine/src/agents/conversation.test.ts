import { describe, expect, it } from "vitest";
import { chain, never, statuses, virtualEngine } from "../engine.fixture.ts";
import { agent, checkpoint, createScriptedWorker } from "../index.ts";
import { agents } from "../kernel/plan.fixture.ts";
import { Answer } from "./answer.ts";

const usage = { tokens: 100, costUsd: 0.1 };

/** A task that sends "1", "2" and "3", and gives the replies. Each takes a second. */
function talker(script = () => undefined, { task, ...more } = {}) {
	const worker = createScriptedWorker(async (request) => {
		await made.clock.sleep(1_000);
		return (await script(request)) ?? { text: `re ${request.text}`, usage };
	});
	const made = virtualEngine({ worker });
	async function execute(_task, attempt) {
		const agent = await attempt.openAgent({ settings: { cwd: "/" } });
		const replies = [];
		for (const text of ["1", "2", "3"]) replies.push((await agent.send({ text })).text);
		return replies;
	}
	const plan = agents(1, { execute, task, ...more });
	return { ...made, plan, asked: () => worker.requests.map(({ text }) => text).join("") };
}

const REPLIES = { t0: ["re 1", "re 2", "re 3"] };

/** Answers the second message this way until `mend` is called. */
function failing(reply) {
	let isMended = false;
	const script = ({ text }) => (text === "2" && !isMended ? reply() : undefined);
	return { script, mend: () => (isMended = true) };
}

describe("a task goes on from its last turn", () => {
	it.each([
		["stop", "1223"],
		["park", "1223"],
		["pause", "123"],
	])("after a %s in its second request", async (control, requests) => {
		const { clock, engine, finish, plan, asked } = talker();
		const first = await engine.start(plan);
		await clock.advance(1_500);
		await engine[control](first.runId);
		expect(statuses((await finish(first)).view)).toEqual({ t0: "interrupted" });
		const { view } = await finish(engine.resume(first.runId, plan));
		expect([view.finalOutput, asked()]).toEqual([REPLIES, requests]);
	});

	it.each([
		["a timeout", never, "timed_out"],
		["an outage", () => ({ failure: { kind: "transient", message: "Down" } }), "model_failure"],
		["a spent quota", () => ({ failure: { kind: "quota", message: "Spent" } }), "quota"],
	])("after %s", async (_what, reply, statusDetail) => {
		const { script, mend } = failing(reply);
		const { engine, finish, plan, asked } = talker(script, { task: { timeoutMs: 60_000 } });
		const { runId, view } = await finish(engine.start(plan));
		expect(view.tasks[0].statusDetail).toBe(statusDetail);
		mend();
		expect((await finish(engine.resume(runId, plan))).view.finalOutput).toEqual(REPLIES);
		expect(asked()).toMatch(/^12+3$/);
	});

	it("after a request that its worker gave up", async () => {
		const { script, mend } = failing(() => ({ failure: { kind: "aborted", message: "Gone" } }));
		async function execute(_task, attempt) {
			const agent = await attempt.openAgent({ settings: { cwd: "/" } });
			await agent.send({ text: "1" });
			return new Answer(attempt, { readReply: (value) => ({ value }) }).obtain(agent, {
				text: "2",
			});
		}
		const { engine, finish, plan, asked } = talker(script, { execute });
		const { runId } = await finish(engine.start(plan));
		mend();
		const { view } = await finish(engine.resume(runId, plan));
		expect([view.finalOutput, asked()]).toEqual([{ t0: "re 2" }, "122"]);
	});

	it("after its limit of turns, once that is raised", async () => {
		const { engine, finish, plan, asked } = talker();
		const { runId } = await finish(engine.start(plan, {}, { maxTurns: 2 }));
		const { view } = await finish(engine.resume(runId, plan));
		expect(view.tasks[0].error.message).toContain("all of its 2 turns");
		await finish(engine.resume(runId, plan, { maxTurns: 3 }));
		expect([engine.runs.summary(runId).status, asked()]).toEqual(["completed", "123"]);
	});

	it("when a pause is called off after it has stopped the agent", async () => {
		const { clock, engine, finish, plan, asked } = talker();
		const waiting = { type: "add", task: { key: "slow", group: "work" } };
		const createPlan = async (setup) => {
			const inner = await plan.createPlan(setup);
			return {
				on: (event) => [...inner.on(event), ...(event.type === "start" ? [waiting] : [])],
				execute: (task, attempt) =>
					task.model ? inner.execute(task, attempt) : clock.sleep(9_000).then(() => 0),
			};
		};
		const { runId } = await engine.start({ ...plan, createPlan });
		await clock.advance(500);
		await engine.pause(runId);
		await clock.advance(2_000);
		expect(asked()).toBe("1");
		const { view } = await finish(engine.resume(runId, plan));
		expect([view.finalOutput, asked()]).toEqual([{ ...REPLIES, slow: 0 }, "123"]);
	});
});

describe("a task starts afresh", () => {
	it("when its inputs have changed", async () => {
		let inputHash = "old";
		const ready = ({ task }) => [{ type: "hash", key: task.key, inputHash }];
		const { clock, engine, finish, plan, asked } = talker(undefined, { ready });
		const first = await engine.start(plan);
		await clock.advance(1_500);
		await engine.stop(first.runId);
		inputHash = "new";
		await finish(engine.resume(first.runId, plan));
		expect(asked()).toBe("12123");
	});

	it("when its plan found the last reply of no use", async () => {
		async function execute({ attempts }, attempt) {
			const agent = await attempt.openAgent({ settings: { cwd: "/" } });
			await agent.send({ text: `${attempts}` });
			throw new Error("No good.");
		}
		const { engine, finish, plan, asked } = talker(undefined, { execute });
		const { runId } = await finish(engine.start(plan));
		await finish(engine.resume(runId, plan));
		expect(asked()).toBe("12");
	});
});

it.each(["throttled", "transient"])(
	"pauses at once in the wait after a %s failure",
	async (kind) => {
		const { script } = failing(() => ({
			failure: { kind, message: "Wait", retryAfterMs: 600_000 },
		}));
		const { clock, engine, plan } = talker(script);
		const { runId, done } = await engine.start(plan);
		await clock.advance(3_000);
		await engine.pause(runId);
		expect((await done).view.status).toBe("paused");
	},
);

it("lets an agent finish before a pause if its worker stores no turns", async () => {
	const { clock, engine, finish, plan } = talker();
	const scripted = createScriptedWorker(() => clock.sleep(1_000).then(() => "ok"));
	const open = async (settings, { record, ...host }) =>
		Object.assign(await scripted.open(settings, host), { resume: undefined });
	const handle = await engine.start(plan, {}, { worker: { ...scripted, open } });
	await engine.pause(handle.runId);
	expect((await finish(handle)).view.status).toBe("completed");
});

it("carries a graph's conversation past a checkpoint", async () => {
	const { engine, finish } = talker(({ turn }) => ({ submit: turn }));
	const step = agent({ prompt: () => "Go" });
	const workflow = chain({ a: step, gate: checkpoint(), b: step });
	const { runId } = await finish(engine.start(workflow));
	expect((await finish(engine.answer(runId, workflow, {}))).view.finalOutput).toBe(2);
});

it("takes the thinking level in a model's name, also after an earlier resume set another", async () => {
	const scripted = createScriptedWorker(() => ({ failure: { kind: "auth", message: "No key." } }));
	async function check({ model, thinking }) {
		const [name, level = thinking] = model.split(":");
		return { model: name, thinking: level, priced: true };
	}
	const { engine, finish } = virtualEngine({ worker: { ...scripted, check } });
	const { runId } = await finish(engine.start(agents(1)));
	for (const model of ["a/one:high", "a/two:low", "a/three"])
		await finish(engine.resume(runId, agents(1), { model }));
	const levels = scripted.requests.map(({ settings }) => settings.thinking);
	expect(levels).toEqual([undefined, "high", "low", "low"]);
});

it("holds a request back only until its prefix is cached again, after a long silence", async () => {
	const { clock, engine, finish } = virtualEngine();
	const scripted = createScriptedWorker(() => clock.sleep(1_000).then(() => "ok"));
	const quote = { prefix: "shared", input: usage, likelyInput: usage, maxOutputTokens: 1 };
	const admit = (host) => () => host.admit({ ...quote, usdPerOutputToken: 0 });
	const open = (settings, host) => scripted.open(settings, { ...host, admit: admit(host) });
	async function execute(_task, attempt) {
		const agent = await attempt.openAgent({ settings: { cwd: "/" } });
		await agent.send({ text: "1" });
		const later = Date.UTC(2026, 0, 1, 1);
		await clock.sleep(later - clock.now());
		await agent.send({ text: "2" });
		return clock.now() - later;
	}
	const options = { worker: { ...scripted, open } };
	const { view } = await finish(engine.start(agents(2, { execute }), {}, options));
	expect(view.finalOutput).toEqual({ t0: 1_000, t1: 2_000 });
});
