import { resolve } from "node:path";
import { type RunRow, StoreError } from "@piw/store-sqlite/internal";
import { readInput, readTitle } from "./graph/callbacks.ts";
import { compileGraph } from "./graph/compile.ts";
import { type Answer, applyAnswer } from "./graph/continuation.ts";
import { graphProgram } from "./graph/plan.ts";
import type { AnyWorkflow } from "./graph/types.ts";
import { checkBudget, raised } from "./kernel/budget.ts";
import {
	type AgentRules,
	changedRules,
	type RunSetup,
	readKernelDocument,
} from "./kernel/documents.ts";
import { followUpOf, runOfStep } from "./kernel/inheritance.ts";
import { resumeRun, startRun, wrongStatus } from "./kernel/launch.ts";
import type { Services } from "./kernel/owned-runs.ts";
import type { Run } from "./kernel/run.ts";
import { allRequests } from "./kernel/standing.ts";
import { toRequest } from "./kernel/steer.ts";
import { WorkflowError } from "./model/errors.ts";
import type { JsonValue } from "./model/json.ts";
import type { Program } from "./model/plan.ts";
import type { AgentWorker } from "./model/port.ts";
import { addUsage, NO_USAGE, storedUsage } from "./model/usage.ts";
import type { FollowUpOptions, ResumeOptions, StartOptions } from "./options.ts";
import type { RunReader } from "./read/reader.ts";

// The three ways to become a run's owner, for both kinds of workflow.

export type EngineServices = Services & { runs: RunReader };

export type Runnable = AnyWorkflow | Program;

function isProgram(workflow: Runnable): workflow is Program {
	return typeof (workflow as Partial<Program> | undefined)?.createPlan === "function";
}

/** Any workflow as a program for `attempt.runNested`, with the input as that workflow reads it. */
export async function nestable(
	workflow: Runnable,
	raw: unknown,
	{ resolveWorkflow, worktrees }: Pick<StartOptions, "resolveWorkflow" | "worktrees"> = {},
): Promise<{ program: Program; input: JsonValue }> {
	if (isProgram(workflow))
		return { program: workflow, input: await readInput({ name: workflow.name }, raw) };
	const graph = await compileGraph(workflow, resolveWorkflow);
	return {
		program: graphProgram(graph, { worktrees }),
		input: await readInput(graph.workflow, raw),
	};
}

/** The rules that the options set, and no others. */
export function rulesOf({ model, thinking, maxTurns, questions, yes }: ResumeOptions): AgentRules {
	return {
		...(model && { model }),
		...(thinking && { thinking }),
		...(maxTurns && { maxTurns }),
		...(questions !== undefined && { questions }),
		...(yes && { yes }),
	};
}

function readFollowUp(
	{ store, runs }: EngineServices,
	runId: string,
	{ within = runId, by = "person", ...steering }: FollowUpOptions,
): { setup: ReturnType<typeof followUpOf>; rules: AgentRules | undefined } {
	return {
		setup: followUpOf(store, runId, within, toRequest(runs.view(within), steering, by)),
		rules: readKernelDocument(store, (store.read.run(runId) as RunRow).id, "agents"),
	};
}

export async function start(
	services: EngineServices,
	workflow: Runnable,
	raw: unknown,
	options: StartOptions & { cwd: string; worker: AgentWorker | undefined },
): Promise<Run> {
	const { model, thinking, sourceHash, metadata, rerun } = options;
	checkBudget(options.budget);
	const link = rerun && {
		runId: services.runs.summary(rerun.runId).runId,
		relation: "rerun" as const,
	};
	const graph = isProgram(workflow)
		? undefined
		: await compileGraph(workflow, options.resolveWorkflow);
	const carried = link && rerun?.followUp && readFollowUp(services, link.runId, rerun.followUp);
	// A graph's own `input` has read it once already.
	const input =
		carried && graph
			? services.runs.setup(runOfStep(services.store, link.runId, rerun?.followUp?.task)).input
			: await readInput(graph?.workflow ?? { name: workflow.name }, raw);
	const title =
		options.title ?? (graph && (await readTitle(graph.workflow, input, services.clock)));
	const setup = {
		input,
		cwd: resolve(options.cwd),
		model,
		thinking,
		sourceHash,
		metadata,
		force: rerun?.force,
		keep: rerun?.keep,
		...carried?.setup,
	};
	return startRun(services, graph ? graphProgram(graph, options) : (workflow as Program), {
		...options,
		rules: {
			...carried?.rules,
			...rulesOf({ maxTurns: options.maxTurns, questions: options.questions, yes: options.yes }),
		},
		setup,
		title,
		link,
		// To correct one task of a pilot is not to ask for all the rest.
		limit: options.limit ?? (rerun?.followUp && services.runs.summary(rerun.runId).limit),
	});
}

export async function resume(
	services: EngineServices,
	runId: string,
	workflow: Runnable,
	options: ResumeOptions,
): Promise<Run> {
	const { row } = checkStored(services, runId, workflow, options);
	if (row.nestedKey !== null) {
		throw new WorkflowError(
			"wrong_status",
			`Run ${runId} is nested in ${row.parentRunId}. Resume that run instead.`,
		);
	}
	const owning = { ...options, rules: rulesOf(options) };
	if (isProgram(workflow)) return resumeRun(services, runId, workflow, owning);
	if (row.status === "waiting") return answer(services, runId, workflow, undefined, options);
	const graph = await compileGraph(workflow, options.resolveWorkflow);
	return resumeRun(services, runId, graphProgram(graph, options), owning);
}

export async function answer(
	services: EngineServices,
	runId: string,
	workflow: AnyWorkflow,
	given: Answer,
	options: ResumeOptions,
): Promise<Run> {
	const { row, setup } = checkStored(services, runId, workflow, options);
	const { store, clock } = services;
	if (row.status !== "waiting") throw notWaiting(services, runId);
	const graph = await compileGraph(workflow, options.resolveWorkflow);
	const { input, replace } = await applyAnswer(graph, { store, row, nowMs: clock.now() }, given);
	const spentBefore = addUsage(storedUsage(row), setup.spentBefore ?? NO_USAGE);
	return startRun(services, graphProgram(graph, { ...options, answered: { replace } }), {
		setup: {
			...setup,
			input,
			spentBefore,
			steering: allRequests(store, row.id),
			followUp: undefined,
		},
		title: row.title ?? undefined,
		conversationId: row.conversationId ?? undefined,
		dryRun: row.dryRun === 1,
		link: { runId, relation: "continuation" },
		budget: raised(readKernelDocument(store, row.id, "budget"), options.budget),
		rules: changedRules(readKernelDocument(store, row.id, "agents"), rulesOf(options)),
		worker: options.worker,
		parked: options.parked,
	}).catch((error: unknown) => {
		throw error instanceof StoreError && error.code === "already_continued"
			? notWaiting(services, runId)
			: error;
	});
}

function notWaiting({ runs }: Services, runId: string): WorkflowError {
	const { status, continuedBy } = runs.summary(runId);
	if (!continuedBy) return wrongStatus(runId, status, "answer");
	return new WorkflowError(
		"wrong_status",
		`Run ${runId} was already answered. It goes on as ${continuedBy}.`,
	);
}

/** Refuses what can be refused without claiming the run. */
export function checkStored(
	services: EngineServices,
	runId: string,
	workflow: Runnable,
	{ sourceHash, budget }: ResumeOptions,
): { row: RunRow; setup: RunSetup } {
	checkBudget(budget);
	const setup = services.runs.setup(runId);
	const row = services.store.read.run(runId) as RunRow;
	if (row.workflow !== workflow.name) {
		throw new WorkflowError(
			"workflow_changed",
			`Run ${runId} belongs to "${row.workflow}", not to "${workflow.name}".`,
		);
	}
	if (
		sourceHash !== undefined &&
		setup.sourceHash !== undefined &&
		sourceHash !== setup.sourceHash
	) {
		throw new WorkflowError(
			"workflow_changed",
			`The workflow "${row.workflow}" has changed since run ${runId} began. Undo the change, or start a new run.`,
		);
	}
	return { row, setup };
}
