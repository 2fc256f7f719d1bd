import { maySkip, standsAlone, startsLine } from "./meaning.js";
import { readingsOf } from "./readings.js";
import { tokenize } from "./tokens.js";

/**
 * @typedef {{startOffset: number, endOffset: number}} Span
 * @typedef {Span & {matchType: "exact" | "normalized"}} QuoteMatch
 */

/** The most words and signs that one ellipsis stands for. */
const MAX_SKIPPED = 400;
/** A search gives up after this many comparisons. Only a text that repeats itself needs them. */
const MAX_STEPS = 10_000_000;

/**
 * A text in which quotes are looked for. Typography, case, spacing, line numbers and ellipses are
 * forgiven. A word, a number or an operator is never changed or cut, nor parted from its negation.
 */
export class QuotableText {
	#tokens;
	#steps = 0;
	/** @type {number[] | undefined} */
	#lineStarts;

	/** @param {string} text */
	constructor(text) {
		this.#tokens = tokenize(text);
	}

	/**
	 * Finds a quote: at `line` or nearest to it, or else where it is first exact, or else first.
	 * @param {string} quote
	 * @param {{line?: number, minChars?: number}} [options] A quote with fewer than `minChars`
	 * characters besides its spaces could be found anywhere, so it must be a whole line.
	 * @returns {QuoteMatch | undefined}
	 */
	find(quote, { line, minChars = 0 } = {}) {
		const tokens = this.#tokens;
		this.#steps = 0;
		for (const reading of readingsOf(quote)) {
			const isShort = reading.pieces.flat().join("").length < minChars;
			/** @type {{match: QuoteMatch, distance: number} | undefined} */
			let best;
			for (const [start, end] of this.#runsOf(reading.pieces)) {
				if ((isShort || reading.startsLine) && !startsLine(tokens, start)) continue;
				if ((isShort && !startsLine(tokens, end)) || !standsAlone(tokens, start, end)) continue;
				const span = this.#spanOf(start, end);
				const own = tokens.text.slice(span.startOffset, span.endOffset);
				if (reading.line && this.linesOf(span).first !== reading.line) continue;
				if (reading.hasDash && !/[–—]/.test(own)) continue;
				const isExact = own === quote.trim();
				const distance = line === undefined ? Number(!isExact) : this.#distance(span, line);
				if (best && best.distance <= distance) continue;
				best = { match: { matchType: isExact ? "exact" : "normalized", ...span }, distance };
				if (distance === 0) break;
			}
			if (best) return best.match;
		}
		return undefined;
	}

	/**
	 * The passage that has most in common with a quote that was not found. It proves nothing.
	 * @param {string} quote
	 * @param {number} [line] Decides between equals.
	 * @returns {Span | undefined}
	 */
	nearest(quote, line = 1) {
		const { words } = this.#tokens;
		const wanted = tokenize(quote).words;
		/** How many more of each word the window could use. */
		const room = new Map(
			Map.groupBy(wanted, String)
				.entries()
				.map(([word, all]) => [word, all.length]),
		);
		let score = 0;
		/** @type {(word: string | undefined, by: 1 | -1) => void} */
		const count = (word = "", by) => {
			const left = room.get(word);
			if (left === undefined) return;
			room.set(word, left - by);
			if (Math.max(left, left - by) > 0) score += by * word.length;
		};
		let best = { score: wanted.join("").length / 3, start: 0, end: 0, distance: -1 };
		for (let end = 1; end <= words.length; end++) {
			const start = Math.max(0, end - wanted.length);
			count(words[end - 1], 1);
			count(words[start - 1], -1);
			if (score < best.score || !room.has(words[end - 1] ?? "")) continue;
			const distance = this.#distance(this.#spanOf(start, end), line);
			if (score > best.score || distance < best.distance) best = { score, start, end, distance };
		}
		while (best.start < best.end && !room.has(words[best.start] ?? "")) best.start++;
		return best.end > 0 ? this.#spanOf(best.start, best.end) : undefined;
	}

	/**
	 * Each place that has a search term. Its last word may go on, as "tide" does in "tides".
	 * @param {string} term
	 * @returns {Generator<Span>}
	 */
	*mentionsOf(term) {
		const { words } = this.#tokens;
		const head = tokenize(term).words;
		const last = head.pop();
		if (last === undefined) return;
		const mayGoOn = /\p{L}$/u.test(last);
		for (let end = head.length; end < words.length; end++) {
			if (!(mayGoOn ? words[end]?.startsWith(last) : words[end] === last)) continue;
			if (this.#hasAt(head, end - head.length)) yield this.#spanOf(end - head.length, end + 1);
		}
	}

	/**
	 * The numbers of the lines that a span touches, from 1.
	 * @param {Span} span
	 */
	linesOf({ startOffset, endOffset }) {
		this.#lineStarts ??= [0, ...this.#tokens.text.matchAll(/\n/g).map(({ index }) => index + 1)];
		const starts = this.#lineStarts;
		/** @param {number} offset */
		const lineAt = (offset) => {
			let [low, high] = [0, starts.length];
			while (low < high) {
				const middle = (low + high) >>> 1;
				if ((starts[middle] ?? 0) <= offset) low = middle + 1;
				else high = middle;
			}
			return low;
		};
		return { first: lineAt(startOffset), last: lineAt(endOffset - 1) };
	}

	/**
	 * @param {Span} span
	 * @param {number} line
	 */
	#distance(span, line) {
		const { first, last } = this.linesOf(span);
		return Math.max(0, first - line, line - last);
	}

	/** @type {(start: number, end: number) => Span} */
	#spanOf = (start, end) => ({
		startOffset: this.#tokens.starts[start] ?? 0,
		endOffset: this.#tokens.ends[end - 1] ?? 0,
	});

	/**
	 * @param {string[]} piece
	 * @param {number} at
	 */
	#hasAt(piece, at) {
		const { words } = this.#tokens;
		return piece.every((word, index) => ++this.#steps && words[at + index] === word);
	}

	/**
	 * Each range of tokens that holds the pieces in order, with nothing between them that matters.
	 * @param {string[][]} pieces
	 * @returns {Generator<[number, number]>}
	 */
	*#runsOf([first = [], ...others]) {
		const { words } = this.#tokens;
		const opening = first[0] ?? "";
		for (
			let start = words.indexOf(opening);
			start >= 0;
			start = words.indexOf(opening, start + 1)
		) {
			if (this.#steps > MAX_STEPS) return;
			if (!this.#hasAt(first, start)) continue;
			const end = this.#endOf(others, start + first.length);
			if (end !== undefined) yield [start, end];
		}
	}

	/**
	 * @param {string[][]} pieces
	 * @param {number} from
	 * @returns {number | undefined}
	 */
	#endOf([piece, ...others], from) {
		if (!piece) return from;
		for (let at = from; at <= from + MAX_SKIPPED && this.#steps <= MAX_STEPS; at++) {
			if (!this.#hasAt(piece, at)) continue;
			this.#steps += 20 * (at - from + others.length);
			if (at > from && !maySkip(this.#tokens, from, at)) continue;
			const end = this.#endOf(others, at + piece.length);
			if (end !== undefined) return end;
		}
		return undefined;
	}
}
