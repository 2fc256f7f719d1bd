import { isDeepStrictEqual } from "node:util";
import type { RunRow, Store } from "@piw/store-sqlite/internal";
import type { ProgressEstimate } from "@piw/updates-core/internal";
import { readSetup } from "../../kernel/documents.ts";
import type { Outline } from "../../model/outline.ts";
import type { Forecast, RunStatus, RunView } from "../../model/run-view.ts";
import { forecastRun } from "./forecast.ts";
import type { ForecastTask, History } from "./input.ts";

export interface PreviewForecastOptions {
	/** Forecasts a new run, so what the earlier one spent is left out of the cost. */
	rerun?: boolean;
	/** The workflow's shape as it is now. Default: the run's own. */
	outline?: Outline;
}

const REMEMBERED_RUNS = 32;
const HAS_WORK_AHEAD = new Set<RunStatus>(["running", "paused", "blocked", "interrupted"]);

/**
 * Forecasts runs from the store. It reads each run's history once.
 *
 * History is the tasks of the same stage and model in the last ten runs, or fewer once they hold
 * 10,000 tasks. Dry runs, reused tasks and failed tasks are ignored. So is a graph run that
 * reported progress on another input.
 */
export class Forecaster {
	readonly #histories = new Map<string, History>();

	/** Undefined for a run that is over, and for a dry run, whose times mean nothing. */
	ofRun(store: Store, row: RunRow, view: RunView, now: number): Forecast | undefined {
		if (view.dryRun || !HAS_WORK_AHEAD.has(view.status)) return undefined;
		const history = this.#histories.get(row.runId) ?? readHistory(store, row, row.id);
		if (this.#histories.size >= REMEMBERED_RUNS) this.#histories.clear();
		this.#histories.set(row.runId, history);
		const time = (at?: string, laterMs = 0): number | undefined =>
			at ? Date.parse(at) + laterMs : undefined;
		const tasks = view.tasks.map(
			({ group, status, structural, reused, model, usage, ...task }) => ({
				group,
				status,
				structural,
				reused,
				model,
				usage,
				// The time that a person took to answer says nothing about other tasks.
				startedAt: time(task.startedAt, task.waitedMs),
				finishedAt: time(task.finishedAt),
			}),
		);
		const forecast = forecastRun({
			outline: view.outline,
			tasks,
			history,
			now,
			spentUsd: view.usage.costUsd,
		});
		return notBeforeTracks(forecast, view, now);
	}

	/** The run's own tasks count as history here. */
	ofWork(
		store: Store,
		row: RunRow,
		work: readonly PlannedWork[],
		options: PreviewForecastOptions & { outline: Outline },
	): Forecast {
		const { outline, rerun } = options;
		return forecastRun({
			outline,
			tasks: plannedTasks(outline, work),
			history: readHistory(store, row),
			now: 0,
			spentUsd: rerun ? 0 : row.costUsd,
		});
	}
}

const WINDOW = { runs: 10, tasks: 10_000, perGroup: 100 };

/** What the workflow's recent runs say about this one. `before` leaves out it and later runs. */
function readHistory(store: Store, row: RunRow, before?: number): History {
	const options = { ...WINDOW, before };
	const tasks = store.read.taskSamples(row.workflow, options);
	const sizes = store.read.groupSizes(row.workflow, options);
	const runs = new Set([...tasks, ...sizes].map(({ run }) => run));
	const unlike = new Set(row.kind === "graph" ? otherJobs(store, row, [...runs]) : []);
	const isAlike = ({ run }: { run: number }): boolean => !unlike.has(run);
	return {
		tasks: tasks.filter(isAlike),
		sizes: [...Map.groupBy(sizes.filter(isAlike), ({ run }) => run).values()].map(
			(rows) => new Map(rows.map(({ group, size }) => [group, size])),
		),
	};
}

/** A graph that reports progress takes as long as its job does, and its input names the job. */
function otherJobs(store: Store, row: RunRow, runs: number[]): number[] {
	const { input } = readSetup(store, row.id);
	return runs.filter(
		(run) =>
			store.read.currentUpdates(run).some(({ type }) => type === "progress") &&
			!isDeepStrictEqual(readSetup(store, run).input, input),
	);
}

/** A task as a preview of a resume or a rerun lists it. */
export interface PlannedWork {
	group: string;
	/** Anything but `reuse` is forecast as if it runs. */
	action: "reuse" | "run" | "unknown";
	/** Stands for a fan-out, a loop or a controller that may get more tasks. */
	unexpanded?: boolean;
}

/** The tasks of a run that is about to do this work. Only groups marked `unexpanded` may grow. */
function plannedTasks(outline: Outline, work: readonly PlannedWork[]): ForecastTask[] {
	const usage = { tokens: 0, costUsd: 0 };
	const real = work.filter((task) => !task.unexpanded);
	const listed = new Set(real.map((task) => task.group));
	const open = new Set(work.flatMap((task) => (task.unexpanded ? task.group : [])));
	const closed = outline.groups.filter(
		({ id, kind }) => !open.has(id) || (kind === "foreach" && listed.has(id)),
	);
	return [
		...closed.map(
			({ id }): ForecastTask => ({ group: id, status: "completed", structural: true, usage }),
		),
		...real.map(
			({ group, action }): ForecastTask => ({
				group,
				status: action === "reuse" ? "completed" : "pending",
				usage,
			}),
		),
	];
}

interface TimeLeft {
	key: string;
	lowMs: number;
	medianMs: number;
	highMs: number;
}

/** A track's ETA, counted from now. */
function timeLeft(track: ProgressEstimate, now: number): TimeLeft {
	const { key, sourceEstimatedFinishAt: finishAt, remainingMedianMs: median = 0 } = track;
	const left = (ms = median): number =>
		Math.round((finishAt ? Date.parse(finishAt) : Date.parse(track.updatedAt) + ms) - now);
	return {
		key,
		lowMs: left(track.remainingLowMs),
		medianMs: left(),
		highMs: left(track.remainingHighMs),
	};
}

/** A run cannot end before the work that it is measuring, whatever earlier tasks suggest. */
function notBeforeTracks(forecast: Forecast, view: RunView, now: number): Forecast {
	const { remainingLowMs = 0, remainingMedianMs, remainingHighMs = 0 } = forecast;
	if (remainingMedianMs === undefined || view.status !== "running") return forecast;
	// A graph's track may pass from node to node. A stage task's ends with the task.
	const running = new Set(
		view.tasks.flatMap((task) => (task.status === "running" ? task.attemptId : [])),
	);
	const live = new Set(
		view.updates
			.filter(({ type }) => type === "progress")
			.filter(({ attemptId }) => view.kind === "graph" || running.has(attemptId))
			.map(({ key }) => key),
	);
	const [longest] = view.progress
		.filter(({ key }) => live.has(key))
		.map((track) => timeLeft(track, now))
		.sort((a, b) => b.medianMs - a.medianMs);
	if (!(longest && longest.medianMs > remainingMedianMs)) return forecast;
	return {
		...forecast,
		basis: `${forecast.basis}; raised to the ETA of ${longest.key}`,
		remainingLowMs: Math.max(remainingLowMs, longest.lowMs),
		remainingMedianMs: longest.medianMs,
		remainingHighMs: Math.max(remainingHighMs, longest.highMs),
	};
}
