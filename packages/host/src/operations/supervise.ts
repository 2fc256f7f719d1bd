import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, type RunSummary, StoreError } from "@piw/engine";
import type { CommandContext } from "../commands/command.ts";
import type { Project } from "../project/folders.ts";
import { wasStartedHere } from "../project/origin.ts";
import { dueAt } from "../runs/due.ts";
import { resumeRun } from "./continue.ts";

export interface Supervision {
	/** The runs to look after, as they are now. */
	candidates(): RunSummary[];
	pollMs: number;
	signal: AbortSignal;
}

export interface SupervisionResult {
	/** The runs that it drove. */
	driven: string[];
	/** Why each run that was due could not go on. */
	refused: Map<string, unknown>;
}

/** Someone else took the run, or stopped it, between the look and the claim. */
function wasOvertaken(project: Project, runId: string, error: unknown): boolean {
	if (error instanceof StoreError && error.code === "claimed") return true;
	return dueAt(project, project.engine.runs.summary(runId)) === undefined;
}

/**
 * Drives each run that is due, and watches those that another process has or whose default answer
 * is still to come. Ends when none is left. When `signal` aborts, it parks its runs first.
 */
export async function supervise(
	given: CommandContext,
	{ candidates, pollMs, signal }: Supervision,
): Promise<SupervisionResult> {
	const { project, log } = given;
	const context: CommandContext = { ...given, caller: { ...given.caller, by: "schedule" } };
	const result: SupervisionResult = { driven: [], refused: new Map() };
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
	return result;
}
