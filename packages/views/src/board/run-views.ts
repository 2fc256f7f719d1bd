import type { TraceEvent } from "@piw/engine/internal";
import { trackLines } from "../live/panes.ts";
import { liveHeadline } from "../run/headline.ts";
import { taskTitle } from "../run/tasks.ts";
import {
	amountOf,
	freshness,
	rates,
	type Sample,
	type Track,
	trackEvidence,
	trackHistory,
	tracksOf,
} from "../run/tracks.ts";
import { dotted, formatTime } from "../style/figures.ts";
import { indent, table } from "../style/layout.ts";
import { sparkline } from "../style/marks.ts";
import { safeLine, safeLines } from "../style/untrusted.ts";
import { statusLines } from "../text/status.ts";
import { listScreen } from "./list-screen.ts";
import type { BoardContext, Screen } from "./screen.ts";
import { textScreen } from "./text-screen.ts";

const RECENT_SAMPLES = 200;
const ALL_SAMPLES = 10_000;
const TEXT_HINTS = ["↑↓ scroll", "b back"];

function historyLines(samples: Sample[]): string[] {
	const rows = samples
		.toReversed()
		.map(({ at, data }) => [
			formatTime(at),
			data.status,
			amountOf(data),
			dotted(
				safeLine(data.phase ?? ""),
				data.sourceUpdatedAt && `source ${formatTime(data.sourceUpdatedAt).slice(11)}`,
			),
		]);
	return table(rows, { right: [2] });
}

export function progressScreen(board: BoardContext, runId: string): Screen {
	const { reader, tui } = board;
	const history = ({ estimate: { key } }: Track, limit: number): Sample[] =>
		reader.remember(`history ${runId} ${key} ${limit}`, (source) =>
			trackHistory(source, runId, key, limit),
		);

	return listScreen(board, {
		crumb: "Progress",
		hints: ["↑↓ track", "enter history", "b back"],
		runId: () => runId,
		items: () => reader.remember(`tracks ${runId}`, () => tracksOf(reader.view(runId))),
		id: (track) => track.estimate.key,
		head() {
			const [view, style] = [reader.view(runId), board.style()];
			const fresh = freshness([view], style.now);
			return [liveHeadline(view, style), ...(fresh ? [`  ${style.theme.fg("muted", fresh)}`] : [])];
		},
		rows: (tracks, width) => trackLines([...tracks], board.style(), width, tui),
		detail: {
			height: () => 10,
			lines(track, width) {
				const { theme, now } = board.style();
				const samples = history(track, RECENT_SAMPLES);
				const spark = (name: string, values: number[]): string[] =>
					values.length < 2
						? []
						: [`${name}  ${theme.fg("accent", sparkline(values.slice(-Math.max(2, width - 8))))}`];
				return [
					`${theme.bold(track.label)}  ${theme.fg("muted", `key ${track.estimate.key}`)}`,
					...indent([
						...trackEvidence(track, now),
						...spark(
							"done",
							samples.flatMap(({ data }) => data.completed ?? []),
						),
						...spark("rate", rates(samples)),
						...historyLines(samples.slice(-8)).map((line) => theme.fg("muted", line)),
					]),
				];
			},
		},
		empty: "This run has published no progress.",
		isTrouble: ({ status }) => status === "failed" || status === "blocked",
		open: (track) =>
			textScreen(board, {
				crumb: track.label,
				hints: [...TEXT_HINTS, "[ ] track"],
				hasSiblings: true,
				runId,
				head: () => [board.style().theme.bold("Updates, newest first")],
				lines: () =>
					reader.remember(`samples ${runId} ${track.estimate.key}`, () =>
						historyLines(history(track, ALL_SAMPLES)),
					),
			}),
	});
}

function gist({ type, payload }: TraceEvent): string {
	if (type === "update_published")
		return `${payload.type} ${payload.key} ${JSON.stringify(payload.data)}`;
	return Object.entries(payload)
		.map(([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`)
		.join(" ");
}

export function traceScreen(board: BoardContext, runId: string): Screen {
	const { reader, tui } = board;
	return listScreen(board, {
		crumb: "Trace",
		hints: ["↑↓ move", "enter open", "b back", "home/end"],
		restsAt: (events) => events.length - 1,
		runId: () => runId,
		items: () => reader.trace(runId),
		id: (event) => String(event.seq),
		rows(events, width) {
			const { theme } = board.style();
			const keys = reader.remember(
				`keys ${runId}`,
				() => new Map(reader.view(runId).tasks.map((task) => [task.taskId, taskTitle(task)])),
			);
			const rows = events.map((event) => [
				theme.fg("muted", String(event.seq)),
				theme.fg("muted", formatTime(event.at).slice(11)),
				safeLine(event.type),
				safeLine(keys.get(event.taskId ?? "") ?? event.nodeId ?? ""),
				theme.fg("muted", safeLine(gist(event))),
			]);
			return table(rows, {
				tui,
				right: [0],
				maxWidths: { 3: Math.max(22, Math.floor(width * 0.45)) },
			});
		},
		empty: "No events yet.",
		isTrouble: (event) => /fail|block/.test(event.type),
		open(event) {
			const lines = safeLines(event);
			const hints = [...TEXT_HINTS, "[ ] event"];
			return textScreen(board, {
				crumb: `#${event.seq}`,
				hints,
				hasSiblings: true,
				runId,
				lines: () => lines,
			});
		},
	});
}

/** The run's status as text, which holds its result and any question in full. */
export function statusScreen(board: BoardContext, runId: string): Screen {
	const { reader } = board;
	const text = (): string[] => statusLines(reader.view(runId), board.style());
	return textScreen(board, {
		crumb: "Status",
		hints: TEXT_HINTS,
		runId,
		lines: () => reader.remember(`status ${runId}`, text),
	});
}
