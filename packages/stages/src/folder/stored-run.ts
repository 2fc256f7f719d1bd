import { readdir, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { type RunReader, type Task, type TaskDetail, WorkflowError } from "@piw/engine/internal";
import { readCompiled } from "../load/snapshot.ts";
import { inSlices } from "./mirror.ts";
import type { RunData } from "./records.ts";
import { RunFolder } from "./run-folder.ts";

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
		turns: (key) => runs.turns(runId, tasks.get(key)?.taskId ?? key),
		journal: () => runs.journal(runId),
		document: (name) => runs.document(runId, name),
		documentNames: (prefix) => runs.documentNames(runId, prefix),
	};
}

async function isFreeFor(path: string, runId: string): Promise<boolean> {
	const entries = await readdir(path).catch(() => []);
	if (entries.length === 0 || basename(path) === runId) return true;
	const record = await readFile(join(path, "run.json"), "utf8").catch(() => "");
	return record.includes(`"runId": "${runId}"`);
}

/** Rebuilds a run's folder from the store. `folder` must be new, empty or this run's. */
export async function exportStageRun(
	runs: RunReader,
	runId: string,
	folder: string,
): Promise<void> {
	const run = readRun(runs, runId);
	const target = new RunFolder(resolve(folder), run, readCompiled(run));
	if (!(await isFreeFor(target.path, runId))) {
		throw new WorkflowError(
			"invalid_input",
			`${target.path} holds other files. Export into a new folder.`,
		);
	}
	target.create();
	await inSlices(run.documentNames(""), (name) => target.writeDocument(name));
	await inSlices(run.tasks(), (task) => target.writeTask(task, { whole: true }));
	await target.writeRun();
}
