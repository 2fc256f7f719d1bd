import type { RunReader, Task, TaskDetail } from "@piw/engine";
import type { RunData } from "./folder/records.ts";
import { branchesOf } from "./plan/result.ts";

function toTask({ startedAt, finishedAt, artifacts: _, history: __, ...rest }: TaskDetail): Task {
	const ms = (time: string | undefined): number | undefined =>
		time === undefined ? time : Date.parse(time);
	return { ...rest, startedAt: ms(startedAt), finishedAt: ms(finishedAt) };
}

/** A run as the store has it now. */
export function readRun(runs: RunReader, runId: string): RunData {
	const tasks = new Map(
		runs.view(runId).tasks.map(({ key, taskId }) => [key, toTask(runs.task(runId, taskId))]),
	);
	return {
		cwd: runs.setup(runId).cwd,
		summary: () => runs.summary(runId),
		task: (key) => tasks.get(key),
		tasks: () => tasks.values(),
		artifacts: (key) => runs.task(runId, tasks.get(key)?.taskId ?? key).artifacts,
		document: (name) => runs.document(runId, name),
		documentNames: (prefix) => runs.documentNames(runId, prefix),
	};
}

/** The branches that hold the changes of a run's completed tasks, earliest first. */
export function listRunBranches(runs: RunReader, runId: string): { key: string; branch: string }[] {
	return branchesOf(readRun(runs, runId).tasks());
}
