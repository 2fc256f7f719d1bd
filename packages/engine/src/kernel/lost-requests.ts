import type { RunRow, Store } from "@piw/store-sqlite/internal";
import type { Clock } from "../model/clock.ts";
import type { Turn } from "../model/turn.ts";
import { addUsage, NO_USAGE, type Usage } from "../model/usage.ts";
import type { TaskTable } from "./task-table.ts";
import type { RunWriter } from "./writer.ts";

// A request that was open when its owner died may well have been billed.

/** The estimates of such requests, in a run and in those nested in it. */
export function owedBy(store: Store, { id, runId }: RunRow): Usage {
	const own = store.read.inFlight(id).map((text): Usage => JSON.parse(text));
	const nested = store.read.nestedRuns(runId).map((child) => owedBy(store, child));
	return [...own, ...nested].reduce(addUsage, NO_USAGE);
}

/** Books a run's own, and gives their sum. */
export function bookLostRequests(
	{ tasks, writer }: { tasks: TaskTable; writer: RunWriter },
	clock: Clock,
): Usage {
	let total = NO_USAGE;
	for (const task of tasks.all()) {
		const { inFlight: usage, model } = task;
		if (!usage) continue;
		task.inFlight = undefined;
		task.usage = addUsage(task.usage, usage);
		total = addUsage(total, usage);
		writer.touch(task);
		const error = "The run's process died before the reply was stored.";
		writer.push("turns", {
			task: task.number,
			attempt: task.attempts,
			conversation: "",
			at: Math.floor(clock.now()),
			turn: JSON.stringify({ role: "assistant", text: "", model, usage, error } satisfies Turn),
			data: null,
		});
	}
	writer.usage = addUsage(writer.usage, total);
	return total;
}
