import type { RunView } from "@piw/engine";
import { formatCount } from "@piw/updates-core";
import { activeGroups, currentWork, groupCells, summarizeGroups } from "../run/groups.ts";
import { liveHeadline } from "../run/headline.ts";
import { nextSteps } from "../run/next-steps.ts";
import { freshness, type Track, trackCells, trackFacts, tracksOf } from "../run/tracks.ts";
import { clamp, fit, indent, type TuiKit, table } from "../style/layout.ts";
import type { Style } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";
import { nextLines, reasonLines } from "../text/sections.ts";

interface PaneFrame {
	width: number;
	height: number;
	tui: TuiKit;
	/** Rows scrolled from the resting position, where the steps follow the active one. */
	offset: number;
	/** Names the scroll keys, beside the count of hidden rows. */
	scrollHint?: string;
}

export interface Panes {
	lines: string[];
	/** The offsets that show something new, and the largest step that skips no row. */
	scroll: { min: number; max: number; step: number };
}

const TRACK_ROWS = 4;

/** A line for each track. The figures keep their room, and the bar and label give way. */
export function trackLines(tracks: Track[], style: Style, width: number, tui: TuiKit): string[] {
	const widest = (texts: string[]): number =>
		Math.max(0, ...texts.map((text) => tui.visibleWidth(text)));
	const room = width - widest(tracks.map((track) => trackFacts(track, style.now))) - 2;
	const labelWidth = Math.min(widest(tracks.map((track) => track.label)) + 2, Math.max(room, 18));
	const barWidth = room - labelWidth >= 14 ? 12 : 0;
	const rows = tracks.map((track) => trackCells(track, style, barWidth));
	return table(rows, { tui, maxWidths: { 0: labelWidth } });
}

function oneRun(view: RunView, style: Style, { width, tui }: PaneFrame) {
	const groups = summarizeGroups(view);
	const rows = groups.map((summary) => groupCells(summary, style, width));
	const [active] = activeGroups(groups);
	const unavailable =
		view.status === "running" && !view.stepwise && view.forecast?.unavailableReason;
	const why = unavailable
		? [style.theme.fg("muted", `Forecast unavailable: ${safeLine(unavailable)}`)]
		: [];
	const notes = [...reasonLines(view, style), ...nextLines(view, style).slice(0, 1), ...why];
	return {
		head: [liveHeadline(view, style), ...indent(notes.slice(0, 2))],
		steps: indent(table(rows, { tui, right: [1], maxWidths: { 0: Math.max(16, width >> 1) } })),
		follow: active ? groups.indexOf(active) : 0,
	};
}

function severalRuns(views: readonly RunView[], style: Style) {
	const steps = views.flatMap((view) => {
		const [step] = nextSteps(view, style.commandPrefix);
		const doing = step ? `${step.purpose}: ${step.command}` : currentWork(summarizeGroups(view));
		const line = liveHeadline(view, style);
		return views.length <= 2 && doing ? [line, `  ${doing}`] : `${line}  ${doing}`.trimEnd();
	});
	return { head: [], steps, follow: 0 };
}

/** Draws runs as a heading, a pane of steps (or of runs), a pane of tracks and a footer. */
export function drawPanes(views: readonly RunView[], style: Style, frame: PaneFrame): Panes {
	const { width, height, tui, offset } = frame;
	const only = views.length === 1 ? views[0] : undefined;
	const { head, steps, follow } = only ? oneRun(only, style, frame) : severalRuns(views, style);
	const tracks = views.flatMap((view) =>
		tracksOf(view).map((track) =>
			only ? track : { ...track, label: `${safeLine(view.workflow, 60)}: ${track.label}` },
		),
	);
	if (!only) tracks.sort((a, b) => urgency(a) - urgency(b));

	const fresh = freshness(views, style.now);
	const footed = fresh !== "" || head.length + steps.length + tracks.length > height;
	const room = Math.max(0, height - head.length - Number(footed));
	const trackRoom = Math.min(
		tracks.length,
		Math.max(room - steps.length, Math.min(TRACK_ROWS, room - 2)),
	);
	const stepRoom = Math.min(steps.length, room - trackRoom);
	const [hiddenSteps, hiddenTracks] = [steps.length - stepRoom, tracks.length - trackRoom];
	const rest = clamp(follow - ((stepRoom - 1) >> 1), 0, hiddenSteps);
	const firstStep = clamp(rest + offset, 0, hiddenSteps);
	const firstTrack = clamp(offset, 0, hiddenTracks);

	const above = firstStep + firstTrack;
	const below = hiddenSteps + hiddenTracks - above;
	const more = [
		above > 0 && `↑${formatCount(above)}`,
		below > 0 && `↓${formatCount(below)}`,
	].filter(Boolean);
	const hidden =
		more.length > 0
			? `${more.join(" ")} more${frame.scrollHint ? ` (${frame.scrollHint})` : ""}`
			: "";
	const lines = [
		...head,
		...steps.slice(firstStep, firstStep + stepRoom),
		...indent(trackLines(tracks.slice(firstTrack, firstTrack + trackRoom), style, width - 2, tui)),
		...(footed ? [`  ${style.theme.fg("muted", [fresh, hidden].filter(Boolean).join("  "))}`] : []),
	];
	return {
		lines: lines.slice(0, height).map((line) => fit(line, width, tui)),
		scroll: {
			min: -rest,
			max: Math.max(hiddenSteps - rest, hiddenTracks),
			step: Math.max(1, Math.min(3, hiddenSteps ? stepRoom : 3, hiddenTracks ? trackRoom : 3)),
		},
	};
}

function urgency({ estimate, settled, status }: Track): number {
	if (estimate.key === "overall") return 0;
	if (settled) return 4;
	return status === "failed" || status === "blocked" ? 1 : status === "waiting" ? 2 : 3;
}
