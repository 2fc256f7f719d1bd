import { expect, it } from "vitest";
import { chain, openEngine, progress } from "../../engine.fixture.ts";
import {
	action,
	createVirtualClock,
	type Plan,
	type Program,
	type VirtualClock,
} from "../../internal.ts";
import { markExpanded } from "../view.ts";

const MINUTE = 60_000;

/** A one-minute `plan`, then a fan-out of eight one-minute tasks, four at a time. */
function fanOut(clock: VirtualClock): Program {
	const outline = {
		width: 4,
		groups: [
			{ id: "plan", kind: "single" },
			{ id: "scan", kind: "foreach", grows: "unknown" as const },
		],
		edges: [{ from: "plan", to: "scan", kind: "data" as const }],
	};
	return {
		name: "fan-out",
		kind: "stages",
		createPlan: async ({ run }): Promise<Plan> => ({
			on(event) {
				if (event.type === "idle") return [{ type: "end", status: "completed" }];
				if (event.type === "start") {
					return [
						{ type: "outline", outline },
						{ type: "add", task: { key: "plan", group: "plan" } },
						{
							type: "add",
							task: { key: "scan", group: "scan", structural: true, dependsOn: ["plan"] },
						},
					];
				}
				if (event.type !== "ready" || event.task.key !== "scan") return [];
				if (run.task("scan.0")) return [{ type: "complete", key: "scan", output: null }];
				return Array.from({ length: 8 }, (_, i) => ({
					type: "add",
					task: { key: `scan.${i}`, group: "scan", parent: "scan" },
				}));
			},
			execute: () => clock.sleep(MINUTE).then(() => null),
		}),
	};
}

function setUp() {
	const clock = createVirtualClock();
	const engine = openEngine({ clock });
	const minutes = (forecast?: { remainingMedianMs?: number }) =>
		Math.round((forecast?.remainingMedianMs ?? NaN) / MINUTE);
	return { clock, engine, minutes, program: fanOut(clock) };
}

it("forecasts a first run once its fan-out has a size, and learns nothing from a dry run", async () => {
	const { clock, engine, minutes, program } = setUp();
	const dry = await engine.start(program, {}, { dryRun: true });
	expect(engine.runs.view(dry.runId).forecast).toBeUndefined();
	await clock.runUntil(dry.done);

	const { runId, done } = await engine.start(program);
	expect(engine.runs.view(runId).forecast?.unavailableReason).toBe(
		"the size of scan is not known yet",
	);
	await clock.advance(2 * MINUTE);
	const { forecast } = engine.runs.view(runId);
	expect([minutes(forecast), forecast?.basis]).toEqual([1, "4 tasks of this run"]);
	expect((await clock.runUntil(done)).view.forecast).toBeUndefined();
});

it("forecasts a later run from its start, and previews the work of a rerun", async () => {
	const { clock, engine, minutes, program } = setUp();
	for (let run = 0; run < 3; run++) await clock.runUntil(engine.run(program));
	const last = engine.runs.resolve("last");
	const { runId } = await engine.start(program);
	expect(engine.runs.view(runId).forecast?.basis).toContain("is taken from 3 earlier runs");

	const reused = { group: "plan", action: "reuse" } as const;
	const scans = Array.from({ length: 20 }, () => ({ group: "scan", action: "run" }) as const);
	expect(minutes(engine.runs.forecast(last, [reused, ...scans], { rerun: true }))).toBe(5);
	expect(minutes(engine.runs.forecast(last, [reused]))).toBe(0);
	const open = engine.runs.forecast(last, [{ group: "scan", action: "unknown", unexpanded: true }]);
	expect(open.basis).toContain("the size of scan is not known yet");
});

it("forecasts a graph from its earlier runs", async () => {
	const { clock, engine, minutes } = setUp();
	const step = action({ run: () => clock.sleep(2 * MINUTE).then(() => null) });
	const workflow = chain({ a: step, b: step, c: step });
	for (let run = 0; run < 5; run++) await clock.runUntil(engine.run(workflow));
	const { runId } = await engine.start(workflow);
	await clock.advance(3 * MINUTE);
	expect(minutes(engine.runs.view(runId).forecast)).toBe(3);
});

/** Gets through as many rows as `size` gives for its input, at one a minute. */
const measuring = (clock, size) =>
	chain({
		work: action({
			timeoutMs: null,
			async run({ input, publishUpdate }) {
				for (let row = 0; row < size(input); row++) {
					await publishUpdate(progress(row, size(input)));
					await clock.sleep(MINUTE);
				}
			},
		}),
	});

it("learns from a graph that reported progress only if it had the same input", async () => {
	const { clock, engine, minutes } = setUp();
	const workflow = measuring(clock, ({ rows }) => rows);
	for (let run = 0; run < 5; run++) await clock.runUntil(engine.run(workflow, { rows: 3 }));
	const forecast = async (input) =>
		engine.runs.view((await engine.start(workflow, input)).runId).forecast;
	expect(minutes(await forecast({ rows: 3 }))).toBe(3);
	expect((await forecast({ rows: 360 })).unavailableReason).toContain("nothing like work");
});

it("never forecasts an end before that of a progress track", async () => {
	const { clock, engine, minutes } = setUp();
	let rows = 3;
	const workflow = measuring(clock, () => rows);
	await clock.runUntil(engine.run(workflow));
	rows = 360;
	const { runId } = await engine.start(workflow);
	await clock.advance(10 * MINUTE);
	const { forecast } = engine.runs.view(runId);
	expect(minutes(forecast)).toBe(350);
	expect(forecast.remainingLowMs).toBe(350 * MINUTE);
	expect(forecast.basis).toContain("raised to the ETA of overall");
});

it("counts a controller's group as open until the controller ends", () => {
	const outline = {
		width: 1,
		groups: [{ id: "a", kind: "dynamic", grows: "unknown" as const }],
		edges: [],
	};
	const lead = {
		taskId: "task-1",
		key: "a.controller",
		group: "a",
		attempts: 1,
		usage: { tokens: 0, costUsd: 0 },
	};
	expect(markExpanded(outline, [{ ...lead, status: "running" }]).groups[0]?.grows).toBe("unknown");
	expect(markExpanded(outline, [{ ...lead, status: "completed" }]).groups[0]?.grows).toBe("none");
});
