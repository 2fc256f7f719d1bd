import type { RunRow, Store } from "@piw/store-sqlite";
import { createProgressTracker } from "@piw/updates-core";
import { readKernelDocument } from "../kernel/documents.ts";
import { markExpanded } from "./run-forecast.ts";
import type { RunSummary, RunView, WaitingOn } from "./run-view.ts";
import { toTaskView } from "./task-view.ts";
import { toUpdateRecord } from "./trace.ts";

/** Builds the run view from rows. Its cost does not depend on the length of the run's history. */
export function assembleView(
	store: Store,
	row: RunRow,
	summary: RunSummary,
	nowMs: number,
): RunView {
	const outline = readKernelDocument(store, row.id, "outline") ?? {
		width: 1,
		groups: [],
		edges: [],
	};
	const { finalOutput, waitingOn } = readKernelDocument(store, row.id, "result") ?? {};
	const budget = readKernelDocument(store, row.id, "budget") ?? {};
	const model = outline.groups.find((group) => group.model)?.model;
	const updates = store.read.currentUpdates(row.id);
	const tasks = store.read
		.tasks(row.id, { values: false })
		.filter((task) => task.status !== "superseded")
		.map((task) => toTaskView(task, summary));
	const now = new Date(nowMs);
	return {
		...summary,
		...(finalOutput !== undefined && { finalOutput }),
		...(summary.status === "waiting" &&
			waitingOn && { waitingOn: waitingOn as unknown as WaitingOn }),
		...(summary.status === "running" && row.reason !== null && { pausing: JSON.parse(row.reason) }),
		...(model && { model }),
		...(Object.keys(budget).length > 0 && { budget }),
		outline: markExpanded(outline, tasks),
		tasks,
		updates: updates.map((update) => toUpdateRecord(row.runId, update)),
		// Sorted by key, so that tracks keep their places on a screen as they are updated.
		progress: updates
			.flatMap(({ key, summary }) =>
				summary === null ? [] : createProgressTracker(key, JSON.parse(summary)),
			)
			.map((tracker) => tracker.estimate(now))
			.sort((a, b) => (a.key < b.key ? -1 : 1)),
	};
}
