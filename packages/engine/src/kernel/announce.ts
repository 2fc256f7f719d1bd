import { messageOf } from "../model/errors.ts";
import type { Plan } from "../model/plan.ts";
import type { TraceEvent } from "../model/run-view.ts";
import { toTraceEvent } from "../model/trace.ts";
import type { Batch } from "./writer.ts";

/** Tells the plan and the subscribers of a commit. What they throw cannot harm the run. */
export function announce(
	runId: string,
	batch: Batch,
	plan: Pick<Plan, "committed">,
	listeners: ReadonlySet<(event: TraceEvent) => void>,
): void {
	if (plan.committed) guarded(() => plan.committed?.([...batch.tasks.keys()]));
	if (listeners.size === 0) return;
	const updates = new Map(batch.rows.updates?.map((update) => [update.seq, update]));
	for (const row of batch.events) {
		const event = toTraceEvent(runId, row, updates.get(row.seq));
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
