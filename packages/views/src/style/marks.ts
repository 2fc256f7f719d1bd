import type { RunStatus, TaskStatus } from "@piw/engine/internal";
import type { ProgressData } from "@piw/updates-core";
import type { Theme, Tone } from "./theme.ts";

export type Status = RunStatus | TaskStatus | ProgressData["status"];

const MARKS: Record<Status, [glyph: string, tone: Tone]> = {
	pending: ["○", "muted"],
	running: ["●", "accent"],
	completed: ["✓", "success"],
	failed: ["✗", "error"],
	timed_out: ["✗", "error"],
	blocked: ["!", "warning"],
	waiting: ["?", "warning"],
	paused: ["‖", "warning"],
	interrupted: ["■", "warning"],
	cancelled: ["⊘", "muted"],
	skipped: ["–", "muted"],
	superseded: ["–", "muted"],
	unknown: ["·", "muted"],
};

export function toneOf(status: Status): Tone {
	return MARKS[status][1];
}

export function mark(status: Status, theme: Theme): string {
	return theme.fg(toneOf(status), MARKS[status][0]);
}

export function statusWord(status: Status, theme: Theme): string {
	return theme.fg(toneOf(status), status.replace("_", " "));
}

/** A bar is full only when the work is, and empty only when none is done. */
export function bar(fraction: number, width: number, tone: Tone, theme: Theme): string {
	const partial = Math.min(width - 1, Math.max(1, Math.round(fraction * width)));
	const filled = fraction >= 1 ? width : fraction > 0 ? partial : 0;
	return theme.fg(tone, "█".repeat(filled)) + theme.fg("muted", "░".repeat(width - filled));
}

const SPARKS = "▁▂▃▄▅▆▇█";

/** Scales from zero, so a steady series is level. */
export function sparkline(values: readonly number[]): string {
	const highest = Math.max(...values, Number.MIN_VALUE);
	return values.map((value) => SPARKS[Math.round((value / highest) * 7)]).join("");
}
