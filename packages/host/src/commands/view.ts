import { selectRun } from "../operations/runs.ts";
import type { Command } from "./command.ts";
import { status } from "./status.ts";

export const view: Command = {
	name: "view",
	summary: "Open the board",
	arguments: status.arguments,
	async run(context) {
		const board = context.args.run === undefined ? {} : { runId: selectRun(context) };
		return { ...(await status.run(context)), board };
	},
};
