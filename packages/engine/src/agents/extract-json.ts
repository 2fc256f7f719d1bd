import type { JsonValue } from "../model/json.ts";
import { mendJson } from "./mend-json.ts";

/** Each try can scan the whole text, so their number is bounded to keep the cost linear. */
const MAX_EMBEDDED_TRIES = 64;

/** An opening that is meant as JSON, unlike `[this]` or `{brace}` in a sentence. */
const MEANT = /^(\{\s*["'“]|\[\s*["'“{[])/;
const THOUGHTS = /^\s*<(think|thinking|reasoning)>.*?(<\/\1>\s*|$)/is;

type Found = { value: JsonValue; mended: string[] };

/** A reply without the reasoning that some models put in front of it. Its drafts are no answer. */
export function withoutThoughts(text: string): string {
	return text.replace(THOUGHTS, "");
}

function tryParse(text: string): Found | undefined {
	if (MEANT.test(text)) {
		const read = mendJson(text);
		return "value" in read ? read : undefined;
	}
	try {
		return { value: JSON.parse(text), mended: [] };
	} catch {
		return undefined;
	}
}

function closingIndex(text: string, start: number): number {
	let depth = 0;
	let inString = false;
	for (let index = start; index < text.length; index++) {
		const char = text[index];
		if (inString) {
			if (char === "\\") index++;
			else inString = char !== '"';
		} else if (char === '"') inString = true;
		else if (char === "{" || char === "[") depth++;
		else if ((char === "}" || char === "]") && --depth === 0) return index;
	}
	return -1;
}

function findJson(given: string): Found | undefined {
	const text = withoutThoughts(given);
	const fenced = text.split("```").filter((_, index) => index % 2 === 1);
	for (const candidate of [text, ...fenced.map((block) => block.replace(/^json/i, ""))]) {
		const found = tryParse(candidate.trim());
		if (found) return found;
	}
	let from = 0;
	for (const { index } of text.matchAll(/[{[]/g).take(MAX_EMBEDDED_TRIES)) {
		if (index < from) continue;
		const end = closingIndex(text, index) + 1;
		const found = tryParse(text.slice(index, end));
		if (found) return found;
		// A part of a value that is broken or unfinished must not pass for the whole.
		if (MEANT.test(text.slice(index))) from = end || text.length;
	}
	return undefined;
}

/** Models often send an object as a string of JSON. */
export function unquoted(value: JsonValue): Found {
	return (typeof value === "string" && findJson(value)) || { value, mended: [] };
}

/**
 * The JSON in a model's text: all of it, else a fenced block, else the first embedded value. Slips
 * of punctuation are mended.
 */
export function extractJsonValue(text: string): JsonValue {
	const found = findJson(text);
	if (!found) throw new SyntaxError("The text holds no JSON value.");
	return found.value;
}
