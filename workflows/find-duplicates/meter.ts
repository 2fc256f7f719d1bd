import { PROGRESS_SCHEMA, type ProgressData, type WorkflowActionContext } from "@piw/engine";

const MIN_SPACING_MS = 200;
const MAX_SPACING_MS = 10_000;
const SPACINGS_SO_FAR = 50;

type Track = Omit<ProgressData, "schema" | "status" | "completed">;

interface Meter {
	/** Call it as often as you like. It publishes when a sample is due. */
	advance(completed: number): Promise<unknown> | undefined;
	finish(completed: number): Promise<unknown>;
}

/** Samples spread out as the run ages, so that a long job's ETA rests on more than a moment. */
export function createMeter(context: WorkflowActionContext, key: string, track: Track): Meter {
	const { startedAt, updates } = context.state;
	const startedMs = Date.parse(startedAt);
	const last = updates.find((update) => update.key === key);
	let lastMs = last ? Date.parse(last.at) : Number.NEGATIVE_INFINITY;
	const publish = (status: ProgressData["status"], completed: number): Promise<unknown> => {
		const data = { schema: PROGRESS_SCHEMA, status, completed, ...track };
		return context.publishUpdate({ type: "progress", key, data });
	};
	return {
		advance(completed) {
			const nowMs = context.now();
			const spacingMs = Math.min((nowMs - startedMs) / SPACINGS_SO_FAR, MAX_SPACING_MS);
			if (Math.abs(nowMs - lastMs) < Math.max(spacingMs, MIN_SPACING_MS)) return undefined;
			lastMs = nowMs;
			return publish("running", completed);
		},
		finish: (completed) => publish("completed", completed),
	};
}
