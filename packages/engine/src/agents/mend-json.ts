import type { jsonrepair } from "jsonrepair";
import { messageOf } from "../model/errors.ts";
import type { JsonValue } from "../model/json.ts";

// The library's time grows with the product of the two.
const MAX_CHARS = 256 * 1024;
const MAX_TOKENS = 10_000;

const FENCED = /^```[a-z0-9]*(.*)```$/is;
const TOKEN =
	/"(?<double>(?:[^"\\]|\\.)*)"|'(?<single>(?:[^'\\]|\\.)*)'|“(?<curly>[^“”]*)”|\/\/[^\n]*|\/\*.*?\*\/|(?<key>[\w$]+(?=\s*:))|(?<other>[\w$.+-]+|[^\s,:])/gs;
const PYTHON = new Map([
	["True", "true"],
	["False", "false"],
	["None", "null"],
]);

/** A string's text. An escape that JSON lacks, such as `\d`, keeps its backslash. */
function decode(body: string): string {
	return body.replaceAll(/\\(u[0-9a-fA-F]{4}|["'\\/bfnrt])/g, (whole, code) =>
		code === "'" ? code : JSON.parse(`"${whole}"`),
	);
}

/** What a text says, whatever its punctuation: each key, value and bracket, in order. */
function contentOf(text: string): string[] {
	const content: string[] = [];
	for (const { groups = {} } of text.matchAll(TOKEN)) {
		const { double, single, curly, key, other } = groups;
		const string = double ?? single ?? curly ?? key;
		if (string !== undefined) content.push(`"${decode(string)}"`);
		else if (other !== undefined) content.push(PYTHON.get(other) ?? other);
		// After a mark that opens something with no end, the rest cannot be told apart.
		if (content.length > MAX_TOKENS || /^["'“/]/.test(other ?? "")) break;
	}
	return content;
}

/** The library also guesses: it closes what is open and fills in what is missing. That is refused. */
function repair(text: string): JsonValue | undefined {
	if (text.length > MAX_CHARS) return undefined;
	const before = contentOf(text);
	if (before.length > MAX_TOKENS) return undefined;
	// Required here, so that tidy answers never load it.
	const { createRequire } = process.getBuiltinModule("node:module");
	const library: { jsonrepair: typeof jsonrepair } = createRequire(import.meta.url)("jsonrepair");
	try {
		const repaired = library.jsonrepair(text);
		const isSame = JSON.stringify(before) === JSON.stringify(contentOf(repaired));
		return isSame ? JSON.parse(repaired) : undefined;
	} catch {
		return undefined;
	}
}

/**
 * Parses JSON that a model wrote. A code fence, commas, quote marks, comments, raw line breaks and
 * Python's literals are mended, and `mended` says so. No key, value or bracket is added or lost.
 */
export function mendJson(
	given: string,
): { value: JsonValue; mended: string[] } | { problem: string } {
	const fenced = FENCED.exec(given.trim())?.[1];
	const text = (fenced ?? given).trim();
	const mended = fenced === undefined ? [] : ["took the JSON out of a code fence"];
	try {
		return { value: JSON.parse(text), mended };
	} catch (error) {
		const value = /^[{[]/.test(text) ? repair(text) : undefined;
		if (value === undefined) return { problem: messageOf(error) };
		return { value, mended: [...mended, "put the JSON's punctuation right"] };
	}
}
