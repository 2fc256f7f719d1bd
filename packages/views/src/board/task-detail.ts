import { filesOf, type RunView, type TaskDetail, type TaskView } from "@piw/engine/internal";
import { outputsOf, promptsOf } from "../run/artifacts.ts";
import { taskNote } from "../run/tasks.ts";
import { formatDuration, formatTime, formatUsd } from "../style/figures.ts";
import { paragraphs, table } from "../style/layout.ts";
import { mark, statusWord } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";
import { taskFacts } from "../text/inspect.ts";
import { section } from "../text/sections.ts";
import { failureLines } from "../text/stack.ts";
import type { BoardContext, Screen } from "./screen.ts";
import { textScreen } from "./text-screen.ts";

function documents(entries: [name: string, text: string][], style: Style): string[][] {
	return entries.map(([name, text]) => section(safeLine(name), safeLines(text), style));
}

function outputLines(task: TaskDetail, view: RunView, style: Style): string[] {
	const attemptIds = new Set(task.history.map((attempt) => attempt.attemptId));
	const updates = view.updates
		.filter((update) => attemptIds.has(update.attemptId))
		.flatMap(({ type, key, at, data }) => [
			style.theme.fg("muted", `${type} ${key}  ${formatTime(at)}`),
			...table(
				Object.entries(data).map(([name, value]) => [
					`  ${safeLine(name, 40)}`,
					safeLine(typeof value === "string" ? value : JSON.stringify(value), 70_000),
				]),
			),
		]);
	const attempts = task.history.map(({ startedAt, finishedAt, outcome, usage }, index) => [
		`${index + 1}.`,
		formatTime(startedAt),
		finishedAt ? formatDuration(Date.parse(finishedAt) - Date.parse(startedAt)) : "",
		usage.costUsd > 0 ? formatUsd(usage.costUsd) : "",
		outcome ?? "unfinished",
	]);
	const lines = paragraphs(
		section("Failure", task.error ? failureLines(task.error, style) : [], style),
		...documents(outputsOf(task), style),
		section("Updates", updates, style),
		section("Attempts", attempts.length > 1 ? table(attempts) : [], style),
	);
	return lines.length > 0 ? lines : ["No output yet."];
}

function promptLines(task: TaskDetail, style: Style): string[] {
	const lines = paragraphs(...documents(promptsOf(task), style));
	return lines.length > 0
		? lines
		: [task.attempts > 0 ? "This task has no prompt." : "No prompt yet."];
}

export function taskScreen(
	board: BoardContext,
	runId: string,
	{ taskId, key }: TaskView,
	crumb: string,
): Screen {
	const { reader } = board;
	const task = (): TaskDetail =>
		reader.remember(`task ${runId} ${taskId}`, (source) => {
			const detail = source.task(runId, taskId);
			const files = filesOf(source.turns(runId, taskId));
			return { ...detail, artifacts: { ...detail.artifacts, ...files } };
		});

	const head = (): string[] => {
		const style = board.style();
		const { theme } = style;
		const { status } = task();
		const tab = (name: BoardContext["taskTab"], title: string): string =>
			board.taskTab === name
				? theme.bold(theme.fg("accent", `[${title}]`))
				: theme.fg("muted", ` ${title} `);
		const note = status === "running" ? taskNote(task(), style) : "";
		return [
			`${mark(status, theme)} ${theme.bold(safeLine(key))}  ${statusWord(status, theme)}  ${note}`.trimEnd(),
			`  ${theme.fg("muted", taskFacts(task(), style.now))}`,
			"",
			`${tab("output", "Output")} ${tab("prompt", "Prompt")}`,
		];
	};
	const pane = (tab: string, lines: () => string[]): Screen =>
		textScreen(board, {
			crumb: safeLine(crumb, 60),
			hints: ["←→ output/prompt", "↑↓ scroll", "b back", "[ ] task"],
			hasSiblings: true,
			runId,
			head,
			lines: () => reader.remember(`${tab} ${runId} ${taskId}`, lines),
		});
	const panes = {
		output: pane("output", () => outputLines(task(), reader.view(runId), board.style())),
		prompt: pane("prompt", () => promptLines(task(), board.style())),
	};

	return {
		...panes.output,
		draw: (width, height) => panes[board.taskTab].draw(width, height),
		move: (motion) => panes[board.taskTab].move(motion),
		press(pressed) {
			if (pressed !== "left" && pressed !== "right") return false;
			board.taskTab = board.taskTab === "output" ? "prompt" : "output";
			return true;
		},
	};
}
