import { existsSync } from "node:fs";
import { type JsonValue, type ResumeOptions, type RunHandle, WorkflowError } from "@piw/engine";
import type { CommandContext } from "../commands/command.ts";
import type { GraphWorkflow } from "../kinds/graph-loader.ts";
import { DIRECT_DYNAMIC, fromStoredPath } from "../kinds/lookup.ts";
import { askPerson } from "../project/consent.ts";
import { HostError } from "../project/errors.ts";
import { type Project, realPath, shownPath } from "../project/folders.ts";
import { wasStartedHere } from "../project/origin.ts";
import { crashingTask, dueAt } from "../runs/due.ts";
import { notesOf } from "../runs/notes.ts";
import { budgetOf, settingsOf, stageHostFor, withNotes, workerFor } from "../runs/wiring.ts";

export function foreignRun({ commandPrefix }: Project, runId: string): HostError {
	return new HostError(
		"foreign_run",
		`Run ${runId} was not started by you in this folder, so it does not go on by itself. If you trust it: ${commandPrefix} resume ${runId}`,
	);
}

/** Asked before loading, and again after: the run may have been stopped in between. */
function checkResumable({ project, caller }: CommandContext, runId: string): void {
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

async function checkCaller(context: CommandContext, runId: string, verb: string): Promise<void> {
	const { project, caller } = context;
	if (caller.by === "person") return;
	const isOwn = wasStartedHere(project, runId);
	if (caller.by === "schedule" && !isOwn) throw foreignRun(project, runId);
	if (isOwn || caller.hasShell) return;
	const message = `Run ${runId} was not started by you in this folder, and may run code with all your permissions.`;
	const command = `${project.commandPrefix} ${verb} ${runId}`;
	await askPerson(context, { title: "Go on with this run?", message }, command);
}

/** Where the run's workflow is now. */
export function sourceOf(project: Project, runId: string): string {
	const { source } = notesOf(project, runId);
	const path = source === undefined ? undefined : fromStoredPath(project, source);
	if (path === DIRECT_DYNAMIC || (path && existsSync(path))) return path;
	throw new WorkflowError(
		"workflow_changed",
		path
			? `The workflow of run ${runId} is gone. Put it back at ${shownPath(project, path)}.`
			: `Run ${runId} was started by another program, and only that one can find its workflow.`,
	);
}

/** A run works in the folder where it began. In a copy of the project, that is the original. */
function checkFolder(project: Project, runId: string): void {
	const { cwd } = project.engine.runs.setup(runId);
	if (realPath(cwd) === realPath(project.cwd)) return;
	throw new WorkflowError(
		"wrong_status",
		`Run ${runId} works in ${cwd}, and can go on only there. If the project has moved, link that path to it. To start again here: ${project.commandPrefix} rerun ${runId}`,
	);
}

/** Refuses a changed file before any of its code has run. */
async function reloadGraph(project: Project, runId: string): Promise<GraphWorkflow> {
	const { hashes = [] } = notesOf(project, runId);
	const { loadGraph } = await import("../kinds/graph-loader.ts");
	return loadGraph(project, sourceOf(project, runId), ({ path, hash }) => {
		if (hashes.includes(hash)) return;
		throw new WorkflowError(
			"workflow_changed",
			`${shownPath(project, path)}, or a file that it imports, has changed since run ${runId} began. Undo the change, or start again: ${project.commandPrefix} rerun ${runId}`,
		);
	});
}

async function prepare(
	given: CommandContext,
	runId: string,
	verb: string,
): Promise<{ context: CommandContext; options: ResumeOptions }> {
	const budget = budgetOf(given.flags);
	await checkCaller(given, runId, verb);
	checkFolder(given.project, runId);
	const notes = notesOf(given.project, runId);
	const context = withNotes(given, notes);
	const { caller, project } = context;
	const { conversationId } = project.engine.runs.summary(runId);
	const isHome = notes.inConversation && caller.conversationId === conversationId;
	const worker = (isHome && caller.worker) || (await workerFor(context, notes.worker));
	return { context, options: { worker, budget } };
}

export async function resumeRun(given: CommandContext, runId: string): Promise<RunHandle> {
	checkResumable(given, runId);
	const { context, options } = await prepare(given, runId, "resume");
	const { engine } = context.project;
	const { kind, workflow } = engine.runs.summary(runId);
	if (kind === "stages") {
		const { storedStageProgram } = await import("@piw/stages");
		const host = await stageHostFor(context, await settingsOf(context));
		checkResumable(context, runId);
		return engine.resume(runId, storedStageProgram(workflow, host), options);
	}
	const { definition, resolveWorkflow } = await reloadGraph(context.project, runId);
	checkResumable(context, runId);
	return engine.resume(runId, definition, { ...options, resolveWorkflow });
}

export async function answerRun(
	given: CommandContext,
	runId: string,
	answer: JsonValue,
): Promise<RunHandle> {
	const { engine } = given.project;
	if (engine.runs.summary(runId).kind === "stages") {
		throw new WorkflowError("wrong_status", `Run ${runId} is a stage run, which asks no question.`);
	}
	const { context, options } = await prepare(given, runId, "answer");
	const { definition, resolveWorkflow } = await reloadGraph(context.project, runId);
	const by = context.caller.by === "person" ? "person" : "model";
	return engine.answer(runId, definition, answer, { ...options, resolveWorkflow, by });
}
