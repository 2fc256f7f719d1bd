import { checkOptions } from "@piw/updates-core";
import {
	type LineParser,
	type ProgressUpdate,
	progressParser,
	type Reading,
	type TrackOptions,
} from "./progress-parser.ts";

export type FractionParserOptions = TrackOptions & {
	/** Default: `bytes` for sizes such as `12MB/80MB`, else `items`. */
	unit?: string;
};

// Every repetition is bounded, so matching takes time in proportion to the line.
const NUMBER = String.raw`(?:\d{1,3}(?:[,\u00a0\u202f]\d{3}){1,5}|\d{1,18})(?:\.\d{1,9})?`;
const SIZE = "(?: ?(?:[kKMGT]i?)?B|[kKMGT])";
/** Not the tail of a word, path, date, version, address or time. */
const STARTS_ALONE = String.raw`(?<![\w/\\-]|\d[.,:]|(?<!\.\.)\.)`;
/** Nor the head of one. */
const ENDS_ALONE = String.raw`(?![\w/\\%]|[.-]\w|[,:]\d)`;
const FRACTION = new RegExp(
	`${STARTS_ALONE}(${NUMBER})(${SIZE})?(?:/| / {1,12}|/ {1,12}| of )(${NUMBER})(${SIZE})?${ENDS_ALONE}`,
	"g",
);
const MONTH_AND_DAY_THEN_TIME = /^[0-3]\d\/[0-3]\d \d\d:\d\d:\d\d/;
/** Five thousand in some countries and five in others. */
const AMBIGUOUS_TOTAL = /^[1-9]\d{0,2}\.\d{3}$/;
const RSYNC_FILES_LEFT = /\b(?:to-chk|ir-chk|to-check)=$/;

/**
 * Reads `420/1000` anywhere in a line. Of several fractions it takes the one beside a tqdm bar,
 * else the one with the largest total, which moves most often.
 * - It also reads `1,234 / 5,000`, `3 of 10`, `12MB/80MB`, `45.0M/2.50G` and rsync's `to-chk=1/4`.
 *   The unit defaults to items, bytes or files. `M` is a million unless it is written `MiB`.
 * - git's titles, such as "Receiving objects", become the phase.
 * - A count that reaches its total reads `completed`, even if it was rounded. A lower count reopens
 *   the track, so `completed` does not mean that the command is done.
 * - Dates, paths, versions and addresses are not fractions, though a bare `3/15` is taken for one.
 *   A total such as `5.000` is skipped, since countries read it differently.
 */
export function fractionParser(options: FractionParserOptions = {}): LineParser<ProgressUpdate> {
	checkOptions("fractionParser", options, ["key", "label", "unit"]);
	return progressParser(options, readFraction);
}

function readFraction(text: string): Reading | undefined {
	let best: Reading | undefined;
	for (const match of text.matchAll(FRACTION)) {
		const reading = toReading(match);
		if (!reading) continue;
		const before = text.slice(Math.max(0, match.index - 10), match.index);
		if (MONTH_AND_DAY_THEN_TIME.test(text.slice(match.index, match.index + 14))) continue;
		if (before.endsWith("| ") && text.startsWith(" [", match.index + match[0].length)) {
			return text.includes("B/s", match.index) ? { ...reading, unit: "bytes" } : reading;
		}
		if (RSYNC_FILES_LEFT.test(before)) {
			return { completed: reading.total - reading.completed, total: reading.total, unit: "files" };
		}
		if (!best || reading.total > best.total) best = reading;
	}
	return best;
}

function toReading(match: RegExpExecArray): Reading | undefined {
	const [, done = "", doneSize, all = "", allSize] = match;
	if (allSize === undefined && AMBIGUOUS_TOTAL.test(all)) return undefined;
	const isBytes = allSize?.endsWith("B") ?? false;
	// In `1.2/3.4 MB` the unit is for both numbers; in `512/3.4M` it is not.
	const completed = toNumber(done, doneSize ?? (isBytes ? allSize : undefined));
	const total = toNumber(all, allSize);
	if (total === 0 || completed > total) return undefined;
	return { completed, total, unit: isBytes ? "bytes" : "items" };
}

function toNumber(digits: string, size: string | undefined): number {
	const value = Number(digits.replace(/[^\d.]/g, ""));
	if (size === undefined) return value;
	const power = "KMGT".indexOf(size.trim().charAt(0).toUpperCase()) + 1;
	return Math.round(value * (size.includes("i") ? 1024 : 1000) ** power);
}
