import type { NewTurnRow, RunRow, Store } from "@piw/store-sqlite/internal";
import type { Program } from "../model/plan.ts";
import type { SteeringRequest } from "../model/steering.ts";
import { NO_USAGE } from "../model/usage.ts";
import type { RunSetup } from "./documents.ts";
import { allRequests } from "./standing.ts";
import { TaskRecord } from "./task-record.ts";

// What a new run takes over from one whose work it carries on.

type Carried = Pick<RunSetup, "steering" | "followUp">;

interface Copy {
	task: TaskRecord;
	chunks: string[];
	turns: NewTurnRow[];
}

/** A continuation begins with copies of its parent's tasks, which cost it nothing. */
export function inheritTasks(store: Store, runId: string): Copy[] {
	const { id } = store.read.run(runId) as RunRow;
	return store.read.tasks(id, { values: true }).map((row) => ({
		task: TaskRecord.fromRow({ ...row, ...NO_USAGE, hasEstimates: 0, reused: 1 }),
		chunks: store.read.artifactChunks(id, row.number),
		turns: row.model === null ? [] : store.read.turns(id, { task: row.number, data: true }),
	}));
}

/** The run that really took a graph's step. An answer may have replaced the input since. */
export function runOfStep(store: Store, runId: string, key = ""): string {
	const { id, parentRunId } = store.read.run(runId) as RunRow;
	const parent = store.read.task(id, key)?.reused ? store.read.run(parentRunId ?? "") : undefined;
	return parent ? runOfStep(store, parent.runId, key) : runId;
}

/** Each step of a graph can see all before it. So a follow-up keeps those, and takes its own again. */
export function stepsUpTo(store: Store, { kind }: Program, { followUp }: RunSetup): Copy[] {
	if (kind !== "graph" || !followUp?.request) return [];
	const all = inheritTasks(store, runOfStep(store, followUp.of, followUp.request.task));
	const kept = all.slice(0, all.findIndex(({ task }) => task.key === followUp.request?.task) + 1);
	const again = { status: "pending", statusDetail: undefined, error: undefined, thread: undefined };
	Object.assign(kept.at(-1)?.task ?? {}, again);
	return kept;
}

/** For a rerun of `runId` that takes a request to a finished task of `within`, which may be nested in it. */
export function followUpOf(
	store: Store,
	runId: string,
	within: string,
	request: SteeringRequest,
): Carried {
	const through: string[] = [];
	let row = store.read.run(within) as RunRow;
	for (; row.nestedKey !== null; row = store.read.run(row.parentRunId as string) as RunRow) {
		through.unshift(row.nestedKey);
	}
	if (row.runId !== runId) throw new TypeError(`Run ${within} is no part of run ${runId}.`);
	return { steering: allRequests(store, row.id), followUp: { of: runId, request, through } };
}

/** What the run that is nested under `key` takes from its parent's follow-up. */
export function followUpWithin(store: Store, { followUp }: RunSetup, key: string): Carried {
	const earlier = followUp && store.read.nestedRun(followUp.of, key);
	if (!followUp || !earlier) return {};
	const [next, ...through] = followUp.through;
	return {
		steering: allRequests(store, earlier.id),
		followUp:
			next === key
				? { of: earlier.runId, request: followUp.request, through }
				: { of: earlier.runId, through: [] },
	};
}
