import { subjectOf, type ToolCall, type TranscriptTurn } from "@piw/engine/internal";
import { formatCount } from "@piw/updates-core";
import { createTranscript, type TranscriptEntry } from "../run/transcript.ts";
import { plural } from "../style/figures.ts";
import { fit, indent, type TuiKit } from "../style/layout.ts";
import { paintDiff, type Theme } from "../style/theme.ts";
import { clip, safeLine, safeLines } from "../style/untrusted.ts";

/** What a block's lines depend on. */
export interface Look {
	theme: Theme;
	tui: TuiKit;
	width: number;
	isOpen: boolean;
	/** Why a call has no result: it still runs, it finished its task, or it was cut short. */
	pending: "running" | "final" | "lost";
}

/** A message, a reply, or a tool call with its result. */
export type Block = { entry: TranscriptEntry } | { call: ToolCall; result?: TranscriptTurn };

const FOLDED_PROMPT = { lines: 4, chars: 400 };
const FOLDED_DIFF_LINES = 8;
/** Of one text. It keeps a frame quick, and `piw logs --json` has the rest. */
const MAX_CHARS = 200_000;

/** Gives a function that adds a task's turns to `blocks`, in order. A result replaces its call's block. */
export function collectBlocks(blocks: Block[]): (turn: TranscriptTurn) => void {
	const describe = createTranscript();
	let open: number[] = [];
	return (turn) => {
		const entry = describe(turn);
		const at = turn.role === "tool" ? open.shift() : undefined;
		if (at !== undefined) {
			blocks[at] = { ...(blocks[at] as { call: ToolCall }), result: turn };
			return;
		}
		blocks.push({ entry });
		if (turn.role !== "assistant" || turn.summary || turn.error !== undefined) return;
		open = (turn.toolCalls ?? []).map((call) => blocks.push({ call }) - 1);
	};
}

export function textLines(text: string, theme: Theme): string[] {
	if (text.trim() === "") return [];
	const rest = text.length - MAX_CHARS;
	const more = rest > 0 ? [theme.fg("muted", `… ${formatCount(rest)} more characters`)] : [];
	return [...safeLines(clip(text, MAX_CHARS)), ...more];
}

function entryLines(entry: TranscriptEntry, { theme, isOpen }: Look): string[] {
	const { attempt, title, tone, facts, text, isFolded, messages } = entry;
	const head = clip(text.trim(), FOLDED_PROMPT.chars).split("\n", FOLDED_PROMPT.lines).join("\n");
	const isCut = isFolded && !isOpen && head !== text.trim();
	const name = theme.bold(tone ? theme.fg(tone, title) : title);
	const body = isCut
		? [...textLines(head, theme), theme.fg("muted", `▸ ${plural(countLines(text), "line")}`)]
		: textLines(text, theme);
	return [
		...(attempt ? ["", theme.fg("muted", `── attempt ${attempt} ──`)] : []),
		...(title ? ["", `${name}  ${theme.fg("muted", facts)}`.trimEnd(), ...indent(body)] : []),
		...messages.flatMap((message) => spokenLines(message.title, message.text, theme)),
	];
}

/** Something that a person said, or was asked. */
export function spokenLines(title: string, text: string, theme: Theme): string[] {
	return ["", theme.bold(theme.fg("warning", title)), ...indent(textLines(text, theme))];
}

function countLines(text: string): number {
	return text.trim() === "" ? 0 : text.trimEnd().split("\n").length;
}

/** What an edit changed, as Pi's tools report it. A file that is written is all additions. */
function diffOf({ name, input }: ToolCall, result: TranscriptTurn | undefined): string | undefined {
	if (!result || result.isError) return undefined;
	const { diff } = Object(result.details);
	if (typeof diff === "string") return diff;
	if (name !== "write" || typeof input.content !== "string") return undefined;
	return input.content.trimEnd().replace(/^/gm, "+ ");
}

function inputLines({ input }: ToolCall, theme: Theme): string[] {
	return Object.entries(input).flatMap(([name, value]) => {
		const lines = textLines(typeof value === "string" ? value : JSON.stringify(value), theme);
		const label = theme.fg("muted", `${safeLine(name, 40)}:`);
		return lines.length === 1 ? `${label} ${lines[0]}` : [label, ...indent(lines)];
	});
}

function callLines(call: ToolCall, result: TranscriptTurn | undefined, look: Look): string[] {
	const { theme, tui, width, isOpen, pending } = look;
	const diff = diffOf(call, result);
	const changed = diff === undefined ? [] : textLines(diff, theme);
	const count = (sign: RegExp): string => formatCount(diff?.match(sign)?.length ?? 0);
	let mark = pending === "running" ? theme.fg("accent", "●") : "·";
	let outcome = pending === "lost" ? "no result" : "";
	if (result) {
		mark = result.isError ? theme.fg("error", "✗") : theme.fg("success", "✓");
		outcome = diff
			? `+${count(/^\+/gm)} -${count(/^-/gm)}`
			: plural(countLines(result.text), "line");
	}
	const subject = subjectOf(call.input) ?? JSON.stringify(call.input).replace(/^\{\}$/, "");
	const tail = `  ${theme.fg("muted", `${isOpen ? "▾" : "▸"} ${outcome}`.trimEnd())}`;
	const what = safeLine([call.name, subject].filter(Boolean).join(": "));
	const line = `${mark} ${fit(what, width - 4 - tui.visibleWidth(tail), tui)}${tail}`;
	const paint = (lines: string[]): string[] => lines.map((each) => paintDiff(each, theme));
	if (isOpen) {
		const output = textLines(result?.text ?? "", theme);
		const body = diff ? paint(changed) : [...inputLines(call, theme), ...output];
		return indent([line, ...indent(body)]);
	}
	const cause = result?.isError ? result.text.trimEnd().slice(-2_000).split("\n").slice(-1) : [];
	const edits = changed.filter((each) => /^[+-]/.test(each));
	const glimpse = [
		...cause.map((each) => theme.fg("error", safeLine(each))),
		...paint(edits.slice(0, FOLDED_DIFF_LINES).map((each) => clip(each, 400))),
		...(edits.length > FOLDED_DIFF_LINES ? [theme.fg("muted", "…")] : []),
	];
	return indent([line, ...indent(glimpse.map((each) => fit(each, width - 4, tui)))]);
}

/** An agent's own question is a tool call, and the answer is its result. */
function askLines(call: ToolCall, result: TranscriptTurn, theme: Theme): string[] {
	const { question, choices } = call.input;
	const options = Array.isArray(choices)
		? choices.map((choice) => `\n• ${safeLine(String(choice))}`)
		: [];
	return [
		...spokenLines("Question", `${question}${options.join("")}`, theme),
		...spokenLines("Answer", result.text, theme),
	];
}

export function blockLines(block: Block, look: Look): string[] {
	if ("entry" in block) return entryLines(block.entry, look);
	const { call, result } = block;
	const isAnswered = call.name === "ask" && result && !result.isError;
	return isAnswered ? askLines(call, result, look.theme) : callLines(call, result, look);
}
