import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";
import { Store } from "./index.ts";

export const LEASE = { now: 0, until: 30_000 };
export const LATER = { now: 30_000, until: 60_000 };

export function scratchPath() {
	const folder = mkdtempSync(join(tmpdir(), "piw é "));
	onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
	return join(folder, ".state", "state.sqlite");
}

export function openStore(path) {
	const store = new Store(path);
	onTestFinished(() => store.close());
	return store;
}

/** A second way into the file, as another program would have. */
export function openRaw(path) {
	const db = new Database(path);
	onTestFinished(() => db.close());
	return db;
}

/** Gives the `build` of a commit. */
export const changes =
	(rest = {}, status = "running") =>
	() => ({
		head: {
			status,
			reason: null,
			updatedAt: 0,
			lastSeq: 0,
			totalTasks: 0,
			completedTasks: 0,
			failedTasks: 0,
			runningTasks: 0,
			tokens: 0,
			costUsd: 0,
			hasEstimates: 0,
		},
		leaseUntil: LEASE.until,
		...rest,
	});

export const event = (seq) => ({
	seq,
	at: 0,
	type: "test",
	task: null,
	attemptId: null,
	payload: null,
});

export function createRun(store, runId, build = changes(), continues = undefined) {
	const identity = {
		runId,
		workflow: "w",
		kind: "graph",
		title: null,
		conversationId: "c",
		parentRunId: null,
		relation: null,
		nestedKey: null,
		dryRun: 0,
		createdAt: 0,
	};
	return store.create(identity, build, continues);
}
