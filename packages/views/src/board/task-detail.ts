import {
	filesOf,
	hasEnded,
	type RunView,
	type TaskDetail,
	type TaskView,
	type Turn,
} from "@piw/engine/internal";
import { outputsOf, promptsOf } from "../run/artifacts.ts";
import { taskNote, taskTitle } from "../run/tasks.ts";
import { formatDuration, formatTime, formatUsd } from "../style/figures.ts";
import { paragraphs, table } from "../style/layout.ts";
import { mark, statusWord } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";
import { taskFacts } from "../text/inspect.ts";
import { section } from "../text/sections.ts";
import { failureLines } from "../text/stack.ts";
import { leftNote } from "./changes.ts";
import { conversationScreen, createFeed } from "./conversation.ts";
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

function promptLines(task: TaskDetail, turns: Turn[], style: Style): string[] {
	const artifacts = { ...task.artifacts, ...filesOf(turns) };
	const lines = paragraphs(...documents(promptsOf({ artifacts }), style));
	return lines.length > 0
		? lines
		: [task.attempts > 0 ? "This task has no prompt." : "No prompt yet."];
}

/** The keys that are of most use on this task. */
export function taskKeys(board: BoardContext, runId: string, task: TaskView): string[] {
	if (!board.canAct) return [];
	if (task.question) return ["a answer", "x skip"];
	const diff = board.changes.choiceOf(runId, task) ? ["d diff"] : [];
	if (task.status === "completed") return [...diff, ...(task.model ? ["m follow up"] : [])];
	if (hasEnded(task.status)) return ["R retry"];
	return [...(task.model ? ["m message"] : []), "x skip", "R retry"];
}

type Tab = BoardContext["taskTab"];

export function taskScreen(
	board: BoardContext,
	runId: string,
	{ taskId }: TaskView,
	crumb: string,
): Screen {
	const { reader, changes } = board;
	const task = (): TaskDetail =>
		reader.remember(`task ${runId} ${taskId}`, (source) => source.task(runId, taskId));
	const feed = createFeed(board, runId, task);
	feed.poll();

	const tabs = (): Tab[] => {
		const { model, status, question } = task();
		const talks = feed.turns.length > 0 || ((model ?? question) !== undefined && !hasEnded(status));
		// Once it is asked for, the tab also says why a task has no changes.
		const hasChanges = board.taskTab === "changes" || changes.choiceOf(runId, task());
		return [
			...(talks ? (["conversation"] as const) : []),
			"output",
			"prompt",
			...(hasChanges ? (["changes"] as const) : []),
		];
	};
	const shown = (): Tab => tabs().find((tab) => tab === board.taskTab) ?? (tabs()[0] as Tab);

	const head = (): string[] => {
		const style = board.style();
		const { theme } = style;
		const { status } = task();
		const titles = tabs().map((tab) => {
			const title = tab.replace(/^./, (first) => first.toUpperCase());
			return tab === shown()
				? theme.bold(theme.fg("accent", `[${title}]`))
				: theme.fg("muted", ` ${title} `);
		});
		const left = theme.fg("warning", leftNote(changes.choiceOf(runId, task())));
		const note = status === "running" ? taskNote(task(), style) : left;
		return [
			`${mark(status, theme)} ${theme.bold(taskTitle(task()))}  ${statusWord(status, theme)}  ${note}`.trimEnd(),
			`  ${theme.fg("muted", taskFacts(task(), style.now))}`,
			"",
			titles.join(" "),
		];
	};
	const frame = { crumb: safeLine(crumb, 60), hints: [], runId, head };
	const pane = (tab: Tab, lines: () => string[]): Screen =>
		textScreen(board, {
			...frame,
			lines: () => reader.remember(`${tab} ${runId} ${taskId} ${feed.turns.length}`, lines),
		});
	const panes: Record<Tab, Screen> = {
		conversation: conversationScreen(board, frame, feed, task),
		output: pane("output", () => outputLines(task(), reader.view(runId), board.style())),
		prompt: pane("prompt", () => promptLines(task(), feed.turns, board.style())),
		changes: textScreen(board, {
			...frame,
			lines: () => changes.diffLines(runId, task(), board.style().theme),
		}),
	};
	const hintsFor = (tab: Tab): string[] => {
		const keys = taskKeys(board, runId, task());
		if (tab === "changes") return ["T take", "L leave", "↑↓ scroll", "b back"];
		if (tab === "conversation") return ["enter expand", ...keys, "b back", "e expand all"];
		return ["↑↓ scroll", "b back", ...keys];
	};

	return {
		crumb: frame.crumb,
		hints: ["[ ] task"],
		hasSiblings: true,
		runId: () => runId,
		focus: () => ({ groupId: task().group, task: task() }),
		poll: feed.poll,
		draw: (width, height) => ({
			...panes[shown()].draw(width, height),
			hints: ["←→ tab", ...hintsFor(shown())],
		}),
		move: (motion) => panes[shown()].move(motion),
		press(pressed) {
			if (pressed !== "left" && pressed !== "right")
				return panes[shown()].press?.(pressed) ?? false;
			const all = tabs();
			const next = all.indexOf(shown()) + (pressed === "left" ? -1 : 1);
			board.taskTab = all.at(next % all.length) as Tab;
			return true;
		},
	};
}
