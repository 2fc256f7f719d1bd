import type { JsonValue } from "../model/json.ts";

/** Each try can scan the whole text, so their number is bounded to keep the cost linear. */
const MAX_EMBEDDED_TRIES = 64;

function tryParse(text: string): { value: JsonValue } | undefined {
	try {
		return { value: JSON.parse(text) };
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

function findJson(text: string): { value: JsonValue } | undefined {
	const fenced = text.split("```").filter((_, index) => index % 2 === 1);
	for (const candidate of [text, ...fenced.map((block) => block.replace(/^json/i, ""))]) {
		const found = tryParse(candidate.trim());
		if (found) return found;
	}
	for (const { index } of text.matchAll(/[{[]/g).take(MAX_EMBEDDED_TRIES)) {
		const found = tryParse(text.slice(index, closingIndex(text, index) + 1));
		if (found) return found;
	}
	return undefined;
}

/** Models often send an object as a string of JSON. */
export function unquoted(value: JsonValue): JsonValue {
	return typeof value === "string" ? (findJson(value) ?? { value }).value : value;
}

/** The JSON in a model's text: all of it, else a fenced block, else the first embedded value. */
export function extractJsonValue(text: string): JsonValue {
	const found = findJson(text);
	if (!found) throw new SyntaxError("The text holds no JSON value.");
	return found.value;
}
