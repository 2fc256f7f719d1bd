// What piw's own packages share, the public names included. It may change in any release.

export { fractionParser } from "./fraction-parser.ts";
export { readLines } from "./lines.ts";
export { ndjsonParser } from "./ndjson-parser.ts";
export {
	type ParsedLine,
	parseUpdates,
	type ShellLine,
} from "./parse-updates.ts";
export { percentParser } from "./percent-parser.ts";
export type { LineParser, ProgressUpdate } from "./progress-parser.ts";
