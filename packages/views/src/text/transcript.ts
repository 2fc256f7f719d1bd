import type { TranscriptTurn } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { createTranscript } from "../run/transcript.ts";
import { indent } from "../style/layout.ts";
import { type Style, styleOf, type TextOptions } from "../style/theme.ts";
import { clip, safeLine, safeLines } from "../style/untrusted.ts";

const SCREENFUL = { lines: 24, chars: 2_000 };
const MAX_CALL_CHARS = 300;

function screenful(text: string, { theme }: Style): string[] {
	const whole = text.trimEnd();
	if (whole === "") return [];
	const head = clip(whole, SCREENFUL.chars).split("\n").slice(0, SCREENFUL.lines).join("\n");
	if (head === whole) return safeLines(whole);
	const more = `… ${formatCount(whole.length - head.length)} more characters`;
	return [...safeLines(head), theme.fg("muted", more)];
}

/** Gives a function that turns each of a task's turns into lines, in order, with long text cut. */
export function createTranscriptPrinter(
	options: TextOptions = {},
): (turn: TranscriptTurn) => string[] {
	const style = styleOf(options);
	const { theme } = style;
	const describe = createTranscript();
	return (turn) => {
		const { attempt, title, tone, facts, isResult, text, calls, messages } = describe(turn);
		const name = tone ? theme.fg(tone, title) : isResult ? theme.fg("muted", title) : title;
		const lines = [
			isResult ? name : `${theme.bold(name)}  ${theme.fg("muted", facts)}`.trimEnd(),
			...indent(screenful(text, style)),
			...indent(calls.map((call) => theme.fg("accent", `→ ${safeLine(call, MAX_CALL_CHARS)}`))),
		];
		return [
			...(attempt ? ["", theme.fg("muted", `── attempt ${attempt} ──`)] : []),
			...(isResult ? indent(lines) : title ? ["", ...lines] : []),
			...messages.flatMap((each) => ["", theme.bold(each.title), ...indent(safeLines(each.text))]),
		];
	};
}
