import {
	type Budget,
	type FollowUpOptions,
	type JsonValue,
	type RunReader,
	type StartOptions,
	WorkflowError,
} from "@piw/engine/internal";
import type { Preview } from "@piw/views/internal";
import type { AgentChoices, InputRequest, Kind, RerunChanges, Workflow } from "../kinds/kind.ts";
import { finderOf } from "../kinds/lookup.ts";
import { DEFAULT_KIND, KINDS, TEXT_KIND } from "../kinds/table.ts";
import { budgetFor, capsOf, requireNoTopUp } from "../project/budget.ts";
import { requireConsentForInput } from "../project/consent.ts";
import {
	type Context,
	contextOfRun,
	type Grants,
	isUnattended,
	notesOf,
	type RunNotes,
	settingsOf,
} from "../project/context.ts";
import { noEffect, usageError } from "../project/errors.ts";
import type { Project } from "../project/folders.ts";
import { foreignRun, isTrusted, makeOriginMark, refuseUntrusted } from "../project/origin.ts";
import { DIRECT_DYNAMIC, sourceOf, toStoredPath } from "../project/sources.ts";
import { grantsFor, workerFor } from "../project/worker.ts";
import { dueAt, previewOf } from "./continue.ts";
import { checkDetachable, type Detached, detach } from "./detach.ts";
import { findTaskToRedo } from "./find-task.ts";
import { type Followed, follow } from "./follow.ts";
import { type RunRef, selectRun } from "./runs.ts";
import { locate, sourceAt, type WorkflowRef } from "./workflows.ts";

/** How a new run is carried out. These win over an earlier run's, and those over the settings. */
export interface RunOptions extends AgentChoices {
	/** Answers each checkpoint with its first choice. */
	yes?: boolean;
	budget?: Budget;
	grants?: Grants;
	maxTurns?: number;
	/** Whether questions go to a person. By default they do, except in CI. */
	questions?: boolean;
	/** Runs at most this many items of each fan-out. A rerun does not keep it. */
	limit?: number;
	/** Leaves the run to a process of its own. */
	detach?: boolean;
}

export type Started = Followed | Detached;

type RerunRequest = RunRef &
	RunOptions &
	Pick<InputRequest, "task" | "input"> & {
		/** A stage or a task to do again. */
		from?: string;
		/** The stages to reuse whatever files have changed. */
		keep?: string[];
		followUp?: FollowUpOptions;
		/** A text or a file that takes the place of the run's workflow, and of its `args` if it has any of its own. */
		edited?: Partial<{ script: string } & WorkflowRef> & Pick<InputRequest, "task" | "input">;
	};

interface NewRun extends Pick<StartOptions, "dryRun" | "rerun"> {
	named?: Pick<StartOptions, "runId" | "title">;
	approved?: RunNotes["approved"];
	workflow: Workflow;
	/** Absent for one that was given as text. */
	path?: string;
	input: JsonValue;
	/** Of the run that this one repeats. With `runId`, what a person granted that run holds too. */
	earlier?: RunOptions & { runId?: string };
}

export async function launch(
	context: Context,
	{ workflow, path, input, dryRun, rerun, named, approved, earlier = {} }: NewRun,
	{
		yes,
		model,
		thinking,
		worker,
		budget,
		maxTurns,
		questions,
		limit,
		grants = {},
		detach: detaches,
	}: RunOptions,
): Promise<Started> {
	const { project, caller } = context;
	const parked = detaches || caller.handsOver;
	if (limit && workflow.hasNoFanOut) throw noEffect("limit", workflow.hasNoFanOut);
	const settings = await settingsOf(context);
	const source = path && toStoredPath(project, path);
	if (source) await requireConsentForInput(context, source, input);
	const origin = makeOriginMark(project);
	if (worker && project.worker) throw noEffect("worker", "in a program that has its own");
	if (parked) checkDetachable(project, origin);
	const options: StartOptions = {
		model: model ?? earlier.model,
		thinking: thinking ?? earlier.thinking,
		budget: dryRun ? undefined : await budgetFor(context, settings, budget, earlier.budget),
		maxTurns: maxTurns ?? earlier.maxTurns ?? settings.maxTurns,
		// A follow-up keeps the choice of the run that it carries on.
		questions: questions ?? (isUnattended() ? false : rerun?.followUp ? undefined : true),
		conversationId: caller.conversationId,
		yes,
		limit,
		dryRun,
		rerun,
		parked,
	};
	const notes: RunNotes = {
		...grantsFor(context, grants, earlier.runId),
		...(source ? { source } : { inline: true }),
		worker: worker ?? earlier.worker ?? settings.worker ?? "session",
		...(origin && { origin }),
		...(approved && { approved }),
		...(project.ignoreProject && { ignoreProject: true }),
	};
	const chosen = { model, thinking, worker };
	const { program, options: own } = await workflow.program({ input, options, chosen, settings });
	const handle = await project.engine.start(program, input, {
		...options,
		...own,
		...named,
		worker: own?.worker ?? (await workerFor(context, notes.worker, notes)),
		metadata: { ...notes, ...own?.metadata },
	});
	if (!detaches) return follow(context, handle);
	await handle.done;
	return detach(context, handle.runId);
}

export async function start(
	context: Context,
	request: WorkflowRef & InputRequest & RunOptions,
): Promise<Started> {
	const { kind, source } = await locate(context, request);
	const dryRun = request.dryRun !== undefined;
	if (dryRun && !kind.reportDryRun) {
		throw usageError(
			`A ${kind.name} has no dry run. To check it: ${context.project.commandPrefix} validate`,
		);
	}
	const workflow = await kind.load(context, source);
	const input = await workflow.inputFor(request);
	return launch(context, { workflow, path: source.path, input, dryRun }, request);
}

function loadText(context: Context, kind: Kind, text: string, runId?: string): Promise<Workflow> {
	if (!kind.asText) throw usageError(`A script cannot follow ${kind.runNoun}.`);
	return kind.asText.load(context, text, finderOf(context), runId);
}

/** Starts a script from its text. Nothing is written to the project. */
export async function startScript(
	context: Context,
	request: { script: string } & InputRequest & RunOptions,
): Promise<Started> {
	const workflow = await loadText(context, TEXT_KIND, request.script);
	const input = await workflow.inputFor(request);
	return launch(context, { workflow, input, dryRun: request.dryRun !== undefined }, request);
}

/** Starts a run that has no spec, and plans its agents as it goes. */
export async function startDynamic(
	context: Context,
	{ task, ...options }: RunOptions & { task: string },
): Promise<Started> {
	if (!task.trim()) {
		const example = `${context.project.commandPrefix} dynamic "what to find out"`;
		throw usageError(`A dynamic run needs a task: ${example}`);
	}
	const workflow = await DEFAULT_KIND.load(context, sourceAt(context, DIRECT_DYNAMIC, true));
	const input = await workflow.inputFor({ task });
	return launch(context, { workflow, path: DIRECT_DYNAMIC, input }, options);
}

/** A stage's name comes first. What is neither is left for the kind to refuse as a stage. */
function startingPoint(
	runs: RunReader,
	runId: string,
	workflow: Workflow,
	from: string | undefined,
): Pick<RerunChanges, "from" | "fromTask"> {
	const { outline, stepwise } = runs.view(runId);
	const groups = stepwise ? [] : [...workflow.outline.groups, ...outline.groups];
	if (from === undefined || groups.some(({ id }) => id === from)) return { from };
	try {
		const { key, group, structural } = findTaskToRedo(runs, runId, from);
		return structural ? { from: group } : { from: undefined, fromTask: key };
	} catch (error) {
		if (Object(error).code !== "task_not_found") throw error;
		return { from };
	}
}

/** A run and its rerun must not both pay for what is left. A graph that is running may have a twin. */
async function retire(project: Project, runId: string): Promise<void> {
	const { engine, commandPrefix } = project;
	const run = engine.runs.summary(runId);
	if (run.status === "running" && !run.stepwise) {
		throw new WorkflowError(
			"wrong_status",
			`Run ${runId} is still running, so a rerun would pay twice for what is left. Wait for it, or first: ${commandPrefix} pause ${runId}`,
		);
	}
	if (dueAt(project, run) === 0) await engine.stop(runId);
}

async function prepareRerun(
	given: Context,
	request: RerunRequest,
): Promise<{ start(): Promise<Started>; preview(): Promise<Preview> }> {
	const runId = selectRun(given, request);
	refuseUntrusted(given.project, runId);
	const context = contextOfRun(given, runId);
	const { project } = context;
	const { kind, budget, dryRun, relation, parentRunId } = project.engine.runs.view(runId);
	if (relation === "nested") {
		throw usageError(`Run ${runId} is nested in ${parentRunId}. Rerun that run instead.`);
	}
	const { edited } = request;
	const stored = notesOf(project, runId).inline && KINDS[kind].asText;
	const named = edited?.workflow && (await locate(context, { workflow: edited.workflow }));
	if (named && named.kind.name !== kind) {
		throw usageError(`A ${named.kind.name} workflow cannot follow ${KINDS[kind].runNoun}.`);
	}
	const text =
		edited?.script ??
		(stored && !named ? await stored.ofRun(project.engine.runs, runId) : undefined);
	const path = named
		? named.source.path
		: text === undefined
			? sourceOf(project, runId)
			: undefined;
	const workflow = await (path
		? KINDS[kind].load(context, sourceAt(context, path))
		: loadText(context, KINDS[kind], text as string, edited ? undefined : runId));
	const mayReuse = isTrusted(project, runId);
	if (!mayReuse && request.followUp) throw foreignRun(project, runId);
	if (!mayReuse) context.log(`Run ${runId} was not started by you, so none of it is reused.`);
	if (request.task?.trim() === "")
		throw usageError("The new task is empty. Leave it out to keep the old one.");
	const changes = {
		...request,
		...startingPoint(project.engine.runs, runId, workflow, request.from),
	};
	const { force, keep, preview, ...before } = await workflow.rerunOf(runId, changes, mayReuse);
	const hasInput = edited && (edited.task ?? edited.input) !== undefined;
	const input = hasInput ? await workflow.inputFor(edited) : before.input;
	const { model, thinking } = project.engine.runs.setup(runId);
	const { maxTurns } = project.engine.runs.rules(runId);
	// What a person allowed one workflow does not hold for another that a model puts in its place.
	const isModels = edited !== undefined && context.caller.by !== "person";
	const allowed = isModels ? {} : { runId, budget };
	const earlier = { model, thinking, maxTurns, worker: notesOf(project, runId).worker, ...allowed };
	const options = isModels
		? { ...request, budget: { ...capsOf(budget), ...request.budget } }
		: request;
	const rerun = mayReuse
		? {
				runId,
				...(force && { force }),
				...(keep && { keep }),
				followUp: request.followUp ?? before.followUp,
			}
		: undefined;
	return {
		async start() {
			await requireNoTopUp(context, runId);
			await retire(project, runId);
			return launch(context, { workflow, path, input, dryRun, rerun, earlier }, options);
		},
		async preview() {
			const work = await preview({
				input,
				limit: request.limit,
				model: request.model ?? model,
				thinking: request.thinking ?? thinking,
			});
			return previewOf(project, runId, work, { rerun: true, outline: workflow.outline });
		},
	};
}

/** Starts a linked run of the workflow as it is now. */
export async function rerun(context: Context, request: RerunRequest): Promise<Started> {
	return (await prepareRerun(context, request)).start();
}

export async function previewRerun(context: Context, request: RerunRequest): Promise<Preview> {
	return (await prepareRerun(context, request)).preview();
}
