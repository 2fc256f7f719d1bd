import { QUESTION, type RunView, type TaskView } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { trackLines } from "../live/panes.ts";
import { activeGroups, type GroupSummary, groupCells } from "../run/groups.ts";
import { forecastLines, headline, liveHeadline, spending, tally } from "../run/headline.ts";
import { failedTasks, isTrouble, taskNote } from "../run/tasks.ts";
import { tracksOf } from "../run/tracks.ts";
import { dotted, formatUsd } from "../style/figures.ts";
import { indent, paragraphs, table, wrap } from "../style/layout.ts";
import { safeLine } from "../style/untrusted.ts";
import { TASK_FIGURE_COLUMNS, taskCells, taskFacts } from "../text/inspect.ts";
import { noRuns, RUN_FIGURE_COLUMNS, RUN_HEADINGS, runCells } from "../text/runs.ts";
import { failureLine, firstOf, nextLines, reasonLines } from "../text/sections.ts";
import { leftNote } from "./changes.ts";
import { listScreen } from "./list-screen.ts";
import type { BoardContext, Screen } from "./screen.ts";
import { taskKeys, taskScreen } from "./task-detail.ts";

const RUN_KEYS = ["g progress", "t trace", "s status"];
const isRunning = ({ status }: TaskView): boolean => status === "running";
const TRACK_ROWS = 4;
const FAILURE_ROWS = 3;

export function runsScreen(board: BoardContext, start?: string): Screen {
	const { reader, tui } = board;
	return listScreen(board, {
		crumb: "Runs",
		hints: [
			"↑↓ move",
			"enter open",
			...(board.canAct ? ["c controllers"] : []),
			...RUN_KEYS,
			"r refresh",
		],
		start,
		restsAt: () => 0,
		runId: (run) => run?.runId,
		items: reader.runs,
		id: (run) => run.runId,
		hasHeadings: true,
		rows(runs, width) {
			const style = board.style();
			const headings = RUN_HEADINGS.map((heading) => style.theme.fg("muted", heading));
			const rows = [headings, ...runs.map((run) => runCells(run, style))];
			return table(rows, {
				tui,
				right: RUN_FIGURE_COLUMNS,
				maxWidths: { 0: Math.max(26, width - 56) },
			});
		},
		detail: {
			height: () => 3,
			lines: (run) =>
				[
					safeLine(run.title ?? ""),
					board.style().theme.fg("muted", dotted(run.runId, run.relation, tally(run))),
					safeLine((run.reason ?? run.pausing)?.message ?? ""),
				].filter(Boolean),
		},
		empty: noRuns(board.style()),
		open: (run) => stagesScreen(board, run.runId),
		isTrouble: (run) => !!run.asking || ["failed", "timed_out", "blocked"].includes(run.status),
	});
}

function askingLines({ questions = [] }: RunView, board: BoardContext): string[] {
	const [first, ...others] = questions;
	if (!first) return [];
	const more = others.length > 0 ? ` (and ${formatCount(others.length)} more)` : "";
	const key = board.canAct ? "Press a to answer " : "";
	const line = `? ${key}${safeLine(first.label ?? first.task, 60)}${more}: ${safeLine(first.text, 200)}`;
	return [board.style().theme.fg("warning", line)];
}

function runHead(view: RunView, board: BoardContext): string[] {
	const style = board.style();
	const [figures, ...basis] = forecastLines(view, style);
	const asks = view.status === "waiting" ? view.waitingOn : undefined;
	return [
		`${headline(view, style)}  ${style.theme.fg("muted", view.runId)}`,
		...indent([
			...(view.title ? [safeLine(view.title, 150)] : []),
			dotted(tally(view), spending(view)),
			...(figures ? [`Forecast: ${figures}`, ...indent(basis, 10)] : []),
			...(asks
				? [style.theme.fg("warning", safeLine(asks.decision?.title ?? asks.summary))]
				: view.reason?.code === QUESTION
					? []
					: reasonLines(view, style)),
			...askingLines(view, board),
			...(asks && board.canAct ? ["Press a to answer."] : []),
			...(asks?.decision ? ["Press s for the whole question and its answers."] : []),
			...(asks?.decision || (view.questions && board.canAct) ? [] : nextLines(view, style)),
		]),
	];
}

function stageRows(groups: readonly GroupSummary[], board: BoardContext, width: number): string[] {
	const style = board.style();
	const rows = groups.map((summary) => {
		const [name, count, bar, note] = groupCells(summary, style, width);
		return [name, count, bar, summary.costUsd > 0 ? formatUsd(summary.costUsd) : "", note];
	});
	return table(rows, { tui: board.tui, right: [1, 3], maxWidths: { 0: Math.max(16, width >> 1) } });
}

export function stagesScreen(board: BoardContext, runId: string): Screen {
	const { reader, tui } = board;
	const view = (): RunView => reader.view(runId);
	const failures = (): number =>
		reader.remember(`failures ${runId}`, () => failedTasks(view()).length);
	return listScreen(board, {
		crumb:
			safeLine(view().workflow, 60) +
			(view().dryRun ? " [dry run]" : view().limit ? " [pilot]" : ""),
		hints: ["enter open", "b back", ...(board.canAct ? ["m message"] : []), "[ ] run", ...RUN_KEYS],
		focus: (summary) => ({ groupId: summary?.group.id }),
		hasSiblings: true,
		restsAt(groups) {
			if (view().status === "completed") return 0;
			const failed = groups.find((each) => each.status === "failed" && !each.container);
			// A script or a controller runs for as long as any of its tasks, and has none of its own.
			const focus = failed ?? activeGroups(groups.filter(({ tasks }) => tasks.length > 0))[0];
			return focus ? groups.indexOf(focus) : 0;
		},
		runId: () => runId,
		items: () => reader.groups(runId),
		id: (summary) => summary.group.id,
		head: (width) => runHead(view(), board).flatMap((line) => wrap(line, width, tui)),
		rows: (visible, width) => stageRows(visible, board, width),
		detail: {
			height() {
				const trackRows = Math.min(view().progress.length, TRACK_ROWS);
				const failureRows = Math.min(failures(), FAILURE_ROWS);
				return trackRows + failureRows + Number(trackRows > 0 && failureRows > 0);
			},
			lines(summary, width) {
				const style = board.style();
				const failed = summary.tasks.filter(isTrouble).map((task) => failureLine(task, style));
				const tracks = reader.remember(`tracks ${runId}`, () => tracksOf(view()));
				const lines = trackLines(tracks.slice(0, TRACK_ROWS), style, width, tui);
				const more = `… ${tracks.length - TRACK_ROWS + 1} more tracks: press g`;
				if (tracks.length > TRACK_ROWS) lines.splice(-1, 1, style.theme.fg("muted", more));
				return paragraphs(firstOf(failed, FAILURE_ROWS - 1, style), lines);
			},
		},
		empty: "This run has no stages yet.",
		open: (summary) => tasksScreen(board, runId, summary.group.id),
		isTrouble: (summary) => summary.tasks.some(isTrouble),
	});
}

function tasksScreen(board: BoardContext, runId: string, groupId: string): Screen {
	const { reader, tui } = board;
	const group = (): GroupSummary[] =>
		reader.groups(runId).filter((each) => each.group.id === groupId);
	const items = (): TaskView[] =>
		group().flatMap(({ tasks, lead }) => (tasks.length === 0 && lead ? [lead] : tasks));
	const shortName = ({ key, label }: TaskView): string =>
		label ?? (key.startsWith(`${groupId}.`) ? key.slice(groupId.length + 1) : key);
	return listScreen(board, {
		crumb: safeLine(groupId, 60),
		hints: ["b back", "f next failure", "[ ] stage", ...RUN_KEYS],
		hintsFor: (task) => ["enter open", ...taskKeys(board, runId, task)],
		focus: (task) => ({ groupId, task }),
		hasSiblings: true,
		start: (items().find(({ question }) => question) ?? items().find(isRunning))?.taskId,
		runId: () => runId,
		items,
		id: (task) => task.taskId,
		head: (width) => [
			liveHeadline(reader.view(runId), board.style()),
			...indent(askingLines(reader.view(runId), board)),
			...indent(
				stageRows(
					group().map((summary) => ({ ...summary, depth: 0 })),
					board,
					width,
				),
			),
		],
		rows(tasks, width) {
			const style = board.style();
			const layout = {
				tui,
				right: TASK_FIGURE_COLUMNS,
				maxWidths: { 0: Math.max(16, Math.floor(width * 0.4)) },
			};
			// The id is in the lines below, which leaves the row's room to the note.
			const cells = tasks.map((task) => taskCells(task, style, shortName(task)).with(1, ""));
			const figures = table(
				cells.map((row) => row.with(4, "_")),
				layout,
			);
			return tasks.map((task, at) => {
				const start = figures[at]?.slice(0, -1) ?? "";
				const left = style.theme.fg("warning", leftNote(board.changes.choiceOf(runId, task)));
				const room = { columns: width - tui.visibleWidth(start), tui };
				return (start + (left || taskNote(task, style, room))).trimEnd();
			});
		},
		detail: {
			height: () => 3,
			lines(task, width) {
				const style = board.style();
				return [
					style.theme.fg("muted", taskFacts(task, style.now)),
					...wrap(taskNote(task, style), width, tui),
				];
			},
		},
		empty: "No tasks yet.",
		open: (task) => taskScreen(board, runId, task, shortName(task)),
		isTrouble,
	});
}
