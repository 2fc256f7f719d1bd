import { safeText } from "@piw/views";
import type { BranchResult } from "@piw/workspace";
import { selectChanges, TASK } from "../operations/changes.ts";
import { HostError, usageError } from "../project/errors.ts";
import { RUN, refuseFlags, textFlag } from "../syntax/flags.ts";
import {
	describeApplied,
	describeHeadMove,
	describeRecovery,
	describeUndone,
	netCounts,
} from "./changes.ts";
import { type Command, type CommandContext, type CommandResult, EXIT, ok } from "./command.ts";

/** The codes of what is refused before anything is touched. */
const REFUSALS = ["invalid_branch", "unresolved_merge", "nothing_to_undo", "edited_since"];

function refuseFailed({ project, flags }: CommandContext, runId: string): void {
	const { status, reason } = project.engine.runs.summary(runId);
	if ((status !== "failed" && status !== "timed_out") || flags.force || flags.task) return;
	const command = (verb: string): string => `${project.commandPrefix} ${verb} ${runId}`;
	const lines = [
		`Run ${runId} failed, so its changes may be broken or incomplete, and nothing was applied.`,
		reason?.message ?? "",
		`To see them: ${command("diff")}`,
		`To take one task's: ${command("apply")} --task <key>`,
		`To take them all the same: ${command("apply")} --force`,
	];
	throw new HostError("run_failed", lines.filter(Boolean).join("\n"));
}

async function undo(context: CommandContext): Promise<CommandResult> {
	const { project, args, flags } = context;
	refuseFlags(flags, ["task", "branch"], "with --undo");
	const { recoverApply, undoApply } = await import("@piw/workspace");
	const selection =
		args.run === undefined ? undefined : await selectChanges(context, { all: true });
	const recovered = await recoverApply(project.cwd);
	// That was the latest apply, and it is undone now.
	if (recovered)
		return ok({ undone: true, ...netCounts([]), replaced: [] }, describeRecovery(recovered));
	const branches = selection?.changes.map(({ branch }) => branch);
	const undone = await undoApply(project.cwd, { branches, force: flags.force === true });
	return ok({ undone: true, ...undone }, safeText(describeUndone(undone).join("\n")));
}

async function applyRun(context: CommandContext): Promise<CommandResult> {
	const { project, flags } = context;
	const { cwd, commandPrefix } = project;
	const { runId, changes, notes } = await selectChanges(context);
	refuseFailed(context, runId);
	if (changes.length === 0) {
		const text = [`Run ${runId} has no changes on branches.`, ...notes].join("\n\n");
		return ok({ runId, ...netCounts([]), tasks: [], notes }, safeText(text));
	}
	const workspace = await import("@piw/workspace");
	const branches = changes.map(({ branch }) => branch);
	const name = textFlag(flags, "branch");
	const recovered = await workspace.recoverApply(cwd);
	if (recovered) context.log(describeRecovery(recovered));
	const moved = await workspace.findHeadMove(cwd, branches);
	if (moved) notes.unshift(describeHeadMove(moved));
	const message = `Apply ${project.engine.runs.summary(runId).workflow}\n\nFrom run ${runId}.`;
	const { outcomes, commit }: BranchResult =
		name === undefined
			? { outcomes: await workspace.applyToWorkingTree(cwd, branches) }
			: await workspace.applyToBranch(cwd, branches, { name, message });

	const tasks = outcomes.map((outcome, at) => {
		const { key = "", keptAt } = changes[at] ?? {};
		return { key, ...outcome, keptAt };
	});
	const target = name === undefined ? "the working tree" : `branch ${name}`;
	const lines = describeApplied(tasks, target, `${commandPrefix} diff ${runId}`);
	if (name === undefined && tasks.some(({ status }) => status === "applied")) {
		lines.push("", `To take it back: ${commandPrefix} apply ${runId} --undo`);
	}
	const isShort = tasks.some(({ status }) => status === "conflict" || status === "missing");
	return {
		data: { runId, ...(commit && { branch: name, commit }), ...netCounts(tasks), tasks, notes },
		text: safeText([...lines, ...notes.flatMap((note) => ["", note])].join("\n")),
		exitCode: isShort ? EXIT.failed : EXIT.ok,
	};
}

export const apply: Command = {
	name: "apply",
	summary: "Combine a run's changes into the working tree, or onto a new branch",
	arguments: [{ ...RUN, optional: true }],
	flags: [
		TASK,
		{ name: "branch", value: "NAME", help: "Commit to a new branch, and touch no file" },
		{ name: "force", help: "Apply a run that failed, or undo over later edits" },
		{ name: "undo", help: "Put back the files of the latest apply, or of the latest of this run" },
	],
	personOnly: true,
	async run(context) {
		const { args, flags, project } = context;
		if (args.run === undefined && !flags.undo) {
			throw usageError(`Name the run, as in: ${project.commandPrefix} apply last`);
		}
		return (flags.undo ? undo(context) : applyRun(context)).catch((error: unknown) => {
			const { code, message } = Object(error);
			throw REFUSALS.includes(code)
				? new HostError(code === "invalid_branch" ? "usage" : code, message)
				: error;
		});
	},
};
