import { createGate, hang } from "@piw/testing";
import { expect, it } from "vitest";
import { agentProgram, useClaude, useEngine } from "../conformance/engine.fixture.ts";

const keys = (count) => Array.from({ length: count }, (_, index) => `${index}`);
const say = (text) => ({ type: "text", text });

/** A model that honours its output limit and counts three characters to a token. */
async function onClaude(plan, thinking = "off") {
	const made = await useEngine("session");
	const billed = { usd: 0 };
	const bodies = await useClaude(made.box, async (body) => {
		const task = Number(body.messages[0].content[0].text);
		const turn = (body.messages.length + 1) / 2;
		const { wants, isLast, reports = true } = await plan(task, turn, body);
		const usage = {
			input_tokens: Math.ceil(JSON.stringify(body).length / 3),
			output_tokens: Math.min(wants, body.max_tokens),
		};
		billed.usd += (usage.input_tokens * 3 + usage.output_tokens * 15) / 1e6;
		const ls = { type: "tool_use", id: `c${turn}`, name: "ls", input: { limit: turn } };
		return {
			content: [isLast ? say("Done.") : ls],
			usage: reports ? usage : {},
			stop: wants > body.max_tokens ? "max_tokens" : undefined,
		};
	});
	const settings = { cwd: made.box.project, model: "claude/m", tools: ["ls"], thinking };
	return {
		...made,
		bodies,
		billed,
		program: (count) => agentProgram(settings, { keys: keys(count) }),
	};
}

it("holds uneven tasks under each cap, uses most of it, and loses nothing when it is raised", async () => {
	const turnsOf = (task) => (task % 5 === 3 ? 9 : 2);
	const { run, resume, bodies, billed, program } = await onClaude((task, turn) => ({
		wants: 200 + ((task * 7 + turn * 13) % 10) * 200,
		isLast: turn === turnsOf(task),
	}));
	const tasks = program(40);
	for (const [go, usd] of [
		[run, 1],
		[resume, 1.5],
	]) {
		const view = await go(tasks, { budget: { usd } });
		expect(view.reason.code).toBe("budget");
		expect(view.usage.costUsd).toBeCloseTo(billed.usd);
		expect(billed.usd).toBeLessThanOrEqual(usd);
		expect(billed.usd).toBeGreaterThan(0.8 * usd);
		expect(view.tasks.filter(({ status }) => status === "interrupted").length).toBeLessThan(5);
	}
	expect((await resume(tasks, { budget: { usd: 10 } })).status).toBe("completed");
	expect(bodies).toHaveLength(keys(40).reduce((sum, task) => sum + turnsOf(task), 0));
});

it("keeps a $3 run under a $10 cap 16 wide, and leaves its thinking alone", async () => {
	// No request is answered until 16 are open together.
	let [open, gate] = [0, createGate()];
	const { run, bodies, billed, program } = await onClaude(async (_task, turn) => {
		const { opened } = gate;
		if (++open % 16 === 0) [gate] = [createGate(), gate.open()];
		await opened;
		return { wants: 2_900, isLast: turn === 2 };
	}, "medium");
	expect((await run(program(32), { budget: { usd: 10 } })).status).toBe("completed");
	expect(billed.usd).toBeCloseTo(3, 0);
	expect(new Set(bodies.map(({ thinking }) => thinking.budget_tokens))).toEqual(new Set([8_192]));
});

it("books a reply that its lowered limit cut off, and asks again with full room", async () => {
	const { run, bodies, billed, program, turns } = await onClaude((task) => ({
		wants: task === 9 ? 50_000 : 10,
		isLast: true,
	}));
	const view = await run(program(16), { budget: { usd: 5 } });
	expect(view.finalOutput).toEqual(Array(16).fill("Done."));
	expect(view.usage.costUsd).toBeCloseTo(billed.usd);
	expect([bodies.length, bodies.at(-1).max_tokens]).toEqual([17, 64_000]);
	expect(turns("9").map(({ error, text }) => error ?? text)).toEqual([
		"9",
		expect.stringContaining("cut the reply off"),
		"Done.",
	]);
});

it("books an estimate where the provider reports no usage, so that the cap holds", async () => {
	const { run, billed, program } = await onClaude(() => ({
		wants: 2,
		isLast: true,
		reports: false,
	}));
	const view = await run(program(100), { budget: { usd: 0.1 } });
	expect(view).toMatchObject({ reason: { code: "budget" }, usage: { estimated: true } });
	expect(view.usage.costUsd).toBeGreaterThan(0.07);
	expect(billed.usd).toBeLessThanOrEqual(0.1);
});

it("books an estimate for a request that a stop cut off", async () => {
	const { run, engine, last, program, turns } = await onClaude(() =>
		engine.stop(last()).then(hang),
	);
	const { usage } = await run(program(1));
	expect(usage).toMatchObject({ costUsd: expect.closeTo(0.006, 2), estimated: true });
	expect(turns("0").at(-1)).toMatchObject({ error: "The request was cut short.", usage });
});
