import type { RunView, TaskDetail, TaskView } from "@piw/engine/internal";
import { resultsOf } from "../run/artifacts.ts";
import { causeOf, failedTasks, taskDurationMs, taskNote, taskTitle } from "../run/tasks.ts";
import { dotted, formatDuration, formatTokens, formatUsd, plural } from "../style/figures.ts";
import { indent, paragraphs, table } from "../style/layout.ts";
import { mark } from "../style/marks.ts";
import { type Style, styleOf, type TextOptions } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";
import { resultSection } from "./result.ts";
import { groupsSection, overview, progressSection, section } from "./sections.ts";
import { failureLines } from "./stack.ts";
import { closing } from "./status.ts";

export interface InspectOptions extends TextOptions {
	/** Shows each failure in full, in place of the task list. */
	failures?: boolean;
	/** Shows the run's result in full, in place of the task list. */
	results?: boolean;
	/** Reads a task. With it, `results` shows each completed task's output too. */
	task?(taskId: string): TaskDetail;
}

export const TASK_FIGURE_COLUMNS = [2, 3];

const runnerOf = ({ runner }: TaskView): string => (runner ? `on ${safeLine(runner, 64)}` : "");

export function taskCells(task: TaskView, style: Style, name = taskTitle(task)): string[] {
	const ms = taskDurationMs(task, style.now);
	return [
		`${mark(task.status, style.theme)} ${safeLine(name, 80)}`,
		style.theme.fg("muted", task.taskId),
		ms === undefined ? "" : formatDuration(ms),
		task.usage.costUsd > 0 ? formatUsd(task.usage.costUsd) : "",
		dotted(task.runner && style.theme.fg("muted", runnerOf(task)), taskNote(task, style)),
	];
}

/** `task-7 · 2 attempts · 41s · acme/large · $0.04 · 12k tokens` */
export function taskFacts(task: TaskView, now: number): string {
	const ms = taskDurationMs(task, now);
	return dotted(
		task.taskId,
		task.statusDetail !== task.status && safeLine(task.statusDetail ?? ""),
		task.reused && "reused",
		task.attempts > 1 && plural(task.attempts, "attempt"),
		ms !== undefined && formatDuration(ms),
		safeLine(task.model ?? ""),
		runnerOf(task),
		task.usage.costUsd > 0 && formatUsd(task.usage.costUsd),
		task.usage.tokens > 0 && `${formatTokens(task.usage.tokens)} tokens`,
	);
}

function taskBlock(task: TaskView, body: string[], style: Style): string[] {
	const { theme, now } = style;
	const name = `${mark(task.status, theme)} ${theme.bold(taskTitle(task))}`;
	return [`${name}  ${theme.fg("muted", taskFacts(task, now))}`, ...indent(body)];
}

function failures(view: RunView, style: Style): string[] {
	const blocks = failedTasks(view).map((task) =>
		taskBlock(task, failureLines(task.error ?? { message: causeOf(task) }, style), style),
	);
	return section("Failures", blocks.length > 0 ? spaced(blocks) : ["No task failed."], style);
}

function spaced(blocks: string[][]): string[] {
	return blocks.flatMap((block) => ["", ...block]).slice(1);
}

function results(view: RunView, read: InspectOptions["task"], style: Style): string[] {
	const outputs = view.tasks.flatMap((task) => {
		if (!read || task.status !== "completed" || task.structural) return [];
		const parts = resultsOf(read(task.taskId)).flatMap(([name, text]) =>
			section(safeLine(name), safeLines(text), style),
		);
		return [taskBlock(task, parts, style)];
	});
	const result = resultSection(view, style);
	return paragraphs(
		section("Task outputs", spaced(outputs), style),
		result.length > 0 ? result : section("Result", ["The run has no result."], style),
	);
}

function everything(view: RunView, style: Style): string[] {
	const tasks = view.tasks.filter((task) => !task.structural || task.error);
	const rows = tasks.map((task) => taskCells(task, style));
	const updates = view.updates
		.filter((update) => update.type !== "progress")
		.map(({ type, key, data }) => [type, key, safeLine(JSON.stringify(data))]);
	return paragraphs(
		groupsSection(view, style),
		section("Tasks", table(rows, { right: TASK_FIGURE_COLUMNS }), style),
		progressSection(view, style),
		section("Updates", table(updates), style),
		resultSection(view, style, 40),
	);
}

/** A run with all its tasks, or else its failures or results in full. */
export function renderInspection(view: RunView, options: InspectOptions = {}): string {
	const style = styleOf(options);
	const typed = `${style.commandPrefix} inspect ${view.runId} --${options.failures ? "failures" : "results"}`;
	return paragraphs(
		overview(view, style),
		options.failures || options.results ? [] : everything(view, style),
		options.failures ? failures(view, style) : [],
		options.results ? results(view, options.task, style) : [],
		closing(view, style, options.failures || options.results ? typed : undefined),
	).join("\n");
}
