import { isJsonObject, type JsonObject, type JsonValue, messageOf } from "@piw/engine";
import type { ControlSchema } from "./schema.ts";

export interface OutputRules {
	controlSchema?: ControlSchema;
	analysisRequired: boolean;
	refsRequired: boolean;
	minRefs: number;
	maxDigestChars: number;
	partialPaths: string[];
}

export const DEFAULT_OUTPUT: OutputRules = {
	analysisRequired: true,
	refsRequired: true,
	minRefs: 0,
	maxDigestChars: 1000,
	partialPaths: [],
};

export type Sections = { control: JsonObject; analysis: string; refs: JsonValue[] };

const MAX_ENDINGS_TRIED = 50;

/** The index of `tag` at or after `from`, passing over JSON strings. -1 when there is none. */
function indexOutsideStrings(text: string, tag: string, from: number): number {
	let inString = false;
	for (let at = from; at < text.length; at++) {
		const char = text[at];
		if (inString && char === "\\") at++;
		else if (char === '"') inString = !inString;
		else if (!inString && char === "<" && text.startsWith(tag, at)) return at;
	}
	return -1;
}

/** Splits off a leading JSON section. A broken one is still cut at its tag, for a better message. */
function takeSection(text: string, name: string): { body: string; rest: string } | undefined {
	const [open, close] = [`<${name}>`, `</${name}>`];
	if (!text.startsWith(open)) return undefined;
	const exact = indexOutsideStrings(text, close, open.length);
	const end = exact >= 0 ? exact : text.indexOf(close);
	if (end < 0) return undefined;
	return { body: text.slice(open.length, end), rest: text.slice(end + close.length).trimStart() };
}

/** Passes over leading `<partial-control>` blocks, broken ones too. */
function afterEarlyItems(answer: string): string {
	const close = "</partial-control>";
	let text = answer;
	// Once quotes do not pair up, each block would search the whole answer for its end.
	let quotesPair = true;
	while (text.startsWith("<partial-control>")) {
		const exact: number = quotesPair ? indexOutsideStrings(text, close, 0) : -1;
		quotesPair = exact >= 0;
		const end = quotesPair ? exact : text.indexOf(close);
		if (end < 0) break;
		text = text.slice(end + close.length).trimStart();
	}
	return text;
}

function parseRefs(text: string, required: boolean): JsonValue[] | string {
	if (text === "" && !required) return [];
	const section = takeSection(text, "refs");
	if (!section)
		return "<refs>…</refs> must come next, with nothing before it. Use [] if there are none.";
	if (section.rest !== "") return "Nothing may follow </refs>.";
	try {
		const refs = JSON.parse(section.body);
		return Array.isArray(refs) ? refs : "<refs> must hold a JSON array.";
	} catch (error) {
		return `<refs> is not valid JSON: ${messageOf(error)}`;
	}
}

// The analysis is prose and may quote any tag, so it ends at the last closing tag after which the
// rest of the answer makes sense.
function parseTail(text: string, rules: OutputRules): Omit<Sections, "control"> | string {
	const [open, close] = ["<analysis>", "</analysis>"];
	if (!text.startsWith(open)) {
		if (rules.analysisRequired) return "<analysis> must follow </control>, with nothing between.";
		const refs = parseRefs(text, rules.refsRequired);
		return typeof refs === "string" ? refs : { analysis: "", refs };
	}
	let problem: string | undefined;
	let end = text.lastIndexOf(close);
	for (let tries = 0; end > 0 && tries < MAX_ENDINGS_TRIED; tries++) {
		const refs = parseRefs(text.slice(end + close.length).trimStart(), rules.refsRequired);
		if (typeof refs !== "string") {
			const analysis = text.slice(open.length, end).trim();
			const first = analysis.indexOf(close);
			const closesItself = first >= 0 && analysis.lastIndexOf(open, first) < 0;
			const startsAgain = /^<\/analysis>\s*(<refs>.*?<\/refs>\s*)?<(control|analysis)>/s;
			const repeats = closesItself && startsAgain.test(analysis.slice(first));
			return repeats ? "Each section must appear exactly once." : { analysis, refs };
		}
		problem ??= refs;
		end = text.lastIndexOf(close, end - 1);
	}
	return problem ?? "<analysis> is never closed with </analysis>.";
}

/** Reads an agent's final answer. `problems` are worded for the agent to repair. */
export function parseSections(
	answer: string,
	rules: OutputRules,
): { sections?: Sections; problems: string[] } {
	const problems: string[] = [];
	const text = afterEarlyItems(answer.trim());
	const start = text.indexOf("<control>");
	if (start > 0) problems.push("Nothing may come before <control>: no prose and no code fence.");
	const section = start < 0 ? undefined : takeSection(text.slice(start), "control");
	if (!section) return { problems: ["The answer has no complete <control>…</control> section."] };

	let control: JsonValue = null;
	try {
		control = JSON.parse(section.body);
		if (!isJsonObject(control)) problems.push("<control> must hold a JSON object.");
	} catch (error) {
		problems.push(`<control> is not valid JSON: ${messageOf(error)}`);
	}
	const tail = parseTail(section.rest, rules);
	if (typeof tail === "string") return { problems: [...problems, tail] };
	return { sections: isJsonObject(control) ? { control, ...tail } : undefined, problems };
}

export function formatSections({ control, analysis, refs }: Sections): string {
	return `<control>${JSON.stringify(control)}</control>\n<analysis>${analysis}</analysis>\n<refs>${JSON.stringify(refs)}</refs>`;
}
