// Through the other entry, so that a project that emits declarations can name every type in these.

export {
	fractionParser,
	ndjsonParser,
	parseUpdates,
	percentParser,
	readLines,
} from "./internal.ts";
