import { plainTheme, safeLine, safeText, type Theme } from "@piw/views";
import { selectChanges, TASK } from "../operations/changes.ts";
import { columns } from "../syntax/columns.ts";
import { count } from "../syntax/count.ts";
import { RUN } from "../syntax/flags.ts";
import { nameFiles } from "./changes.ts";
import { type Command, type CommandContext, EXIT } from "./command.ts";

/** A conversation has no pager. */
const MAX_LINES_IN_PI = 400;

function paint(line: string, theme: Theme): string {
	if (/^(diff --git |# |--- |\+\+\+ )/.test(line)) return theme.bold(line);
	if (line.startsWith("@@")) return theme.fg("accent", line);
	if (line.startsWith("+")) return theme.fg("success", line);
	return line.startsWith("-") ? theme.fg("error", line) : line;
}

function toText({ project, caller }: CommandContext, runId: string, lines: string[]): string {
	const shown = project.commandPrefix === "piw" ? lines : lines.slice(0, MAX_LINES_IN_PI);
	const text = shown.map((line) => paint(line, caller.theme ?? plainTheme)).join("\n");
	if (shown.length === lines.length) return text;
	const more = count(lines.length - shown.length, "more line");
	return `${text}\n… and ${more}. Add --task <key>, or in a shell: piw diff ${runId}`;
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
	async run(context) {
		const { project, flags, log } = context;
		const { runId, changes, notes } = await selectChanges(context);
		const { diffBranches } = await import("@piw/workspace");
		const branches = changes.map(({ branch }) => branch);
		const diffs =
			branches.length > 0
				? await diffBranches(project.cwd, branches, { ignored: flags.ignored === true })
				: [];
		const tasks = diffs.map((one, at) => ({ key: changes[at]?.key ?? "", ...one }));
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
		// `git apply` passes over the lines between patches.
		const bytes = Buffer.concat(
			changed.flatMap(({ key, patch }) => [Buffer.from(`${columns([[`# ${key}`]])}\n`), patch]),
		);
		const decoder = new TextDecoder();
		const lines = flags.files
			? columns(changed.flatMap(({ key, files }) => files.map((file) => [key, file])))
			: safeText(decoder.decode(bytes)).trimEnd().split("\n");
		const nothing = `Run ${runId} has no ${flags.ignored ? "ignored files" : "changes on branches"}.`;
		const data = tasks.map(({ patch, ...task }, at) => ({
			...task,
			keptAt: changes[at]?.keptAt,
			...(!flags.files && { patch: decoder.decode(patch) }),
		}));
		return {
			data: { runId, tasks: data },
			text: changed.length > 0 ? toText(context, runId, lines) : safeText(nothing),
			...(!flags.files && { bytes }),
			exitCode: gone.length > 0 ? EXIT.failed : EXIT.ok,
		};
	},
};
