import { plainTheme, safeLine, safeText } from "@piw/views";
import { columns, nameSome, paintDiff, plural } from "@piw/views/internal";
import type { FileCounts, FileStat, Undone } from "@piw/workspace/internal";
import { type AppliedTask, netCounts } from "../operations/changes.ts";
import type { DiscardPlan } from "../operations/discard.ts";
import { usageError } from "../project/errors.ts";
import {
	type Command,
	type CommandContext,
	type CommandResult,
	EXIT,
	type Flag,
	ok,
	type Style,
} from "../syntax/command.ts";
import { listFlag, RUN, refuseFlags, textFlag } from "../syntax/flags.ts";

// The commands that show and take what tasks changed in their worktrees.

const TASK: Flag = { name: "task", value: "TASK", help: "Only this task's, or this stage's" };
const EXCLUDE: Flag = {
	name: "exclude",
	value: "PATH",
	repeats: true,
	help: "Leave out this file, folder or wildcard",
};

const nameFiles = (files: string[]): string => nameSome(files, 20);

function describeCounts(lead: string, { added, changed, deleted }: FileCounts): string[] {
	return [
		`${lead}: ${plural(added.length, "file")} added, ${changed.length} changed, ${deleted.length} deleted.`,
		...(deleted.length > 0 ? [`Deleted: ${nameFiles(deleted)}`] : []),
	];
}

function section(title: string, rows: string[][], advice: string): string[] {
	return rows.length > 0 ? ["", title, ...columns(rows, 2), advice] : [];
}

/** `diff` is the command that shows this run's changes. */
function describeApplied(tasks: AppliedTask[], target: string, diff: string): string[] {
	const by = Object.groupBy(tasks, ({ status }) => status);
	const { applied = [], already_applied: present = [], conflict = [], missing = [] } = by;
	const written = [
		...new Set(
			tasks.flatMap(({ ignored, added }) => ignored.filter((path) => added.includes(path))),
		),
	];
	const left = tasks.filter(({ ignoredLeft }) => ignoredLeft.length > 0);
	return [
		...(applied.length > 0
			? describeCounts(`Applied ${plural(applied.length, "task")} to ${target}`, netCounts(applied))
			: [`Applied nothing to ${target}.`]),
		...(written.length > 0 ? [`Added, and ignored by git: ${nameFiles(written)}`] : []),
		...(present.length > 0 ? [`Already there: ${plural(present.length, "task")}.`] : []),
		...section(
			`In conflict, so left out whole and kept on a branch: ${plural(conflict.length, "task")}`,
			conflict.map(({ title, conflicts, why }) => [
				title,
				`${nameFiles(conflicts)}${why ? ` (${why})` : ""}`.trim(),
			]),
			`To see one: ${diff} --task <key>`,
		),
		...section(
			"Ignored by git, so kept but not applied:",
			left.map(({ title, ignoredLeft }) => [title, nameFiles(ignoredLeft)]),
			`To see them: ${diff} --ignored`,
		),
		...section(
			"These branches have been deleted:",
			missing.map(({ title, branch }) => [title, branch]),
			"To do their work again, rerun with --from <stage>.",
		),
	];
}

function describeUndone(undone: Undone): string[] {
	const rows = undone.replaced.map(({ path, keptAt }) => [path, keptAt]);
	return [
		...describeCounts("Undid the apply", undone),
		...section(
			"Your later edits are kept here:",
			rows,
			"Delete them when you no longer need them.",
		),
	];
}

/** A conversation has no pager. */
const MAX_LINES_IN_PI = 400;

function toText(
	{ commandPrefix, theme = plainTheme }: Style,
	runId: string,
	lines: string[],
): string {
	const shown = commandPrefix === "piw" ? lines : lines.slice(0, MAX_LINES_IN_PI);
	const text = shown.map((line) => paintDiff(line, theme)).join("\n");
	if (shown.length === lines.length) return text;
	const more = plural(lines.length - shown.length, "more line");
	return `${text}\n… and ${more}. Add --task <key>, or in a shell: piw diff ${runId}`;
}

function describeStat(stat: FileStat[]): string[] {
	const rows = stat.map(({ path, renamedFrom, insertions, deletions }) => [
		renamedFrom ? `${renamedFrom} => ${path}` : path,
		...(insertions === undefined ? ["binary"] : [`+${insertions}`, `-${deletions}`]),
	]);
	const total = (of: "insertions" | "deletions"): number =>
		stat.reduce((sum, file) => sum + (file[of] ?? 0), 0);
	const lines = `${plural(total("insertions"), "line")} added, ${total("deletions")} removed`;
	return [...columns(rows, 1), `${plural(stat.length, "file")} changed, ${lines}.`];
}

export const diff: Command = {
	name: "diff",
	summary: "Show the net change that a run's tasks made in their worktrees",
	arguments: [RUN],
	flags: [
		TASK,
		EXCLUDE,
		{ name: "stat", help: "Count each file's changed lines, without the patch" },
		{ name: "files", help: "List each task's files, without the patch" },
		{ name: "ignored", help: "The files that tasks wrote to paths that git ignores" },
	],
	async run({ operations, args, flags, style, log }) {
		if (flags.stat) refuseFlags(flags, ["files", "ignored"], "with --stat");
		const { runId, tasks, notes, stat, patch, text } = await operations.diff({
			run: args.run,
			task: textFlag(flags, "task"),
			exclude: listFlag(flags, "exclude"),
			ignored: flags.ignored === true,
		});
		const gone = tasks.filter(({ missing }) => missing);
		for (const note of notes) log(note);
		for (const { title, branch } of gone) log(`The branch of ${title} is gone: ${branch}`);
		for (const { title, ignored } of flags.ignored ? [] : tasks) {
			if (ignored.length === 0) continue;
			const files = safeLine(nameFiles(ignored), 2000);
			log(`${title} also wrote files that git ignores: ${files}. To see them, add --ignored.`);
		}

		const listed = tasks.flatMap((task) =>
			(flags.ignored ? task.ignored : task.files).map((file) => [task.title, file]),
		);
		const hasPatch = !flags.files && !flags.stat;
		const lines = flags.stat
			? describeStat(stat)
			: flags.files
				? columns(listed)
				: safeText(text).trimEnd().split("\n");
		const isEmpty = flags.files ? listed.length === 0 : patch.length === 0;
		const nothing = `Run ${runId} has no ${flags.ignored ? "ignored files" : "changes on branches"}.`;
		const decoder = new TextDecoder();
		const withPatch = (bytes: Uint8Array): object =>
			hasPatch ? { patch: decoder.decode(bytes) } : {};
		const own = tasks.map(({ patch, ...task }) => ({ ...task, ...withPatch(patch) }));
		return {
			data: { runId, stat, ...withPatch(patch), tasks: own, notes },
			text: isEmpty ? safeText(nothing) : toText(style, runId, lines),
			...(hasPatch && { bytes: patch }),
			exitCode: gone.length > 0 ? EXIT.failed : EXIT.ok,
		};
	},
};

function describeShared({ shared }: DiscardPlan, commandPrefix: string): string[] {
	return Array.from(
		Map.groupBy(shared, ({ runId }) => runId),
		([runId, { length }]) =>
			`Run ${runId} still has the changes of ${plural(length, "task")}. To drop those too: ${commandPrefix} discard ${runId}`,
	);
}

export const discard: Command = {
	name: "discard",
	summary: "Drop a run's changes, and leave your files as they are",
	arguments: [RUN],
	flags: [{ name: "yes", help: "Do not ask first" }],
	async run({ operations, args, flags, caller, style: { commandPrefix } }) {
		const plan = await operations.planDiscard({ run: args.run });
		const what = ({ tasks, runId }: DiscardPlan): string =>
			`the changes of ${plural(tasks.length, "task")} of run ${runId}`;
		if (caller.confirm && caller.by === "person" && !flags.yes && !flags.json) {
			const message = `This deletes ${what(plan)}, and any unfinished work. The run cannot go on afterwards.`;
			if (!(await caller.confirm({ title: "Discard them for good?", message }, caller.signal))) {
				return ok({ discarded: false, ...plan }, "Nothing was discarded.");
			}
		}
		const done = await operations.discard({ run: plan.runId });
		const lines = [
			`Discarded ${what(done)}. Your files are as they were.`,
			...describeShared(done, commandPrefix),
		];
		return ok({ discarded: true, ...done }, safeText(lines.join("\n")));
	},
};

async function undo({ operations, args, flags }: CommandContext): Promise<CommandResult> {
	refuseFlags(flags, ["task", "branch", "exclude", "message"], "with --undo");
	const { note, ...undone } = await operations.undoApply({
		run: args.run,
		force: flags.force === true,
	});
	return ok({ undone: true, ...undone }, safeText(note ?? describeUndone(undone).join("\n")));
}

export const apply: Command = {
	name: "apply",
	summary: "Combine a run's changes into the working tree, or onto a new branch",
	arguments: [{ ...RUN, optional: true }],
	flags: [
		TASK,
		EXCLUDE,
		{ name: "branch", value: "NAME", help: "Commit to a new branch, and touch no file" },
		{
			name: "message",
			value: "TEXT",
			help: "That commit's message, in place of one about the work",
		},
		{ name: "force", help: "Apply a run that failed, or undo over later edits" },
		{ name: "undo", help: "Put back the files of the latest apply, or of the latest of this run" },
	],
	async run(context) {
		const {
			operations,
			args: { run },
			flags,
		} = context;
		const { commandPrefix } = context.style;
		if (flags.undo) return undo(context);
		if (run === undefined) throw usageError(`Name the run, as in: ${commandPrefix} apply last`);
		const name = textFlag(flags, "branch");
		const data = await operations.apply({
			run,
			task: textFlag(flags, "task"),
			exclude: listFlag(flags, "exclude"),
			branch: name,
			message: textFlag(flags, "message"),
			force: flags.force === true,
		});
		const { runId, tasks, notes } = data;
		if (tasks.length === 0) {
			return ok(
				data,
				safeText([`Run ${runId} has no changes on branches.`, ...notes].join("\n\n")),
			);
		}
		const target = name === undefined ? "the working tree" : `branch ${name}`;
		const lines = describeApplied(tasks, target, `${commandPrefix} diff ${runId}`);
		if (name === undefined && tasks.some(({ status }) => status === "applied")) {
			lines.push("", `To take it back: ${commandPrefix} apply ${runId} --undo`);
		}
		const isShort = tasks.some(({ status }) => status === "conflict" || status === "missing");
		return {
			data,
			text: safeText([...lines, ...notes.flatMap((note) => ["", note])].join("\n")),
			exitCode: isShort ? EXIT.failed : EXIT.ok,
		};
	},
};
