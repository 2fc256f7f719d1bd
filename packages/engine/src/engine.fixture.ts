import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { defineWorkflow, PROGRESS_SCHEMA, WorkflowEngine } from "./index.ts";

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
	const engine = new WorkflowEngine(options);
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
