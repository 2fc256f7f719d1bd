import type { AgentTool } from "@piw/engine/internal";
import pLimit from "p-limit";
import * as v from "valibot";
import { oneLine } from "../clip.ts";
import { parseSourceUrl } from "../fetch/source-url.ts";
import { LIMITS } from "../limits.ts";
import { listingShare, type VisibleBudget } from "./budget.ts";
import { batchOf, checkBatch, defineTool, isFilled, REPORT_BLOCKED, text } from "./define-tool.ts";

export interface SearchHit {
	url: string;
	title: string;
	snippet: string;
}

export type SearchOutcome =
	| { hits: SearchHit[] }
	| { code: "no_web_provider" | "missing_web_capability" | "search_failed"; message: string };

/** Runs one query. A rejection counts as `search_failed`. */
export type SearchProvider = (
	query: string,
	options: { numResults: number; signal?: AbortSignal },
) => Promise<SearchOutcome>;

const DEFINITION = {
	name: "workflow_web_search",
	description:
		"Search the web for candidate sources. A snippet is a lead, never evidence: fetch a page before you cite it.",
	input: v.object({
		query: v.optional(text(1_000)),
		queries: batchOf(text(1_000)),
		numResults: v.optional(
			v.pipe(
				v.number(),
				v.integer(),
				v.minValue(1),
				v.maxValue(20),
				v.description("For each query. Default 5."),
			),
		),
	}),
};

const CONCURRENT_QUERIES = 3;

const noProvider: SearchProvider = async () => ({
	code: "no_web_provider",
	message: "This run has no search provider.",
});

/**
 * Gives `candidates`, each `{url, title, snippet, domain}`, and `failures` if only some queries
 * worked. When the search cannot run, the status is `blocked` and the code is `no_web_provider`,
 * `missing_web_capability` or `search_failed`.
 */
export function searchTool(budget: VisibleBudget, search = noProvider): AgentTool {
	return defineTool(DEFINITION, async ({ query, queries = [], numResults = 5 }, signal) => {
		const asked = [...new Set([query, ...queries].filter(isFilled))];
		const refusal = checkBatch(asked.length, "query or queries");
		if (refusal) return refusal;

		const outcomes = await pLimit(CONCURRENT_QUERIES).map(asked, async (query) => {
			signal?.throwIfAborted();
			return { query, ...(await search(query, { numResults, signal }).catch(searchFailed)) };
		});
		signal?.throwIfAborted();
		const failures = outcomes
			.filter((outcome) => "code" in outcome)
			.map((failure) => ({ ...failure, message: oneLine(failure.message, 400) }));
		const [first] = failures;
		if (first && failures.length === asked.length) {
			const { code, message } = first;
			return { status: "blocked", code, message, candidates: [], next: REPORT_BLOCKED };
		}

		const hits = outcomes.flatMap((each) => ("hits" in each ? each.hits.slice(0, numResults) : []));
		const candidates = candidatesOf(hits, budget);
		return {
			status: first ? "partial" : "ok",
			candidates,
			...(first && { failures }),
			budget: budget.report(),
			next:
				candidates.length > 0
					? "Pass the promising URLs to workflow_web_fetch_source in one call."
					: "Nothing was found. Try other words.",
		};
	});
}

function searchFailed(error: unknown): SearchOutcome {
	return { code: "search_failed", message: error instanceof Error ? error.message : String(error) };
}

function candidatesOf(hits: SearchHit[], budget: VisibleBudget): object[] {
	const byUrl = new Map<string, SearchHit & { domain: string }>();
	for (const hit of hits) {
		const url = parseSourceUrl(hit.url);
		if (url instanceof URL && !byUrl.has(url.href)) {
			byUrl.set(url.href, { ...hit, domain: url.hostname });
		}
	}
	const share = listingShare(byUrl.size, LIMITS.snippetChars);
	return [...byUrl].map(([url, { title, snippet, domain }]) => ({
		url,
		title: oneLine(title, LIMITS.titleChars),
		snippet: budget.spend(oneLine(snippet, share)),
		domain,
	}));
}
