import { join } from "node:path";
import { createVirtualClock, type Program, WorkflowEngine } from "@piw/engine";
import { createGate, inOrder, MODELS } from "@piw/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { useWorker } from "./conformance/harness.fixture.ts";
import { createWorker } from "./index.ts";

/** Asks `count` agents one question each, 16 at a time. */
function fanOut(count: number): Program {
	const keys = Array.from({ length: count }, (_, n) => `ask.${n}`);
	const outline = { width: 16, groups: [{ id: "ask", kind: "foreach" }], edges: [] };
	return {
		name: "fan-out",
		kind: "stages",
		async createPlan({ run, checkAgent }) {
			const settings = { cwd: run.cwd };
			const { model } = await checkAgent(settings);
			const tasks = keys.map((key) => ({ type: "add", task: { key, group: "ask", model } }));
			return {
				on({ type }) {
					if (type === "start") return [{ type: "outline", outline }, ...tasks];
					if (type !== "idle") return [];
					const done = keys.every((key) => run.task(key).status === "completed");
					return [{ type: "end", status: done ? "completed" : "failed" }];
				},
				async execute({ key }, attempt) {
					return (await (await attempt.openAgent({ settings })).send({ text: key })).text;
				},
			};
		},
	};
}

async function useEngine(script, clock) {
	const { box, worker, requests } = await useWorker("session", { script });
	const engine = new WorkflowEngine({
		worker,
		clock,
		cwd: box.project,
		storePath: join(box.root, "s.sqlite"),
	});
	onTestFinished(() => engine.close());
	return { engine, requests };
}

describe("a worker under the engine", () => {
	it("refills a freed slot at once, on a clock that never moves", async () => {
		const rest = createGate();
		const { engine, requests } = await useEngine(async ({ index }) => {
			if (index === 19) rest.open();
			if (index < 15) await rest.opened;
			return "ok";
		}, createVirtualClock());
		expect((await engine.run(fanOut(20))).view.status).toBe("completed");
		expect(requests).toHaveLength(20);
	});

	it("goes on after a throttled request, and pauses on a bad key", async () => {
		const { engine } = await useEngine(
			inOrder({ status: 429, headers: { "retry-after": "0" } }, "ok", { status: 401 }),
		);
		expect((await engine.run(fanOut(1))).view.status).toBe("completed");
		expect((await engine.run(fanOut(1))).view).toMatchObject({
			status: "paused",
			reason: { code: "auth", message: expect.stringContaining(MODELS.priced) },
		});
	});
});

it("names the workers when given another name", () => {
	expect(() => createWorker("thread", { projectDir: "." })).toThrow(
		"session, process, pi-subagent",
	);
});
