import { messageOf } from "../errors.ts";
import { toTraceEvent } from "../view/trace.ts";
import type { Run } from "./run.ts";
import type { Batch } from "./writer.ts";

/** Tells the plan and the subscribers of a commit. What they throw cannot harm the run. */
export function announce(run: Run, batch: Batch): void {
	const { plan } = run.planner;
	if (plan.committed) guarded(() => plan.committed?.([...batch.tasks.keys()]));
	const { listeners } = run.services;
	if (listeners.size === 0) return;
	const updates = new Map(batch.rows.updates?.map((update) => [update.seq, update]));
	for (const row of batch.events) {
		const event = toTraceEvent(run.runId, row, updates.get(row.seq));
		for (const listener of listeners) guarded(() => listener(event));
	}
}

function guarded(listener: () => void): void {
	try {
		listener();
	} catch (error) {
		warn(error);
	}
}

export function warn(error: unknown): void {
	process.emitWarning(`A workflow listener threw: ${messageOf(error)}`, "PiwWarning");
}
