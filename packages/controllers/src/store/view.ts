import {
	addUsage,
	NO_USAGE,
	type RunReader,
	type RunSummary,
	type Usage,
} from "@piw/engine/internal";
import { type ResourceRow, type ResourceRunRow, stateOf } from "@piw/store-sqlite/internal";
import type { Terms } from "../model/day-budget.ts";
import type { EffectRecord, Resource } from "../model/define.ts";
import { toEffectRecord } from "./effects.ts";
import { type Shelf, toResource } from "./resources.ts";

/** Of the runs and the effects of one resource. */
const MAX_SHOWN = 20;

/** A run of a resource. Its usage includes that of the runs that it continues. */
export type ResourceRun = Pick<RunSummary, "runId" | "status" | "reason" | "usage"> & {
	requestKey: string;
	startedAt: string;
	/** The `digest` or the `summary` of its result. */
	digest?: string;
	pruned?: true;
};

export interface ResourceView extends Resource, Terms {
	/** Absent while it is settled. */
	nextReconcileAt?: string;
	/** What the last reconcile threw. */
	error?: string;
	/** Its newest run, while that is running. */
	currentRun?: ResourceRun;
	/** The newest that has stopped, if it is one of the last two. */
	lastRun?: ResourceRun;
}

export interface ResourceDetail extends ResourceView {
	/** These three come newest first. */
	runs: ResourceRun[];
	effects: (EffectRecord & { kind: string })[];
	events: { at: string; type: string; message: string }[];
}

/** A process that hosts controllers. With `elsewhere`, there is no telling whether it still lives. */
export interface Hosting {
	pid: number;
	elsewhere?: true;
}

const toTime = (ms: number): string => new Date(ms).toISOString();

export function summaryOf(
	{ store }: Shelf,
	runs: RunReader,
	{ runId }: ResourceRunRow,
): RunSummary | undefined {
	return store.read.run(runId) && runs.summary(runId);
}

export function usageOf({ tokens, costUsd }: ResourceRunRow, run?: RunSummary): Usage {
	return addUsage({ tokens, costUsd }, run?.usage ?? NO_USAGE);
}

function runsOf(shelf: Shelf, runs: RunReader, uid: string, limit: number): ResourceRun[] {
	// One more, since the newest may not have started yet.
	const rows = shelf.store.controllers.runsOf(uid, limit + 1);
	return rows
		.values()
		.flatMap((row): ResourceRun[] => {
			const run = summaryOf(shelf, runs, row);
			const status = run?.status ?? (row.pruned as RunSummary["status"] | null);
			if (!status) return [];
			const output = run?.status === "completed" ? Object(runs.view(run.runId).finalOutput) : {};
			const digest: unknown = output.digest ?? output.summary;
			return [
				{
					requestKey: row.key,
					runId: row.runId,
					status,
					...(run?.reason && { reason: run.reason }),
					startedAt: toTime(row.createdAt),
					usage: usageOf(row, run),
					...(typeof digest === "string" && { digest }),
					...(!run && { pruned: true }),
				},
			];
		})
		.take(limit)
		.toArray();
}

export function viewOf(shelf: Shelf, runs: RunReader, row: ResourceRow): ResourceView {
	const { budget, dailyBudget, timeZone }: Terms = JSON.parse(row.terms);
	const latest = runsOf(shelf, runs, row.uid, 2);
	const currentRun = latest[0]?.status === "running" && latest[0];
	const lastRun = latest.find(({ status }) => status !== "running");
	return {
		...toResource(row),
		budget,
		dailyBudget,
		timeZone,
		...(row.dueAt !== null && { nextReconcileAt: toTime(row.dueAt) }),
		...(row.error !== null && { error: row.error }),
		...(currentRun && { currentRun }),
		...(lastRun && { lastRun }),
	};
}

export function detailOf(shelf: Shelf, runs: RunReader, row: ResourceRow): ResourceDetail {
	const tables = shelf.store.controllers;
	return {
		...viewOf(shelf, runs, row),
		runs: runsOf(shelf, runs, row.uid, MAX_SHOWN),
		effects: tables
			.effectsOf(row.uid, MAX_SHOWN)
			.map((effect) => ({ ...toEffectRecord(effect), kind: effect.kind })),
		events: tables
			.eventsOf(row.uid)
			.map(({ at, type, message }) => ({ at: toTime(at), type, message })),
	};
}

/** The owner if it lives, and otherwise a process that will take over when there is work. */
export function hostingOf({ store, scope }: Shelf): Hosting | undefined {
	const hosts = store.controllers.hosts.all({ scope }, "ORDER BY lease_until DESC");
	for (const state of ["alive", "elsewhere"]) {
		const found = hosts.find((host) => stateOf(host.process) === state);
		if (!found) continue;
		return { pid: JSON.parse(found.process).pid, ...(state !== "alive" && { elsewhere: true }) };
	}
	return undefined;
}
