import { safeText } from "@piw/views";
import type { Caller, Context } from "../project/context.ts";
import type { Project } from "../project/folders.ts";
import { answer, isAtCheckpoint } from "./answer.ts";
import { apply, diff, undoApply } from "./changes.ts";
import { previewResume, resume } from "./continue.ts";
import { wait } from "./follow.ts";
import { followTurns, logs } from "./logs.ts";
import {
	cancel,
	events,
	exportRun,
	listRuns,
	pause,
	readTask,
	results,
	status,
	stop,
	writeReport,
} from "./runs.ts";
import { choices, choose } from "./select-changes.ts";
import { previewRerun, rerun, start, startDynamic, startScript } from "./start.ts";
import { retry, skip, steer } from "./steering.ts";
import { supervise, superviseAll } from "./supervise.ts";
import { listAgents, listWorkflows, outline, readSource, roles, validate } from "./workflows.ts";

type Operation = (context: Context, request: never) => unknown;

/** An operation whose file is loaded on first use. */
function lazy<Rest extends unknown[], Result>(
	load: () => Promise<(context: Context, ...rest: Rest) => Promise<Result>>,
): (context: Context, ...rest: Rest) => Promise<Result> {
	return async (context, ...rest) => (await load())(context, ...rest);
}

const OPERATIONS = {
	listWorkflows,
	listAgents,
	validate,
	readSource,
	outline,
	roles,
	create: lazy(async () => (await import("./create.ts")).create),
	save: lazy(async () => (await import("./create.ts")).save),
	refreshLocalFiles: lazy(async () => (await import("./create.ts")).refreshLocalFiles),
	start,
	startDynamic,
	startScript,
	rerun,
	previewRerun,
	resume,
	previewResume,
	answer,
	isAtCheckpoint,
	steer,
	skip,
	retry,
	supervise,
	superviseAll,
	wait,
	pause,
	stop,
	cancel,
	listRuns,
	status,
	results,
	readTask,
	logs,
	followTurns,
	events,
	writeReport,
	exportRun,
	diff,
	apply,
	undoApply,
	choices,
	choose,
	compare: lazy(async () => (await import("./compare.ts")).compare),
	planDiscard: lazy(async () => (await import("./discard.ts")).planDiscard),
	discard: lazy(async () => (await import("./discard.ts")).discard),
	planPrune: lazy(async () => (await import("./prune.ts")).planPrune),
	prune: lazy(async () => (await import("./prune.ts")).prune),
	listProjects: lazy(async () => (await import("./projects.ts")).listProjects),
	listGoneProjects: lazy(async () => (await import("./projects.ts")).listGoneProjects),
	removeGoneProject: lazy(async () => (await import("./projects.ts")).removeGoneProject),
	listResources: lazy(async () => (await import("./resources.ts")).listResources),
	getResource: lazy(async () => (await import("./resources.ts")).getResource),
	applyResource: lazy(async () => (await import("./resources.ts")).applyResource),
	reconcileResource: lazy(async () => (await import("./resources.ts")).reconcileResource),
	deleteResource: lazy(async () => (await import("./resources.ts")).deleteResource),
	listSchedules: lazy(async () => (await import("./resources.ts")).listSchedules),
	addSchedule: lazy(async () => (await import("./resources.ts")).addSchedule),
	describeService: lazy(async () => (await import("./service.ts")).describeService),
	listRunners: lazy(async () => (await import("./runners.ts")).listRunners),
	becomeRunner: lazy(async () => (await import("./runners.ts")).becomeRunner),
	diagnose: lazy(async () => (await import("./doctor.ts")).diagnose),
} satisfies Record<string, Operation>;

type Bound<F> = F extends (context: Context, ...rest: infer Rest) => infer Result
	? (...rest: Rest) => Result
	: never;

/**
 * All that a front door can ask for. Each takes typed arguments and gives data, or throws an error
 * with a `code`. They hold the rules of consent, so no front door can leave one out.
 */
export type Operations = { [Name in keyof typeof OPERATIONS]: Bound<(typeof OPERATIONS)[Name]> };

export function operationsOf(project: Project, caller: Caller): Operations {
	const context: Context = { project, caller, log: (text) => caller.log?.(safeText(text)) };
	const bound = Object.entries<Operation>(OPERATIONS).map(([name, operation]) => [
		name,
		operation.bind(undefined, context),
	]);
	return Object.fromEntries(bound);
}
