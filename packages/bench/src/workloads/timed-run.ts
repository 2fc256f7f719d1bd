import assert from "node:assert/strict";
import { type RunResult, WorkflowEngine, type WorkflowEngineOptions } from "@piw/engine/internal";
import Database from "better-sqlite3";
import type { Timing } from "../harness/workload.ts";
import { createStoreFile } from "./store-file.ts";

// The engine keeps its connection to itself, so the pragma is read as that connection closes.
let synchronous: unknown;
const { close } = Database.prototype;
Database.prototype.close = function (this: Database.Database) {
	synchronous = this.pragma("synchronous", { simple: true });
	return close.call(this);
};

/** Times a run from its start to its result, which is read back from the store. */
export async function timeRun(
	dir: string,
	options: Omit<WorkflowEngineOptions, "storePath">,
	...run: Parameters<WorkflowEngine["run"]>
): Promise<Timing & RunResult> {
	const engine = new WorkflowEngine({ ...options, cwd: dir, storePath: createStoreFile(dir) });
	const began = performance.now();
	const result = await engine.run(...run);
	const ms = performance.now() - began;
	synchronous = undefined;
	await engine.close();
	assert.equal(result.view.status, "completed", result.view.reason?.message);
	return { ...result, ms, synchronous };
}
