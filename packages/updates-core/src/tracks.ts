import type { WorkflowUpdateRecord } from "./envelope.ts";
import { WorkflowUpdateError } from "./errors.ts";
import type { ProgressEstimate } from "./estimate.ts";
import { isPlainObject } from "./json.ts";
import type { ProgressData } from "./progress-data.ts";
import { type ProgressSample, readSample } from "./sample.ts";
import { estimateProgress } from "./tracker.ts";

export type ProgressTrack = {
	runId: string;
	key: string;
	samples: ProgressSample[];
	estimate: ProgressEstimate;
};

/** The part of a run's trace event that matters here. */
type TraceEvent = {
	seq: number;
	at: string;
	type: string;
	runId: string;
	nodeId?: string;
	attemptId?: string;
	payload?: unknown;
};

/**
 * One track for each run and key, in the order they began. `seq` orders a track's samples.
 * Records of other types, and invalid ones, are skipped.
 */
export function progressTracksFromRecords(
	records: Iterable<WorkflowUpdateRecord>,
	now: Date = new Date(),
): ProgressTrack[] {
	const tracks = new Map<string, Omit<ProgressTrack, "estimate">>();
	const ordered = [...records].filter(isValidProgress).sort((a, b) => a.seq - b.seq);
	for (const { runId, key, at, data } of ordered) {
		const id = `${runId} ${key}`;
		const track = tracks.get(id) ?? { runId, key, samples: [] };
		track.samples.push({ at, data: data as ProgressData });
		tracks.set(id, track);
	}
	return [...tracks.values()].map((track) => ({
		...track,
		estimate: estimateProgress(track.key, track.samples, now),
	}));
}

/** The `progress` records among a trace's `update_published` events. */
export function progressRecordsFromTrace(events: Iterable<TraceEvent>): WorkflowUpdateRecord[] {
	const records: WorkflowUpdateRecord[] = [];
	for (const { type, seq, at, runId, nodeId, attemptId, payload } of events) {
		if (type !== "update_published" || nodeId === undefined || attemptId === undefined) continue;
		if (!isPlainObject(payload) || payload.type !== "progress") continue;
		const { updateId, key, data } = payload;
		if (typeof updateId !== "string" || typeof key !== "string" || !isPlainObject(data)) continue;
		records.push({ updateId, seq, at, runId, nodeId, attemptId, type: "progress", key, data });
	}
	return records;
}

/** A copy in display order: `overall`, failed or blocked, waiting, the rest. Ties keep their order. */
export function prioritizeProgressEstimates<Estimate extends ProgressEstimate>(
	estimates: readonly Estimate[],
): Estimate[] {
	return [...estimates].sort((a, b) => rankOf(a) - rankOf(b));
}

function rankOf({ key, data: { status } }: ProgressEstimate): number {
	if (key === "overall") return 0;
	if (status === "failed" || status === "blocked") return 1;
	return status === "waiting" ? 2 : 3;
}

function isValidProgress(record: WorkflowUpdateRecord): boolean {
	if (record?.type !== "progress") return false;
	try {
		readSample({ at: record.at, data: record.data as ProgressData });
		return true;
	} catch (error) {
		if (error instanceof WorkflowUpdateError) return false;
		throw error;
	}
}
