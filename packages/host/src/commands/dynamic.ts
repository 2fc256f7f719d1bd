import { DIRECT_DYNAMIC } from "../kinds/lookup.ts";
import { inputFor, startRun } from "../operations/start.ts";
import { usageError } from "../project/errors.ts";
import { AGENT_FLAGS, BUDGET_FLAGS, DETACH } from "../syntax/flags.ts";
import { loadWorkflow } from "../workflows/load.ts";
import type { Command } from "./command.ts";

export const dynamic: Command = {
	name: "dynamic",
	summary: "Research a task with agents that are planned as the run goes",
	arguments: [{ name: "task", rest: true }],
	flags: [...AGENT_FLAGS, ...BUDGET_FLAGS, DETACH],
	async run(context) {
		const { task } = context.args;
		if (!task?.trim()) {
			const example = `${context.project.commandPrefix} dynamic "what to find out"`;
			throw usageError(`A dynamic run needs a task: ${example}`);
		}
		const workflow = await loadWorkflow(context, { kind: "stages", specPath: DIRECT_DYNAMIC });
		return startRun(context, workflow, { input: await inputFor(context, workflow, { task }) });
	},
};
