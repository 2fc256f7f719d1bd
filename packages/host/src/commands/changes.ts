import { plainTheme, safeLine, safeText, type Theme } from "@piw/views";
import { columns, plural } from "@piw/views/internal";
import type { FileCounts, Undone } from "@piw/workspace/internal";
import { type AppliedTask, netCounts } from "../operations/changes.ts";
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
import { RUN, refuseFlags, textFlag } from "../syntax/flags.ts";

// The commands that show and take what tasks changed in their worktrees.

const TASK: Flag = { name: "task", value: "KEY", help: "Only this task's, or this stage's" };

const MAX_NAMED_FILES = 20;

function nameFiles(files: string[]): string {
	const more = files.length - MAX_NAMED_FILES;
	return files.slice(0, MAX_NAMED_FILES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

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
			conflict.map(({ key, conflicts, why }) => [
				key,
				`${nameFiles(conflicts)}${why ? ` (${why})` : ""}`.trim(),
			]),
			`To see one: ${diff} --task <key>`,
		),
		...section(
			"Ignored by git, so kept but not applied:",
			left.map(({ key, ignoredLeft }) => [key, nameFiles(ignoredLeft)]),
			`To see them: ${diff} --ignored`,
		),
		...section(
			"These branches have been deleted:",
			missing.map(({ key, branch }) => [key, branch]),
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

function paint(line: string, theme: Theme): string {
	if (/^(diff --git |# |--- |\+\+\+ )/.test(line)) return theme.bold(line);
	if (line.startsWith("@@")) return theme.fg("accent", line);
	if (line.startsWith("+")) return theme.fg("success", line);
	return line.startsWith("-") ? theme.fg("error", line) : line;
}

function toText(
	{ commandPrefix, theme = plainTheme }: Style,
	runId: string,
	lines: string[],
): string {
	const shown = commandPrefix === "piw" ? lines : lines.slice(0, MAX_LINES_IN_PI);
	const text = shown.map((line) => paint(line, theme)).join("\n");
	if (shown.length === lines.length) return text;
	const more = plural(lines.length - shown.length, "more line");
	return `${text}\n… and ${more}. Add --task <key>, or in a shell: piw diff ${runId}`;
}

/** `git apply` passes over the lines between patches. */
function joinPatches(tasks: { key: string; patch: Uint8Array }[]): Buffer {
	const changed = tasks.filter(({ patch }) => patch.length > 0);
	return Buffer.concat(
		changed.flatMap(({ key, patch }) => [Buffer.from(`${columns([[`# ${key}`]])}\n`), patch]),
	);
}

export const diff: Command = {
	name: "diff",
	summary: "Show the changes that a run's tasks made in their worktrees",
	arguments: [RUN],
	flags: [
		TASK,
		{ name: "files", help: "List each task's files, without the patch" },
		{ name: "ignored", help: "The files that tasks wrote to paths that git ignores" },
	],
	async run({ operations, args, flags, style, log }) {
		const request = {
			run: args.run,
			task: textFlag(flags, "task"),
			ignored: flags.ignored === true,
		};
		const { runId, tasks, notes } = await operations.diff(request);
		const gone = tasks.filter(({ missing }) => missing);
		for (const note of notes) log(note);
		for (const { key, branch } of gone) log(`The branch of ${key} is gone: ${branch}`);

		for (const { key, ignored } of flags.ignored ? [] : tasks) {
			if (ignored.length === 0) continue;
			log(
				safeLine(
					`${key} also wrote files that git ignores: ${nameFiles(ignored)}. To see them, add --ignored.`,
					2000,
				),
			);
		}

		const changed = tasks
			.map((task) => (flags.ignored ? { ...task, files: task.ignored } : task))
			.filter(({ files }) => files.length > 0);
		const bytes = joinPatches(tasks);
		const decoder = new TextDecoder();
		// An encrypted file is binary to git, and a person needs its text.
		const readable = async (): Promise<Buffer> =>
			bytes.includes("\nGIT binary patch\n")
				? joinPatches((await operations.diff({ ...request, readable: true })).tasks)
				: bytes;
		const lines = flags.files
			? columns(changed.flatMap(({ key, files }) => files.map((file) => [key, file])))
			: safeText(decoder.decode(await readable()))
					.trimEnd()
					.split("\n");
		const nothing = `Run ${runId} has no ${flags.ignored ? "ignored files" : "changes on branches"}.`;
		const data = tasks.map(({ patch, ...task }) => ({
			...task,
			...(!flags.files && { patch: decoder.decode(patch) }),
		}));
		return {
			data: { runId, tasks: data },
			text: changed.length > 0 ? toText(style, runId, lines) : safeText(nothing),
			...(!flags.files && { bytes }),
			exitCode: gone.length > 0 ? EXIT.failed : EXIT.ok,
		};
	},
};

async function undo({ operations, args, flags }: CommandContext): Promise<CommandResult> {
	refuseFlags(flags, ["task", "branch"], "with --undo");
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
		{ name: "branch", value: "NAME", help: "Commit to a new branch, and touch no file" },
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
			branch: name,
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
