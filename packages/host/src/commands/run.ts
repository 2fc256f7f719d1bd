import { inputFor, startRun } from "../operations/start.ts";
import { usageError } from "../project/errors.ts";
import {
	AGENT_FLAGS,
	BUDGET_FLAGS,
	DETACH,
	FAIL_ON,
	readJson,
	refuseFlags,
	textFlag,
	WORKFLOW,
} from "../syntax/flags.ts";
import { loadWorkflow } from "../workflows/load.ts";
import type { Command } from "./command.ts";

export const run: Command = {
	name: "run",
	summary: "Start a workflow",
	arguments: [WORKFLOW, { name: "task", optional: true, rest: true }],
	flags: [
		{ name: "input-json", value: "JSON", help: "The workflow's input" },
		...AGENT_FLAGS,
		...BUDGET_FLAGS,
		DETACH,
		{ name: "dry-run", help: "Run a stage workflow with made-up answers: no model, no cost" },
		{ name: "fixtures", value: "FILE", help: "The answers for a dry run" },
		FAIL_ON,
	],
	async run(context) {
		const { args, flags } = context;
		const dryRun = flags["dry-run"] === true;
		if (!dryRun) refuseFlags(flags, ["fixtures"], "without --dry-run");
		const json = textFlag(flags, "input-json");
		const given = json === undefined ? undefined : readJson(json, "--input-json");
		const workflow = await loadWorkflow(context, args.workflow as string);
		if (workflow.kind === "graph" && dryRun) {
			throw usageError(
				`Only a stage workflow has a dry run. To check this graph: ${context.project.commandPrefix} validate`,
			);
		}
		const input = await inputFor(context, workflow, { task: args.task, input: given });
		return startRun(context, workflow, { input, dryRun });
	},
};
