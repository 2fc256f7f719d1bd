import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { createVirtualClock, defineWorkflow, PROGRESS_SCHEMA, WorkflowEngine } from "./index.ts";

export function scratchFolder() {
	const folder = mkdtempSync(join(tmpdir(), "piw é "));
	onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
	return folder;
}

export function scratchStore() {
	return join(scratchFolder(), ".state", "state.sqlite");
}

/** An engine that is closed when the test ends. */
export function openEngine(options = {}) {
	const engine = new WorkflowEngine({ storePath: ":memory:", ...options });
	onTestFinished(() => engine.close());
	return engine;
}

/** A workflow that visits the nodes in the order given. */
export function chain(nodes, rest = {}) {
	const ids = Object.keys(nodes);
	const edges = ids.slice(1).map((to, index) => ({ from: ids[index], to }));
	return defineWorkflow({ name: "chain", startAt: ids[0], nodes, edges, ...rest });
}

export function progress(completed, total = 100, key = "overall") {
	const data = { schema: PROGRESS_SCHEMA, status: "running", completed, total, unit: "rows" };
	return { type: "progress", key, data };
}

export const never = () => new Promise(() => {});

/** An in-memory engine in virtual time. `finish` lets time run until a started run stops. */
export function virtualEngine(options = {}) {
	const clock = createVirtualClock();
	const engine = openEngine({ clock, ...options });
	const finish = async (started) => clock.runUntil((await started).done);
	return { clock, engine, finish };
}

/** The status of each task, by key. */
export function statuses(view) {
	return Object.fromEntries(view.tasks.map(({ key, status }) => [key, status]));
}

export function eventTypes(engine, runId) {
	return engine.runs.events(runId).map(({ type }) => type);
}

/** Waits for a condition, at a finer grain than `expect.poll` does by default. */
export function until(condition) {
	return vi.waitUntil(condition, { interval: 2, timeout: 60_000 });
}
