export interface Span {
	startOffset: number;
	endOffset: number;
}

export interface QuoteMatch extends Span {
	matchType: "exact" | "normalized";
}

export interface TermsMatch extends Span {
	matchType: "terms";
	matchedTerms: string[];
	missingTerms: string[];
	coverageRatio: number;
}

/** Terms further apart than this are not about the same thing. */
const TERM_SPAN_CHARS = 600;
const MAX_HITS_PER_TERM = 20_000;

/** What a writer puts around a quote, once folded: quotation marks, and dots for what is left out. */
const QUOTING_MARKS = /^'?(\.{3})?|(\.{3})?'?$/g;

const SPACED_LETTER = /[\d\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u;

/**
 * Finds a quote as written, or else apart from case, white space and typography. It never starts
 * inside a word or cuts a number: "5% more" is not in "25% more", nor "able to" in "unable to".
 */
export function findQuote(text: string, quote: string): QuoteMatch | undefined {
	const whole = fold(quote).trim();
	if (whole === "") return undefined;
	const exact = findWhole(text, escaped(quote.trim()));
	if (exact) return { matchType: "exact", ...exact };
	const folded = fold(text);
	for (const reading of new Set([whole, whole.replace(QUOTING_MARKS, "")])) {
		const words = reading.match(/\S+/g);
		const loose = words && findWhole(folded, words.map(escaped).join("\\s+"));
		if (loose) return { matchType: "normalized", ...unfold(text, loose) };
	}
	return undefined;
}

/** Finds the passage that holds the most terms: the shortest, and then the first. */
export function findTerms(text: string, wanted: string[]): TermsMatch | undefined {
	const folded = fold(text);
	const terms = [...new Set(wanted)];
	const hits = terms
		.flatMap((term) => hitsOf(folded, term))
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
	const { found } = best;
	return {
		matchType: "terms",
		...unfold(text, best),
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

function hitsOf(folded: string, term: string): (Span & { term: string })[] {
	const words = fold(term).match(/\S+/g);
	if (!words) return [];
	const hits = [];
	for (const span of wholeMatches(folded, words.map(escaped).join("\\s+"))) {
		if (hits.push({ term, ...span }) === MAX_HITS_PER_TERM) break;
	}
	return hits;
}

function findWhole(text: string, pattern: string): Span | undefined {
	const [first] = wholeMatches(text, pattern);
	return first;
}

function* wholeMatches(text: string, pattern: string): Generator<Span> {
	const search = new RegExp(pattern, "g");
	for (let found = search.exec(text); found; found = search.exec(text)) {
		const [startOffset, endOffset] = [found.index, search.lastIndex];
		if (
			cutsWord(text, startOffset) ||
			cutsNumber(text, startOffset) ||
			cutsNumber(text, endOffset)
		) {
			search.lastIndex = startOffset + 1;
		} else yield { startOffset, endOffset };
	}
}

function cutsWord(text: string, at: number): boolean {
	return SPACED_LETTER.test(text.charAt(at - 1)) && SPACED_LETTER.test(text.charAt(at));
}

function cutsNumber(text: string, at: number): boolean {
	const cut = `${text.slice(Math.max(0, at - 2), at)}\0${text.slice(at, at + 2)}`;
	return /\d(\0[.,]?|[.,]\0)\d/.test(cut);
}

function escaped(text: string): string {
	return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Changes each character without regard to its neighbours, which `unfold` relies on. */
function fold(text: string): string {
	return text
		.normalize("NFD")
		.toLowerCase()
		.replaceAll("ς", "σ")
		.replace(/[\ufb00-\ufb06…]/g, (ligature) => ligature.normalize("NFKD"))
		.replace(/[‘’‚‛′"“”„‟«»]/g, "'")
		.replace(/[\u2010-\u2015\u2212]/g, "-")
		.replace(/\p{Cf}/gu, "");
}

/** Turns offsets in `fold(text)` into offsets in `text`. */
function unfold(text: string, span: Span): Span {
	const original = (target: number): number => {
		let offset = 0;
		let reached = 0;
		for (const step of [4_096, 64, 1]) {
			while (offset < text.length) {
				const end = offset + step + ((text.codePointAt(offset + step - 1) ?? 0) > 0xffff ? 1 : 0);
				const length = fold(text.slice(offset, end)).length;
				if (reached + length > target) break;
				[offset, reached] = [end, reached + length];
			}
		}
		return Math.min(offset, text.length);
	};
	return { startOffset: original(span.startOffset), endOffset: original(span.endOffset) };
}
