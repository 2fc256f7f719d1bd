export type { RunDocuments } from "./cache/records.ts";
export type { SourceFailure } from "./failure.ts";
export type { QuoteMatch } from "./match.ts";
export type { SourceCheck, SourceRead, Sources } from "./sources.ts";
export type { SearchHit, SearchOutcome, SearchProvider } from "./tools/search.ts";
export {
	createWebSources,
	WEB_TOOL_NAMES,
	type WebSources,
	type WebSourcesOptions,
} from "./web-sources.ts";
