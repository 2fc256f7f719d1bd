import { formatRemaining, type JsonObject } from "@piw/engine";
import { oneLine } from "../lib/one-line.ts";
import type { WatchInput } from "./input.ts";
import type { Job } from "./job.ts";
import { nameOf } from "./target.ts";

const ENDINGS = { completed: "has finished", failed: "has failed", cancelled: "was cancelled" };

/** Such as " at 420/1,000 steps", if one track speaks for the job. */
function placeOf({ readings }: Job): string {
	const main = readings.length === 1 ? readings[0] : readings.find(({ key }) => key === "overall");
	const { completed, total, unit = "" } = main?.data ?? {};
	if (completed === undefined) return "";
	if (unit === "%") return ` at ${completed}%`;
	const counts = total === undefined ? [completed] : [completed, total];
	return ` at ${counts.map((count) => count.toLocaleString("en-US")).join("/")} ${oneLine(unit, 32)}`;
}

export function describeStall(input: WatchInput, job: Job): string {
	const { failure, lastLine, checkedMs, movedMs } = job;
	const news = failure
		? `cannot be checked: ${failure.checks} checks in a row have failed (${failure.reason}).`
		: `has stalled${placeOf(job)}: no progress for ${formatRemaining(checkedMs - movedMs)}.`;
	const lines = [`${nameOf(input)} ${news} Still watching.`];
	if (lastLine) lines.push(`Its last line: ${lastLine}`);
	return lines.join("\n");
}

export function describeEnd(input: WatchInput, job: Job): string {
	const { status, evidence } = job.ending as NonNullable<Job["ending"]>;
	const watched = formatRemaining(job.checkedMs - job.startedMs);
	return `${nameOf(input)} ${ENDINGS[status]}${placeOf(job)} (watched for ${watched}). ${evidence}`;
}

export function resultOf({ startedMs, checkedMs, lastLine }: Job): JsonObject {
	return { watchedMs: checkedMs - startedMs, lastLine: lastLine ?? null };
}
