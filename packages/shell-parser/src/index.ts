export { type FractionParserOptions, fractionParser } from "./fraction-parser.ts";
export { type ReadLinesOptions, readLines } from "./lines.ts";
export { ndjsonParser } from "./ndjson-parser.ts";
export {
	type ParsedLine,
	type ParseUpdatesOptions,
	parseUpdates,
	type ShellLine,
} from "./parse-updates.ts";
export { percentParser } from "./percent-parser.ts";
export type { LineParser, ProgressUpdate, TrackOptions } from "./progress-parser.ts";
