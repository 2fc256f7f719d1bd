import { createVirtualClock, type Forecast, WorkflowEngine } from "@piw/engine";
import type { Plan, PlanChange, Program, VirtualClock } from "@piw/engine/internal";
import { createProgressTracker, PROGRESS_SCHEMA } from "@piw/updates-core";
import { randomLcg } from "d3-random";
import type { Case } from "./cases.ts";
import { edgesOf, type Stage, WIDTH } from "./cases.ts";

/** Runs the stages on the kernel as the stage plan does: a placeholder adds each fan-out's tasks. */
function programOf(stages: Stage[], clock: VirtualClock): Program {
	const groups = stages.map(({ id, fanOut }) =>
		fanOut ? { id, kind: "foreach", grows: "unknown" as const } : { id, kind: "single" },
	);
	const start: PlanChange[] = [
		{ type: "outline", outline: { width: WIDTH, groups, edges: edgesOf(stages) } },
		...stages.map(({ id, after, fanOut, durationsMs }): PlanChange => {
			const task = {
				key: id,
				group: id,
				dependsOn: after,
				structural: fanOut,
				data: durationsMs[0],
			};
			return { type: "add", task };
		}),
	];
	return {
		name: "bench",
		kind: "stages",
		createPlan: async ({ run }): Promise<Plan> => ({
			on(event) {
				if (event.type === "start") return start;
				if (event.type === "idle") return [{ type: "end", status: "completed" }];
				if (event.type !== "ready" || !event.task.structural) return [];
				const { key } = event.task;
				if (run.task(`${key}.0`)) return [{ type: "complete", key, output: null }];
				const durations = stages.find(({ id }) => id === key)?.durationsMs ?? [];
				return durations.map((data, index) => ({
					type: "add",
					task: { key: `${key}.${index}`, group: key, parent: key, data },
				}));
			},
			async execute(task) {
				await clock.sleep(Number(task.data));
				return null;
			},
		}),
	};
}

/** What each estimator said just after a task finished, and the time that was really left. */
interface Reading {
	trueMs: number;
	forecast?: Forecast;
	trackMs?: number;
	averageMs: number;
}

export interface Score {
	/** Medians of |estimate − truth| / truth. */
	trackError: number;
	averageError: number;
	forecastError: number;
	/** The share of readings whose 80% range held the truth. */
	coverage: number;
	/** The share of readings at which the forecast gave no figure. */
	unavailable: number;
}

/** The default of tqdm. */
const SMOOTHING = 0.3;

async function readOneRun({ draw, earlierRuns }: Case, random: () => number): Promise<Reading[]> {
	const clock = createVirtualClock();
	const engine = new WorkflowEngine({ storePath: ":memory:", clock });
	for (let run = 0; run < earlierRuns; run++) {
		await clock.runUntil(engine.run(programOf(draw(random, true), clock)));
	}
	const { runId, done } = await engine.start(programOf(draw(random, false), clock));
	const tracker = createProgressTracker("overall");
	const track = ({
		completed,
		total,
	}: {
		completed: number;
		total: number;
	}): number | undefined => {
		const at = new Date(clock.now());
		tracker.add({
			at: at.toISOString(),
			data: { schema: PROGRESS_SCHEMA, status: "running", completed, total, unit: "tasks" },
		});
		return tracker.estimate(at).remainingMedianMs;
	};
	track(engine.runs.summary(runId).counts);

	const readings: Reading[] = [];
	const average = { at: clock.now(), completed: 0, ms: 0, tasks: 0 };
	engine.subscribe((event) => {
		if (event.type !== "task_completed" || clock.now() === average.at) return;
		const { counts, forecast, status } = engine.runs.view(runId);
		if (status !== "running" || counts.completed === counts.total) return;
		average.ms += SMOOTHING * (clock.now() - average.at - average.ms);
		average.tasks += SMOOTHING * (counts.completed - average.completed - average.tasks);
		Object.assign(average, { at: clock.now(), completed: counts.completed });
		const averageMs = ((counts.total - counts.completed) * average.ms) / average.tasks;
		readings.push({ trueMs: -clock.now(), forecast, trackMs: track(counts), averageMs });
	});
	const endMs = Date.parse((await clock.runUntil(done)).view.updatedAt);
	await engine.close();
	return readings.map((reading) => ({ ...reading, trueMs: reading.trueMs + endMs }));
}

/** An estimator that gives no figure is charged an error of 100% for that reading. */
export async function score(scenario: Case, runs: number, seed: number): Promise<Score> {
	const random = randomLcg(seed);
	const readings: Reading[] = [];
	for (let run = 0; run < runs; run++) readings.push(...(await readOneRun(scenario, random)));

	const medianError = (estimate: (reading: Reading) => number | undefined): number => {
		const errors = readings.map((reading) =>
			Math.abs((estimate(reading) ?? 0) / reading.trueMs - 1),
		);
		return errors.sort((a, b) => a - b)[errors.length >> 1] ?? Number.NaN;
	};
	const share = (holds: (reading: Reading) => boolean): number =>
		readings.filter(holds).length / readings.length;
	return {
		trackError: medianError((reading) => reading.trackMs),
		averageError: medianError((reading) => reading.averageMs),
		forecastError: medianError((reading) => reading.forecast?.remainingMedianMs),
		coverage: share(
			({ forecast, trueMs }) =>
				(forecast?.remainingLowMs ?? Infinity) <= trueMs &&
				trueMs <= (forecast?.remainingHighMs ?? 0),
		),
		unavailable: share(({ forecast }) => forecast?.remainingMedianMs === undefined),
	};
}
