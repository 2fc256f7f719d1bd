/** A word of a command. */
export interface Word {
	text: string;
	/** Quoted, so never a flag. */
	literal?: boolean;
	/** For a typed line: the word as it was typed, and the white space before it. */
	typed?: { gap: string; raw: string };
}

const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "“": "”", "‘": "’" };

function endsWord(line: string, index: number): boolean {
	return index >= line.length || /\s/.test(line.charAt(index));
}

function endOfQuote(line: string, start: number, closing: string): number | undefined {
	for (let index = start + 1; index < line.length; index++) {
		if (closing === '"' && line.startsWith('\\"', index)) index++;
		else if (line[index] === closing && endsWord(line, index + 1)) return index + 1;
	}
	return undefined;
}

function endOfJson(line: string, start: number): number | undefined {
	let depth = 0;
	let inString = false;
	for (let index = start; index < line.length; index++) {
		const char = line.charAt(index);
		if (inString && char === "\\") index++;
		else if (char === '"') inString = !inString;
		else if (!inString && "{[".includes(char)) depth++;
		else if (!inString && "}]".includes(char) && --depth === 0) return index + 1;
	}
	return undefined;
}

/**
 * Splits a line that was typed with no shell. A quote counts only around a whole word, so an
 * apostrophe is just text, and a JSON object or array is one word without any.
 */
export function splitLine(line: string): Word[] {
	const words: Word[] = [];
	const unclosed = new Set<string>();
	const opening = /(\s*)(--[a-z][a-z-]*=)?(?=\S)/y;
	const remainder = /\S*/y;
	for (let match = opening.exec(line); match; match = opening.exec(line)) {
		const [, gap = "", flag = ""] = match;
		const start = opening.lastIndex;
		const first = line.charAt(start);
		const closing = CLOSING_QUOTES[first];
		let end: number | undefined;
		if ((closing || "{[".includes(first)) && !unclosed.has(first)) {
			end = closing ? endOfQuote(line, start, closing) : endOfJson(line, start);
			// Searching the rest of the line again for each such word would take quadratic time.
			if (end === undefined) unclosed.add(first);
		}
		const isQuoted = closing !== undefined && end !== undefined;
		remainder.lastIndex = end ?? start;
		remainder.test(line);
		const raw = line.slice(start, remainder.lastIndex);
		const inner = first === '"' ? raw.slice(1, -1).replaceAll('\\"', '"') : raw.slice(1, -1);
		const text = flag + (isQuoted ? inner : raw);
		words.push({ text, literal: isQuoted && !flag, typed: { gap, raw: flag + raw } });
		opening.lastIndex = remainder.lastIndex;
	}
	return words;
}

/** One word loses its quotes. Several stay as they were typed. */
export function joinWords(words: readonly Word[]): string {
	if (words.length === 1) return words[0]?.text ?? "";
	return words
		.map(({ text, typed }) => (typed ? typed.gap + typed.raw : ` ${text}`))
		.join("")
		.trimStart();
}

/** Prose such as `- fix it` or `--force is broken` is no flag, even where a shell took its quotes. */
export function looksLikeFlag({ text, literal }: Word): boolean {
	return !literal && /^(--|-[a-zA-Z]|--[a-zA-Z][\w-]*(=.*)?)$/s.test(text);
}
