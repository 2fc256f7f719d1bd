import { createHash } from "node:crypto";
import type { createProgressSampler, ProgressData } from "@piw/engine";
import { oneLine } from "../lib/one-line.ts";
import type { LogPosition } from "./follow-log.ts";
import type { WatchInput } from "./input.ts";
import {
	contains,
	type FineReading,
	type Format,
	type Reading,
	readFine,
	readProgress,
} from "./readings.ts";

const MAX_TRACKS = 64;
/** A full bar proves little: it may be rounded, or one of several. So the job must fall quiet too. */
const QUIET_CHECKS = 4;
const MAX_QUOTE_CHARS = 200;

type EndStatus = "completed" | "failed" | "cancelled";

type SamplerState = ReturnType<ReturnType<typeof createProgressSampler>["save"]>;

/** How a track was last offered to its sampler. */
interface Outlet {
	key: string;
	offeredMs: number;
	sampler: SamplerState;
}

/** All that the watch knows of the job. Its size does not depend on how long the job has run. */
export interface Job {
	startedMs: number;
	checkedMs: number;
	/** When a count or a finer measure last changed or, while there is no count, when the output did. */
	movedMs: number;
	readings: Reading[];
	format?: Format;
	/** The latest bytes, or the highest percentage, since a count last changed. */
	fine?: FineReading;
	/** A count has started again, as a bar for each epoch does. */
	startsOver?: true;
	lastLine?: string;
	outputHash?: string;
	quietChecks: number;
	/** The run of failed checks that has not yet ended. */
	failure?: { checks: number; reason: string };
	/** Set when the user is told of a stall, and cleared when the job moves. */
	warned?: "stalled" | "unreachable";
	ending?: { status: EndStatus; evidence: string };
	position?: LogPosition;
	outlets: Outlet[];
}

/** What a check saw. `grew` says that a log is longer, even if it only repeats itself. */
export type Output = { text: string; grew?: boolean };

export function newJob(nowMs: number): Job {
	const times = { startedMs: nowMs, checkedMs: nowMs, movedMs: nowMs };
	return { ...times, readings: [], quietChecks: 0, outlets: [] };
}

export function noteFailure(job: Job, reason: string, nowMs: number): void {
	job.checkedMs = nowMs;
	job.failure = { checks: (job.failure?.checks ?? 0) + 1, reason: oneLine(reason, 100) };
}

export function noteOutput(
	job: Job,
	{ text, grew }: Output,
	input: WatchInput,
	nowMs: number,
): void {
	job.checkedMs = nowMs;
	delete job.failure;
	if (job.warned === "unreachable") delete job.warned;
	const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== "");
	const outputHash = createHash("sha256").update(text).digest("base64url");
	const isNews = grew || (lines.length > 0 && outputHash !== job.outputHash);
	job.quietChecks = isNews ? 0 : job.quietChecks + 1;
	if (isNews) {
		job.outputHash = outputHash;
		if (lines.length > 0) job.lastLine = oneLine(lines.at(-1) as string, MAX_QUOTE_CHARS);
		const { movedMs } = job;
		const found = readProgress(lines, input, job.format);
		if (found) noteReadings(job, found.format, found.readings, nowMs);
		else if (job.readings.length === 0) noteMove(job, nowMs);
		if (job.format !== "ndjson")
			noteFine(job, readFine(lines, input), job.movedMs !== movedMs, nowMs);
	}
	const ending = endingByText(lines, input) ?? endingByCount(job, input);
	if (ending) job.ending = ending;
}

function noteMove(job: Job, nowMs: number): void {
	job.movedMs = nowMs;
	delete job.warned;
}

/** A percentage must pass its highest yet, so that one which only wavers, as a GPU's load does, hides no stall. */
function noteFine(
	job: Job,
	fine: FineReading | undefined,
	hasCounted: boolean,
	nowMs: number,
): void {
	if (hasCounted) delete job.fine;
	const before = job.fine;
	if (!fine) return;
	if ("bytes" in fine) {
		if (!(before && "bytes" in before && before.bytes === fine.bytes)) noteMove(job, nowMs);
	} else if (before && "percent" in before) {
		if (fine.percent <= before.percent) return;
		noteMove(job, nowMs);
	} else if (hasCounted) {
		// It may be the end of the step that was just counted.
		return;
	}
	job.fine = fine;
}

const placeOf = ({ status, phase, completed, total }: ProgressData): string =>
	JSON.stringify([status, phase, completed, total]);

function noteReadings(job: Job, format: Format, readings: Reading[], nowMs: number): void {
	if (format !== job.format) job.readings = [];
	job.format = format;
	for (const reading of readings) {
		const known = job.readings.find(({ key }) => key === reading.key);
		if (!known && job.readings.length >= MAX_TRACKS) continue;
		const { data } = reading;
		if (!known || placeOf(known.data) !== placeOf(data)) noteMove(job, nowMs);
		if (
			known &&
			(data.phase !== known.data.phase || Number(data.completed) < Number(known.data.completed))
		)
			job.startsOver = true;
		if (known) known.data = data;
		else job.readings.push(reading);
	}
}

function endingByText(lines: string[], { doneText, failText }: WatchInput): Job["ending"] {
	for (const [status, text] of [
		["failed", failText],
		["completed", doneText],
	] as const) {
		const line = text && lines.findLast(contains(text));
		if (line) return { status, evidence: `It printed: ${oneLine(line, MAX_QUOTE_CHARS)}` };
	}
	return undefined;
}

export const isOver = (status: string): status is EndStatus =>
	status === "completed" || status === "failed" || status === "cancelled";

function endingByCount(job: Job, input: WatchInput): Job["ending"] {
	const overall = job.readings.find(({ key }) => key === "overall");
	const statuses = (overall ? [overall] : job.readings).map(({ data }) => data.status);
	if (statuses.length === 0 || !statuses.every(isOver)) return undefined;
	const status = statuses.find((status) => status !== "completed") ?? "completed";
	if (status === "completed" && input.doneText) return undefined;
	const isStated = job.format === "ndjson";
	const fellQuiet = job.quietChecks >= QUIET_CHECKS && (isStated || !job.startsOver);
	if (!(overall || fellQuiet || hasStoodStill(job, input))) return undefined;
	const evidence = isStated
		? "It said so itself."
		: "Its count reached the total and stayed there.";
	return { status, evidence };
}

const hasStoodStill = (job: Job, { stallMinutes }: WatchInput): boolean =>
	job.checkedMs - job.movedMs >= stallMinutes * 60_000;

/**
 * Failures are counted in checks, not in wall time: the first check after a laptop's sleep often
 * fails for want of a network, and says nothing about the hours before it.
 */
export function troubleOf(job: Job, input: WatchInput): Job["warned"] {
	if (!job.failure) return hasStoodStill(job, input) ? "stalled" : undefined;
	const failingSeconds = (job.failure.checks - 1) * input.everySeconds;
	return failingSeconds >= input.stallMinutes * 60 ? "unreachable" : undefined;
}
