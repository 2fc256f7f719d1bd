import { invalidUpdate } from "./errors.ts";
import { isTerminal, type ProgressData, validateProgressData } from "./progress-data.ts";
import { parseTimestamp, TIMESTAMP_RULE } from "./timestamp.ts";

/** A track's state, and when it was received (RFC 3339). */
export type ProgressSample = { at: string; data: ProgressData };

/** Checks a sample, and copies its data so that the caller may reuse the object. */
export function readSample({ at, data }: ProgressSample): { atMs: number; data: ProgressData } {
	const atMs = parseTimestamp(at);
	if (Number.isNaN(atMs)) throw invalidUpdate(`sample.at ${TIMESTAMP_RULE}`);
	return { atMs, data: { ...validateProgressData(data) } };
}

/**
 * Whether earlier rates say nothing about `next`. `lastCount` is the epoch's latest `completed`,
 * which is older than `previous` when that has none.
 */
export function startsEpoch(
	previous: ProgressData,
	lastCount: number | undefined,
	next: ProgressData,
): boolean {
	return (
		next.phase !== previous.phase ||
		next.unit !== previous.unit ||
		next.total !== previous.total ||
		(next.completed !== undefined && lastCount !== undefined && next.completed < lastCount) ||
		(isTerminal(previous.status) && !isTerminal(next.status))
	);
}
