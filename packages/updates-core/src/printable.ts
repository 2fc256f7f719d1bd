/** Controls, line separators, and the marks that reorder the text around them. */
const UNSAFE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Keeps text on one line and stops a terminal from acting on it. */
export function printable(text: string): string {
	return text.replace(UNSAFE, "\ufffd");
}
