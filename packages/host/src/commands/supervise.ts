import type { RunSummary } from "@piw/engine";
import { renderRuns } from "@piw/views";
import { foreignRun } from "../operations/continue.ts";
import { selectRun } from "../operations/runs.ts";
import { supervise as keepGoing, type Supervision } from "../operations/supervise.ts";
import { usageError } from "../project/errors.ts";
import { wasStartedHere } from "../project/origin.ts";
import { RUN, readDelayMs, textFlag } from "../syntax/flags.ts";
import { type Command, type CommandContext, type CommandResult, EXIT } from "./command.ts";
import { exitCodeOf, outcomeOf } from "./outcome.ts";

const DEFAULT_POLL_MS = 2000;

type Pace = Omit<Supervision, "candidates">;

async function superviseOne(context: CommandContext, pace: Pace): Promise<CommandResult> {
	const { project } = context;
	const { runs } = project.engine;
	const first = selectRun(context);
	if (!wasStartedHere(project, first)) throw foreignRun(project, first);
	const latest = (): RunSummary => {
		let run = runs.summary(first);
		while (run.continuedBy) run = runs.summary(run.continuedBy);
		return run;
	};
	const { refused } = await keepGoing(context, { ...pace, candidates: () => [latest()] });
	for (const error of refused.values()) throw error;
	return outcomeOf(context, runs.view(latest().runId));
}

async function superviseAll(context: CommandContext, pace: Pace): Promise<CommandResult> {
	const { runs } = context.project.engine;
	const candidates = (): RunSummary[] =>
		runs.list({ statuses: ["running", "interrupted", "waiting"] }).reverse();
	const { driven, refused } = await keepGoing(context, { ...pace, candidates });
	const all = [...new Set([...driven, ...refused.keys()])].map((runId) => runs.summary(runId));
	const codes = all.map(({ status }) => exitCodeOf(status));
	const isCutShort = pace.signal.aborted || codes.includes(EXIT.unfinished);
	return {
		data: { runs: all },
		text: all.length > 0 ? renderRuns(all, context.style) : "No run needed resuming.",
		exitCode: codes.includes(EXIT.failed) ? EXIT.failed : isCutShort ? EXIT.unfinished : EXIT.ok,
	};
}

export const supervise: Command = {
	name: "supervise",
	summary: "Keep runs going that lost their process",
	arguments: [{ ...RUN, optional: true }],
	flags: [
		{ name: "all", help: "Look after every run of the project" },
		{ name: "poll-ms", value: "N", help: `How often to look for work (${DEFAULT_POLL_MS})` },
		{ name: "max-runtime-ms", value: "N", help: "Park the runs and leave after this long" },
	],
	async run(context) {
		const { args, flags, caller } = context;
		if ((args.run === undefined) === !flags.all) throw usageError("Give either a run or --all.");
		const pollMs = readDelayMs(textFlag(flags, "poll-ms"), "--poll-ms") ?? DEFAULT_POLL_MS;
		const limitMs = readDelayMs(textFlag(flags, "max-runtime-ms"), "--max-runtime-ms");
		const limit = new AbortController();
		const timer = limitMs && setTimeout(() => limit.abort(), limitMs);
		const signal = AbortSignal.any([limit.signal, ...(caller.signal ? [caller.signal] : [])]);
		try {
			return await (flags.all ? superviseAll : superviseOne)(context, { pollMs, signal });
		} finally {
			clearTimeout(timer);
		}
	},
};
