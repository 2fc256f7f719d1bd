import { safeText } from "@piw/views";
import { selectRun } from "../operations/runs.ts";
import { RUN, readNumber } from "../syntax/flags.ts";
import { type Command, ok } from "./command.ts";

const DEFAULT_LINES = 80;

export const logs: Command = {
	name: "logs",
	summary: "Print the end of a task's output",
	arguments: [RUN, { name: "task", optional: true }, { name: "lines", optional: true }],
	async run(context) {
		const { project, args } = context;
		const count = readNumber(args.lines, "The number of lines") ?? DEFAULT_LINES;
		const runId = selectRun(context);
		const { taskId, key, artifacts } = project.engine.runs.task(runId, args.task ?? "task-1");
		const tails = Object.entries(artifacts)
			.filter(([name, text]) => name.endsWith(".log") && text.trim() !== "")
			.map(([name, text]) => [name, text.trimEnd().split("\n").slice(-count).join("\n")]);
		const text = tails.map(([name, tail]) => `${taskId} (${key}), ${name}:\n${tail}`).join("\n\n");
		const data = { runId, taskId, key, logs: Object.fromEntries(tails) };
		return ok(data, safeText(text || `${taskId} (${key}) has printed nothing.`));
	},
};
