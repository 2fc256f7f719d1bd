import { type RunReader, type Task, type TaskDetail, WorkflowError } from "@piw/engine";
import type { RunData } from "./folder/records.ts";

function toTask({ startedAt, finishedAt, artifacts: _, history: __, ...rest }: TaskDetail): Task {
	const ms = (time: string | undefined): number | undefined =>
		time === undefined ? time : Date.parse(time);
	return { ...rest, startedAt: ms(startedAt), finishedAt: ms(finishedAt) };
}

// By number, since the run view leaves out superseded tasks, whose results can still be reused.
function readTasks(runs: RunReader, runId: string): Map<string, Task> {
	const tasks = new Map<string, Task>();
	try {
		for (;;) {
			const task = toTask(runs.task(runId, `task-${tasks.size + 1}`));
			tasks.set(task.key, task);
		}
	} catch (error) {
		if (error instanceof WorkflowError && error.code === "task_not_found") return tasks;
		throw error;
	}
}

function rootOf(runs: RunReader, runId: string): string {
	const { relation, parentRunId } = runs.summary(runId);
	return relation === "nested" && parentRunId !== undefined ? rootOf(runs, parentRunId) : runId;
}

/** A run as the store has it now. */
export function readRun(runs: RunReader, runId: string): RunData {
	const tasks = readTasks(runs, runId);
	return {
		cwd: runs.setup(runId).cwd,
		rootRunId: rootOf(runs, runId),
		summary: () => runs.summary(runId),
		task: (key) => tasks.get(key),
		tasks: () => tasks.values(),
		artifacts: (key) => runs.task(runId, tasks.get(key)?.taskId ?? key).artifacts,
		journal: () => runs.journal(runId),
		document: (name) => runs.document(runId, name),
		documentNames: (prefix) => runs.documentNames(runId, prefix),
	};
}
