import {
	createScriptedWorker,
	createVirtualClock,
	PROGRESS_SCHEMA,
	WorkflowEngine,
} from "@piw/engine";
import { describe, expect, it } from "vitest";
import { monitor } from "../builtins.ts";
import { messagesOf, useProject } from "../lib/project.fixture.ts";

const MINUTE = 60_000;
const task = "Watch the import";
const wait = { submit: { route: "wait", report: "Going." } };
const stop = { submit: { route: "stop", report: "Done." } };
const act = { submit: { route: "act", report: "It died.", action: "Restart it" } };

function setUp(script) {
	const project = useProject();
	const clock = createVirtualClock();
	const worker = createScriptedWorker((request) => script(request, worker.requests.length));
	const open = () => project.open({ clock, worker });
	const run = async (input) => {
		const engine = open();
		const result = await clock.runUntil(engine.run(monitor, input));
		return { ...result, messages: messagesOf(engine, result.runId) };
	};
	return { clock, worker, open, run };
}

describe("monitor", () => {
	it("takes a route in any case and a report that is too long, with no second request", async () => {
		const { worker, run } = setUp(() => ({
			submit: { route: "Stop", report: "So. ".repeat(2000) },
		}));
		const { view } = await run({ task });
		expect(view.finalOutput).toMatchObject({
			reason: "stopped",
			report: `${"So. ".repeat(1000)}…`,
		});
		expect(worker.requests).toHaveLength(1);
	});

	it("reports each check with a measured ETA, and ends when the model says stop", async () => {
		const { worker, run } = setUp(async (request, n) => {
			const status = n === 3 ? "completed" : "running";
			const data = {
				schema: PROGRESS_SCHEMA,
				status,
				completed: n * 300,
				total: 900,
				unit: "rows",
			};
			await request.update({ type: "progress", key: "import", data });
			return n === 3 ? stop : wait;
		});
		const { view, messages } = await run({ task, stopWhen: "All rows are in" });
		expect(view.finalOutput).toEqual({ reason: "stopped", checks: 3, report: "Done." });
		expect(messages.map(({ kind }) => kind)).toEqual(["progress", "progress", "final"]);
		expect(messages[1].message).toMatch(
			/^Check 2: Going.\nProgress: import +600\/900 rows +ETA 30m/,
		);
		expect(messages[1].message).toMatch(/Next check: 30 min$/);
		for (const part of [task, "All rows are in", "check 2 of", "you reported: Going.", '"import"'])
			expect(worker.requests[1].text).toContain(part);
	});

	it("waits only for what is left after a restart, and publishes its schedule", async () => {
		const { clock, worker, open } = setUp((_, n) => (n === 1 ? wait : stop));
		const first = open();
		const { runId } = await first.start(monitor, { task });
		await clock.advance(10 * MINUTE);
		await first.close();
		await clock.advance(5 * MINUTE);

		const second = open();
		const { done } = await second.resume(runId, monitor);
		await clock.advance(15 * MINUTE - 1);
		expect(worker.requests).toHaveLength(1);
		expect(second.runs.view(runId).updates).toMatchObject([
			{
				type: "monitor.schedule",
				key: "next-check",
				data: {
					schema: "pi-workflows.monitor-schedule.v1",
					lastCheckAt: "2026-01-01T00:00:00.000Z",
					nextCheckAt: "2026-01-01T00:30:00.000Z",
					everyMinutes: 30,
				},
			},
		]);
		await clock.advance(1);
		expect((await done).view.status).toBe("completed");
		expect(messagesOf(second, runId)).toHaveLength(2);
	});

	it("checks once after a long sleep", async () => {
		const { clock, worker, open } = setUp(() => wait);
		await open().start(monitor, { task });
		await clock.advance(MINUTE);
		await clock.jump(600 * MINUTE);
		await clock.advance(29 * MINUTE);
		expect(worker.requests).toHaveLength(2);
	});

	it("announces an action, takes it, and checks again at once", async () => {
		const replies = [act, { submit: { done: true, report: "New pid 7" } }, stop];
		const { worker, run } = setUp((_, n) => replies[n - 1]);
		const { view, messages } = await run({ task });
		expect(messages[0].message).toBe("Check 1: It died.\nActing now: Restart it");
		expect(worker.requests[1].text).toContain("<action>\nRestart it\n</action>");
		expect(worker.requests[2].text).toContain("New pid 7");
		expect(view.updatedAt).toBe(view.createdAt);
	});

	it("sends back an action that is unnamed, or the fourth in a row", async () => {
		const refusals = [];
		const { run } = setUp(async ({ step, callTool }, n) => {
			const { nodeId, attemptId } = step.contract;
			if (nodeId === "act") return { submit: { done: false } };
			const output = n === 1 ? { ...act.submit, action: null } : act.submit;
			const result = await callTool("workflow", {
				action: "submit",
				step: nodeId,
				attempt: attemptId,
				output,
			});
			if (!result.isError) return "";
			refusals.push(result.text);
			return n === 1 ? act : stop;
		});
		expect((await run({ task })).view.finalOutput).toMatchObject({ checks: 4 });
		expect(refusals).toEqual([
			expect.stringContaining("action is required"),
			expect.stringContaining("after 3 actions in a row"),
		]);
	});

	it("goes on after a check that hangs", async () => {
		const { run } = setUp((_, n) => (n === 2 ? new Promise(() => {}) : n === 1 ? wait : stop));
		const { view, messages } = await run({ task });
		expect(messages[1].message).toContain("Check 2: This check ran out of time");
		expect(view.finalOutput).toMatchObject({ checks: 3 });
	});

	it("makes all 1,000 checks within its step limit, and says why it stopped", async () => {
		const clock = createVirtualClock();
		const engine = new WorkflowEngine({
			storePath: ":memory:",
			clock,
			worker: createScriptedWorker(() => wait),
		});
		const { runId, view } = await clock.runUntil(engine.run(monitor, { task, everyMinutes: 1 }));
		expect(view.finalOutput).toEqual({ reason: "max_checks", checks: 1_000, report: "Going." });
		expect(messagesOf(engine, runId).at(-1).message).toContain("maxChecks");
		await engine.close();
	});

	it.each([
		[{}, "task is required"],
		[{ task: " " }, "task must not be blank"],
		[{ task, everyMinutes: 0.5 }, "everyMinutes must be a number from 1 to 1440"],
		[{ task, maxChecks: 1_001 }, "maxChecks must be a number from 1 to 1000"],
		[{ task, every: 5 }, "every is not a known field"],
	])("refuses the input %j", async (input, message) => {
		const { open } = setUp(() => stop);
		await expect(open().start(monitor, input)).rejects.toThrow(message);
	});

	it("pauses in mid-wait without waiting, and checks as soon as it is resumed", async () => {
		const { clock, open } = setUp((_, n) => (n === 1 ? wait : stop));
		const engine = open();
		const { runId, done } = await engine.start(monitor, { task });
		await expect.poll(() => engine.runs.view(runId).updates).toHaveLength(1);
		const pausedAt = clock.now();
		await engine.pause(runId);
		expect((await done).view.status).toBe("paused");
		expect((await (await engine.resume(runId, monitor)).done).view.status).toBe("completed");
		expect(clock.now()).toBe(pausedAt);
	});
});
