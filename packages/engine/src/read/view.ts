import type { AttemptRow, RunRow, Store, TaskRow } from "@piw/store-sqlite/internal";
import { createProgressTracker } from "@piw/updates-core";
import { readKernelDocument } from "../kernel/documents.ts";
import { TaskRecord } from "../kernel/task-record.ts";
import type { Outline } from "../model/outline.ts";
import type { AttemptView, RunSummary, RunView, TaskView, WaitingOn } from "../model/run-view.ts";
import { hasEnded, labelOf, type TaskStatus } from "../model/task.ts";
import { toTime, toUpdateRecord } from "../model/trace.ts";
import { NO_USAGE } from "../model/usage.ts";
import { showSteering } from "./steering.ts";

export function toTaskView(row: TaskRow, run: RunSummary): TaskView {
	const task = TaskRecord.fromRow(row);
	const view: TaskView = {
		taskId: task.taskId,
		key: task.key,
		group: task.group,
		status: task.status,
		attempts: task.attempts,
		usage: task.usage,
	};
	const label = task.label ?? labelOf(task.key);
	if (label) view.label = label;
	if (task.statusDetail) view.statusDetail = task.statusDetail;
	// A task is only as alive as its run. A paused run may still hold its last step open.
	if (task.status === "running" && run.status !== "running") {
		view.status = "interrupted";
		view.statusDetail = run.reason?.code;
	}
	if (task.reused && task.status === "completed") view.reused = true;
	if (task.structural) view.structural = true;
	if (task.dependsOn) view.dependsOn = task.dependsOn;
	if (task.parent !== undefined) view.parent = task.parent;
	if (task.model) view.model = task.model;
	if (task.runner && task.status !== "pending") view.runner = task.runner;
	if (task.status !== "pending" && task.startedAt !== undefined) {
		view.attemptId = task.attemptId;
		view.startedAt = toTime(task.startedAt);
		if (task.waitedMs) view.waitedMs = task.waitedMs;
		if (task.finishedAt !== undefined) view.finishedAt = toTime(task.finishedAt);
	}
	if (task.error) view.error = task.error;
	if (task.activity && view.status === "running") {
		const { text, at, heardAt } = task.activity;
		view.activity = { text, at: toTime(at) };
		if (heardAt !== undefined) view.activity.heardAt = toTime(heardAt);
	}
	return view;
}

export function toHistory(row: TaskRow, earlier: AttemptRow[]): AttemptView[] {
	const latest = TaskRecord.fromRow(row).toAttemptRow();
	const rows = latest && latest.number !== earlier.at(-1)?.number ? [...earlier, latest] : earlier;
	return rows.map((attempt, index) => {
		// Each row holds the task's running total.
		const before = rows[index - 1] ?? NO_USAGE;
		return {
			attemptId: attempt.attemptId,
			...(attempt.model !== null && { model: attempt.model }),
			startedAt: toTime(attempt.startedAt),
			...(attempt.finishedAt !== null && { finishedAt: toTime(attempt.finishedAt) }),
			...(attempt.outcome !== null && { outcome: attempt.outcome as TaskStatus }),
			usage: { tokens: attempt.tokens - before.tokens, costUsd: attempt.costUsd - before.costUsd },
		};
	});
}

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
	const model =
		readKernelDocument(store, row.id, "agents")?.model ??
		outline.groups.find((group) => group.model)?.model;
	const branches = branchesOf(store, row);
	const updates = store.read.currentUpdates(row.id);
	const tasks = store.read
		.tasks(row.id, { values: false })
		.filter((task) => task.status !== "superseded")
		.map((task) => toTaskView(task, summary));
	const questions = showSteering(store, row, summary, tasks);
	const running = tasks.filter(
		({ status, structural }) => status === "running" && !structural,
	).length;
	const now = new Date(nowMs);
	return {
		...summary,
		...(questions.length > 0 && { questions, counts: { ...summary.counts, running } }),
		...(finalOutput !== undefined && { finalOutput }),
		...(summary.status === "waiting" &&
			waitingOn && { waitingOn: waitingOn as unknown as WaitingOn }),
		...(model && { model }),
		...(Object.keys(budget).length > 0 && { budget }),
		...(readKernelDocument(store, row.id, "unconfined") && { unconfined: true }),
		...(branches.length > 0 && { branches }),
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

/** Lists a run's `branches`. This is a stored format. */
export const BRANCHES_DOCUMENT = "branches.json";

/** A continuation that has taken no step has those of the run before it. */
function branchesOf(store: Store, row: RunRow): NonNullable<RunView["branches"]> {
	const own = store.read.document(row.id, BRANCHES_DOCUMENT);
	if (own !== undefined) return JSON.parse(own);
	const parent = row.relation === "continuation" && store.read.run(row.parentRunId ?? "");
	return parent ? branchesOf(store, parent) : [];
}
