/**
 * A text as words, numbers and signs. Two texts that differ only in typography or in spacing have
 * the same `words`.
 * @typedef {object} Tokens
 * @property {string} text
 * @property {string[]} words
 * @property {number[]} starts Offsets in `text`.
 * @property {number[]} ends
 */

/** Scripts with no spaces between their words. Each of their characters is a token. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}ー`;
const LETTER = String.raw`[[\p{L}\p{N}_]--[${UNSPACED}ʼ]]`;
const MARKS = `"'‘’‚‛′″“”„‟«»‹›ʼ´「」『』`;
const TOKEN = new RegExp(
	[
		String.raw`${LETTER}(?:[${LETTER}\p{M}\p{Cf}]|(?<=\d)\.(?=\d))*`,
		// An operator is one token, so that no quote takes `=` out of `!=`.
		String.raw`\.\.\.|[=!]==?|[<>+*\/%\-]=|=>|->|&&|\|\||\+\+|--`,
		// So is an empty string, which would otherwise equal a string of one space.
		`[${MARKS}]{2}`,
		String.raw`[^\s\p{Cf}]\p{M}*`,
	].join("|"),
	"gv",
);
const PLAIN = /^[!#-~]+$/;
const QUOTATION_MARK = new RegExp(`[${MARKS}]`, "g");
/** A megawatt is not a milliwatt, nor a byte a bit. */
const UNIT = /^[\d.]*[mkgtp]i?(?:b|bps|w|wh|hz|v|pa)$/i;

/** @type {Record<string, string>} */
const TYPED_AS = { "≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "⇒": "=>", "。": "." };

/** @param {string} token */
function plain(token) {
	if (PLAIN.test(token)) return token;
	const word = token
		.replaceAll(/\p{Cf}/gu, "")
		.normalize()
		.replaceAll(QUOTATION_MARK, "'")
		.replaceAll(/[\u2010-\u2015\u2212]/g, "-")
		// Not all of NFKC, which would turn 10² into 102.
		.replaceAll(/[…\ufb00-\ufb06\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"));
	return TYPED_AS[word] ?? word;
}

/**
 * @param {string} text
 * @returns {Tokens}
 */
export function tokenize(text) {
	/** @type {Tokens} */
	const tokens = { text, words: [], starts: [], ends: [] };
	for (const { 0: token, index } of text.matchAll(TOKEN)) {
		const word = plain(token);
		const isUnit = UNIT.test(word) && (/^\d/.test(word) || /\d$/.test(tokens.words.at(-1) ?? ""));
		tokens.words.push(isUnit ? word : word.toLowerCase().replaceAll("ς", "σ"));
		tokens.starts.push(index);
		tokens.ends.push(index + token.length);
	}
	return tokens;
}

/**
 * The white space before a token. The text's edges count as line breaks.
 * @param {Tokens} tokens
 * @param {number} at
 */
export function spaceBefore({ text, starts, ends }, at) {
	return at <= 0 || at >= starts.length ? "\n" : text.slice(ends[at - 1], starts[at]);
}
