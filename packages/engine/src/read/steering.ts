import type { RunRow, Store } from "@piw/store-sqlite/internal";
import { readKernelDocument } from "../kernel/documents.ts";
import { allRequests, Standing } from "../kernel/standing.ts";
import type { RunSummary, TaskView } from "../model/run-view.ts";
import {
	QUESTION,
	type Question,
	SKIPPED_ON_REQUEST,
	type SteeringMessage,
} from "../model/steering.ts";
import { hasEnded, type TaskStatus } from "../model/task.ts";
import type { Turn } from "../model/turn.ts";

/**
 * Shows in a run's tasks which of them wait for an answer, and which are skipped although their
 * turn has not come. Gives the open questions, those of nested runs included.
 */
export function showSteering(
	store: Store,
	row: RunRow,
	{ status }: RunSummary,
	tasks: TaskView[],
): Question[] {
	if (status === "completed" || status === "cancelled") return [];
	const standings = new Map<string, Standing>();
	function isSkipped(runId: string, key: string): boolean {
		const standing =
			standings.get(runId) ?? new Standing(allRequests(store, store.read.run(runId)?.id ?? 0));
		standings.set(runId, standing);
		return standing.isSkipped(key);
	}
	const questions = store.steering.questions(row.runId).flatMap((stored): Question | [] => {
		const { id, runId, key } = stored;
		const isOpen = stored.answer === null && !hasEnded(stored.status as TaskStatus);
		if (!isOpen || isSkipped(runId, key)) return [];
		return {
			id,
			runId,
			taskId: `task-${stored.task}`,
			task: key,
			...JSON.parse(stored.question),
		};
	});
	const own = questions.filter(({ runId }) => runId === row.runId);
	const byKey = new Map(own.reverse().map((question) => [question.task, question]));
	for (const task of tasks) {
		const question = byKey.get(task.key);
		if (question) Object.assign(task, { status: "blocked", statusDetail: QUESTION, question });
		else if (hasEnded(task.status) || !isSkipped(row.runId, task.key)) continue;
		else Object.assign(task, { status: "skipped", statusDetail: SKIPPED_ON_REQUEST });
		delete task.activity;
	}
	return questions;
}

/** Adds a running run's open questions to its summary. A task that waits at one is not running. */
export function withAsking(store: Store, row: RunRow, run: RunSummary): RunSummary {
	const open = run.status === "running" ? showSteering(store, row, run, []) : [];
	if (open.length === 0) return run;
	const ids = new Set(open.map(({ id }) => id));
	const waiting = store.steering
		.questions(row.runId)
		.filter(({ id, runId, status }) => ids.has(id) && runId === row.runId && status === "running");
	const running = run.counts.running - new Set(waiting.map(({ key }) => key)).size;
	return { ...run, asking: open.length, counts: { ...run.counts, running } };
}

/** The messages for a task that are in none of its turns. */
export function unheardBy(
	store: Store,
	row: RunRow,
	{ key, group }: TaskView,
	turnsOf: () => Turn[],
): SteeringMessage[] {
	function* lineage(): Generator<string> {
		const groups = readKernelDocument(store, row.id, "outline")?.groups;
		const parents = new Map(groups?.map(({ id, parent }) => [id, parent]));
		for (let id: string | undefined = group; id !== undefined; id = parents.get(id)) yield id;
	}
	const messages = new Standing(allRequests(store, row.id)).messages(key, lineage);
	const turns = messages.length > 0 ? turnsOf() : [];
	const heard = new Set(turns.flatMap((turn) => turn.messages?.map(({ id }) => id) ?? []));
	return messages.filter(({ id }) => !heard.has(id));
}
