import {
	type Budget,
	type JsonValue,
	RESUMABLE,
	type ResumeOptions,
	type RunHandle,
	type RunReader,
	type RunSummary,
	StoreError,
	WorkflowError,
} from "@piw/engine/internal";
import type { Preview } from "@piw/views/internal";
import { shelfOf } from "../controllers/shelf.ts";
import type { PreviewTask } from "../kinds/kind.ts";
import { finderOf } from "../kinds/lookup.ts";
import { KINDS } from "../kinds/table.ts";
import { requireWithin } from "../project/budget.ts";
import { askPerson } from "../project/consent.ts";
import {
	type Context,
	contextOfRun,
	type Grants,
	isUnattended,
	notesOf,
} from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { type Project, realPath } from "../project/folders.ts";
import { foreignRun, refuseUntrusted, wasStartedHere } from "../project/origin.ts";
import { grantsFor, workerFor } from "../project/worker.ts";
import { type Followed, follow } from "./follow.ts";
import { type RunRef, selectRun } from "./runs.ts";
import { wasDiscarded } from "./select-changes.ts";

/** `budget` replaces the run's cap of the same kind. */
type ContinueRequest = RunRef & { budget?: Budget };

/** What a resume may change about a run. */
type Terms = Pick<ResumeOptions, "budget" | "model" | "thinking" | "maxTurns" | "questions"> & {
	grants?: Grants;
	yes?: boolean;
};

export interface DueRun {
	runId: string;
	/** From when, in milliseconds since the epoch. Zero for a run that can go on now. */
	atMs: number;
}

/** When a run may go on unasked, wherever it came from. Undefined if it waits for a person. */
export function dueAt({ engine }: Project, run: RunSummary): number | undefined {
	if (run.relation === "nested") return undefined;
	if (run.status === "interrupted") {
		return run.reason?.code === "parked" || run.reason?.code === "owner_died" ? 0 : undefined;
	}
	if (run.status !== "waiting") return undefined;
	const defaultsAt = engine.runs.view(run.runId).waitingOn?.decision?.defaultsAt;
	return defaultsAt === undefined ? undefined : Date.parse(defaultsAt);
}

/** The task of workflow code, if any, whose last two attempts both ended with their process. */
function crashingTask({ engine: { runs } }: Project, runId: string): string | undefined {
	return runs.view(runId).tasks.find(({ taskId, status, attempts, model }) => {
		if (status !== "interrupted" || attempts < 2 || model) return false;
		const lastTwo = runs.task(runId, taskId).history.slice(-2);
		return lastTwo.every(({ outcome }) => outcome === undefined);
	})?.key;
}

export function dueRuns(project: Project, filter: { conversationId?: string } = {}): DueRun[] {
	return project.engine.runs
		.list({ ...filter, statuses: ["interrupted", "waiting"] })
		.reverse()
		.flatMap((run) => {
			const atMs = dueAt(project, run);
			const { runId } = run;
			return atMs !== undefined && wasStartedHere(project, runId) ? { runId, atMs } : [];
		});
}

/** Asked before loading, and again after: the run may have been stopped in between. */
function checkResumable({ project, caller }: Context, runId: string): void {
	const run = project.engine.runs.summary(runId);
	if (run.status === "completed" || run.status === "cancelled") {
		const next = run.continuedBy
			? `It goes on as ${run.continuedBy}.`
			: `To start again: ${project.commandPrefix} rerun ${runId}`;
		throw new WorkflowError("wrong_status", `Run ${runId} is ${run.status}. ${next}`);
	}
	if (caller.by !== "schedule") return;
	if (dueAt(project, run) === undefined) {
		throw new WorkflowError("wrong_status", `Run ${runId} goes on only when someone asks for it.`);
	}
	const task = crashingTask(project, runId);
	if (task === undefined) return;
	throw new WorkflowError(
		"wrong_status",
		`Its process has died twice during ${task}, so run ${runId} was not resumed. To try again: ${project.commandPrefix} resume ${runId}`,
	);
}

/** A discard cancels every other run that could go on. */
async function refuseDiscarded(context: Context, runId: string): Promise<void> {
	const { engine, commandPrefix } = context.project;
	const hasFailed = ["failed", "timed_out"].includes(engine.runs.summary(runId).status);
	if (!hasFailed || !(await wasDiscarded(context, runId))) return;
	throw new WorkflowError(
		"wrong_status",
		`The changes of run ${runId} were discarded. To start again: ${commandPrefix} rerun ${runId}`,
	);
}

async function checkCaller(context: Context, runId: string, verb: string): Promise<void> {
	const { project, caller } = context;
	refuseUntrusted(project, runId);
	if (caller.by === "person") return;
	const isOwn = wasStartedHere(project, runId);
	if (caller.by === "schedule" && !isOwn) throw foreignRun(project, runId);
	if (isOwn || caller.hasShell) return;
	const message = `Run ${runId} was not started by you in this folder, and may run code with all your permissions.`;
	const command = `${project.commandPrefix} ${verb} ${runId}`;
	await askPerson(context, { title: "Go on with this run?", message }, command);
}

/** A store that `PIW_STATE_DIR` names may hold the runs of other projects. */
function checkFolder(project: Project, runId: string): void {
	const { cwd } = project.engine.runs.setup(runId);
	const isNested = project.engine.runs.summary(runId).relation === "nested";
	if (isNested || realPath(cwd) === realPath(project.cwd)) return;
	throw new WorkflowError(
		"wrong_status",
		`Run ${runId} works in ${cwd}, and can go on only there. If the project has moved, link that path to it. To start again here: ${project.commandPrefix} rerun ${runId}`,
	);
}

/** A schedule goes on past a run that waits for someone, so that run must then wait its turn. */
function refuseOverlap(project: Project, runId: string, verb: string): void {
	const { store, scope } = shelfOf(project);
	const { runs, resources } = store.controllers;
	const uid = runs.get({ runId })?.uid;
	const schedule = uid && resources.get({ uid, scope, controller: "schedule" });
	if (!schedule) return;
	for (const other of store.controllers.openRuns(scope)) {
		if (other.uid !== uid || other.runId === runId || other.pruned) continue;
		if (project.engine.runs.summary(other.runId).status !== "running") continue;
		throw new WorkflowError(
			"wrong_status",
			`Run ${runId} cannot go on while ${other.runId} runs, since both belong to the schedule ${schedule.key}. Once that has stopped: ${project.commandPrefix} ${verb} ${runId}`,
		);
	}
}

async function prepare(
	given: Context,
	runId: string,
	verb: string,
	grants: Grants = {},
): Promise<{ context: Context; worker: ResumeOptions["worker"] }> {
	await checkCaller(given, runId, verb);
	checkFolder(given.project, runId);
	refuseOverlap(given.project, runId, verb);
	const context = contextOfRun(given, runId);
	const { caller, project } = context;
	const notes = notesOf(project, runId);
	const { conversationId } = project.engine.runs.summary(runId);
	const isHome = notes.inConversation && caller.conversationId === conversationId;
	const worker =
		(isHome && caller.worker) ||
		(await workerFor(context, notes.worker, grantsFor(context, grants, runId)));
	return { context, worker };
}

export async function resumeRun(
	given: Context,
	runId: string,
	{ grants, ...terms }: Terms = {},
): Promise<RunHandle> {
	checkResumable(given, runId);
	await refuseDiscarded(given, runId);
	const { context, worker } = await prepare(given, runId, "resume", grants);
	const { project } = context;
	if ((terms.model || terms.thinking) && worker === context.caller.worker) {
		throw usageError(
			`Run ${runId} takes its steps in this conversation, on its model. Change that with /model, and then resume.`,
		);
	}
	const kind = KINDS[project.engine.runs.summary(runId).kind];
	const { program, options } = await kind.reopen(context, runId, finderOf(context));
	checkResumable(context, runId);
	const parked = context.caller.handsOver;
	return project.engine.resume(runId, program, { worker, parked, ...terms, ...options });
}

function selectUnfinished(context: Context, ref: RunRef): string {
	return selectRun(context, ref, RESUMABLE, (run) => run.status !== "running" || !!run.pausing);
}

export async function resume(
	context: Context,
	{ run, ...terms }: RunRef & Terms,
): Promise<Followed> {
	const { runs } = context.project.engine;
	const runId = selectUnfinished(context, { run });
	if (terms.budget)
		await requireWithin(context, terms.budget, runs.view(runId).budget, `resume ${runId}`);
	const handle = await resumeRun(context, runId, {
		...terms,
		questions: terms.questions ?? (isUnattended() ? false : undefined),
	}).catch((error) => {
		const isClaimed = error instanceof StoreError && error.code === "claimed";
		if (!isClaimed || runs.summary(runId).status !== "paused") throw error;
		throw new StoreError(
			"claimed",
			`Run ${runId} is paused in a Pi that still holds it. Type /workflow resume there, or free it first: ${context.project.commandPrefix} stop ${runId}`,
		);
	});
	return follow(context, handle);
}

export function previewOf(
	{ engine }: Project,
	runId: string,
	work: PreviewTask[],
	options?: Parameters<RunReader["forecast"]>[2],
): Preview {
	return {
		tasks: work.map(({ key, action, why }) => ({ key, action, why })),
		forecast: engine.runs.forecast(runId, work, options),
	};
}

export async function previewResume(context: Context, ref: RunRef): Promise<Preview> {
	const runId = selectUnfinished(context, ref);
	const { kind, status } = context.project.engine.runs.summary(runId);
	if (!RESUMABLE.includes(status)) {
		throw new WorkflowError("wrong_status", `Cannot resume run ${runId}: it is ${status}.`);
	}
	const own = contextOfRun(context, runId);
	const work = await KINDS[kind].previewResume(own, runId, finderOf(own));
	return previewOf(context.project, runId, work);
}

/** Answers a waiting run, and follows its continuation. */
export async function answerCheckpoint(
	given: Context,
	{ value, budget, ...ref }: ContinueRequest & { value: JsonValue },
): Promise<Followed> {
	const runId = selectRun(given, ref, ["waiting"]);
	const kind = KINDS[given.project.engine.runs.summary(runId).kind];
	if (!kind.answer) {
		throw new WorkflowError(
			"wrong_status",
			`Run ${runId} is ${kind.runNoun}, which asks no question.`,
		);
	}
	const { context, worker } = await prepare(given, runId, "answer");
	const { budget: cap } = context.project.engine.runs.view(runId);
	await requireWithin(context, budget, cap, `answer ${runId} <answer>`);
	const options = {
		worker,
		budget,
		parked: context.caller.handsOver,
		by: context.caller.by === "person" ? "person" : "model",
	} as const;
	return follow(context, await kind.answer(context, runId, finderOf(context), { value, options }));
}
