/** A shorter quote would be found in any file, so it must be a whole line. */
const MIN_QUOTE_CHARS = 8;
const MAX_QUOTE_CHARS = 1200;
/** What the numbered diff, a patch and `grep` put in front of a line. */
const MARGIN = /^(?:\d+ [+ -]|[+-]|(?:\S+[:-])?\d+[:-] )/gm;
const CODE_MARKS = /^```\w*\n|\n```$|^`|`$/g;
/** The two characters on each side of a cut that splits a word or a number. */
const BAD_CUT = /[\p{L}\d_]\0[\p{L}\d_]|\d\0\.\d|\d\.\0\d/u;

/** @param {string} value */
function squeeze(value) {
	return value.normalize().replaceAll(/\s+/g, " ").trim();
}

/** @param {string} value */
function fold(value) {
	return squeeze(value).toLowerCase().replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"');
}

/** A file in which quotes are found apart from case, white space and curly quotation marks. */
export class QuotableFile {
	#text = "";
	#lines;
	/** Where each line starts in the text, and then where the text ends. */
	#starts;

	/** @param {string} content */
	constructor(content) {
		this.#lines = content === "" ? [] : content.replace(/\n$/, "").split("\n");
		this.#starts = this.#lines.map(fold).map((line) => {
			const start = this.#text.length;
			if (line) this.#text += `${line} `;
			return start;
		});
		this.#starts.push(this.#text.length);
	}

	get lineCount() {
		return this.#lines.length;
	}

	/**
	 * Finds a quote at the cited line, or else nearest to it. One that was not copied exactly is
	 * replaced by the file's own lines, so that nobody is shown words that the file does not have.
	 * @param {string} quote
	 * @param {number} cited
	 * @returns {{line: number, quote: string} | undefined}
	 */
	find(quote, cited) {
		const bare = quote.trim().replaceAll(CODE_MARKS, "");
		const span =
			this.#nearest(fold(quote), cited) ??
			this.#nearest(fold(bare), cited) ??
			this.#nearest(fold(bare.replaceAll(MARGIN, "")), cited, { startsLine: true });
		if (!span) return undefined;
		const own = this.#lines.slice(span.first - 1, span.last).join("\n");
		return {
			line: span.first <= cited && cited <= span.last ? cited : span.first,
			quote: squeeze(own).includes(squeeze(quote))
				? quote
				: own.trim().slice(0, MAX_QUOTE_CHARS).toWellFormed(),
		};
	}

	/**
	 * @param {string} quote
	 * @param {number} cited
	 */
	#nearest(quote, cited, { startsLine = false } = {}) {
		const text = this.#text;
		/** @param {number} at */
		const isBadCut = (at) =>
			BAD_CUT.test(`${text.slice(Math.max(0, at - 2), at)}\0${text.slice(at, at + 2)}`);
		/** @param {number} line */
		const startOf = (line) => this.#starts[line - 1] ?? Infinity;
		/** @type {{first: number, last: number} | undefined} */
		let nearest;
		let first = 1;
		for (let at = quote ? text.indexOf(quote) : -1; at >= 0; at = text.indexOf(quote, at + 1)) {
			const end = at + quote.length;
			while (startOf(first + 1) <= at) first++;
			const isAtStart = at === startOf(first);
			const isWholeLine = isAtStart && end + 1 === startOf(first + 1);
			if (quote.length < MIN_QUOTE_CHARS && !isWholeLine) continue;
			if (isBadCut(at) || isBadCut(end) || (startsLine && !isAtStart)) continue;
			let last = first;
			while (startOf(last + 1) < end) last++;
			if (first <= cited && cited <= last) return { first, last };
			if (!nearest || Math.abs(first - cited) < Math.abs(nearest.first - cited))
				nearest = { first, last };
		}
		return nearest;
	}
}
