import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { setUpController } from "../dynamic/controller.fixture.ts";
import { decide, synthesize, work } from "../dynamic/decision/decisions.fixture.ts";
import { fanOut, single, spec } from "../project.fixture.ts";
import { earlyItems, items, setUp, sourcesIn } from "../run.fixture.ts";
import { cleanId } from "./keys.ts";

it("makes any item's id safe for a key", async () => {
	const property = fc.property(
		fc.string({ unit: fc.constantFrom(..."aZ9_.- /é😀\n"), maxLength: 90, size: "max" }),
		(id) => {
			const dashed = id
				.trim()
				.toLowerCase()
				.replaceAll(/[^a-z0-9_.-]+/g, "-");
			expect(cleanId(id)).toBe(dashed.replaceAll(/^-+|-+$/g, "").slice(0, 64));
		},
	);
	await fc.assert(property, { seed: 1, numRuns: 300 });
});

const FLOW = spec([single("plan"), fanOut("f", "plan")]);
const IDS = ["review-解析", "review-存储", "c++", "c#", "Makefile", "makefile"];

it("gives distinct items distinct tasks, which a rerun finds again", async () => {
	const id = fc.oneof(
		fc.constantFrom(...IDS, "item", "item-002", "解析", undefined),
		fc.nat(3).map((n) => "x".repeat(64) + n),
	);
	const lists = fc.uniqueArray(fc.record({ id, n: fc.nat(1) }), {
		minLength: 6,
		selector: JSON.stringify,
	});
	const property = fc.asyncProperty(lists, async (list) => {
		const flow = setUp(FLOW, { plan: { items: list } });
		const { runId, status } = await flow.run();
		expect([status, new Set(flow.asked()).size]).toEqual(["completed", list.length + 1]);
		await flow.rerun(runId);
		expect(flow.asked()).toEqual([]);
	});
	await fc.assert(property, { seed: 1, numRuns: 10 });
});

it("keeps the keys of early items, whatever their final order, and on a resume", async () => {
	const [first, second] = IDS;
	const from = { source: "plan", path: "$.items", streaming: { enabled: true } };
	const output = { partial: { paths: ["$.items"] } };
	const flow = setUp(spec([single("plan", { output }), fanOut("f", "plan", { from })]), {
		async plan({ say }) {
			say(earlyItems(items(second, first)));
			await vi.waitUntil(() => flow.asked().length === 3);
			return items(first, second);
		},
		"f.review": () => Promise.reject(new Error("Down.")),
	});
	const { runId } = await flow.run();
	expect(flow.asked()).toEqual([
		"plan.main",
		"f.review",
		expect.stringMatching(/^f\.review-\w{10}$/),
	]);
	delete flow.script["f.review"];
	expect([(await flow.resume(runId)).status, flow.asked()]).toEqual(["completed", ["f.review"]]);
	expect(flow.prompt("f.review")).toContain(second);
});

it("gives a controller's distinct ids distinct tasks, and finds each by its own id", async () => {
	const ids = [...IDS, "解析"];
	const flow = setUpController(
		`const ids = ${JSON.stringify(ids)};
		const made = await ctx.parallel([() => ask("last", { dependsOn: [ids[1]] }), ...ids.map((id) => () => ask(id))]);
		const found = await Promise.all(ids.map((id) => ctx.result(id)));
		return { made: made.slice(1).map(({ value }) => value.specId), found: found.map(({ specId }) => specId) };`,
	);
	const { runId, finalOutput } = await flow.run();
	expect([new Set(finalOutput.made).size, finalOutput.found]).toEqual([
		ids.length,
		finalOutput.made,
	]);
	expect(sourcesIn(flow.prompt("d.last"))).toEqual([finalOutput.made[1]]);
	await flow.rerun(runId);
	expect(flow.asked()).toEqual([]);
});

it("lets a planner use ids that differ only in another script", async () => {
	const [first, second] = IDS;
	const flow = setUpController("return ctx.dynamic.runDecisionLoop();", {
		script: {
			"d.decide-r0": decide(0, "continue", work(first), work(second)),
			"d.decide-r1": decide(1, "synthesize", synthesize),
		},
	});
	expect([(await flow.run()).status, flow.asked().length]).toEqual(["completed", 5]);
});
