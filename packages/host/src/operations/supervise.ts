import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type RunSummary, StoreError } from "@piw/engine/internal";
import { shelfOf } from "../controllers/shelf.ts";
import type { Context } from "../project/context.ts";
import type { Project } from "../project/folders.ts";
import { foreignRun, wasStartedHere } from "../project/origin.ts";
import { dueAt, resumeRun } from "./continue.ts";
import { type Outcome, outcomeOf } from "./follow.ts";
import { isHosting, startHosting, stopHosting } from "./hosting.ts";
import { type RunRef, selectRun } from "./runs.ts";

export const DEFAULT_POLL_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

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

/** What keeps a supervisor alive although no run needs it. */
interface Standing {
	stays(): Promise<boolean>;
	/** Gives a signal that aborts at the next commit of any process. */
	nextChange(): AbortSignal;
}

/** Someone else took the run, or stopped it, between the look and the claim. */
function wasOvertaken(project: Project, runId: string, error: unknown): boolean {
	if (error instanceof StoreError && error.code === "claimed") return true;
	return dueAt(project, project.engine.runs.summary(runId)) === undefined;
}

/**
 * Drives each run that is due, and watches those that another process has or whose default answer
 * is still to come. Ends when none is left, unless it `stays`. When it is cut short, it parks its
 * runs first.
 */
async function keepGoing(
	given: Context,
	candidates: () => RunSummary[],
	{ pollMs = DEFAULT_POLL_MS, maxRuntimeMs }: Pace,
	standing?: Standing,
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
		const changed = standing?.nextChange();
		const stays = await standing?.stays();
		let waitMs = driving.size > 0 ? pollMs : undefined;
		for (const run of candidates()) {
			if (driving.has(run.runId) || result.refused.has(run.runId)) continue;
			const atMs = run.status === "running" ? Number.POSITIVE_INFINITY : dueAt(project, run);
			if (signal.aborted || atMs === undefined || !wasStartedHere(project, run.runId)) continue;
			if (atMs <= Date.now()) await take(run);
			waitMs = Math.min(waitMs ?? pollMs, Math.max(0, atMs - Date.now()));
		}
		if (waitMs === undefined && !stays) break;
		const wake = AbortSignal.any([signal, (waitMs === undefined && changed) || nap.signal]);
		await sleep(waitMs ?? LONGEST_TIMER_MS, undefined, { signal: wake }).catch(() => {});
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

/** Hosts the project's controllers for as long as it has resources, or with `stay` for good. */
function standBy(context: Context, stay: boolean): Standing & { end(): Promise<void> } {
	const { project } = context;
	// An open Pi hosts them already.
	const mayHost = !project.ignoreProject && !isHosting(project);
	let changed = new AbortController();
	let unwatch: (() => void) | undefined;
	return {
		async stays() {
			if (!(mayHost && (await startHosting(context))) && !stay) return false;
			if (unwatch) return true;
			unwatch = shelfOf(project, "forWriting").store.watch(() => changed.abort());
			// A commit may have come just before the watch.
			changed.abort();
			if (mayHost) context.log("Hosting this project's schedules and controllers.");
			return true;
		},
		nextChange() {
			changed = new AbortController();
			return changed.signal;
		},
		async end() {
			unwatch?.();
			if (mayHost) await stopHosting(project);
		},
	};
}

/**
 * Gives the runs that it drove, or that could not go on. `standingOnly` is for a supervisor that is
 * always there: it must not resume a run that a person has just left with Ctrl-C.
 */
export async function superviseAll(
	context: Context,
	{ standingOnly = false, ...pace }: Pace & { standingOnly?: boolean },
): Promise<{ runs: RunSummary[]; wasCutShort: boolean }> {
	const { runs } = context.project.engine;
	const candidates = (): RunSummary[] =>
		standingOnly ? [] : runs.list({ statuses: ["running", "interrupted", "waiting"] }).reverse();
	const standing = standBy(context, standingOnly);
	const { driven, refused, wasCutShort } = await keepGoing(
		context,
		candidates,
		pace,
		standing,
	).finally(standing.end);
	const runIds = [...new Set([...driven, ...refused.keys()])];
	return { runs: runIds.map((runId) => runs.summary(runId)), wasCutShort };
}
