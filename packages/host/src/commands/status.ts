import { renderRuns } from "@piw/views";
import { selectRun } from "../operations/runs.ts";
import { RUN } from "../syntax/flags.ts";
import { type Command, ok } from "./command.ts";
import { statusResult } from "./outcome.ts";

export const status: Command = {
	name: "status",
	summary: "List the runs, or show how far one is",
	arguments: [{ ...RUN, optional: true }],
	async run(context) {
		const { runs } = context.project.engine;
		if (context.args.run !== undefined) return statusResult(context, runs.view(selectRun(context)));
		const all = runs.list();
		return ok({ runs: all }, renderRuns(all, context.style));
	},
};
