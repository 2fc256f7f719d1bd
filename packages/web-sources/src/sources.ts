import { QuotableText, type QuoteMatch } from "@piw/kit";
import type { SourceCache } from "./cache/source-cache.ts";
import type { SourceFailure } from "./failure.ts";
import { LIMITS } from "./limits.ts";

/** On success, `url` is where the redirects ended. */
export type SourceCheck =
	| { status: "ok"; url: string; sourceRef: string; title: string }
	| (SourceFailure & { url: string });

export type SourceRead =
	| {
			status: "ok";
			sourceRef: string;
			url: string;
			title: string;
			text: string;
			/** The page goes on past `text`, so a quote that was not found may still be in it. */
			truncated: boolean;
			/** Present only when the quote that was asked for is in the text. */
			match?: QuoteMatch;
	  }
	| { status: "not_fetched"; code: "source_not_found"; message: string }
	| SourceFailure;

/** The run's sources, for code that checks an agent's evidence. No visible budget applies. */
export interface Sources {
	/** Fetches the URL unless the run already has. After `ok`, `read` has its text. */
	check(url: string, options?: { signal?: AbortSignal }): Promise<SourceCheck>;
	/** Reads from the cache alone. */
	read(refOrUrl: string, options?: { quote?: string }): Promise<SourceRead>;
}

export function createSources(cache: SourceCache): Sources {
	return {
		async check(url, { signal } = {}) {
			const outcome = await cache.fetch(url, signal);
			if ("failure" in outcome) return { ...outcome.failure, url };
			const { source } = outcome;
			return { status: "ok", url: source.url, sourceRef: source.sourceRef, title: source.title };
		},
		async read(refOrUrl, { quote } = {}) {
			const outcome = cache.find(refOrUrl.trim());
			if (!outcome) {
				const message = "This run has not fetched that source.";
				return { status: "not_fetched", code: "source_not_found", message };
			}
			if ("failure" in outcome) return outcome.failure;
			const match =
				quote &&
				quote.length <= LIMITS.quoteChars &&
				new QuotableText(outcome.source.text).find(quote);
			return { status: "ok", ...outcome.source, ...(match && { match }) };
		},
	};
}
