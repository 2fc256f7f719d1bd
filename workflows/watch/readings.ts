import { stripVTControlCharacters } from "node:util";
import { fractionParser, ndjsonParser, type ProgressData, percentParser } from "@piw/engine";
import type { WatchInput } from "./input.ts";

/** From the most telling to the least. */
const FORMATS = ["ndjson", "fraction", "percent"] as const;
const MAX_LINE_CHARS = 65_536;

export type Format = (typeof FORMATS)[number];
export type Reading = { key: string; data: ProgressData };

/** Matches a line as it looks on a screen, whatever its colours and its spelling of accents. */
export function contains(text: string): (line: string) => boolean {
	const wanted = text.normalize("NFKC");
	return (line) => stripVTControlCharacters(line).normalize("NFKC").includes(wanted);
}

/** Newest first. */
function wantedLines(lines: string[], progressText: string | undefined): string[] {
	const isWanted = progressText ? contains(progressText) : () => true;
	return lines.filter((line) => line.length <= MAX_LINE_CHARS && isWanted(line)).reverse();
}

/** The amount that opens rsync's line, as in `1,343,488  44%  1.20MB/s`. */
const RSYNC_BYTES = /^ {0,20}([\d,.]{1,30}[KMGTP]?) {1,4}\d{1,3}% {1,12}[\d,.]{1,12}\w?B\/s/;

/** What moves between two steps of a count, such as during one large file. */
export type FineReading = { bytes: string } | { percent: number };

export function readFine(lines: string[], { progressText }: WatchInput): FineReading | undefined {
	const parse = percentParser();
	for (const text of wantedLines(lines, progressText)) {
		const bytes = RSYNC_BYTES.exec(text)?.[1];
		if (bytes) return { bytes };
		const percent = parseOrSkip(() => parse({ stream: "stdout", text }))?.data.completed;
		if (percent !== undefined) return { percent };
	}
	return undefined;
}

/**
 * The latest reading of each track in these lines. `auto` never falls back from the `known` format
 * to a poorer one, so a stray "GPU 97%" cannot displace "step 420/1000".
 */
export function readProgress(
	lines: string[],
	{ parser, progressText, unit }: WatchInput,
	known: Format = "percent",
): { format: Format; readings: Reading[] } | undefined {
	const newestFirst = wantedLines(lines, progressText);
	const parsers = {
		ndjson: ndjsonParser(),
		fraction: fractionParser({ unit }),
		percent: percentParser(),
	};
	for (const format of parser === "auto"
		? FORMATS.slice(0, FORMATS.indexOf(known) + 1)
		: [parser]) {
		const readings = new Map<string, Reading>();
		for (const text of newestFirst) {
			const update = parseOrSkip(() => parsers[format]({ stream: "stdout", text }));
			if (update?.type !== "progress" || readings.has(update.key)) continue;
			readings.set(update.key, { key: update.key, data: update.data as ProgressData });
			if (format !== "ndjson") break;
		}
		if (readings.size > 0) return { format, readings: [...readings.values()] };
	}
	return undefined;
}

/** A log that others write holds broken lines, and they must not end the watch. */
function parseOrSkip<T>(parse: () => T): T | undefined {
	try {
		return parse();
	} catch {
		return undefined;
	}
}
