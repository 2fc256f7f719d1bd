import { safeLine } from "@piw/views";
import type { CommandContext, Flag } from "../commands/command.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import { textFlag } from "../syntax/flags.ts";
import { type Change, listChanges } from "./run-changes.ts";
import { selectRun } from "./runs.ts";

export const TASK: Flag = { name: "task", value: "KEY", help: "Only this task's, or this stage's" };

export interface Selection {
	runId: string;
	changes: Change[];
	/** What the person should know is not among them. */
	notes: string[];
}

async function changesNamed(context: CommandContext, runId: string, all: Change[], name: string) {
	const wanted = name.normalize();
	const found = all.filter(({ names }) => names.some((own) => own.normalize() === wanted));
	if (found.length > 0) return found;
	const { tasks } = context.project.engine.runs.view(runId);
	const task = tasks.find(({ key, taskId }) => key === name || taskId === name);
	if (task) {
		const why =
			task.status === "completed" ? "changed no file" : `is ${task.status}, not completed`;
		throw usageError(`--task: ${task.key} ${why}.`);
	}
	const list = ` To list them: ${context.project.commandPrefix} diff ${runId} --files`;
	const keys = all.map(({ key }) => key);
	const hint = (await didYouMean(name, keys)) || list;
	throw usageError(
		`--task: no task or stage with changes is called "${name.slice(0, 80)}".${hint}`,
	);
}

function describeKept({ key, keptAt }: Change): string[] {
	if (!keptAt) return [];
	return [
		`${key} also left work that no branch holds: in a nested repository, a stash or a branch of its own. It is in ${keptAt}`,
	];
}

/** The changes that `diff` and `apply` are asked about. `all` takes in loops that have not ended. */
export async function selectChanges(
	context: CommandContext,
	options: { all?: boolean } = {},
): Promise<Selection> {
	const { runs } = context.project.engine;
	const runId = selectRun(context);
	const { kind, dryRun, status, counts, reason } = runs.summary(runId);
	if (kind === "graph" || dryRun) {
		const why = dryRun
			? "a dry run, which edits nothing"
			: "a graph run, which edits files in place";
		throw usageError(`Run ${runId} is ${why}, so it has no branches.`);
	}
	const all = listChanges(runs, runId);
	const name = textFlag(context.flags, "task");
	const notes: string[] = [];
	let changes = all.filter(({ unfinished }) => options.all || !unfinished);
	if (name !== undefined) changes = await changesNamed(context, runId, all, name);
	else {
		if (status !== "completed" && counts.completed < counts.total) {
			notes.push(
				`The run is ${status}, with ${counts.completed} of ${counts.total} tasks completed. Only those count here.`,
			);
		} else if (status !== "completed") notes.push(`The run is ${status}. ${reason?.message ?? ""}`);
		for (const { key } of all.filter(({ unfinished }) => unfinished)) {
			notes.push(
				`The loop ${key} has not ended, so it is left out. To take it as it is: --task ${key}`,
			);
		}
	}
	notes.push(...changes.flatMap(describeKept));
	return { runId, changes, notes: notes.map((note) => safeLine(note, 1000)) };
}
