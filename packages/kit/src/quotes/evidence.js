import { createCitationCheck } from "./citations.js";
import { QuotableText } from "./quotable-text.js";

/**
 * @typedef {{quote: string, url?: string, sourceRef?: string, file?: string, line?: number, removed?: boolean}} Evidence
 *
 * @typedef {object} Checked
 * @property {"confirmed" | "rejected" | "blocked"} result `blocked`: nobody can tell from here.
 * @property {string} source A URL, or a file and a line.
 * @property {string} quote
 * @property {string} [problem]
 * @property {string} [nearest] What the source has that is most like a quote that was not found.
 * @property {boolean} [isPage]
 * @property {boolean} [joinFailed] Its `sourceRef` is not that of its page.
 *
 * @typedef {{status: string, code?: string, url?: string, sourceRef?: string, text?: string, truncated?: boolean, match?: {startOffset: number, endOffset: number}}} Page
 * @typedef {object} Pages The run's web pages.
 * @property {(url: string, options: {signal: AbortSignal}) => Promise<Page>} check
 * @property {(refOrUrl: string, options?: {quote: string}) => Promise<Page>} read
 */

/** A shorter quote would be found on any page. */
const MIN_QUOTE_CHARS = 12;
const MAX_PASSAGE_CHARS = 1200;
const CONTEXT_CHARS = 100;

/**
 * @param {string} text
 * @param {string} quote
 */
function nearestPassage(text, quote) {
	const span = new QuotableText(text).nearest(quote);
	if (!span) return undefined;
	const start = Math.max(0, span.startOffset - CONTEXT_CHARS);
	const end = Math.min(span.endOffset + CONTEXT_CHARS, start + MAX_PASSAGE_CHARS);
	return text.slice(start, end).toWellFormed();
}

/**
 * @param {Pages} pages
 * @param {Evidence} evidence
 * @param {AbortSignal} signal
 * @returns {Promise<Omit<Checked, "quote"> & {quote?: string}>}
 */
async function checkPage(pages, { url, sourceRef = "", quote }, signal) {
	const named = sourceRef ? await pages.read(sourceRef) : undefined;
	const source = url || (named?.status === "ok" && named.url);
	if (!source) {
		return {
			result: "rejected",
			source: sourceRef,
			problem: "no page has this sourceRef",
			joinFailed: true,
		};
	}
	const reached = await pages.check(source, { signal });
	const page = reached.status === "ok" ? await pages.read(source, { quote }) : reached;
	const joinFailed = named && (named.status !== "ok" || named.sourceRef !== page.sourceRef);
	const base = { source, isPage: true, ...(joinFailed && { joinFailed }) };
	if (page.status === "missing")
		return { ...base, result: "rejected", problem: "the page does not exist" };
	if (page.status !== "ok") {
		return { ...base, result: "blocked", problem: `the page could not be read (${page.code})` };
	}
	const { match, text = "" } = page;
	if (match) {
		const own = text.slice(match.startOffset, match.endOffset);
		if (own.length < MIN_QUOTE_CHARS) {
			return { ...base, result: "rejected", problem: "the quote is too short to show anything" };
		}
		// The page's own words, with whatever an ellipsis left out.
		return { ...base, source: page.url ?? source, result: "confirmed", quote: own };
	}
	if (page.truncated) {
		const problem = "the quote is not in the part of the page that was kept";
		return { ...base, result: "blocked", problem };
	}
	const nearest = nearestPassage(text, quote);
	return { ...base, result: "rejected", problem: "the quote is not on the page", nearest };
}

/**
 * Returns a function that looks for a quote in the page or the file that it is said to come from.
 * @param {import("./project-files.js").Project & {signal: AbortSignal, sources?: Pages}} context
 * @param {import("./citations.js").Commits} [commits]
 * @returns {(evidence: Evidence) => Promise<Checked>}
 */
export function createEvidenceCheck(context, commits) {
	const checkFile = createCitationCheck(context, commits);
	return async (evidence) => {
		const { url, sourceRef, file, line = 0, quote, removed } = evidence;
		// Models fill the fields that they do not need with "n/a", or repeat the file in them.
		const isFile = file && !/^\s*https?:/i.test(url ?? "") && !sourceRef?.startsWith("wsrc_");
		const address = !isFile && (url || sourceRef);
		if (address) {
			if (context.sources && !context.dryRun) {
				return { quote, ...(await checkPage(context.sources, evidence, context.signal)) };
			}
			const problem = context.dryRun ? "a dry run fetches nothing" : "this run cannot fetch pages";
			return { result: "blocked", source: address, quote, problem };
		}
		if (!file)
			return { result: "rejected", source: "nothing", quote, problem: "it names no source" };
		const { problem, nearest, ...place } = await checkFile({ file, line, quote, removed });
		return {
			result: problem ? "rejected" : "confirmed",
			source: `${place.file}:${place.line}`,
			quote: place.quote,
			problem,
			nearest,
		};
	};
}
