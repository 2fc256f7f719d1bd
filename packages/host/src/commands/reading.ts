import type { TaskDetail, TranscriptTurn } from "@piw/engine/internal";
import { renderInspection, renderRuns, safeText } from "@piw/views";
import {
	createTranscriptPrinter,
	renderComparison,
	renderProjects,
	safeJson,
} from "@piw/views/internal";
import type { TaskLogs } from "../operations/logs.ts";
import { usageError } from "../project/errors.ts";
import { type Command, ok, type Style } from "../syntax/command.ts";
import { RUN, readNumber, refuseFlags, textFlag } from "../syntax/flags.ts";
import { statusResult } from "./outcome.ts";

// The commands that look at runs.

/** So that the newest stay on the screen. `--json` lists all, unless it is given a limit. */
const LISTED_RUNS = 15;
const LISTED_OF_EACH = 5;

export const status: Command = {
	name: "status",
	summary: "List the runs, or show how far one is",
	arguments: [{ ...RUN, optional: true }],
	flags: [
		{ name: "all", help: "List every project's runs and spend" },
		{ name: "limit", value: "N", help: `How many of the newest runs to list (${LISTED_RUNS})` },
	],
	async run({ operations, args: { run }, flags, style }) {
		if (run !== undefined) {
			refuseFlags(flags, ["all", "limit"], "on a run that is named");
			return statusResult(operations.status({ run }), style);
		}
		const limit = readNumber(textFlag(flags, "limit"), "--limit");
		if (flags.all) {
			const all = await operations.listProjects();
			const projects = all.projects.map((one) => ({ ...one, runs: one.runs.slice(0, limit) }));
			return ok(
				{ ...all, projects },
				renderProjects(all, { ...style, limit: limit ?? LISTED_OF_EACH }),
			);
		}
		const runs = operations.listRuns();
		return ok(
			{ runs: runs.slice(0, limit) },
			renderRuns(runs, { ...style, limit: limit ?? LISTED_RUNS }),
		);
	},
};

export const view: Command = {
	name: "view",
	summary: "Open the board",
	arguments: status.arguments,
	async run(context) {
		const result = await status.run(context);
		const { runId } = result.data as { runId?: string };
		return { ...result, board: runId ? { runId } : {} };
	},
};

export const inspect: Command = {
	name: "inspect",
	summary: "Show a run's tasks, failures or results",
	arguments: [RUN],
	flags: [
		{ name: "failures", help: "Show each failure in full" },
		{ name: "results", help: "Show each task's output" },
	],
	async run({ operations, args: { run }, flags, style }) {
		const [failures, results] = [flags.failures === true, flags.results === true];
		const view = results ? operations.results({ run }) : operations.status({ run });
		const task = (taskId: string): TaskDetail =>
			operations.readTask({ run: view.runId, task: taskId });
		return ok(view, renderInspection(view, { ...style, failures, results, task }));
	},
};

export const compare: Command = {
	name: "compare",
	summary: "Show which results differ between two runs, and what each cost",
	arguments: [
		{ ...RUN, name: "run-a" },
		{ ...RUN, name: "run-b" },
	],
	async run({ operations, args, style }) {
		const data = await operations.compare({
			a: args["run-a"] as string,
			b: args["run-b"] as string,
		});
		return ok(data, renderComparison(data, style));
	},
};

/** An agent's replies are in its turns, so its `output.log` would only repeat them. */
function logText(data: TaskLogs, style: Style, lines: number | undefined): string {
	const { turns, writing } = data;
	const task = safeText(`${data.taskId} (${data.key})`);
	const blocks = Object.entries(data.logs)
		.filter(([name]) => name !== "output.log" || turns.length === 0)
		.map(([name, tail]) => `${task}, ${safeText(`${name}:\n${tail}`)}`);
	const talk = turns.flatMap(createTranscriptPrinter(style));
	if (writing)
		talk.push(
			"",
			"Writing",
			...safeText(writing)
				.split("\n")
				.map((line) => `  ${line}`),
		);
	if (talk.length > 0) blocks.push([`${task}:`, ...talk.slice(lines ? -lines : 0)].join("\n"));
	return blocks.join("\n\n") || `${task} has printed nothing.`;
}

async function* asLines<T>(
	items: AsyncIterable<T>,
	print: (item: T) => string,
): AsyncGenerator<string> {
	for await (const item of items) yield print(item);
}

export const logs: Command = {
	name: "logs",
	summary: "Print an agent's conversation, or the end of a task's output",
	arguments: [RUN, { name: "task", optional: true }, { name: "lines", optional: true }],
	flags: [{ name: "follow", help: "Keep printing an agent's turns until its task ends" }],
	async run({ operations, args, flags, style }) {
		const lines = readNumber(args.lines, "The number of lines");
		const data = await operations.logs({ run: args.run, task: args.task, lines });
		if (!flags.follow) return ok(data, logText(data, style, lines));
		const ref = { run: data.runId, task: data.taskId };
		if (lines)
			throw usageError("--follow prints the whole conversation, so it takes no number of lines.");
		if (!operations.readTask(ref).model)
			throw usageError(
				`${safeText(data.key)} is not an agent's task, so it has no turns to follow.`,
			);
		const printer = createTranscriptPrinter(style);
		const print = (turn: TranscriptTurn): string =>
			flags.json ? safeJson(turn) : printer(turn).join("\n");
		return { ...ok(ref, ""), lines: asLines(operations.followTurns(ref), print) };
	},
};

export const events: Command = {
	name: "events",
	summary: "Print a run's events, one JSON object a line",
	arguments: [RUN],
	flags: [{ name: "follow", help: "Keep printing until the run stops" }],
	async run({ operations, args, flags }) {
		const { runId, events } = operations.events({ run: args.run, follow: flags.follow === true });
		return { ...ok({ runId }, ""), lines: asLines(events, (event) => safeJson(event)) };
	},
};

export const report: Command = {
	name: "report",
	summary: "Write a run as one HTML page",
	arguments: [RUN],
	flags: [{ name: "out", value: "FILE", help: "Where to write it, in place of the run's folder" }],
	async run({ operations, args, flags, shown }) {
		const data = await operations.writeReport({ run: args.run, out: textFlag(flags, "out") });
		const warning =
			"It holds private run data, such as prompts and outputs. Read it before you share it.";
		return ok({ ...data, warning }, safeText(`Wrote ${shown(data.path)}\n${warning}`));
	},
};

export const exportRun: Command = {
	name: "export",
	summary: "Write a run's files to a folder",
	arguments: [RUN],
	flags: [{ name: "out", value: "DIR", help: "A new or empty folder, in place of the run's own" }],
	async run({ operations, args, flags, shown }) {
		const data = await operations.exportRun({ run: args.run, out: textFlag(flags, "out") });
		return ok(data, safeText(`Wrote ${shown(data.path)}, which holds private run data.`));
	},
};
