import { messageOf, WorkflowError } from "@piw/engine/internal";
import { Cron } from "croner";

/** When a schedule ticks. It has `cron` or `every`. */
export interface Timing {
	cron?: string;
	every?: string;
	timeZone: string;
	/** When it was added. It has no tick before that, and `every` counts from it. */
	since: string;
}

const UNIT_MS: Record<string, number> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };
const LONGEST_MS = 366 * 864e5;

function invalid(message: string): WorkflowError {
	return new WorkflowError("invalid_input", message);
}

/** Reads `90s`, `15m`, `2h`, `1h30m`, `1d` or `2w`. */
export function durationMs(text: string, subject: string): number {
	// A capital M could mean months.
	const plain = text.replaceAll(/\s/g, "").replace(/[SHDW]/g, (unit) => unit.toLowerCase());
	const parts = /^(\d+[smhdw])+$/.test(plain) ? [...plain.matchAll(/(\d+)(\D)/g)] : [];
	const ms = parts.reduce((sum, [, n, unit = ""]) => sum + Number(n) * (UNIT_MS[unit] ?? 0), 0);
	if (ms > 0 && ms <= LONGEST_MS) return ms;
	throw invalid(`${subject} must be a time from 1s to 366d, such as 90s, 15m, 2h, 1h30m or 1d.`);
}

/** A time zone's proper name. The default is the machine's. */
export function timeZoneOf(given?: string): string {
	try {
		const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: given }).resolvedOptions();
		// A machine whose TZ is unreadable keeps UTC, and gives no name or "Etc/Unknown".
		return given === undefined && (!timeZone || timeZone === "Etc/Unknown") ? "UTC" : timeZone;
	} catch {
		throw invalid(
			`There is no time zone "${given?.slice(0, 80)}". Give a name such as Europe/Berlin or UTC.`,
		);
	}
}

function cronOf(pattern: string, timezone: string): Cron {
	const hint = 'It has five fields, minute first: "0 3 * * *" is 03:00 each day.';
	// A sixth field would be read as seconds, and a date as a single time.
	if (!/^(@\w+|\S+(\s+\S+){4})$/.test(pattern.trim()) || pattern.includes(":")) {
		throw invalid(`--cron is not a cron expression. ${hint}`);
	}
	try {
		// As in Vixie cron, "30 2,14 * * *" too runs once on a night when the clocks change.
		return new Cron(pattern.trim(), { timezone, fixedTimeRule: "no-wildcard" });
	} catch (error) {
		throw invalid(`--cron: ${messageOf(error).replace(/^CronPattern: |\.$/g, "")}. ${hint}`);
	}
}

/** The first tick after a time, or undefined if there is none. It throws if the timing is at fault. */
export function nextTick(timing: Timing, afterMs = 0): number | undefined {
	const since = Date.parse(timing.since);
	const from = Math.max(since, afterMs);
	if (timing.cron !== undefined) {
		return cronOf(timing.cron, timing.timeZone).nextRun(new Date(from))?.getTime();
	}
	const everyMs = durationMs(timing.every ?? "", "--every");
	return since + (Math.floor((from - since) / everyMs) + 1) * everyMs;
}
