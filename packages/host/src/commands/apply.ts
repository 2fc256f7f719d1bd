import type { TaskOutcome } from "@piw/stages";
import { safeText } from "@piw/views";
import { selectChanges, TASK } from "../changes/select.ts";
import { usageError } from "../errors.ts";
import { columns } from "../syntax/columns.ts";
import { count } from "../syntax/count.ts";
import { type Command, type CommandContext, EXIT } from "./command.ts";
import { RUN, textFlag } from "./options.ts";

type Outcome = TaskOutcome & { key: string };

async function combine(
	{ project }: CommandContext,
	runId: string,
	branches: string[],
	name: string | undefined,
): Promise<{ outcomes: TaskOutcome[]; commit?: string }> {
	if (branches.length === 0) return { outcomes: [] };
	const { applyToBranch, applyToWorkingTree, WorktreeError } = await import("@piw/stages");
	if (name === undefined) return { outcomes: await applyToWorkingTree(project.cwd, branches) };
	const message = `Apply ${project.engine.runs.summary(runId).workflow}\n\nFrom run ${runId}.`;
	return applyToBranch(project.cwd, branches, { name, message }).catch((error: unknown) => {
		const isTypo = error instanceof WorktreeError && error.code === "invalid_branch";
		throw isTypo ? usageError(error.message) : error;
	});
}

function describe(tasks: Outcome[], target: string, showOne: string): string[] {
	const by = Object.groupBy(tasks, ({ status }) => status);
	const { applied = [], already_applied: present = [], conflict = [], missing = [] } = by;
	const files = count(new Set(applied.flatMap((task) => task.files)).size, "file");
	const lines = [
		applied.length > 0
			? `Applied ${count(applied.length, "task")} to ${target}, changing ${files}.`
			: `Applied nothing to ${target}.`,
	];
	if (present.length > 0) lines.push(`Already there: ${count(present.length, "task")}.`);
	if (conflict.length > 0) {
		const rows = conflict.map(({ key, conflicts }) => [key, conflicts.join(", ")]);
		lines.push(
			"",
			`In conflict, so left out whole and kept on a branch: ${count(conflict.length, "task")}`,
			...columns(rows, "  "),
			`To see one: ${showOne}`,
		);
	}
	if (missing.length > 0) {
		const rows = missing.map(({ key, branch }) => [key, branch]);
		lines.push(
			"",
			"These branches have been deleted:",
			...columns(rows, "  "),
			"To do their work again, rerun with --from <stage>.",
		);
	}
	return lines;
}

export const apply: Command = {
	name: "apply",
	summary: "Combine a run's changes into the working tree, or onto a new branch",
	arguments: [RUN],
	flags: [
		TASK,
		{ name: "branch", value: "NAME", help: "Commit to a new branch, and touch no file" },
	],
	personOnly: true,
	async run(context) {
		const { runId, changes, notes } = await selectChanges(context);
		const branch = textFlag(context.flags, "branch");
		const branches = changes.map((change) => change.branch);
		const { outcomes, commit } = await combine(context, runId, branches, branch);
		const tasks = outcomes.map((outcome, at) => {
			const { key = "", keptAt } = changes[at] ?? {};
			return { key, ...outcome, keptAt };
		});
		const target = branch === undefined ? "the working tree" : `branch ${branch}`;
		const showOne = `${context.project.commandPrefix} diff ${runId} --task <key>`;
		const lines =
			tasks.length > 0
				? describe(tasks, target, showOne)
				: [`Run ${runId} has no changes on branches.`];
		const isShort = tasks.some(({ status }) => status === "conflict" || status === "missing");
		return {
			data: { runId, ...(commit && { branch, commit }), tasks, notes },
			text: safeText([...lines, ...notes.flatMap((note) => ["", note])].join("\n")),
			exitCode: isShort ? EXIT.failed : EXIT.ok,
		};
	},
};
