import {
	createProgressSampler,
	PROGRESS_SCHEMA,
	type ProgressData,
	type WorkflowActionContext,
	type WorkflowUpdateError,
} from "@piw/engine";
import { oneLine } from "../lib/one-line.ts";
import type { WatchInput } from "./input.ts";
import { isOver, type Job } from "./job.ts";
import type { Reading } from "./readings.ts";
import { nameOf } from "./target.ts";

/** The key of the ready-made parsers, and of the track that stands in until there is a count. */
const SOLE_KEY = "progress";
/** Samples are at least this fraction of the watch's age apart, so their number grows logarithmically. */
const SPACING_BY_AGE = 1 / 400;
const RATE_LIMIT_WAIT_MS = 100;

type Context = WorkflowActionContext<WatchInput>;

/** A reading as the user should see it, which depends on how the watch is going. */
function toShown({ key, data }: Reading, job: Job, input: WatchInput): ProgressData {
	const label = data.label ?? (key === SOLE_KEY ? nameOf(input) : key);
	const isStated = job.format === "ndjson";
	const shown: ProgressData = {
		sourceUpdatedAt: new Date(job.movedMs).toISOString(),
		...data,
		label,
		status: isStated ? data.status : "running",
	};
	const marked = (status: ProgressData["status"], note: string): ProgressData => ({
		...shown,
		status,
		label: `${oneLine(label, 80)} (${note})`,
	});
	if (isOver(shown.status)) return shown;
	if (job.ending) return { ...shown, status: job.ending.status };
	if (job.failure) return marked("unknown", `stale: ${job.failure.reason}`);
	return job.warned ? marked("blocked", "stalled") : shown;
}

export async function publishTracks(context: Context, job: Job): Promise<void> {
	const stored = new Map(context.state.updates.map(({ key, data }) => [key, data]));
	const readings = [...job.readings];
	const standIn = { key: SOLE_KEY, data: { schema: PROGRESS_SCHEMA, status: "running" } } as const;
	if (readings.length === 0) readings.push(standIn);
	else if (stored.has(SOLE_KEY) && !readings.some(({ key }) => key === SOLE_KEY)) {
		// The job has named tracks of its own. A track cannot be removed, only closed.
		const label = "Waiting for the first report";
		readings.push({ ...standIn, data: { ...standIn.data, status: "completed", label } });
	}
	for (const reading of readings) {
		const { key } = reading;
		const data = toShown(reading, job, context.input);
		const isChange = stored.get(key)?.status !== data.status;
		if (!isChange && (job.failure || job.warned || isOver(data.status))) continue;
		if (offer(job, key, data, isChange) || isChange) await publish(context, key, data);
	}
}

function offer(job: Job, key: string, data: ProgressData, isChange: boolean): boolean {
	const nowMs = job.checkedMs;
	const outlet = job.outlets.find((outlet) => outlet.key === key);
	const spacingMs = (nowMs - job.startedMs) * SPACING_BY_AGE;
	if (outlet && !isChange && Math.abs(nowMs - outlet.offeredMs) < spacingMs) return false;
	const sampler = createProgressSampler({ saved: outlet?.sampler });
	const accepted = sampler.accept({ at: new Date(nowMs).toISOString(), data });
	const next = { key, offeredMs: nowMs, sampler: sampler.save() };
	if (outlet) Object.assign(outlet, next);
	else job.outlets.push(next);
	return accepted;
}

async function publish(context: Context, key: string, data: ProgressData): Promise<void> {
	try {
		await context.publishUpdate({ type: "progress", key, data });
	} catch (error) {
		if ((error as WorkflowUpdateError).code !== "rate_limited") throw error;
		await context.sleepUntil(context.now() + RATE_LIMIT_WAIT_MS);
		await publish(context, key, data);
	}
}
