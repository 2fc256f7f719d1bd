import { messageOf, type WorkflowActionContext } from "@piw/engine";
import { followLog } from "./follow-log.ts";
import type { WatchInput } from "./input.ts";
import { type Job, newJob, noteFailure, noteOutput, type Output, troubleOf } from "./job.ts";
import { pollCommand } from "./poll-command.ts";
import type { Target } from "./target.ts";
import { publishTracks } from "./tracks.ts";

const MIN_SHIFT_MS = 60_000;
const SHIFT_BY_AGE = 1 / 20;

type Context = WorkflowActionContext<WatchInput>;

export interface Shift {
	route: "again" | "stalled" | "ended";
	job: Job;
}

/**
 * One step of the watch: many checks, and then its memory is stored. Shifts lengthen with the
 * watch's age, so a week takes about 150 steps. A restart goes back to the last one, at no cost,
 * since checks only read.
 */
export async function workShift(context: Context, target: Target, saved?: Job): Promise<Shift> {
	const { input, now } = context;
	const job = saved ? structuredClone(saved) : newJob(Date.parse(context.state.startedAt));
	const endMs = now() + Math.max(MIN_SHIFT_MS, (now() - job.startedMs) * SHIFT_BY_AGE);
	for (let isFirst = !saved; ; isFirst = false) {
		// Counted from the last check, so that the checks missed in a sleep are not made up for.
		const dueMs = job.checkedMs + input.everySeconds * 1000;
		if (!isFirst) await context.sleepUntil(dueMs, { endOnPause: true });
		if (!isFirst && context.state.paused) return { route: "again", job };
		await check(context, target, job);
		const trouble = job.ending ? undefined : troubleOf(job, input);
		const mustWarn = trouble !== undefined && job.warned === undefined;
		if (mustWarn) job.warned = trouble;
		await publishTracks(context, job);
		if (job.ending) return { route: "ended", job };
		if (mustWarn) return { route: "stalled", job };
		// The first check is stored at once, so that a stall is timed across an early restart.
		if (isFirst || now() >= endMs) return { route: "again", job };
	}
}

async function check(context: Context, target: Target, job: Job): Promise<void> {
	const output = await look(context, target, job).catch((error) => {
		context.signal.throwIfAborted();
		noteFailure(job, messageOf(error), context.now());
	});
	if (output) noteOutput(job, output, context.input, context.now());
}

async function look({ input, cwd, signal }: Context, target: Target, job: Job): Promise<Output> {
	if ("command" in target)
		return { text: await pollCommand(target.command, { ...input, cwd, signal }) };
	const { text, position } = await followLog(target.log, job.position);
	const grew = position.size > (job.position?.size ?? 0);
	job.position = position;
	return { text, grew };
}
