import { checkOptions } from "@piw/updates-core";
import {
	type LineParser,
	type ProgressUpdate,
	progressParser,
	type Reading,
	type TrackOptions,
} from "./progress-parser.ts";

/** Not part of a longer or signed number, of a word, or of a URL's `%20`. */
const PERCENT =
	/(?<![\w/%+-]|\d[.,]|(?<!\.\.)\.)(\d{1,3}(?:\.\d{1,18}|,\d{1,2})?)[ \u00a0]?%(?!\w)/g;
/** curl's table has no percent signs: three pairs of share and size, two speeds, then times. */
const CURL_ROW =
	/^ {0,2}(\d{1,3}) +[\d.]+[kMGTP]? +(\d{1,3}) +[\d.]+[kMGTP]? +(\d{1,3})(?: +[\d.]+[kMGTP]?){3} +(?:--:--|\d+:\d\d|\d+[dh] )/;

/**
 * Reads the first percentage in a line, or a row of curl's progress table, as a count out of 100.
 * Give rsync `--info=progress2`, or its percentage starts again with each file.
 */
export function percentParser(options: TrackOptions = {}): LineParser<ProgressUpdate> {
	checkOptions("percentParser", options, ["key", "label"]);
	return progressParser(options, readPercent);
}

function readPercent(text: string): Reading | undefined {
	const row = CURL_ROW.exec(text);
	if (row) {
		const [overall, received, sent] = [Number(row[1]), Number(row[2]), Number(row[3])];
		// When curl does not know the size, it shows 100 overall and 0 in both directions.
		return overall === 100 && received + sent === 0 ? undefined : toReading(overall);
	}
	for (const [, digits = ""] of text.matchAll(PERCENT)) {
		const reading = toReading(Number(digits.replace(",", ".")));
		if (reading) return reading;
	}
	return undefined;
}

function toReading(percent: number): Reading | undefined {
	return percent <= 100 ? { completed: percent, total: 100, unit: "%" } : undefined;
}
