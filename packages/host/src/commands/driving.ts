import { renderPreview, renderRuns } from "@piw/views";
import type { Preview } from "@piw/views/internal";
import type { Started } from "../operations/start.ts";
import { DEFAULT_POLL_MS } from "../operations/supervise.ts";
import { usageError } from "../project/errors.ts";
import {
	type Command,
	type CommandContext,
	type CommandResult,
	EXIT,
	ok,
} from "../syntax/command.ts";
import {
	AGENT_FLAGS,
	BUDGET_FLAGS,
	DETACH,
	FAIL_ON,
	LIMIT,
	listFlag,
	OWN_RUN,
	PREVIEW,
	RESUME_AGENT_FLAGS,
	RUN,
	readDelayMs,
	readInput,
	readRunOptions,
	refuseFlags,
	textFlag,
	WORKFLOW,
	YES,
} from "../syntax/flags.ts";
import { exitCodeOf, outcomeResult, startedResult, statusResult } from "./outcome.ts";

// The commands that start a run, go on with one, or stop one.

/** They are allowed, so that adding `--dry-run` to a real command is all that it takes. */
const IDLE_IN_DRY_RUN = [...AGENT_FLAGS, ...BUDGET_FLAGS, FAIL_ON].map(({ name }) => name);

function launched({ flags, style, log }: CommandContext, started: Started): CommandResult {
	const idle = Object.keys(flags).filter((name) => IDLE_IN_DRY_RUN.includes(name));
	if (started.view.dryRun) for (const name of idle) log(`--${name} has no effect in a dry run.`);
	return startedResult(started, style, { failOn: textFlag(flags, "fail-on") });
}

function previewed({ style }: CommandContext, preview: Preview): CommandResult {
	return ok(preview, renderPreview(preview, style));
}

export const run: Command = {
	name: "run",
	summary: "Start a workflow",
	arguments: [WORKFLOW, { name: "task", optional: true, rest: true }],
	flags: [
		{ name: "input-json", value: "JSON", help: "The workflow's input" },
		LIMIT,
		...AGENT_FLAGS,
		...BUDGET_FLAGS,
		YES,
		DETACH,
		{ name: "dry-run", help: "Run a script or stages with made-up answers: no model, no cost" },
		{ name: "fixtures", value: "FILE", help: "The answers for a dry run" },
		FAIL_ON,
	],
	async run(context) {
		const { operations, args, flags } = context;
		if (!flags["dry-run"]) refuseFlags(flags, ["fixtures"], "without --dry-run");
		const started = await operations.start({
			workflow: args.workflow as string,
			task: args.task,
			input: readInput(flags),
			dryRun: flags["dry-run"] ? { fixtures: textFlag(flags, "fixtures") } : undefined,
			...readRunOptions(flags),
		});
		return launched(context, started);
	},
};

export const dynamic: Command = {
	name: "dynamic",
	summary: "Research a task with agents that are planned as the run goes",
	arguments: [{ name: "task", rest: true }],
	flags: [...AGENT_FLAGS, ...BUDGET_FLAGS, DETACH],
	async run(context) {
		const request = { task: context.args.task as string, ...readRunOptions(context.flags) };
		return launched(context, await context.operations.startDynamic(request));
	},
};

export const rerun: Command = {
	name: "rerun",
	summary: "Run the workflow as it is now, reusing unchanged tasks",
	arguments: [RUN, { name: "task", optional: true, rest: true }],
	flags: [
		{ name: "input-json", value: "JSON", help: "The keys of the input to change" },
		LIMIT,
		{ name: "from", value: "NAME", help: "Redo this stage or task, and whatever then changes" },
		{
			name: "keep",
			value: "STAGE",
			repeats: true,
			help: "Reuse this stage, though files have changed",
		},
		PREVIEW,
		...AGENT_FLAGS,
		...BUDGET_FLAGS,
		YES,
		DETACH,
		FAIL_ON,
	],
	async run(context) {
		const { operations, args, flags } = context;
		if (flags.preview) refuseFlags(flags, ["detach", "fail-on"], "with --preview");
		const request = {
			run: args.run,
			task: args.task,
			input: readInput(flags),
			from: textFlag(flags, "from"),
			keep: listFlag(flags, "keep"),
			...readRunOptions(flags),
		};
		return flags.preview
			? previewed(context, await operations.previewRerun(request))
			: launched(context, await operations.rerun(request));
	},
};

export const resume: Command = {
	name: "resume",
	summary: "Go on with a run, keeping what it finished",
	arguments: [OWN_RUN],
	flags: [PREVIEW, ...RESUME_AGENT_FLAGS, ...BUDGET_FLAGS, YES, FAIL_ON],
	async run(context) {
		const { operations, args, flags, style } = context;
		if (flags.preview) {
			refuseFlags(
				flags,
				["fail-on", "yes", ...RESUME_AGENT_FLAGS.map(({ name }) => name)],
				"with --preview",
			);
			return previewed(context, await operations.previewResume({ run: args.run }));
		}
		const { model, thinking, maxTurns, questions, budget, grants } = readRunOptions(flags);
		const started = await operations.resume({
			run: args.run,
			model,
			thinking,
			maxTurns,
			questions,
			budget,
			grants,
			yes: flags.yes ? true : undefined,
		});
		return startedResult(started, style, {
			occasion: "resume",
			failOn: textFlag(flags, "fail-on"),
		});
	},
};

export const wait: Command = {
	name: "wait",
	summary: "Wait until a run stops",
	arguments: [RUN, { name: "timeout-ms", optional: true }],
	flags: [FAIL_ON],
	async run({ operations, args, flags, style }) {
		const given = args["timeout-ms"];
		const timeoutMs = given === "0" ? 0 : readDelayMs(given, "The timeout");
		const followed = operations.wait({ run: args.run, timeoutMs });
		return startedResult(followed, style, { occasion: "wait", failOn: textFlag(flags, "fail-on") });
	},
};

export const supervise: Command = {
	name: "supervise",
	summary: "Keep runs going that lost their process, and host schedules and controllers",
	arguments: [{ ...RUN, optional: true }],
	flags: [
		{ name: "all", help: "Look after every run, schedule and controller of the project" },
		{
			name: "standing",
			help: "With --all: host only schedules and controllers, and stay for good",
		},
		{ name: "print-service", help: "Print a systemd or launchd unit that runs --all --standing" },
		{ name: "poll-ms", value: "N", help: `How often to look for work (${DEFAULT_POLL_MS})` },
		{ name: "max-runtime-ms", value: "N", help: "Park the runs and leave after this long" },
	],
	async run({ operations, args: { run }, flags, style }) {
		if (flags["print-service"]) {
			if (run !== undefined) throw usageError("A service looks after every run. Name none.");
			refuseFlags(flags, ["poll-ms", "max-runtime-ms", "no-project"], "with --print-service");
			const service = await operations.describeService();
			return ok(service, service.text);
		}
		if ((run === undefined) === !flags.all) throw usageError("Give either a run or --all.");
		if (!flags.all) refuseFlags(flags, ["standing"], "without --all");
		if (flags.standing) refuseFlags(flags, ["no-project", "poll-ms"], "with --standing");
		const pollMs = readDelayMs(textFlag(flags, "poll-ms"), "--poll-ms");
		const maxRuntimeMs = readDelayMs(textFlag(flags, "max-runtime-ms"), "--max-runtime-ms");
		const pace = { pollMs, maxRuntimeMs };
		if (!flags.all) return outcomeResult(await operations.supervise({ run, ...pace }), style);
		const { runs, wasCutShort } = await operations.superviseAll({
			...pace,
			standingOnly: flags.standing === true,
		});
		const codes = runs.map(({ status }) => exitCodeOf(status));
		const isShort = wasCutShort || codes.includes(EXIT.unfinished);
		return {
			data: { runs },
			text: runs.length > 0 ? renderRuns(runs, style) : "No run needed resuming.",
			exitCode: codes.includes(EXIT.failed) ? EXIT.failed : isShort ? EXIT.unfinished : EXIT.ok,
		};
	},
};

function control(name: "pause" | "stop" | "cancel", summary: string): Command {
	return {
		name,
		summary,
		arguments: [OWN_RUN],
		run: async ({ operations, args, style }) =>
			statusResult(await operations[name]({ run: args.run }), style),
	};
}

export const pause: Command = control("pause", "Stop each agent after its current reply");
export const stop: Command = control("stop", "Abort running tasks, leaving the run resumable");
export const cancel: Command = control("cancel", "End a run for good");
