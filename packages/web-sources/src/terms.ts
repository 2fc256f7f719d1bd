import type { QuotableText, Span } from "@piw/kit";

export interface TermsMatch extends Span {
	matchType: "terms";
	matchedTerms: string[];
	missingTerms: string[];
	coverageRatio: number;
}

/** Terms further apart than this are not about the same thing. */
const TERM_SPAN_CHARS = 600;
const MAX_HITS_PER_TERM = 20_000;

/** Finds the passage that holds the most terms: the shortest, and then the first. */
export function findTerms(text: QuotableText, wanted: string[]): TermsMatch | undefined {
	const terms = [...new Set(wanted)];
	const hits = terms
		.flatMap((term) =>
			text
				.mentionsOf(term)
				.take(MAX_HITS_PER_TERM)
				.map((span) => ({ term, ...span }))
				.toArray(),
		)
		.sort((a, b) => a.startOffset - b.startOffset);
	const latest = new Map<string, Span>();
	let best: (Span & { found: string[] }) | undefined;
	for (const hit of hits) {
		latest.set(hit.term, hit);
		let { startOffset, endOffset } = hit;
		for (const [term, span] of latest) {
			if (hit.startOffset - span.startOffset > TERM_SPAN_CHARS) latest.delete(term);
			else {
				startOffset = Math.min(startOffset, span.startOffset);
				endOffset = Math.max(endOffset, span.endOffset);
			}
		}
		const gain = latest.size - (best?.found.length ?? 0);
		const shorter = best && endOffset - startOffset < best.endOffset - best.startOffset;
		if (gain > 0 || (gain === 0 && shorter)) {
			best = { startOffset, endOffset, found: [...latest.keys()] };
		}
	}
	if (!best) return undefined;
	const { found, ...span } = best;
	return {
		matchType: "terms",
		...span,
		matchedTerms: terms.filter((term) => found.includes(term)),
		missingTerms: terms.filter((term) => !found.includes(term)),
		coverageRatio: Math.round((100 * found.length) / terms.length) / 100,
	};
}

/** Picks a claim's numbers and longest words, which tend to be its rarest. */
export function termsOf(claim: string): string[] {
	const words = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(claim)]
		.filter(({ isWordLike }) => isWordLike)
		.map(({ segment }) => segment.toLowerCase())
		.filter((word) => !/^[a-z]{1,3}$/.test(word));
	const weight = (word: string): number => (/\d/.test(word) ? 100 : word.length);
	return [...new Set(words)].sort((a, b) => weight(b) - weight(a)).slice(0, 8);
}
