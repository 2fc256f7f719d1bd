import {
	hasEnded,
	isSkippedOnRequest,
	type OutlineGroup,
	QUESTION,
	type RunReader,
	type RunStatus,
	type RunSummary,
	type RunView,
	type Speaker,
	type Steering,
	StoreError,
	type TaskView,
	WorkflowError,
} from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import { plural } from "@piw/views/internal";
import type { Context } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { refuseUntrusted } from "../project/origin.ts";
import { resumeRun } from "./continue.ts";
import { findNestedTask, type Located, shownName } from "./find-task.ts";
import { type Followed, follow } from "./follow.ts";
import { type RunRef, selectRun } from "./runs.ts";
import { wasDiscarded } from "./select-changes.ts";
import { rerun, type Started } from "./start.ts";

/** What came of a request. `started` is the run that it set going, if it did. */
export interface Steered {
	view: RunView;
	text: string;
	started?: Started;
	occasion?: "resume" | "answer";
}

type TaskRef = RunRef & { task: string };

/** A task, with its run and the run that all of it is nested in. */
interface Target extends Located {
	rootId: string;
}

/** No task of such a run is under way, so a rerun loses nothing. */
const OVER: readonly RunStatus[] = ["completed", "cancelled", "failed", "timed_out", "waiting"];

export function speakerOf({ caller }: Context): Speaker {
	return caller.by === "person" ? "person" : "model";
}

export function rootOf(runs: RunReader, runId: string): RunSummary {
	const run = runs.summary(runId);
	return run.relation === "nested" ? rootOf(runs, run.parentRunId as string) : run;
}

/** A run's newest follow-up has every correction so far, and the next one must not undo those. */
function latestOf({ project, log }: Context, runId: string): string {
	const { runs } = project.engine;
	const all = OVER.includes(runs.summary(runId).status) ? runs.list() : [];
	const line = new Set([runId]);
	let latest = runId;
	for (const run of all.reverse()) {
		const follows = run.relation === "rerun" && line.has(run.parentRunId ?? "");
		if (!follows || !runs.setup(run.runId).followUp) continue;
		line.add(run.runId);
		if (run.status !== "cancelled") latest = run.runId;
	}
	if (latest !== runId) log(`Run ${runId} was followed up as ${latest}, so this goes to that run.`);
	return latest;
}

export function locateTask(runs: RunReader, runId: string, name: string): Target {
	const rootId = rootOf(runs, runId).runId;
	const isOpen = (task: TaskView): boolean => !task.structural && task.status !== "completed";
	return { rootId, ...findNestedTask(runs, runId, name, isOpen) };
}

function selectTarget(context: Context, ref: TaskRef): Target {
	const { runs } = context.project.engine;
	const named = locateTask(runs, selectRun(context, ref), ref.task);
	refuseUntrusted(context.project, named.rootId);
	const latest = named.runId === named.rootId ? latestOf(context, named.rootId) : named.rootId;
	return latest === named.rootId ? named : locateTask(runs, latest, named.task.key);
}

/** Goes on with a run that stopped for what has just been settled. */
export async function setGoing(
	context: Context,
	runId: string,
	terms?: Parameters<typeof resumeRun>[2],
): Promise<Followed | undefined> {
	try {
		return follow(context, await resumeRun(context, runId, terms));
	} catch (error) {
		// Someone else has just done so.
		if (error instanceof StoreError && error.code === "claimed") return undefined;
		if (error instanceof Error)
			error.message = `That is stored, but the run could not go on. ${error.message}`;
		throw error;
	}
}

/** Reruns the workflow, with the request for its finished task. */
async function followUp(context: Context, target: Target, steering: Steering): Promise<Steered> {
	const { engine, commandPrefix } = context.project;
	const { key } = target.task;
	if (await wasDiscarded(context, target.rootId)) {
		throw usageError(
			`The changes of run ${target.rootId} were discarded. To start again: ${commandPrefix} rerun ${target.rootId}`,
		);
	}
	const request = { ...steering, by: speakerOf(context), within: target.runId };
	const started = await rerun(context, { run: target.rootId, followUp: request });
	const { runId } = started.view;
	// The follow-up comes to the same checkpoint, and only one of the two may go on from there.
	if (engine.runs.summary(target.rootId).status === "waiting") await engine.cancel(target.rootId);
	if ("done" in started && target.runId === target.rootId) {
		started.done = started.done.then((outcome) => {
			const isMissing =
				outcome.status === "completed" && !outcome.tasks.some((task) => task.key === key);
			if (isMissing)
				context.log(
					`Warning: ${runId} has no task ${shownName(target.task)}, since what leads to it has changed.`,
				);
			return outcome;
		});
		started.done.catch(() => {});
	}
	const what = steering.action === "steer" ? "goes on with your message" : "starts afresh";
	return {
		view: started.view,
		started,
		text: `${shownName(target.task)} had finished, so it ${what} in a rerun.`,
	};
}

function tooLate({ project }: Context, { rootId, task }: Target, action: string): WorkflowError {
	const { commandPrefix, engine } = project;
	const { status, stepwise } = engine.runs.summary(rootId);
	const state = `${shownName(task)} is ${task.status}`;
	const wayOut =
		status === "running" && !stepwise
			? `Say it again once the run has ended, or pause it first: ${commandPrefix} pause ${rootId}`
			: "Say it again once the run has ended.";
	const message =
		OVER.includes(status) || action === "skip"
			? `${state}, so there is nothing to skip.`
			: `${state}, and the run has gone on from it. Nothing was changed. ${wayOut}`;
	return new WorkflowError("wrong_status", message);
}

function confirmation(steering: Steering, task: TaskView, isGoing: boolean): string {
	const name = shownName(task);
	const when = isGoing ? "" : " when the run goes on";
	if (steering.action === "retry") return `${name} starts afresh${when}.`;
	if (steering.action === "skip") {
		return task.status === "failed"
			? `${name} has failed, and a resume will skip it.`
			: `${name} is skipped.`;
	}
	if (task.question) return `${name} will read your message once its question has an answer.`;
	return `${name} will read your message${when || " before its next request"}.`;
}

async function request(context: Context, target: Target, steering: Steering): Promise<Steered> {
	const { engine } = context.project;
	const { runs } = engine;
	const { rootId, runId, task } = target;
	const isSkip = steering.action === "skip";
	const hasRerun = (): boolean => !isSkip && OVER.includes(runs.summary(rootId).status);
	const isFinal = ["completed", "cancelled"].includes(runs.summary(rootId).status);
	if (hasRerun() && (isFinal || task.status === "completed"))
		return followUp(context, target, steering);
	if (!(await engine.steer(runId, steering, { by: speakerOf(context) }))) {
		const now = { ...target, task: runs.task(runId, task.taskId) };
		if (hasRerun()) return followUp(context, now, steering);
		throw tooLate(context, now, steering.action);
	}
	const { status, reason } = runs.summary(rootId);
	const isUnblocked = reason?.code === QUESTION && !(task.question && steering.action === "steer");
	const isAgain = !isSkip && (status === "failed" || status === "timed_out");
	const started = isUnblocked || isAgain ? await setGoing(context, rootId) : undefined;
	const text = confirmation(steering, task, status === "running" || started !== undefined);
	return { view: runs.view(rootId), text, started, occasion: "resume" };
}

/** The group of that name, unless it stands for a single task. */
function groupNamed(
	{ outline, tasks, status }: RunView,
	name: string,
): [OutlineGroup, TaskView[]] | undefined {
	const group = outline.groups.find(({ id }) => id.toLowerCase() === name.trim().toLowerCase());
	if (!group) return undefined;
	const ids = new Set([group.id]);
	for (const id of ids)
		for (const inner of outline.groups) if (inner.parent === id) ids.add(inner.id);
	const members = tasks.filter((task) => ids.has(task.group) && !task.structural);
	const groups = outline.groups.filter(({ id }) => ids.has(id));
	const isEnded = status === "completed" || status === "cancelled";
	const mayGrow =
		!isEnded &&
		groups.some(
			({ grows = "none", model }) =>
				["unknown", "open"].includes(grows) || (grows !== "none" && model),
		);
	const open = members.filter(
		(task) => task.model && !isEnded && (!hasEnded(task.status) || task.status === "failed"),
	);
	const isSettled = OVER.includes(status) || !mayGrow;
	if (members.length === 1 && ids.size === 1 && isSettled) return undefined;
	if (open.length > 0 || (mayGrow && (!OVER.includes(status) || members.length === 0)))
		return [group, open];
	throw usageError(
		`${safeLine(group.id)} has no agent at work or yet to start. To follow up on a finished task, name that task.`,
	);
}

/** Sends a message to a task, or to every unfinished task of a group. A finished task goes on. */
export async function steer(
	context: Context,
	{ message: text, ...ref }: TaskRef & { message: string },
): Promise<Steered> {
	const { engine, commandPrefix } = context.project;
	const runId = selectRun(context, ref);
	const [group, open = []] = groupNamed(engine.runs.view(runId), ref.task) ?? [];
	if (group) {
		refuseUntrusted(context.project, runId);
		const steering = { action: "steer", group: group.id, text } as const;
		if (!(await engine.steer(runId, steering, { by: speakerOf(context) }))) {
			throw new WorkflowError("wrong_status", `Run ${runId} has ended.`);
		}
		const view = engine.runs.view(runId);
		const when = view.status === "running" ? "" : ", when the run goes on";
		const who = `${plural(open.length, "unfinished task")} of ${safeLine(group.id)}`;
		return { view, text: `Your message goes to the ${who}, and to any that it gets later${when}.` };
	}
	const target = selectTarget(context, { ...ref, run: runId });
	const { key, taskId } = target.task;
	if (isSkippedOnRequest(target.task)) {
		throw usageError(
			`${shownName(target.task)} was skipped. To run it: ${commandPrefix} retry ${target.runId} ${taskId} <note>`,
		);
	}
	return request(context, target, { action: "steer", task: key, text });
}

export async function skip(context: Context, ref: TaskRef): Promise<Steered> {
	const target = selectTarget(context, ref);
	return request(context, target, { action: "skip", task: target.task.key });
}

/** Starts a task afresh, whatever state it is in. */
export async function retry(
	context: Context,
	{ note, ...ref }: TaskRef & { note?: string },
): Promise<Steered> {
	const target = selectTarget(context, ref);
	return request(context, target, { action: "retry", task: target.task.key, text: note });
}
