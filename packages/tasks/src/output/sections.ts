import type { JsonSchema } from "@piw/engine/internal";
import {
	isJsonObject,
	type JsonObject,
	type JsonValue,
	type Mended,
	mendJson,
} from "@piw/engine/internal";

export interface OutputRules {
	controlSchema?: JsonSchema;
	analysisRequired: boolean;
	refsRequired: boolean;
	minRefs: number;
	maxDigestChars: number;
	partialPaths: string[];
	checkQuotes?: boolean;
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
const TAG = /<\/?(control|analysis|refs)>/;
/** What follows an analysis when a whole second answer does. */
const STARTS_AGAIN =
	/^<\/analysis>(\s*<(control|analysis)>|\s*<refs>.*?<\/refs>)|<\/control>\s*<analysis>/s;
const ONCE = "Each section must appear exactly once, and no text outside them may have their tags.";
const DROPPED = "left out the text around the sections";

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

/** Splits off a JSON section that starts at `from`. A broken one is still cut at its tag, for a better message. */
function takeSection(text: string, name: string, from: number): { body: string; rest: string } {
	const [start, close] = [from + `<${name}>`.length, `</${name}>`];
	const exact = indexOutsideStrings(text, close, start);
	const end = exact >= 0 ? exact : text.indexOf(close, start);
	if (end >= 0) return { body: text.slice(start, end), rest: text.slice(end + close.length) };
	// Without its closing tag, it ends where the analysis or the answer does.
	const next = indexOutsideStrings(text, "<analysis>", start);
	return next < 0
		? { body: text.slice(start), rest: "" }
		: { body: text.slice(start, next), rest: text.slice(next) };
}

/** Splits an answer at its control, passing over early items and any mention of the tag in prose. */
function findControl(answer: string): { before: string; at: number } | undefined {
	const close = "</partial-control>";
	const opening = /<partial-control>(?=\s*[{`\\])|<control>(?=\s*(```\w*\s*)?\{)/g;
	// Once quotes do not pair up, each block would search the whole answer for its end.
	let quotesPair = true;
	let from = 0;
	for (let found = opening.exec(answer); found; found = opening.exec(answer)) {
		if (found[0] === "<control>")
			return { before: answer.slice(from, found.index), at: found.index };
		const exact: number = quotesPair ? indexOutsideStrings(answer, close, found.index) : -1;
		quotesPair = exact >= 0;
		const end = quotesPair ? exact : answer.indexOf(close, found.index);
		if (end < 0) break;
		from = opening.lastIndex = end + close.length;
	}
	const at = answer.indexOf("<control>", from);
	return at < 0 ? undefined : { before: answer.slice(from, at), at };
}

/** Text outside the sections is dropped, unless it has a tag that could start a second answer. */
function dropProse(...outside: string[]): string[] | string {
	if (outside.some((text) => TAG.test(text))) return ONCE;
	return outside.some((text) => text.trim() !== "") ? [DROPPED] : [];
}

function parseRefs(text: string, required: boolean): Mended<JsonValue[]> | string {
	const at = text.indexOf("<refs>");
	if (at < 0 && required)
		return "The answer has no <refs>…</refs> section. Use [] if there are none.";
	const { body, rest } = at < 0 ? { body: "[]", rest: text } : takeSection(text, "refs", at);
	const dropped = dropProse(text.slice(0, Math.max(at, 0)), rest);
	if (typeof dropped === "string") return dropped;
	const read = mendJson(body.trim() === "" && text.includes("</refs>") ? "[]" : body);
	if ("problem" in read) return `<refs> is not valid JSON: ${read.problem}`;
	if (!Array.isArray(read.value)) return "<refs> must hold a JSON array.";
	return { value: read.value, mended: [...dropped, ...read.mended] };
}

// The analysis is prose and may quote any tag, so it ends at the last closing tag after which the
// rest of the answer makes sense.
function parseTail(text: string, rules: OutputRules): Mended<Omit<Sections, "control">> | string {
	const [open, close] = ["<analysis>", "</analysis>"];
	const refsAt = text.indexOf("<refs>");
	const refsLead = refsAt >= 0 && refsAt < text.indexOf(open);
	const start = text.indexOf(
		open,
		refsLead ? text.length - takeSection(text, "refs", refsAt).rest.length : 0,
	);
	const withRefs = (analysis: string, outside: string): ReturnType<typeof parseTail> => {
		const refs = parseRefs(outside, rules.refsRequired);
		return typeof refs === "string" ? refs : { ...refs, value: { analysis, refs: refs.value } };
	};
	if (start < 0)
		return rules.analysisRequired ? "The answer has no <analysis> section." : withRefs("", text);
	const [before, body] = [text.slice(0, start), text.slice(start + open.length)];
	let problem: string | undefined;
	let end = body.lastIndexOf(close);
	for (let tries = 0; end >= 0 && tries < MAX_ENDINGS_TRIED; tries++) {
		const analysis = body.slice(0, end).trim();
		const tail = withRefs(analysis, before + body.slice(end + close.length));
		if (typeof tail !== "string") {
			const first = analysis.indexOf(close);
			const closesItself = first >= 0 && analysis.lastIndexOf(open, first) < 0;
			return closesItself &&
				analysis.includes(open, first) &&
				STARTS_AGAIN.test(analysis.slice(first))
				? ONCE
				: tail;
		}
		problem ??= tail;
		end = end === 0 ? -1 : body.lastIndexOf(close, end - 1);
	}
	const last = body.lastIndexOf("<refs>");
	if (problem || last < 0) return problem ?? "<analysis> is never closed with </analysis>.";
	const tail = withRefs(body.slice(0, last).trim(), before + body.slice(last));
	return typeof tail === "string"
		? tail
		: { ...tail, mended: [...tail.mended, "closed the analysis"] };
}

interface Parsed {
	sections?: Sections;
	/** Worded for the agent to repair. */
	problems: string[];
	mended: string[];
}

function parseAnswer(answer: string, rules: OutputRules): Parsed {
	const found = findControl(answer);
	const isBare =
		!found && !rules.analysisRequired && !rules.refsRequired && /^\s*[{`]/.test(answer);
	if (!found && !isBare) {
		const problem =
			answer.trim() === ""
				? "The reply had no visible text."
				: "The answer has no <control>…</control> section.";
		return { problems: [problem], mended: [] };
	}
	const { body, rest } = found
		? takeSection(answer, "control", found.at)
		: { body: answer, rest: "" };
	const { before = "" } = found ?? {};
	// An analysis may come first. A tag that a sentence only names is not closed.
	const early = before.includes("</analysis>") ? before : "";
	const read = mendJson(body);
	const tail = parseTail(early + rest, rules);
	const problems = [
		"problem" in read ? `<control> is not valid JSON: ${read.problem}` : [],
		"value" in read && !isJsonObject(read.value) ? "<control> must hold a JSON object." : [],
		typeof tail === "string" ? tail : [],
	].flat();
	if ("problem" in read || !isJsonObject(read.value) || typeof tail === "string")
		return { problems, mended: [] };
	const outside = isBare
		? ["took the whole reply as the control"]
		: before.trim() !== "" && !early
			? [DROPPED]
			: [];
	return {
		sections: { control: read.value, ...tail.value },
		problems,
		mended: [...new Set([...outside, ...read.mended, ...tail.mended])],
	};
}

/** Reads an agent's final answer, however it is wrapped, as long as it has only one reading. */
export function parseSections(answer: string, rules: OutputRules): Parsed {
	const whole = parseAnswer(answer, rules);
	// Where a server's template opens the reasoning, the reply has only its closing tag.
	const end = whole.sections ? -1 : answer.indexOf("</think>");
	const after = end < 0 ? whole : parseAnswer(answer.slice(end), rules);
	return after.sections ? after : whole;
}

export function formatSections({ control, analysis, refs }: Sections): string {
	return `<control>${JSON.stringify(control)}</control>\n<analysis>${analysis}</analysis>\n<refs>${JSON.stringify(refs)}</refs>`;
}
