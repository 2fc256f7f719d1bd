import { describe, expect, it } from "vitest";
import { Answer } from "../agents/answer.ts";
import {
	chain,
	openEngine,
	scratchStore,
	statuses,
	until,
	virtualEngine,
} from "../engine.fixture.ts";
import { carryOn, crashAtEveryCommit } from "../faults/crash.fixture.ts";
import { agent, compute, createScriptedWorker, defineWorkflow } from "../index.ts";
import { add, agents, ask, MODEL, program } from "./plan.fixture.ts";

const say = (task, text) => ({ action: "steer", task, text });

/** A model that echoes each message, once the test lets its task's request through. */
function heldModel() {
	const open = [];
	const worker = createScriptedWorker(
		({ text, taskId }) => new Promise((resolve) => open.push({ taskId, text, resolve })),
	);
	return {
		worker,
		texts: () => worker.requests.map(({ text }) => text),
		requested: (count) => until(() => open.length >= count),
		async reply(number, reply) {
			await until(() => open.length >= number);
			open[number - 1].resolve(reply ?? open[number - 1].text);
		},
	};
}

/** Asks its key as the question, and gives what it was told. */
const asking = () =>
	createScriptedWorker(
		async ({ text, callTool }) =>
			(await callTool("ask", { question: text, choices: ["Tabs", "Spaces"] })).text,
	);

describe("a message", () => {
	it("that arrives during the last reply, from another engine, gets a new answer", async () => {
		const storePath = scratchStore();
		const model = heldModel();
		const engine = openEngine({ storePath, worker: model.worker });
		const { runId, done } = await engine.start(agents(1));
		await model.requested(1);
		expect(await openEngine({ storePath }).steer(runId, say("t0", "Use tabs."))).toBe(true);
		expect(engine.runs.task(runId, "t0").unheard).toMatchObject([{ text: "Use tabs." }]);
		await model.reply(1, "Spaces.");
		await model.reply(2, "Tabs.");
		expect((await done).view.finalOutput).toEqual({ t0: "Tabs." });
		expect(model.texts()[1]).toMatch(/^A message from the user:\nUse tabs\./);
		expect(engine.runs.turns(runId, "t0")[2]).toMatchObject({
			interjected: true,
			messages: [{ text: "Use tabs.", by: "person" }],
		});
	});

	it("to a group reaches its running tasks and those yet to start, once each", async () => {
		const model = heldModel();
		const engine = openEngine({ worker: model.worker });
		const { runId, done } = await engine.start(agents(3, { width: 1 }));
		await model.reply(1);
		await model.requested(2);
		await engine.steer(
			runId,
			{ action: "steer", group: "work", text: "Be brief." },
			{ by: "model" },
		);
		for (const number of [2, 3, 4]) await model.reply(number);
		await done;
		const heard = "A message from the user's assistant:\nBe brief.";
		expect(model.texts()).toEqual(["t0", "t1", expect.stringContaining(heard), `t2\n\n${heard}`]);
	});

	it("is refused if the answer that was being judged is accepted, and heard if it is not", async () => {
		for (const isRepaired of [false, true]) {
			const judged = Promise.withResolvers();
			let isJudging = false;
			const engine = openEngine({ worker: createScriptedWorker(({ text }) => text) });
			async function execute(_task, attempt) {
				const { send } = await attempt.openAgent({ settings: { cwd: "/" } });
				const { text } = await send({ text: "Go." });
				isJudging = true;
				await judged.promise;
				return isRepaired ? (await send({ text: "Again." })).text : text;
			}
			const { runId, done } = await engine.start(agents(1, { execute }));
			await until(() => isJudging);
			const steered = engine.steer(runId, say("t0", "Use tabs."));
			await new Promise((resolve) => setTimeout(resolve, 10));
			judged.resolve();
			expect(await steered).toBe(isRepaired);
			expect((await done).view.finalOutput.t0.includes("Use tabs.")).toBe(isRepaired);
		}
	});

	it("is refused between a submitted answer and the end of its task, as while a worktree is saved", async () => {
		const saved = Promise.withResolvers();
		let isSaving = false;
		const worker = createScriptedWorker(
			async ({ callTool }) => (await callTool("submit", {})).text,
		);
		const engine = openEngine({ worker });
		async function execute(_task, attempt) {
			const answer = new Answer(attempt, { readSubmitted: async (output) => output });
			const submit = async () => ({ text: await answer.submit("Spaces."), terminate: true });
			const tools = [{ name: "submit", description: "", parameters: {}, execute: submit }];
			const opened = await attempt.openAgent({ settings: { cwd: "/" }, tools });
			const output = await answer.obtain(opened, { text: "Go." });
			isSaving = true;
			await saved.promise;
			return output;
		}
		const { runId } = await engine.start(agents(1, { execute }));
		await until(() => isSaving);
		const steered = engine.steer(runId, say("t0", "Use tabs."));
		await new Promise((resolve) => setTimeout(resolve, 10));
		saved.resolve();
		expect(await steered).toBe(false);
	});

	it.each([
		["a reply", (text) => text],
		["a submission", (text) => ({ submit: text })],
	])("to a group reaches a task that is still saving %s", async (_kind, replyTo) => {
		const saved = Promise.withResolvers();
		let isSaving = false;
		const worker = createScriptedWorker(({ text }) => replyTo(text));
		const engine = openEngine({ worker });
		async function execute(_task, attempt) {
			const answer = new Answer(attempt, {
				readReply: (value) => ({ value }),
				readSubmitted: async (output) => output,
			});
			const submit = async ({ output }) => ({ text: await answer.submit(output) });
			const tools = [{ name: "workflow", execute: submit }];
			const opened = await attempt.openAgent({ settings: { cwd: "/" }, tools });
			const output = await answer.obtain(opened, { text: "Go." });
			isSaving = true;
			await saved.promise;
			return output;
		}
		const { runId, done } = await engine.start(agents(1, { execute }));
		await until(() => isSaving);
		await engine.steer(runId, { action: "steer", group: "work", text: "Use tabs." });
		saved.resolve();
		expect((await done).view.finalOutput.t0).toContain("Use tabs.");
		expect(worker.requests).toHaveLength(2);
	});

	it("to a graph's node reaches the step whose worktree is being saved, in its shared conversation", async () => {
		const saved = Promise.withResolvers();
		let isSaving = false;
		async function run(_attempt, work) {
			const output = await work({ settings: { cwd: "/" } });
			isSaving = true;
			return saved.promise.then(() => output);
		}
		const worker = createScriptedWorker(({ turn }) => ({ submit: turn }));
		const engine = openEngine({ worker });
		const step = agent({ prompt: () => "Go." });
		const workflow = { ...chain({ a: step, b: step }), worktree: true };
		const worktrees = async () => ({ run, async close() {} });
		const { runId, done } = await engine.start(workflow, {}, { worktrees });
		await until(() => isSaving);
		await engine.steer(runId, { action: "steer", group: "a", text: "Use tabs." });
		saved.resolve();
		expect((await done).state.outputs).toEqual({ a: 2, b: 3 });
		expect(worker.requests[1].text).toContain("Use tabs.");
	});

	it("keeps a graph's step from being submitted unread", async () => {
		const model = heldModel();
		const engine = openEngine({ worker: model.worker });
		const { runId, done } = await engine.start(chain({ fix: agent({ prompt: () => "Fix it." }) }));
		await model.requested(1);
		await engine.steer(runId, say("fix#1", "Use tabs."));
		await model.reply(1, { submit: "spaces" });
		await model.reply(2, { submit: "tabs" });
		expect((await done).view.finalOutput).toBe("tabs");
	});

	it("is delivered once, and a question answered once, wherever the owner dies", async () => {
		const crashes = await crashAtEveryCommit(() => {
			const worker = createScriptedWorker(async ({ text, turn, callTool }) =>
				text.startsWith("t1") ? (await callTool("ask", { question: "Which?" })).text : `${turn}`,
			);
			return {
				options: { worker },
				async drive(engine) {
					if (engine.runs.list().length === 0) {
						await engine.run(agents(3), {}, { parked: true, questions: true });
					}
					const runId = engine.runs.resolve("last");
					const { status, unheard } = engine.runs.task(runId, "t0");
					if (status === "pending" && !unheard && engine.runs.turns(runId, "t0").length === 0) {
						await engine.steer(runId, say("t0", "Use tabs."));
						await engine.steer(runId, { action: "skip", task: "t2" });
					}
					while (engine.runs.summary(runId).status !== "completed") {
						const { questions = [] } = engine.runs.view(runId);
						for (const { id } of questions) await engine.reply(runId, id, "That.");
						await (await carryOn(engine, agents(3))).done;
					}
				},
				outcome(engine) {
					const runId = engine.runs.resolve("last");
					const types = engine.runs.events(runId).map(({ type }) => type);
					return {
						view: statuses(engine.runs.view(runId)),
						output: engine.runs.view(runId).finalOutput.t1,
						heard: engine.runs.turns(runId, "t0").flatMap(({ messages = [] }) => messages).length,
						events: types.filter((type) => /^(steering|question)/.test(type)),
					};
				},
			};
		});
		expect(crashes).toBeGreaterThan(10);
	});
});

describe("skip and retry", () => {
	it("are never what a misspelt action or a group's name comes to", async () => {
		const model = heldModel();
		const engine = openEngine({ worker: model.worker });
		const { runId } = await engine.start(agents(1));
		await model.requested(1);
		for (const steering of [
			{ action: "message", task: "t0", text: "Use tabs." },
			{ action: "skip", group: "work" },
		]) {
			await expect(engine.steer(runId, steering)).rejects.toMatchObject({ code: "invalid_input" });
		}
	});

	it("abort a running task, and a skip outlasts a resume", async () => {
		const model = heldModel();
		const engine = openEngine({ worker: model.worker });
		const resume = (_event, run) => [...run.tasks()].map(({ key }) => ({ type: "retry", key }));
		const work = agents(2, { resume });
		const { runId } = await engine.start(work);
		await model.requested(2);
		await engine.steer(runId, { action: "skip", task: "t0" });
		await engine.steer(runId, { action: "retry", task: "t1", text: "Start with the tests." });
		await model.requested(3);
		expect(model.worker.requests.map(({ signal }) => signal.aborted)).toEqual([true, true, false]);
		expect(model.texts()[2]).toBe("t1\n\nA message from the user:\nStart with the tests.");
		await engine.stop(runId);
		const { done } = await engine.resume(runId, work);
		await model.reply(4, "Done.");
		expect(statuses((await done).view)).toEqual({ t0: "skipped", t1: "completed" });
		expect(await engine.steer(runId, { action: "skip", task: "t1" })).toBe(false);
	});

	it("keep the order of a skipped task's neighbours", async () => {
		const model = heldModel();
		const engine = openEngine({ worker: model.worker });
		const task = (key, ...dependsOn) => add(key, { model: MODEL, dependsOn });
		const start = () => [task("a"), task("b", "a"), task("c", "b")];
		const { runId, done } = await engine.start(program({ start, execute: ask }));
		await engine.steer(runId, { action: "skip", task: "b" });
		expect(statuses(engine.runs.view(runId))).toEqual({ a: "running", b: "skipped", c: "pending" });
		for (const number of [1, 2]) await model.reply(number);
		expect((await done).view.finalOutput).toEqual({ a: "a", c: "c" });
	});

	it("take a graph past a step, and fail the run unless it routes on that", async () => {
		const nodes = { fix: agent({ prompt: () => "Fix it." }), tell: compute({ run: () => "told" }) };
		const routed = { from: "fix", switch: { on: "$result.outcome", cases: { skipped: "tell" } } };
		for (const [edge, status] of [
			[{ from: "fix", to: "tell" }, "failed"],
			[routed, "completed"],
		]) {
			const engine = openEngine({ worker: heldModel().worker });
			const graph = defineWorkflow({ name: "g", startAt: "fix", nodes, edges: [edge] });
			const { runId, done } = await engine.start(graph);
			await engine.steer(runId, { action: "skip", task: "fix#1" });
			expect((await done).view).toMatchObject({ status, finalOutput: "told" });
		}
	});

	it("leave a task that has no agent to a person", async () => {
		const engine = openEngine();
		const { runId } = await engine.start(
			program({ start: () => [add("tests")] }),
			{},
			{ parked: true },
		);
		const skip = engine.steer(runId, { action: "skip", task: "tests" }, { by: "model" });
		await expect(skip).rejects.toMatchObject({ code: "human_required" });
		await expect(engine.steer(runId, say("tests", "Hello."))).rejects.toThrow("has no agent");
	});
});

describe("a question", () => {
	it("frees its task's slot and stops its deadline", async () => {
		const { clock, engine } = virtualEngine({
			worker: createScriptedWorker(async ({ text, callTool }) =>
				text === "t0"
					? (await callTool("ask", { question: "Which?" })).text
					: new Promise((resolve) => clock.after(60_000, () => resolve("Slow."))),
			),
		});
		const start = () => [
			add("t0", { model: MODEL, timeoutMs: 1_000 }),
			add("t1", { model: MODEL }),
		];
		const work = program({ width: 1, start, execute: ask });
		const { runId, done } = await engine.start(work, {}, { questions: true });
		await until(() => engine.runs.task(runId, "t1").status === "running");
		await clock.advance(30_000);
		const view = engine.runs.view(runId);
		expect([statuses(view), view.counts.running]).toEqual([{ t0: "blocked", t1: "running" }, 1]);
		expect(engine.runs.list()).toMatchObject([{ asking: 1, counts: { running: 1 } }]);
		expect(engine.runs.notices(0)).toMatchObject([{ event: "question", counts: { running: 1 } }]);
		await engine.reply(runId, view.questions[0].id, "That.");
		const { finalOutput } = (await clock.runUntil(done)).view;
		expect(finalOutput).toEqual({ t0: "The answer from the user:\nThat.", t1: "Slow." });
	});

	it("leaves the wait for its answer out of this run's forecast, and of later ones", async () => {
		const worker = createScriptedWorker(async ({ text, callTool }) => {
			if (text !== "t0") return new Promise(() => {});
			await callTool("ask", { question: "Which?" });
			return new Promise((resolve) => clock.after(1_000, () => resolve("Done.")));
		});
		const { clock, engine } = virtualEngine({ worker });
		const { runId } = await engine.start(agents(2), {}, { questions: true });
		await until(() => engine.runs.questions(runId).length > 0);
		await clock.advance(3_600_000);
		await engine.reply(runId, engine.runs.questions(runId)[0].id, "That.");
		await until(() => engine.runs.task(runId, "t0").waitedMs);
		await clock.advance(1_000);
		await until(() => engine.runs.task(runId, "t0").status === "completed");
		await engine.stop(runId);
		const later = await engine.start(agents(2), {}, { questions: true });
		await engine.stop(later.runId);
		for (const id of [runId, later.runId])
			expect(engine.runs.view(id).forecast.remainingMedianMs).toBeLessThan(10_000);
	});

	it("blocks the run, and only the answered one of many tasks starts again", async () => {
		const storePath = scratchStore();
		const worker = asking();
		const first = openEngine({ storePath, worker });
		const { runId, view } = await first.run(agents(40), {}, { questions: true });
		expect([view.status, view.reason.code, view.questions.length]).toEqual([
			"blocked",
			"question",
			40,
		]);
		await first.close();

		const later = openEngine({ storePath, worker });
		const { id } = view.questions[30];
		expect(await later.reply(runId, id, "2")).toEqual({ text: "Spaces", by: "person" });
		await expect(later.reply(runId, id, "1")).rejects.toThrow("no longer waits");
		const again = (await (await later.resume(runId, agents(40))).done).view;
		expect([again.status, again.questions.length, worker.requests.length]).toEqual([
			"blocked",
			39,
			41,
		]);

		const rest = (await (await later.resume(runId, agents(40), { questions: false })).done).view;
		expect(rest.finalOutput.t30).toContain("Spaces");
		expect(rest.finalOutput.t0).toContain("state your assumption");
	});

	it("of a nested run blocks the family only once its other work is done", async () => {
		const { clock, engine } = virtualEngine({ worker: asking() });
		const outer = program({
			start: () => [add("inner", { structural: true }), add("slow")],
			execute: async ({ key }, attempt) =>
				key === "slow"
					? new Promise((resolve) => clock.after(60_000, () => resolve("Slow.")))
					: (await attempt.runNested(key, agents(1), {})).finalOutput,
		});
		const { runId, done } = await engine.start(outer, {}, { questions: true });
		const { view } = await clock.runUntil(done);
		expect([view.status, statuses(view).slow]).toEqual(["blocked", "completed"]);
		expect(engine.runs.summary(view.questions[0].runId).status).toBe("blocked");
		await engine.reply(runId, view.questions[0].id, "tabs");
		const ended = await clock.runUntil((await engine.resume(runId, outer)).done);
		expect(ended.view.finalOutput.inner.t0).toContain("Tabs");
	});

	it("that is for a person refuses a model, and any answer but its choices", async () => {
		const engine = openEngine();
		const question = { kind: "guard", text: "Delete?", choices: ["no", "yes"], onlyChoices: true };
		const work = program({
			start: () => [add("a")],
			execute: (_task, attempt) => attempt.ask(question),
		});
		const { runId, view } = await engine.run(work, {}, { questions: true });
		const { id } = view.questions[0];
		await expect(engine.reply(runId, id, "yes", { by: "model" })).rejects.toMatchObject({
			code: "human_required",
		});
		await expect(engine.reply(runId, id, "sure")).rejects.toThrow("one of: no, yes");
		await engine.reply(runId, id, " Y ");
		const { finalOutput } = (await (await engine.resume(runId, work)).done).view;
		expect(finalOutput).toEqual({ a: { text: "yes", by: "person" } });
	});
});

describe("a follow-up", () => {
	it("of a graph's step keeps the steps before it, and takes those after it again", async () => {
		const worker = createScriptedWorker(({ text }) => ({
			submit: text.includes("Use tabs.") ? "tabs" : "spaces",
		}));
		const engine = openEngine({ worker });
		const graph = chain({
			plan: agent({ prompt: () => "Plan." }),
			fix: agent({ prompt: () => "Fix." }),
			tell: compute({ run: ({ outputs }) => `${outputs.plan}, then ${outputs.fix}` }),
		});
		const { runId } = await engine.run(graph);
		const { view } = await engine.run(
			graph,
			{},
			{ rerun: { runId, followUp: say("fix#1", "Use tabs.") } },
		);
		expect([view.finalOutput, worker.requests.map(({ turn }) => turn)]).toEqual([
			"spaces, then tabs",
			[1, 2, 3],
		]);
	});
});
