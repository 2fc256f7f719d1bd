import type { RunView } from "@piw/engine";
import { currentWork, summarizeGroups } from "../run/groups.ts";
import { briefForecast, runDurationMs, runStatus, spending } from "../run/headline.ts";
import { failedTasks } from "../run/tasks.ts";
import { trackFacts, tracksOf } from "../run/tracks.ts";
import { dotted, formatDuration } from "../style/figures.ts";
import { clamp, type TuiKit } from "../style/layout.ts";
import { type Style, styleOf, type Theme } from "../style/theme.ts";
import { safeLine, safeText } from "../style/untrusted.ts";
import { questionsSection } from "../text/questions.ts";
import { failureLine, firstOf, reasonLines } from "../text/sections.ts";
import { drawPanes } from "./panes.ts";

export interface ProgressPrinterOptions {
	/** Usually `process.stderr`. */
	stream: { write(text: string): unknown; columns?: number; rows?: number };
	/** Pass it when the stream is a terminal, to get bars. Without it, plain lines are printed. */
	tui?: TuiKit;
	theme?: Theme;
	/** Default: the system clock. */
	now?(): number;
}

/** Shows a run while a command waits for it. It holds no timer: call `update` to move it on. */
export interface ProgressPrinter {
	update(view: RunView): void;
	/** Prints lasting text above the bars. The text is treated as untrusted. */
	log(text: string): void;
	/** Erases the bars. The next `update` draws them again. */
	clear(): void;
}

const MAX_BAR_LINES = 20;
const PLAIN_GAP_MS = { newStep: 1000, progress: 10_000, silence: 60_000 };

function plainLine(view: RunView, style: Style): { step: string; facts: string } {
	const groups = summarizeGroups(view);
	const tracks = tracksOf(view)
		.filter((track) => !track.settled)
		.slice(0, 3)
		.map((track) => `${track.label}  ${trackFacts(track, style.now)}`);
	return {
		step: groups.flatMap(({ group, status }) => (status === "running" ? group.id : [])).join(),
		facts: dotted(
			view.dryRun && "dry run",
			view.pausing && runStatus(view, style),
			currentWork(groups) || safeLine(view.workflow),
			...tracks,
			spending(view, true),
			briefForecast(view.forecast),
		),
	};
}

export function createProgressPrinter(options: ProgressPrinterOptions): ProgressPrinter {
	const { stream, tui, theme, now = Date.now } = options;
	const reported = new Set<string>();
	let frame: string[] = [];
	let pausingCode: string | undefined;
	let last = { step: "", facts: "", at: Number.NEGATIVE_INFINITY };

	const redraw = (lasting: string[], next: string[]): void => {
		if (lasting.length === 0 && next.join("\n") === frame.join("\n")) return;
		// A terminal that was narrowed has rewrapped the old frame onto more rows.
		const rowsOf = (line: string): number =>
			Math.ceil((tui?.visibleWidth(line) || 1) / (stream.columns || 80));
		const rows = frame.reduce((sum, line) => sum + rowsOf(line), 0);
		frame = next;
		stream.write((rows > 0 ? `\r\x1b[${rows}A\x1b[J` : "") + [...lasting, ...next, ""].join("\n"));
	};

	const dueLines = (view: RunView, style: Style): string[] => {
		const waited = Math.abs(style.now - last.at);
		if (view.status !== "running" || waited < PLAIN_GAP_MS.newStep) return [];
		const { step, facts } = plainLine(view, style);
		const change = step !== last.step ? "newStep" : facts !== last.facts ? "progress" : "silence";
		if (waited < PLAIN_GAP_MS[change]) return [];
		last = { step, facts, at: style.now };
		return [`[${formatDuration(runDurationMs(view, style.now))}] ${facts}`];
	};

	return {
		update(view) {
			const style = styleOf({ theme, now: now() });
			const fresh = failedTasks(view).filter(
				(task) => !reported.has(`${task.key}#${task.attempts}`),
			);
			for (const task of fresh) reported.add(`${task.key}#${task.attempts}`);
			const failures = firstOf(
				fresh.map((task) => failureLine(task, style)),
				5,
				style,
			);
			const unseen = (view.questions ?? []).filter(({ id }) => !reported.has(id));
			for (const { id } of unseen) reported.add(id);
			// A run that has stopped ends with its questions.
			const asked =
				view.status === "running" ? questionsSection({ ...view, questions: unseen }, style) : [];
			const why = view.pausing && view.pausing.code !== pausingCode ? reasonLines(view, style) : [];
			pausingCode = view.pausing?.code;
			if (!tui) return redraw([...failures, ...asked, ...why, ...dueLines(view, style)], []);
			const width = (stream.columns || 80) - 1;
			const height = clamp((stream.rows || 24) - 2, 1, MAX_BAR_LINES);
			redraw(
				[...failures, ...asked],
				drawPanes([view], style, { width, height, tui, offset: 0 }).lines,
			);
		},
		log: (text) => redraw([safeText(text).trimEnd()], frame),
		clear: () => redraw([], []),
	};
}
