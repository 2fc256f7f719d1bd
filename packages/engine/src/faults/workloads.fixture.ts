import { progress } from "../engine.fixture.ts";
import {
	action,
	agent,
	checkpoint,
	compute,
	createScriptedWorker,
	defineWorkflow,
	includeWorkflow,
	notify,
} from "../index.ts";
import { add, ask, keys, MODEL, program } from "../kernel/plan.fixture.ts";

export const SOAK = process.env.PIW_SOAK === "1";

/** Park and Miller's generator. Gives whole numbers below a bound. */
export function seeded(seed) {
	let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
	return (bound) => {
		state = (state * 48_271) % 2_147_483_647;
		return state % bound;
	};
}

export const echoWorker = () =>
	createScriptedWorker(({ text, step }) => ({
		text,
		submit: step && text.split("\n")[0],
		usage: { tokens: 1, costUsd: 0.01 },
	}));

// In both workloads, a task's result depends only on the seed and on the results before it.
// `work({runId, key})` is awaited each time that a task's code really runs.

/** A graph of every kind of node but shell, with loops, routed failures and an include. */
export function randomGraph(random, size, work) {
	const visit = (c, id) => c.state.steps.filter(({ nodeId }) => nodeId === id).length + 1;
	const did = async (c, id) => {
		await work({ runId: c.state.runId, key: `${id}#${visit(c, id)}` });
		return `${id} after ${c.state.steps.length}`;
	};
	const child = defineWorkflow({
		name: "child",
		startAt: "gate",
		nodes: { gate: checkpoint(), twice: compute({ run: ({ input }) => [input, input] }) },
		edges: [{ from: "gate", to: "twice" }],
		exits: { done: { from: "twice" } },
	});
	const nodes = { end: compute({ run: ({ outputs }) => Object.keys(outputs).sort() }) };
	const includes = {};
	const edges = [];
	const first = random(7);
	for (let index = 0; index < size; index++) {
		const id = `n${index}`;
		const next = index + 1 < size ? `n${index + 1}` : "end";
		const back = `n${index - random(Math.min(index + 1, 3))}`;
		const route = (on, cases) => ({ from: id, switch: { on, cases } });
		const publish = async (c) => {
			await c.publishUpdate(progress(index));
			return did(c, id);
		};
		const failOnce = async (c) => {
			await did(c, id);
			if (visit(c, id) === 1) throw new Error("The first visit fails");
		};
		const loop = async (c) => ({ said: await did(c, id), again: visit(c, id) === 1 });
		const [node, edge = { from: id, to: next }] = [
			[action({ run: publish })],
			[agent({ prompt: (c) => did(c, id) })],
			[notify({ message: (c) => did(c, id) })],
			[checkpoint()],
			[action({ run: failOnce }), route("$result.outcome", { ok: next, failed: id })],
			[compute({ run: loop }), route("$.again", { true: back, false: next })],
			[undefined, { from: `${id}.done`, to: next }],
		][index < 7 ? (first + index) % 7 : random(7)];
		if (node) nodes[id] = node;
		else includes[id] = includeWorkflow(child);
		edges.push(edge);
	}
	return defineWorkflow({ name: "random", startAt: "n0", maxSteps: 1_000, nodes, includes, edges });
}

/** A fan-out, a loop, a controller that adds and awaits tasks, a nested run and a timer. */
export function randomPlan(random, size, work) {
	const items = keys(size, "item").map((key, index) => ({
		key,
		dependsOn: index > 0 && random(3) === 0 ? [`item${random(index)}`] : [],
	}));
	const child = program({
		name: "child",
		start: () => keys(2, "inner").map((key) => add(key, { model: MODEL })),
		execute: (task, attempt, run) =>
			work({ runId: run.runId, key: task.key }).then(() => ask(task, attempt)),
	});
	return program({
		width: 1 + random(4),
		start: (_event, run) => [
			add("fan", { structural: true }),
			add("round1", { dependsOn: ["fan"] }),
			add("controller"),
			add("nest"),
			{ type: "timer", key: "bell", atMs: run.clock.now() + 50 },
		],
		ready({ task }, run) {
			if (task.key !== "fan") return [];
			if (run.task("item0")) return [{ type: "complete", key: "fan", output: null }];
			return items.map(({ key, dependsOn }) =>
				add(key, { parent: "fan", dependsOn, model: MODEL }),
			);
		},
		settled({ task }) {
			const round = Number(task.key.match(/^round(\d)$/)?.[1] ?? 3);
			if (round === 3) return [];
			return [
				add(`round${round + 1}`),
				{ type: "notify", key: task.key, kind: "progress", message: task.key },
			];
		},
		signal: ({ signal }, run) => signal.filter((key) => !run.task(key)).map((key) => add(key)),
		timer: () => [add("rung")],
		resume: () => [],
		async execute(task, attempt, run) {
			await work({ runId: run.runId, key: task.key });
			if (task.key === "nest") return (await attempt.runNested("child", child, null)).finalOutput;
			if (task.key !== "controller") return task.model ? ask(task, attempt) : task.key;
			await attempt.signalPlan(["x", "y"]);
			return (await attempt.waitFor(["x", "y"])).map(({ output }) => output);
		},
	});
}

/** What a user gets from the store's runs, without ids and times. */
export function resultsOf(engine) {
	const runs = engine.runs.list().toReversed();
	const { status, finalOutput, steps } = engine.runs.state(engine.runs.resolve("last"));
	const messages = engine.outbox.pending("c").map(({ message }) => message);
	return {
		statuses: [status, ...runs.map((run) => run.status)],
		finalOutput,
		steps: steps.map(({ nodeId, outcome, nodeType, output }) => [
			nodeId,
			outcome,
			nodeType !== "notify" && output,
		]),
		messages,
	};
}

/** Lists the tasks whose code ran without a recorded start, or after their result was stored. */
export function repeatWatch() {
	const faults = [];
	const runs = new Map();
	return {
		faults,
		saw(reader, { runId, key }) {
			const { status, attempts, history } = reader.task(runId, key);
			const count = (runs.get(`${runId} ${key}`) ?? 0) + 1;
			runs.set(`${runId} ${key}`, count);
			const finished = history.some(({ outcome }) => outcome === "completed");
			if (finished || count > attempts) faults.push(`${key} ran for time ${count} when ${status}`);
		},
	};
}
