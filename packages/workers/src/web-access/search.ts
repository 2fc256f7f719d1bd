import type { SearchOutcome, SearchProvider } from "@piw/web-sources/internal";
import type { ProviderReply, ProviderThread } from "./provider-thread.ts";

type Refusal = Extract<SearchOutcome, { code: string }>;

export const REFUSALS: Record<NonNullable<ProviderReply["refusal"]>, Refusal> = {
	disabled: {
		code: "missing_web_capability",
		message: "This tool is turned off in pi-web-access's web-search.json.",
	},
	offline: {
		code: "no_web_provider",
		message: "PI_OFFLINE is set, and pi-web-access's web-search.json names no search provider.",
	},
};

const NO_PROVIDER: Refusal = {
	code: "no_web_provider",
	message: "No search provider is set up. The user can name one in web-search.json.",
};

export function searchThrough(thread: ProviderThread): SearchProvider {
	return async (query, { numResults, signal }) => {
		const params = { queries: [query], numResults };
		const reply = await thread.call({ tool: "web_search", params }, signal);
		if (reply.refusal) return REFUSALS[reply.refusal];
		const answer = reply.stored.find(({ type }) => type === "search")?.queries?.[0];
		if (answer && !answer.error) return { hits: answer.results };
		const message = answer?.error ?? reply.text;
		return message.startsWith("No search provider")
			? NO_PROVIDER
			: { code: "search_failed", message };
	};
}
