import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
	type JsonValue,
	messageOf,
	type RunStatus,
	type RunSummary,
	type RunView,
	type TaskDetail,
	type TaskView,
	type TraceEvent,
} from "@piw/engine/internal";
import { renderReport } from "@piw/views";
import { KINDS } from "../kinds/table.ts";
import type { Context } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { resolveTyped } from "../project/folders.ts";
import { fileInRunFolder, runFolderOf } from "../project/run-folder.ts";
import { findTask } from "./find-task.ts";

/** An id, the start of one, or `last`. Without it, the newest fitting run of the caller's conversation. */
export interface RunRef {
	run?: string;
}

const EVENT_PAGE = 1000;
const POLL_MS = 100;
const STOPPABLE: RunStatus[] = ["running", "paused", "blocked", "interrupted"];

/**
 * The run that is named, or else the conversation's newest with one of these statuses.
 * One that `isPreferred` comes before the rest.
 */
export function selectRun(
	{ project, caller }: Context,
	{ run }: RunRef,
	statuses?: readonly RunStatus[],
	isPreferred: (run: RunSummary) => boolean = () => true,
): string {
	const { runs } = project.engine;
	if (run !== undefined) return runs.resolve(run);
	const { conversationId } = caller;
	const own = conversationId === undefined ? [] : runs.list({ conversationId, statuses });
	const roots = own.filter(({ relation }) => relation !== "nested");
	const newest = roots.find(isPreferred) ?? roots[0];
	if (newest) return newest.runId;
	throw usageError(
		`This conversation has no run that this applies to. Name one: see ${project.commandPrefix} status.`,
	);
}

export function listRuns({ project }: Context): RunSummary[] {
	return project.engine.runs.list();
}

export function status(context: Context, ref: RunRef): RunView {
	return context.project.engine.runs.view(selectRun(context, ref));
}

export function readTask(context: Context, ref: RunRef & { task: string }): TaskDetail {
	const { runs } = context.project.engine;
	const runId = selectRun(context, ref);
	return runs.task(runId, findTask(runs, runId, ref.task).taskId);
}

/** The run's view, with each task's output. */
export function results(
	context: Context,
	ref: RunRef,
): RunView & { tasks: (TaskView & { output?: JsonValue })[] } {
	const view = status(context, ref);
	const { runs } = context.project.engine;
	const tasks = view.tasks.map((task) => ({
		...task,
		output: runs.task(view.runId, task.taskId).output,
	}));
	return { ...view, tasks };
}

/** With `follow`, the events go on until the run stops. */
export function events(
	context: Context,
	{ follow, ...ref }: RunRef & { follow?: boolean },
): { runId: string; events: AsyncIterable<TraceEvent> } {
	const { project, caller } = context;
	const runId = selectRun(context, ref);
	async function* read(): AsyncGenerator<TraceEvent> {
		const { runs } = project.engine;
		for (let after = 0; !caller.signal?.aborted; ) {
			// The status is read first, so that the events which end the run are not missed.
			const mayGrow = follow && runs.summary(runId).status === "running";
			const page = runs.events(runId, { after, limit: EVENT_PAGE });
			yield* page;
			after = page.at(-1)?.seq ?? after;
			if (page.length === EVENT_PAGE) continue;
			if (!mayGrow) return;
			await sleep(POLL_MS);
		}
	}

	return { runId, events: read() };
}

type Control = (context: Context, ref: RunRef) => Promise<RunView>;

function control(action: "pause" | "stop" | "cancel", from: RunStatus[]): Control {
	return async (context, ref) => {
		const { project, log } = context;
		const { engine } = project;
		const runId = selectRun(context, ref, from);
		const before = engine.runs.summary(runId);
		const kind = KINDS[before.kind];
		await engine[action](runId);
		// A run's folder is kept up by its owner, and this one had none.
		if (kind.keepsFolder && before.status !== "running") {
			await kind
				.exportRun(engine.runs, runId, { path: runFolderOf(project, runId), isOwn: true })
				.catch((error) => log(`The run's folder could not be updated: ${messageOf(error)}`));
		}
		return engine.runs.view(runId);
	};
}

export const pause: Control = control("pause", ["running"]);
export const stop: Control = control("stop", STOPPABLE);
export const cancel: Control = control("cancel", [...STOPPABLE, "waiting"]);

/** Writes the run as one HTML page, to the file `out` or else into its folder. */
export async function writeReport(
	context: Context,
	{ out, ...ref }: RunRef & { out?: string },
): Promise<{ runId: string; path: string }> {
	const { project } = context;
	const runId = selectRun(context, ref);
	const html = renderReport(project.engine.runs, runId);
	const path = out
		? resolveTyped(project.cwd, out)
		: fileInRunFolder(project, runId, "report.html");
	await mkdir(dirname(path), { recursive: true });
	await writeFile(path, html, { mode: 0o600 });
	return { runId, path };
}

/** Writes the run's files, to the folder `out` or else into its own. */
export async function exportRun(
	context: Context,
	{ out, ...ref }: RunRef & { out?: string },
): Promise<{ runId: string; path: string }> {
	const { project } = context;
	const { runs } = project.engine;
	const runId = selectRun(context, ref);
	const path = out ? resolveTyped(project.cwd, out) : runFolderOf(project, runId);
	await KINDS[runs.summary(runId).kind].exportRun(runs, runId, { path, isOwn: !out });
	return { runId, path };
}
