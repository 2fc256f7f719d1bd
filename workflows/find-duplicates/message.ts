import { oneLine } from "../lib/one-line.ts";
import { type DuplicateSet, type Findings, wasteOf } from "./tally.ts";

const MAX_SETS = 10;
const MAX_PATHS = 3;
const MAX_PATH_CHARS = 200;
const UNITS = ["kB", "MB", "GB", "TB", "PB"];

const count = (value: number, one: string, many = `${one}s`): string =>
	`${value.toLocaleString("en-US")} ${value === 1 ? one : many}`;

export function formatBytes(bytes: number): string {
	if (bytes < 1000) return count(bytes, "byte");
	let value = bytes / 1000;
	let unit = 0;
	for (; value >= 999.95; unit++) value /= 1000;
	return `${value.toFixed(1)} ${UNITS[unit]}`;
}

function describeSet(set: DuplicateSet): string[] {
	const { bytesEach, copies, paths } = set;
	const shown = paths.slice(0, MAX_PATHS).map((path) => oneLine(path, MAX_PATH_CHARS));
	if (copies > shown.length) shown.push(`and ${count(copies - shown.length, "other")}`);
	return [
		`${formatBytes(wasteOf(set))} wasted by ${count(copies, "copy", "copies")} of ${formatBytes(bytesEach)}`,
		...shown.map((line) => `  ${line}`),
	];
}

export function headlineOf({ files, extraCopies, wastedBytes }: Findings): string {
	const among = `among ${count(files, "file")}`;
	if (extraCopies === 0) return `No duplicates ${among}`;
	const copies = count(extraCopies, "extra copy", "extra copies");
	return `Duplicates waste ${formatBytes(wastedBytes)}: ${copies} ${among}`;
}

export function describeFindings(findings: Findings): string {
	const { folder, hardLinks, sets, skipped, largest } = findings;
	const headline = `${headlineOf(findings)} in ${oneLine(folder, MAX_PATH_CHARS)}.`;
	const shown = largest.slice(0, MAX_SETS);
	const notes = [
		sets > shown.length && `Those are the largest of ${count(sets, "set")}.`,
		hardLinks > 0 && `Not counted, since they take no space: ${count(hardLinks, "hard link")}.`,
		skipped?.unreadable && `Could not read ${count(skipped.unreadable, "path")}.`,
		skipped?.changed && `${count(skipped.changed, "path")} changed or vanished meanwhile.`,
		sets > 0 && "Nothing was deleted.",
	];
	return [headline, shown.flatMap(describeSet).join("\n"), notes.filter(Boolean).join(" ")]
		.filter(Boolean)
		.join("\n\n");
}
