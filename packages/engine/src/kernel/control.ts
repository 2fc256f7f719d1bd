import { setTimeout as sleep } from "node:timers/promises";
import { StoreError } from "@piw/store-sqlite";
import { WorkflowError } from "../model/errors.ts";
import { CONTROLS, type ControlAction } from "./endings.ts";
import { claimRun, wrongStatus } from "./launch.ts";
import { bookLostRequests } from "./lost-requests.ts";
import type { Services } from "./owned-runs.ts";

const POLL_MS = 50;

/**
 * Pauses, stops or cancels a run and the runs nested in it, wherever they run. Resolves once that
 * has taken effect, as a pause has when the owner launches nothing more. An owner that does not
 * respond is replaced when its lease runs out.
 */
export async function control(
	services: Services,
	runId: string,
	action: ControlAction,
): Promise<void> {
	await controlOne(services, runId, action);
	// An owner passes the request on to the nested runs that are under way. These are the rest.
	if (services.closing || services.runs.summary(runId).status !== CONTROLS[action].ending.status)
		return;
	for (const child of services.store.read.nestedRuns(runId)) {
		if (CONTROLS[action].from.includes(services.runs.summary(child.runId).status)) {
			await control(services, child.runId, action);
		}
	}
}

async function controlOne(services: Services, runId: string, action: ControlAction): Promise<void> {
	const { runs, owned } = services;
	const own = owned.get(runId);
	if (own && !own.ended) {
		own.control(action);
		return own.ended ? own.done : own.writer.commit();
	}
	await own?.done.catch(() => {});
	const { from, ending } = CONTROLS[action];
	const { status } = runs.summary(runId);
	if (!from.includes(status)) throw wrongStatus(runId, status, action);
	const { store } = services;
	for (let requestedOf: number | undefined; ; await sleep(POLL_MS)) {
		const row = store.read.run(runId);
		const pausing = action === "pause" && row?.status === "running" && row.reason !== null;
		const now = runs.summary(runId);
		if (pausing && now.status === "running") return;
		if (
			now.status === ending.status &&
			(action === "pause" || now.reason?.code === ending.reason?.code)
		)
			return;
		// The run came to an end of its own before its owner saw the request.
		if (!from.includes(now.status)) return;
		try {
			const { run } = await claimRun(services, runId, action, from, {});
			owned.add(run);
			// A nested run's are booked when its parent goes on with it, and so reach the parent too.
			if (run.writer.identity.nestedKey === null) bookLostRequests(run, services.clock);
			run.end(ending);
			return await run.done;
		} catch (error) {
			// The owner obeyed, or the run ended, between the look above and the claim.
			if (error instanceof WorkflowError && error.code === "wrong_status") return;
			if (!(error instanceof StoreError && error.code === "claimed")) throw error;
		}
		// A new owner drops the requests that were meant for the last one.
		if (requestedOf !== row?.fence) await store.request(runId, action);
		requestedOf = row?.fence;
	}
}
