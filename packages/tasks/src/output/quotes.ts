import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type JsonObject, type JsonValue } from "@piw/engine";
import { type Commits, createEvidenceCheck, type Evidence } from "@piw/kit";
import { clip, untrustedText } from "../values/text.ts";

const MAX_SHOWN = 30;
const MAX_QUOTE_CHARS = 300;
const CITATION_FIELDS = new Set(["quote", "file", "line", "removed", "url", "sourceRef"]);

/** Where an agent's quotes are looked for. `sources` is the run's web pages. */
export type QuoteScope = Parameters<typeof createEvidenceCheck>[0];

/** Each object that has a `quote`, and a file or a page for it, with its path in the control. */
function* citationsIn(value: JsonValue, path: string): Generator<[string, Evidence]> {
	if (Array.isArray(value)) {
		for (const [index, item] of value.entries()) yield* citationsIn(item, `${path}[${index}]`);
	} else if (isJsonObject(value)) {
		const [quote, file, url, sourceRef] = [value.quote, value.file, value.url, value.sourceRef].map(
			(field) => (typeof field === "string" ? field : undefined),
		);
		if (quote !== undefined && (file ?? url ?? sourceRef) !== undefined) {
			const line = typeof value.line === "number" ? value.line : undefined;
			yield [path, { quote, file, url, sourceRef, line, removed: value.removed === true }];
		}
		for (const [key, field] of Object.entries(value)) yield* citationsIn(field, `${path}.${key}`);
	}
}

/** A review of commits reads those, and not the working tree. The kit's `collectDiff` names them. */
export function commitsIn(sources: readonly JsonObject[]): Commits {
	const { base, head } = sources.map(({ change }) => change).find(isJsonObject) ?? {};
	const commit = (id: JsonValue | undefined): string | undefined =>
		typeof id === "string" && /^[\da-f]{40,64}$/.test(id) ? id : undefined;
	return { base: commit(base), head: commit(head) };
}

/** Describes each quote of a control that is not in its source, with what is there instead. */
export async function findMisquotes(
	control: JsonObject,
	scope: QuoteScope,
	sources: readonly JsonObject[],
): Promise<string[]> {
	const check = createEvidenceCheck(scope, commitsIn(sources));
	const misquotes: string[] = [];
	for (const [path, citation] of citationsIn(control, "control")) {
		const { result, source, problem, nearest } = await check(citation);
		if (result !== "rejected") continue;
		const quote = JSON.stringify(clip(citation.quote, MAX_QUOTE_CHARS));
		const real = nearest ? ` The nearest text there is:\n${untrustedText(nearest)}` : "";
		misquotes.push(`${path} quotes ${quote} from ${clip(source, 500)}, but ${problem}.${real}`);
	}
	return misquotes;
}

export function misquotePrompt(misquotes: readonly string[]): string {
	const more = misquotes.length - MAX_SHOWN;
	return [
		"Some of your quotes were not found.",
		...misquotes.slice(0, MAX_SHOWN),
		...(more > 0 ? [`There are ${more} more. Check each of your other quotes too.`] : []),
		"Correct each from its source, and think again about what rests on it. Do not put an unrelated passage in its place. Keep every finding: one that you cannot back is reported as unconfirmed. Then send the whole answer again.",
	].join("\n\n");
}

/** How much of an entry lives on in another, from 0 to 1. */
function likeness(entry: JsonObject, other: JsonValue): number {
	if (!isJsonObject(other)) return 0;
	if (entry.id !== undefined) return Number(entry.id === other.id);
	const own = Object.keys(entry).filter((key) => !CITATION_FIELDS.has(key));
	const share = (keys: string[]): number =>
		keys.filter((key) => isDeepStrictEqual(entry[key], other[key])).length / keys.length;
	// Two findings can have one place, and a corrected finding has a new one.
	return share(own) >= 0.5 ? share(Object.keys(entry)) : 0;
}

/**
 * The corrected answer, with any entry of the first that it left out. A model that is told of a bad
 * quote may drop the finding, or send only the corrections. Bare citations are free to go.
 */
export function keepEntries(first: JsonObject, corrected: JsonObject): JsonObject {
	const kept = { ...corrected };
	for (const [key, list] of Object.entries(first)) {
		const later = corrected[key] ?? [];
		if (!Array.isArray(list) || !Array.isArray(later)) continue;
		const entries = list
			.filter(isJsonObject)
			.filter((entry) => Object.keys(entry).some((field) => !CITATION_FIELDS.has(field)));
		if (citationsIn(entries, "").next().done) continue;
		const pairs = entries
			.flatMap((entry) => later.map((other) => ({ entry, other, score: likeness(entry, other) })))
			.filter(({ score }) => score > 0)
			.sort((a, b) => b.score - a.score);
		const paired = new Set<JsonValue>();
		for (const { entry, other } of pairs) {
			if (!paired.has(entry) && !paired.has(other)) paired.add(entry).add(other);
		}
		kept[key] = [...later, ...entries.filter((entry) => !paired.has(entry))];
	}
	return kept;
}
