import { existsSync } from "node:fs";
import { type RunView, StoreError } from "@piw/engine";
import type { DryRunReport } from "@piw/stages/internal";
import { KINDS } from "../kinds/table.ts";
import type { Context } from "../project/context.ts";
import { shownPath } from "../project/folders.ts";
import { detach } from "./detach.ts";
import { type RunRef, selectRun } from "./runs.ts";

/** A run that has stopped. */
export type Outcome = RunView & { dryRunReport?: DryRunReport };

/** A run that goes on. */
export interface Followed {
	view: RunView;
	/** Rejects only if the store or the claim failed. */
	done: Promise<Outcome>;
}

const MENDABLE: StoreError["code"][] = ["disk_full", "busy", "read_only", "io"];

export async function outcomeOf({ project }: Context, view: RunView): Promise<Outcome> {
	const report = view.dryRun && KINDS[view.kind].reportDryRun?.(project.engine.runs, view.runId);
	return report ? { ...view, dryRunReport: await report } : view;
}

/** SQLite goes on writing to a file that was deleted. */
function warnOfLostStore({ project, log }: Context): void {
	const store = project.store.path();
	if (existsSync(store)) return;
	log(
		`Warning: ${shownPath(project, store)} was deleted during the run, so piw will have no record of it.`,
	);
}

function withWayOn({ project }: Context, runId: string, error: unknown): unknown {
	if (!(error instanceof StoreError) || !MENDABLE.includes(error.code)) return error;
	const wayOn = `Once that is put right: ${project.commandPrefix} resume ${runId}`;
	return new StoreError(error.code, `${error.message}\n${wayOn}`);
}

export function follow(
	context: Context,
	{ runId, done: stopped }: { runId: string; done: Promise<{ view: RunView }> },
): Followed {
	const done = stopped
		.then(async ({ view }) => {
			warnOfLostStore(context);
			if (context.caller.handsOver && view.reason?.code === "parked")
				return (await detach(context, runId)).view;
			return outcomeOf(context, view);
		})
		.catch((error) => Promise.reject(withWayOn(context, runId, error)));
	// A caller need not wait for the end.
	done.catch(() => {});
	return { view: context.project.engine.runs.view(runId), done };
}

/** Follows a run of any process. After `timeoutMs`, `done` gives the run as it is then. */
export function wait(
	context: Context,
	{ timeoutMs, ...ref }: RunRef & { timeoutMs?: number },
): Followed {
	const { project, caller } = context;
	const runId = selectRun(context, ref);
	const timeout = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs);
	const signal = AbortSignal.any([timeout, caller.signal].filter((each) => each !== undefined));
	const stopped = project.engine.wait(runId, { signal }).catch((error): RunView => {
		if (!signal.aborted) throw error;
		if (timeout?.aborted) context.log(`Gave up waiting after ${timeoutMs} ms. The run goes on.`);
		return project.engine.runs.view(runId);
	});
	const onlooker = { ...context, caller: { ...caller, handsOver: false } };
	return follow(onlooker, { runId, done: stopped.then((view) => ({ view })) });
}
