import { setImmediate } from "node:timers/promises";
import type { AgentTool } from "@piw/engine/internal";
import { QuotableText, type Span } from "@piw/kit";
import * as v from "valibot";
import type { SourceCache } from "../cache/source-cache.ts";
import { clip } from "../clip.ts";
import { LIMITS } from "../limits.ts";
import { findTerms, type TermsMatch, termsOf } from "../terms.ts";
import type { VisibleBudget } from "./budget.ts";
import { batchOf, checkBatch, defineTool, isFilled, type Reply, text } from "./define-tool.ts";
import { NEXT_AFTER } from "./fetch-source.ts";

const Quote = text(LIMITS.quoteChars);

const Read = v.object({
	query: v.optional(Quote),
	exact: v.optional(Quote),
	exactText: v.optional(Quote),
	text: v.optional(Quote),
	claim: v.optional(Quote),
	terms: batchOf(text(200)),
	maxChars: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
});

type Read = v.InferOutput<typeof Read>;

const DEFINITION = {
	name: "workflow_web_source_read",
	description:
		"Read short passages of a fetched source. Give query if you know its exact words, or else claim and a few distinctive terms. Pass several in queries or reads.",
	input: v.object({
		sourceRef: v.string(),
		...Read.entries,
		queries: batchOf(Quote),
		exactTexts: batchOf(Quote),
		reads: batchOf(Read),
	}),
	unlisted: ["exact", "exactText", "exactTexts", "text"],
};

const CONTEXT_CHARS = 200;

const NEXT = {
	not_found:
		"This is not in the source, so do not quote it. Try fewer words, or claim with a few distinctive terms.",
	candidate:
		"This passage only shares terms with what you gave. Judge it, and quote its own words, not yours.",
	truncated:
		"The passage was cut by maxChars or by this task's budget. Use smaller queries, or leave the rest to a fresh task.",
	budget_exhausted:
		"This task has no visible budget left, even for smaller queries. Finish with what you have read, and say what a fresh task should check.",
};

/**
 * Gives `quote`, `startOffset`, `endOffset`, `matchType` and a status, or `results` for a batch.
 * - `ok`: the words are there, `exact` or `normalized`.
 * - `candidate`: the passage with the most terms, with `matchedTerms`, `missingTerms` and
 *   `coverageRatio`. It proves nothing.
 * - `truncated`: `maxChars` or the budget cut the passage.
 * - `budget_exhausted`: there is a match, but the task may see no more text.
 * - `not_found`: the source has neither the words nor the terms.
 *
 * It also takes `exact`, `exactText`, `exactTexts` and `text`, which the model is not shown. They
 * match only the words themselves.
 */
export function sourceReadTool(budget: VisibleBudget, cache: SourceCache): AgentTool {
	return defineTool(DEFINITION, async (input, signal) => {
		const { sourceRef, queries = [], exactTexts = [], reads = [], ...single } = input;
		const batch: Read[] = [
			...reads,
			...queries.filter(isFilled).map((query) => ({ query })),
			...exactTexts.filter(isFilled).map((exact) => ({ exact })),
		];
		const asked = isEmpty(single) ? batch : [...batch, single];
		const refusal = checkBatch(
			asked.some(isEmpty) ? 0 : asked.length,
			"query, or claim and terms, for each passage",
		);
		if (refusal) return refusal;

		const outcome = cache.find(sourceRef.trim());
		if (!outcome || ("failure" in outcome && outcome.failure.code === "invalid_url")) {
			return {
				status: "error",
				code: "source_not_found",
				message: "This run has no source with that sourceRef.",
				next: "Fetch the URL with workflow_web_fetch_source, and use the sourceRef that it returns.",
			};
		}
		if ("failure" in outcome) {
			return { ...outcome.failure, next: NEXT_AFTER[outcome.failure.status] };
		}

		const { source } = outcome;
		const page = new QuotableText(source.text);
		const results: Reply[] = [];
		for (const read of asked) {
			// Searching a long page takes a while, and the host's interface shares this thread.
			await setImmediate(undefined, { signal });
			results.push(readPassage(source.text, page, read, read.maxChars ?? single.maxChars, budget));
		}
		const about = { sourceRef: source.sourceRef, url: source.url };
		const [only] = results;
		if (only && batch.length === 0) return { ...about, ...only, budget: budget.report() };
		return {
			status: results.every((each) => each.status === only?.status) ? `${only?.status}` : "partial",
			...about,
			results: results.map((result, index) => ({ index, ...result })),
			budget: budget.report(),
		};
	});
}

function quoteOf(read: Read): string | undefined {
	return [read.query, read.exact, read.exactText, read.text].find(isFilled);
}

function isEmpty(read: Read): boolean {
	return !(quoteOf(read) || isFilled(read.claim) || read.terms?.some(isFilled));
}

/** A query is often some keywords, or a quote that is slightly off. Either would cost another turn. */
function findNearest(page: QuotableText, query = ""): TermsMatch | undefined {
	const match = findTerms(page, termsOf(query));
	return match && match.coverageRatio > 0.5 ? match : undefined;
}

function readPassage(
	source: string,
	page: QuotableText,
	read: Read,
	maxChars: number | undefined,
	budget: VisibleBudget,
): Reply {
	const given = read.terms?.filter(isFilled) ?? [];
	const terms = given.length > 0 ? given : termsOf(read.claim ?? "");
	const match =
		page.find(quoteOf(read) ?? "") ??
		(terms.length > 0 ? findTerms(page, terms) : findNearest(page, read.query));
	if (!match) {
		const coverage = terms.length > 0 && {
			matchedTerms: [],
			missingTerms: terms,
			coverageRatio: 0,
		};
		return { status: "not_found", ...coverage, next: NEXT.not_found };
	}

	const { startOffset: _start, endOffset: _end, ...kind } = match;
	const found = { ...kind, candidateOnly: match.matchType === "terms" };
	if (budget.remaining === 0) {
		return { status: "budget_exhausted", ...found, next: NEXT.budget_exhausted };
	}

	const limit = Math.min(maxChars ?? LIMITS.readChars, LIMITS.readChars);
	const window = withContext(source, match);
	const fits = window.endOffset - window.startOffset <= Math.min(limit, budget.remaining);
	const startOffset = fits ? window.startOffset : match.startOffset;
	const quote = budget.spend(clip(source.slice(startOffset, window.endOffset), limit));
	const passage = { ...found, quote, startOffset, endOffset: startOffset + quote.length };
	if (!fits) {
		const next = found.candidateOnly ? `${NEXT.candidate} ${NEXT.truncated}` : NEXT.truncated;
		return { status: "truncated", ...passage, next };
	}
	if (found.candidateOnly) return { status: "candidate", ...passage, next: NEXT.candidate };
	return { status: "ok", ...passage };
}

/** Widens a match by whole words, within the size of one read. */
function withContext(source: string, { startOffset, endOffset }: Span): Span {
	const spare = Math.floor((LIMITS.readChars - (endOffset - startOffset)) / 2);
	const reach = Math.max(0, Math.min(CONTEXT_CHARS, spare));
	let before = source.slice(Math.max(0, startOffset - reach), startOffset);
	let after = clip(source.slice(endOffset, endOffset + reach + 1), reach);
	if (startOffset > reach) before = before.replace(/^(\S*\s+|[\udc00-\udfff])/, "");
	if (endOffset + reach < source.length) after = after.replace(/\s+\S*$/, "");
	return { startOffset: startOffset - before.length, endOffset: endOffset + after.length };
}
