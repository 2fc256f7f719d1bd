import { stripVTControlCharacters } from "node:util";

/** Makes a file's name or a job's output fit for a label or a message. Long text loses its middle. */
export function oneLine(text: string, maxChars: number): string {
	const line = stripVTControlCharacters(text)
		.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ")
		.trim();
	if (line.length <= maxChars) return line;
	const head = Math.floor(maxChars / 2);
	return `${line.slice(0, head)}…${line.slice(head + 1 - maxChars)}`.toWellFormed();
}
