import { renderInspection } from "@piw/views";
import { selectRun } from "../operations/runs.ts";
import { RUN } from "../syntax/flags.ts";
import { type Command, ok } from "./command.ts";

export const inspect: Command = {
	name: "inspect",
	summary: "Show a run's tasks, failures or results",
	arguments: [RUN],
	flags: [
		{ name: "failures", help: "Show each failure in full" },
		{ name: "results", help: "Show each task's output" },
	],
	async run(context) {
		const { project, flags, style } = context;
		const { runs } = project.engine;
		const runId = selectRun(context);
		const view = runs.view(runId);
		const [failures, results] = [flags.failures === true, flags.results === true];
		const task = (taskId: string): ReturnType<typeof runs.task> => runs.task(runId, taskId);
		const tasks = results
			? view.tasks.map((each) => ({ ...each, output: task(each.taskId).output }))
			: view.tasks;
		return ok({ ...view, tasks }, renderInspection(view, { ...style, failures, results, task }));
	},
};
