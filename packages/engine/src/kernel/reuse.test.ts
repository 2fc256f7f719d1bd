import { describe, expect, it } from "vitest";
import { openEngine } from "../engine.fixture.ts";
import { add, keys, program } from "./plan.fixture.ts";

describe("reuse", () => {
	function hashed(hashes, ran) {
		return program({
			start: () => Object.keys(hashes).map((key) => add(key, { group: key })),
			ready: ({ task: { key } }) => [{ type: "hash", key, inputHash: hashes[key] }],
			execute(task, attempt) {
				attempt.saveArtifact("raw.md", task.key);
				return ran.push(task.key);
			},
		});
	}

	it("takes results and artifacts by key and hash, along the whole chain of reruns", async () => {
		const engine = openEngine();
		const ran = [];
		const first = await engine.run(hashed({ a: "1", b: "1" }, ran));
		const second = await engine.run(hashed({ c: "1", b: "2", a: "1" }, ran), {}, { rerun: first });
		const third = await engine.run(hashed({ b: "1", c: "1" }, ran), {}, { rerun: second });
		expect(ran).toEqual(["a", "b", "c", "b"]);
		expect(third.view).toMatchObject({ relation: "rerun", finalOutput: { b: 2, c: 3 } });
		expect(engine.runs.task(third.runId, "b")).toMatchObject({
			reused: true,
			attempts: 0,
			artifacts: { "raw.md": "b" },
		});
	});

	it("takes a nested run's results, unless the task around it is retried", async () => {
		const engine = openEngine();
		const ran = [];
		const outer = program({
			start: () => [add("nest")],
			execute: async ({ key }, attempt) =>
				(await attempt.runNested(key, hashed({ a: "1" }, ran), {})).finalOutput,
		});
		const { runId } = await engine.run(outer, {}, { rerun: await engine.run(outer) });
		expect(ran).toEqual(["a"]);
		await engine.run(outer, {}, { rerun: { runId, followUp: { action: "retry", task: "nest" } } });
		expect(ran).toEqual(["a", "a"]);
	});

	it("runs a forced group again, with the groups inside it", async () => {
		const engine = openEngine();
		const ran = [];
		const plan = hashed({ a: "1", "a.x": "1", ab: "1" }, ran);
		const { runId } = await engine.run(plan);
		await engine.run(plan, {}, { rerun: { runId, force: ["a"] } });
		expect(ran.slice(3)).toEqual(["a", "a.x"]);
	});

	it("does not bring back what an unfinished rerun was forced to redo", async () => {
		const engine = openEngine();
		const ran = [];
		const plan = hashed({ a: "1", b: "1" }, ran);
		const { runId } = await engine.run(plan);
		const forced = await engine.run(plan, {}, { rerun: { runId, force: ["a"] }, parked: true });
		await engine.run(plan, {}, { rerun: { runId: forced.runId } });
		expect(ran).toEqual(["a", "b", "a"]);
	});

	it("neither takes from a dry run nor gives to one", async () => {
		const engine = openEngine();
		const ran = [];
		const plan = hashed({ a: "1" }, ran);
		const dry = await engine.run(plan, {}, { dryRun: true });
		const real = await engine.run(plan, {}, { rerun: dry });
		await engine.run(plan, {}, { rerun: real, dryRun: true });
		expect(ran).toHaveLength(3);
	});

	it("redoes only the one failed task of a hundred", async () => {
		const engine = openEngine();
		const ran = [];
		const plan = program({
			start: () => keys(100).map((key) => add(key)),
			execute: ({ key }) => (ran.push(key) === 38 ? Promise.reject(new Error("Once")) : key),
		});
		const { runId, view } = await engine.run(plan);
		expect(view).toMatchObject({ status: "failed", counts: { completed: 99, failed: 1 } });
		await (await engine.resume(runId, plan)).done;
		expect(ran.slice(100)).toEqual(["t37"]);
		expect(engine.runs.task(runId, "t37").history).toMatchObject([
			{ outcome: "failed" },
			{ outcome: "completed" },
		]);
	});
});
