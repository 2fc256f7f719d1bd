import type { RunRow, Store } from "@piw/store-sqlite";
import { forecastRun } from "../forecast/forecast.ts";
import type { History } from "../forecast/input.ts";
import { type PlannedWork, plannedTasks } from "../forecast/preview.ts";
import type { Outline } from "../kernel/outline.ts";
import { hasEnded } from "../kernel/task.ts";
import { notBeforeTracks } from "./forecast-floor.ts";
import { readHistory } from "./forecast-history.ts";
import type { Forecast, RunStatus, RunView, TaskView } from "./run-view.ts";

export interface PreviewForecastOptions {
	/** Forecasts a new run, so what the earlier one spent is left out of the cost. */
	rerun?: boolean;
	/** The workflow's shape as it is now. Default: the run's own. */
	outline?: Outline;
}

const REMEMBERED_RUNS = 32;
const HAS_WORK_AHEAD = new Set<RunStatus>(["running", "paused", "blocked", "interrupted"]);

/**
 * A fan-out has all its tasks once everything that its placeholder waits for has ended. A
 * controller may add more until it ends itself.
 */
export function markExpanded(outline: Outline, tasks: readonly TaskView[]): Outline {
	if (!outline.groups.some(({ grows }) => grows === "unknown")) return outline;
	const unfinished = new Set(tasks.flatMap((task) => (hasEnded(task.status) ? [] : task.key)));
	const groups = outline.groups.map((group) => {
		const lead =
			group.grows === "unknown" &&
			tasks.find((task) => task.group === group.id && task.parent === undefined);
		if (!lead || lead.status === "blocked") return group;
		const awaited = group.kind === "foreach" ? (lead.dependsOn ?? []) : [lead.key];
		return awaited.some((key) => unfinished.has(key))
			? group
			: { ...group, grows: "none" as const };
	});
	return { ...outline, groups };
}

/** Forecasts runs from the store. It reads each run's history once. */
export class Forecaster {
	readonly #histories = new Map<string, History>();

	/** Undefined for a run that is over, and for a dry run, whose times mean nothing. */
	ofRun(store: Store, row: RunRow, view: RunView, now: number): Forecast | undefined {
		if (view.dryRun || !HAS_WORK_AHEAD.has(view.status)) return undefined;
		const history = this.#histories.get(row.runId) ?? readHistory(store, row, row.id);
		if (this.#histories.size >= REMEMBERED_RUNS) this.#histories.clear();
		this.#histories.set(row.runId, history);
		const time = (at: string | undefined): number | undefined => (at ? Date.parse(at) : undefined);
		const tasks = view.tasks.map(
			({ group, status, structural, reused, model, usage, ...task }) => ({
				group,
				status,
				structural,
				reused,
				model,
				usage,
				startedAt: time(task.startedAt),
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
