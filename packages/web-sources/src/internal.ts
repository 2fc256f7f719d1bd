// What piw's own packages share, the public names included. It may change in any release.

export type { RunDocuments } from "./cache/records.ts";
export type { SourceCheck, SourceRead, Sources } from "./sources.ts";
export type { SearchOutcome, SearchProvider } from "./tools/search.ts";
export {
	createWebSources,
	WEB_TOOL_NAMES,
	type WebSources,
	type WebSourcesOptions,
} from "./web-sources.ts";
