import {
	isPartial,
	isSkippedOnRequest,
	type RunReason,
	type RunView,
	type TaskView,
} from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { groupCells, summarizeGroups } from "../run/groups.ts";
import { forecastLines, headline, spending, tally, waitsForStore } from "../run/headline.ts";
import { nextSteps } from "../run/next-steps.ts";
import { pilotLines } from "../run/pilot.ts";
import { blockerOf, causeOf, failedTasks, shortfallOf, taskTitle } from "../run/tasks.ts";
import { freshness, nextCheckAt, trackCells, trackEvidence, tracksOf } from "../run/tracks.ts";
import { dotted } from "../style/figures.ts";
import { indent, table } from "../style/layout.ts";
import { mark, toneOf } from "../style/marks.ts";
import type { Style } from "../style/theme.ts";
import { safeLine } from "../style/untrusted.ts";

export function section(title: string, lines: string[], { theme }: Style): string[] {
	return lines.length === 0 ? [] : [theme.bold(title), ...indent(lines)];
}

/** Keeps the first `limit` lines, and says how many are left out. */
export function firstOf(lines: string[], limit: number, { theme }: Style, how = ""): string[] {
	if (lines.length <= limit + 1) return lines;
	const more = `… ${formatCount(lines.length - limit)} more${how && `: ${how}`}`;
	return [...lines.slice(0, limit), theme.fg("muted", more)];
}

/** Names in the first column, and each one's lines beside it. */
export function facts(entries: [name: string, lines: string[]][], { theme }: Style): string[] {
	return table(
		entries.flatMap(([name, lines]) =>
			lines
				.filter(Boolean)
				.map((line, index) => [index === 0 ? theme.fg("muted", name) : "", line]),
		),
	);
}

const RELATIONS = { continuation: "Continues", nested: "Inside", rerun: "Rerun of" };

export function overview(view: RunView, style: Style): string[] {
	const reused = view.tasks.filter((task) => task.reused && !task.structural).length;
	const uncapped = view.usage.tokens > 0 && !view.budget?.usd && !view.budget?.tokens;
	const entries: [string, string[]][] = [
		["Title", [safeLine(view.title ?? "")]],
		["Run", [view.runId]],
		[view.relation ? RELATIONS[view.relation] : "Parent", [view.parentRunId ?? ""]],
		[
			"Model",
			[view.dryRun ? "none: a dry run makes up its agents' outputs" : safeLine(view.model ?? "")],
		],
		["Work", [tally(view) + (reused > 0 ? `, ${formatCount(reused)} reused` : "")]],
		["Cost", [dotted(spending(view), uncapped && "no budget")]],
		["Pilot", pilotLines(view)],
		["Sandbox", [view.unconfined ? "none: its agents' commands are unconfined" : ""]],
		["Forecast", forecastLines(view, style)],
	];
	return [headline(view, style), ...indent(facts(entries, style))];
}

export function groupsSection(view: RunView, style: Style): string[] {
	const rows = summarizeGroups(view).map((summary) => groupCells(summary, style));
	return section(view.stepwise ? "Steps" : "Stages", table(rows, { right: [1] }), style);
}

export function progressSection(view: RunView, style: Style): string[] {
	const muted = (line: string): string => style.theme.fg("muted", line);
	const lines = tracksOf(view).flatMap((track) => [
		trackCells(track, style).filter(Boolean).join("  "),
		...indent(trackEvidence(track, style.now).map(muted)),
	]);
	const footer = nextCheckAt([view]) === undefined ? [] : [muted(freshness([view], style.now))];
	return section("Progress", [...lines, ...footer], style);
}

export function failureLine(task: TaskView, { theme }: Style): string {
	return `${mark(task.status, theme)} ${taskTitle(task)}: ${causeOf(task)}`;
}

export function failuresSection(view: RunView, style: Style, limit: number): string[] {
	// The closing lines give the whole of what blocked a run, and of what its own code threw.
	const told = blockerOf(view);
	const isReason = ({ structural, key }: TaskView): boolean =>
		!!structural && key === view.reason?.task;
	const lines = failedTasks(view)
		.filter((task) => task !== told && !isReason(task))
		.map((task) => failureLine(task, style));
	return section("Failures", firstOf(lines, limit, style), style);
}

/** A result that rests on only some of the tasks says so. */
export function resultTitle(view: RunView): string {
	const { counts, stepwise, dryRun, tasks } = view;
	if (dryRun) return "Result (dry run: made up)";
	if (isPartial(view)) return "Result (pilot: from only some items)";
	if (stepwise || (counts.failed === 0 && !tasks.some(isSkippedOnRequest))) return "Result";
	return `Result (from ${formatCount(counts.completed)} of ${formatCount(counts.total)} tasks)`;
}

function pausingText(view: RunView, { code, message }: RunReason): string {
	if (waitsForStore(view)) return safeLine(message, 1000);
	const cause = code === "requested" ? "Pausing on request." : safeLine(message);
	return `${cause} Waiting for its running tasks to finish.`;
}

/** Why the run is not running, is about to pause, or completed short of its aim. */
export function reasonLines(view: RunView, { theme }: Style): string[] {
	if (view.pausing) return [theme.fg("warning", pausingText(view, view.pausing))];
	if (view.status === "completed") {
		return view.tasks.flatMap((task) => {
			const shortfall = shortfallOf(task);
			if (!shortfall) return [];
			const text = `Loop ${safeLine(task.group, 60)} ${shortfall} before its condition was met.`;
			return theme.fg("warning", text);
		});
	}
	if (!view.reason) return [];
	return [theme.fg(toneOf(view.status), safeLine(view.reason.message, 1000))];
}

/** `typed` is the command whose output they end, which is no next step. */
export function nextLines(
	view: RunView,
	{ theme, commandPrefix }: Style,
	typed?: string,
): string[] {
	return nextSteps(view, commandPrefix)
		.filter(({ command }) => command !== typed)
		.map(({ purpose, command }) => `${purpose}: ${theme.fg("accent", command)}`);
}
