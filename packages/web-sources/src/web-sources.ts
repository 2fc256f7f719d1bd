import { lookup } from "node:dns/promises";
import type { AgentTool } from "@piw/engine/internal";
import { createRecords, type RunDocuments } from "./cache/records.ts";
import { createSourceCache } from "./cache/source-cache.ts";
import { createAddressPolicy } from "./fetch/address-policy.ts";
import { createHostResolver, type HostLookup } from "./fetch/resolve-host.ts";
import { LIMITS } from "./limits.ts";
import { createSources, type Sources } from "./sources.ts";
import { VisibleBudget } from "./tools/budget.ts";
import { fetchSourceTool } from "./tools/fetch-source.ts";
import { type SearchProvider, searchTool } from "./tools/search.ts";
import { sourceReadTool } from "./tools/source-read.ts";

export const WEB_TOOL_NAMES: readonly string[] = [
	"workflow_web_search",
	"workflow_web_fetch_source",
	"workflow_web_source_read",
];

export interface WebSourcesOptions {
	documents: RunDocuments;
	/** Private hosts that may be fetched: `wiki.corp`, `localhost:8080` or `10.1.0.0/16`. */
	allowPrivateHosts?: readonly string[];
	/** Without one, the search tool answers `no_web_provider`. */
	search?: SearchProvider;
	/** Takes the place of the system's DNS. Its answers pass through the same guard. */
	lookup?: HostLookup;
	/** Where `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` are read. The default is `process.env`. */
	env?: NodeJS.ProcessEnv;
	/** The time that one fetch may take, redirects included. The default is 30 seconds. */
	timeoutMs?: number;
}

export interface WebSources {
	/** The three tools for one task, which share a fresh visible budget. */
	tools(): AgentTool[];
	readonly sources: Sources;
	/** Aborts the fetches under way. Nothing is stored after it resolves. */
	close(): Promise<void>;
}

const systemLookup: HostLookup = async (hostname) =>
	(await lookup(hostname, { all: true })).map(({ address }) => address);

/** Make one for each run: all its tasks then share one cache. */
export function createWebSources(options: WebSourcesOptions): WebSources {
	const policy = createAddressPolicy(options.allowPrivateHosts ?? []);
	const cache = createSourceCache(
		createRecords(options.documents),
		{
			resolveHost: createHostResolver(policy, options.lookup ?? systemLookup),
			env: options.env ?? process.env,
		},
		options.timeoutMs ?? LIMITS.fetchMs,
	);
	return {
		tools() {
			const budget = new VisibleBudget();
			return [
				searchTool(budget, options.search),
				fetchSourceTool(budget, cache),
				sourceReadTool(budget, cache),
			].map((tool) => budget.carriedBy(tool));
		},
		sources: createSources(cache),
		close: cache.close,
	};
}
