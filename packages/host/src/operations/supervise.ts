import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type RunSummary, StoreError } from "@piw/engine/internal";
import type { Context } from "../project/context.ts";
import type { Project } from "../project/folders.ts";
import { foreignRun, wasStartedHere } from "../project/origin.ts";
import { dueAt, resumeRun } from "./continue.ts";
import { type Outcome, outcomeOf } from "./follow.ts";
import { type RunRef, selectRun } from "./runs.ts";

export const DEFAULT_POLL_MS = 2000;

export interface Pace {
	/** How often to look for work. */
	pollMs?: number;
	/** After this long, it parks its runs and ends. */
	maxRuntimeMs?: number;
}

interface Supervision {
	/** The runs that it drove. */
	driven: string[];
	/** Why each run that was due could not go on. */
	refused: Map<string, unknown>;
	wasCutShort: boolean;
}

/** Someone else took the run, or stopped it, between the look and the claim. */
function wasOvertaken(project: Project, runId: string, error: unknown): boolean {
	if (error instanceof StoreError && error.code === "claimed") return true;
	return dueAt(project, project.engine.runs.summary(runId)) === undefined;
}

/**
 * Drives each run that is due, and watches those that another process has or whose default answer
 * is still to come. Ends when none is left. When it is cut short, it parks its runs first.
 */
async function keepGoing(
	given: Context,
	candidates: () => RunSummary[],
	{ pollMs = DEFAULT_POLL_MS, maxRuntimeMs }: Pace,
): Promise<Supervision> {
	const { project, log } = given;
	const context: Context = { ...given, caller: { ...given.caller, by: "schedule" } };
	const limit = new AbortController();
	const timer = maxRuntimeMs && setTimeout(() => limit.abort(), maxRuntimeMs).unref();
	const signal = AbortSignal.any([limit.signal, given.caller.signal ?? []].flat());
	const result: Omit<Supervision, "wasCutShort"> = { driven: [], refused: new Map() };
	const driving = new Set<string>();
	let nap = new AbortController();

	const take = async ({ runId, workflow }: RunSummary): Promise<void> => {
		try {
			const handle = await resumeRun(context, runId);
			driving.add(handle.runId);
			result.driven.push(handle.runId);
			const how = handle.runId === runId ? "" : ` with its default answer, as ${handle.runId}`;
			log(`Resumed ${runId} (${workflow})${how}.`);
			void handle.done
				.then(
					({ view }) => view.status + (view.reason ? `. ${view.reason.message}` : "."),
					messageOf,
				)
				.then((ending) => {
					driving.delete(handle.runId);
					log(`${handle.runId}: ${ending}`);
					nap.abort();
				});
		} catch (error) {
			if (signal.aborted || wasOvertaken(project, runId, error)) return;
			result.refused.set(runId, error);
			log(`${runId} cannot go on: ${messageOf(error)}`);
		}
	};

	while (!signal.aborted) {
		nap = new AbortController();
		let waitMs = driving.size > 0 ? pollMs : undefined;
		for (const run of candidates()) {
			if (driving.has(run.runId) || result.refused.has(run.runId)) continue;
			const atMs = run.status === "running" ? Number.POSITIVE_INFINITY : dueAt(project, run);
			if (signal.aborted || atMs === undefined || !wasStartedHere(project, run.runId)) continue;
			if (atMs <= Date.now()) await take(run);
			waitMs = Math.min(waitMs ?? pollMs, Math.max(0, atMs - Date.now()));
		}
		if (waitMs === undefined) break;
		const wake = AbortSignal.any([signal, nap.signal]);
		await sleep(waitMs, undefined, { signal: wake }).catch(() => {});
	}
	await Promise.allSettled([...driving].map((runId) => project.engine.park(runId)));
	clearTimeout(timer);
	return { ...result, wasCutShort: signal.aborted };
}

/** Looks after one run and its continuations, and gives the last of them. */
export async function supervise(context: Context, request: RunRef & Pace): Promise<Outcome> {
	const { project } = context;
	const { runs } = project.engine;
	const first = selectRun(context, request);
	if (!wasStartedHere(project, first)) throw foreignRun(project, first);
	const latest = (): RunSummary => {
		let run = runs.summary(first);
		while (run.continuedBy) run = runs.summary(run.continuedBy);
		return run;
	};
	const { refused } = await keepGoing(context, () => [latest()], request);
	for (const error of refused.values()) throw error;
	return outcomeOf(context, runs.view(latest().runId));
}

/** Gives the runs that it drove, or that could not go on. */
export async function superviseAll(
	context: Context,
	pace: Pace,
): Promise<{ runs: RunSummary[]; wasCutShort: boolean }> {
	const { runs } = context.project.engine;
	const candidates = (): RunSummary[] =>
		runs.list({ statuses: ["running", "interrupted", "waiting"] }).reverse();
	const { driven, refused, wasCutShort } = await keepGoing(context, candidates, pace);
	const runIds = [...new Set([...driven, ...refused.keys()])];
	return { runs: runIds.map((runId) => runs.summary(runId)), wasCutShort };
}
