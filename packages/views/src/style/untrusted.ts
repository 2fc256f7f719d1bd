import type { CommandPrefix } from "./theme.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes are what it must find.
const COLOUR_CODE = /\x1b\[[0-9;:]*m/g;
const UNSAFE = /[^\P{Cc}\n]|[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;
const CONTROL_PICTURES = 0x2400;

export function withoutColour(text: string): string {
	return text.replace(COLOUR_CODE, "");
}

/**
 * Makes text from a user, model or command safe to show, keeping its lines. Colour codes are
 * dropped. Every other control character, and each one that reorders text, becomes a visible sign.
 */
export function safeText(text: string): string {
	return withoutColour(text)
		.toWellFormed()
		.replace(/\r\n?|[\u2028\u2029]/g, "\n")
		.replaceAll("\t", "    ")
		.replace(UNSAFE, (character) => {
			const code = character.charCodeAt(0);
			return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
		});
}

/** Cuts to at most `maxChars` UTF-16 units, ending in an ellipsis, and never inside a character. */
export function clip(text: string, maxChars: number): string {
	if (text.length <= maxChars) return text;
	return maxChars < 1 ? "" : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Like `safeText`, on one line of bounded length. */
export function safeLine(text: string, maxChars = 400): string {
	const head = clip(text, maxChars * 4);
	return clip(
		safeText(head)
			.replace(/[ \n]+/g, " ")
			.trim(),
		maxChars,
	);
}

/** Safe lines of a text or of a JSON value. */
export function safeLines(value: unknown): string[] {
	const text = typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
	return safeText(text).trimEnd().split("\n");
}

/** Also escapes the C1 controls, which JSON allows and a terminal would obey. */
export function safeJson(data: unknown, indent?: number): string {
	return JSON.stringify(data, null, indent).replaceAll(
		/[\u007f-\u009f]/g,
		(char) => `\\u00${char.charCodeAt(0).toString(16)}`,
	);
}

/** Text as one word of a command to type, in a shell or after `/workflow`. */
export function asWord(text: string, commandPrefix: CommandPrefix): string {
	if (/^[\p{L}\d_./:@=+,-]+$/u.test(text)) return text;
	if (commandPrefix === "piw") return `'${text.replaceAll("'", "'\\''")}'`;
	return /^\{".*\}$/.test(text) ? text : `"${text.replaceAll('"', '\\"')}"`;
}
