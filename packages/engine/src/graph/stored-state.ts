import type { RunRow, Store } from "@piw/store-sqlite";
import { foldArtifacts } from "../kernel/artifacts.ts";
import { readKernelDocument, readSetup } from "../kernel/documents.ts";
import { hasEnded } from "../kernel/task.ts";
import { TaskRecord } from "../kernel/task-record.ts";
import type { RunSummary } from "../view/run-view.ts";
import { toUpdateRecord } from "../view/trace.ts";
import { GraphMemory } from "./memory.ts";
import { isPresentation } from "./presentation.ts";
import type { WorkflowRunState } from "./types.ts";

/** Folds a run's stored tasks, with no need of its workflow. */
export function storedMemory(
	store: Store,
	row: RunRow,
): { memory: GraphMemory; last?: TaskRecord } {
	const groups = readKernelDocument(store, row.id, "outline")?.groups ?? [];
	const kinds = new Map(groups.map(({ id, kind }) => [id, kind]));
	const memory = new GraphMemory(readSetup(store, row.id).input);
	const rows = row.kind === "graph" ? store.read.tasks(row.id, { values: true }) : [];
	const tasks = rows.map(TaskRecord.fromRow).filter((task) => !isPresentation(task));
	for (const task of tasks) {
		if (!hasEnded(task.status) || task.attempts === 0) continue;
		const artifacts = (): Record<string, string> =>
			foldArtifacts(store.read.artifactChunks(row.id, task.number));
		memory.record(task, kinds.get(task.group) ?? "", artifacts);
	}
	return { memory, last: tasks.at(-1) };
}

/** The `pi-workflows.run-state.v1` document. A stage run has no nodes, so no outputs or steps. */
export function storedState(store: Store, row: RunRow, summary: RunSummary): WorkflowRunState {
	const { memory, last } = storedMemory(store, row);
	const { input, outputs, results, steps } = memory.frames[0];
	const { runId, status, title, reason, parentRunId, updatedAt } = summary;
	const { finalOutput } = readKernelDocument(store, row.id, "result") ?? {};
	const failed = status === "failed" || status === "timed_out" || status === "cancelled";
	return {
		schema: "pi-workflows.run-state.v1",
		runId,
		workflowName: summary.workflow,
		...(title !== undefined && { runTitle: title }),
		status,
		input,
		outputs,
		results,
		steps,
		updates: store.read.currentUpdates(row.id).map((update) => toUpdateRecord(runId, update)),
		startedAt: summary.createdAt,
		updatedAt,
		...((failed || status === "completed" || status === "waiting") && { finishedAt: updatedAt }),
		...(last && !hasEnded(last.status) && { currentNode: last.group }),
		...(last?.status === "running" && { currentAttemptId: last.attemptId }),
		...(status === "paused" && { paused: true }),
		...(status === "waiting" && last && { waitingOn: last.group }),
		...(finalOutput !== undefined && { finalOutput }),
		...(failed && reason && { error: reason.message }),
		...(parentRunId !== undefined && { parentRunId }),
	};
}
