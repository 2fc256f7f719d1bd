import { resolve } from "node:path";
import { type AgentWorker, WorkflowError } from "@piw/engine";
import { textOf } from "./base/setup-error.ts";
import type { WorkerOptions } from "./pi/sdk.ts";
import { createProcessWorker } from "./process-worker.ts";
import { createSessionWorker } from "./session-worker.ts";
import { createSubagentWorker } from "./subagent-worker.ts";

const WORKERS = {
	session: createSessionWorker,
	process: createProcessWorker,
	"pi-subagent": createSubagentWorker,
};

export type WorkerName = keyof typeof WORKERS;
export const WORKER_NAMES = Object.keys(WORKERS) as readonly WorkerName[];

function unavailable(cause: unknown): never {
	throw new WorkflowError("agent_unavailable", textOf(cause), { cause });
}

/** Loads nothing until first used. It then keeps what it read of Pi's settings: make one a run. */
export function createWorker(name: WorkerName, options: WorkerOptions): AgentWorker {
	if (!WORKER_NAMES.includes(name)) {
		const choices = WORKER_NAMES.join(", ");
		throw new WorkflowError("no_worker", `There is no worker "${name}". Choose one of ${choices}.`);
	}
	const worker = WORKERS[name]({ ...options, projectDir: resolve(options.projectDir) });
	return {
		name,
		check: (settings) => worker.check(settings).catch(unavailable),
		open: (settings, host) => worker.open(settings, host).catch(unavailable),
	};
}
