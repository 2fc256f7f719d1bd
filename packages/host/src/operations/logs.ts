import { setTimeout as sleep } from "node:timers/promises";
import { filesOf, hasEnded, type TranscriptTurn, unstored } from "@piw/engine/internal";
import type { Context } from "../project/context.ts";
import { findNestedTask } from "./find-task.ts";
import { type RunRef, selectRun } from "./runs.ts";

const DEFAULT_LINES = 80;
const POLL_MS = 100;
/** How long another process gets to hand over the reply that it is streaming. */
const DRAFT_MS = 300;

/** The default `task` is the first. */
type TaskRef = RunRef & { task?: string };

export interface TaskLogs {
	runId: string;
	taskId: string;
	key: string;
	/** The last lines of each log, by name. */
	logs: Record<string, string>;
	/** An agent's conversation, whole. */
	turns: TranscriptTurn[];
	/** The text of a reply that is still coming. */
	writing?: string;
}

export async function logs(
	context: Context,
	{ task = "task-1", lines = DEFAULT_LINES, ...ref }: TaskRef & { lines?: number },
): Promise<TaskLogs> {
	const { runs } = context.project.engine;
	const { runId, task: named } = findNestedTask(runs, selectRun(context, ref), task);
	const found = runs.task(runId, named.taskId);
	const { taskId, key, artifacts } = found;
	const mayBeWriting = found.activity?.heardAt !== undefined;
	const draft = (): string => (mayBeWriting ? runs.draft(runId, found) : "");
	if (mayBeWriting && !draft()) await sleep(DRAFT_MS);
	const streamed = draft();
	const turns = runs.turns(runId, taskId);
	const writing = unstored(streamed, turns).trim();
	const tails = Object.entries({ ...artifacts, ...filesOf(turns) })
		.filter(([name, text]) => name.endsWith(".log") && text.trim() !== "")
		.map(([name, text]) => [name, text.trimEnd().split("\n").slice(-lines).join("\n")]);
	return {
		runId,
		taskId,
		key,
		logs: Object.fromEntries(tails),
		turns,
		...(writing && { writing }),
	};
}

/** A task's turns, and then each new one, until the task has ended or the run has stopped. */
export async function* followTurns(
	context: Context,
	{ task = "task-1", ...ref }: TaskRef,
): AsyncGenerator<TranscriptTurn> {
	const { runs } = context.project.engine;
	const { runId, task: named } = findNestedTask(runs, selectRun(context, ref), task);
	const { taskId } = named;
	let seen: number | undefined;
	for (let after = 0; !context.caller.signal?.aborted; await sleep(POLL_MS)) {
		// The status is read first, so that the last turns are not missed.
		const isRunning = runs.summary(runId).status === "running";
		const version = runs.version();
		if (isRunning && version === seen) continue;
		seen = version;
		const mayGrow = isRunning && !hasEnded(runs.task(runId, taskId).status);
		for (const turn of runs.turns(runId, taskId, { after })) {
			after = turn.id;
			yield turn;
		}
		if (!mayGrow) return;
	}
}
