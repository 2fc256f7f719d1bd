import type { TaskDetail, TraceEvent } from "@piw/engine";
import { renderInspection, renderRuns, safeText } from "@piw/views";
import { safeJson } from "@piw/views/internal";
import { type Command, ok } from "../syntax/command.ts";
import { RUN, readNumber, textFlag } from "../syntax/flags.ts";
import { statusResult } from "./outcome.ts";

// The commands that look at runs.

export const status: Command = {
	name: "status",
	summary: "List the runs, or show how far one is",
	arguments: [{ ...RUN, optional: true }],
	async run({ operations, args: { run }, style }) {
		if (run !== undefined) return statusResult(operations.status({ run }), style);
		const runs = operations.listRuns();
		return ok({ runs }, renderRuns(runs, style));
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

export const logs: Command = {
	name: "logs",
	summary: "Print the end of a task's output",
	arguments: [RUN, { name: "task", optional: true }, { name: "lines", optional: true }],
	async run({ operations, args }) {
		const lines = readNumber(args.lines, "The number of lines");
		const data = operations.logs({ run: args.run, task: args.task, lines });
		const task = `${data.taskId} (${data.key})`;
		const blocks = Object.entries(data.logs).map(([name, tail]) => `${task}, ${name}:\n${tail}`);
		return ok(data, safeText(blocks.join("\n\n") || `${task} has printed nothing.`));
	},
};

async function* asLines(events: AsyncIterable<TraceEvent>): AsyncGenerator<string> {
	for await (const event of events) yield safeJson(event);
}

export const events: Command = {
	name: "events",
	summary: "Print a run's events, one JSON object a line",
	arguments: [RUN],
	flags: [{ name: "follow", help: "Keep printing until the run stops" }],
	async run({ operations, args, flags }) {
		const { runId, events } = operations.events({ run: args.run, follow: flags.follow === true });
		return { ...ok({ runId }, ""), lines: asLines(events) };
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
