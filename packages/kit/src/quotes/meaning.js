// Words that are all in a text can still misreport it, by where they stop or by what they skip.

import { spaceBefore } from "./tokens.js";

/** @import { Tokens } from "./tokens.js" */

const NEGATIONS = new Set(
	`not no never none nor neither cannot without unable hardly barely rarely seldom
	nicht nie kein keine keinen ohne ne pas jamais sans non nunca não niet geen не нет без
	不 没 沒 未 非 无 無`.split(/\s+/),
);
/** These turn a sentence from a distance, so an ellipsis may not hide them either. */
const CONDITIONS = new Set(
	"only unless except if until fail fails failed refused denied denies less fewer".split(" "),
);
const WORD = /^[\p{L}\p{N}]/u;
const NUMBER = /^\d/;

/**
 * @param {Tokens} tokens
 * @param {number} at
 */
function isNegation(tokens, at) {
	const { words } = tokens;
	const isContracted = words[at] === "t" && words[at - 1] === "'" && !spaceBefore(tokens, at);
	return isContracted || NEGATIONS.has(words[at] ?? "");
}

/**
 * Whether a cut before a token splits one thing: `can't`, `non-blocking`, `1,500`, `-5`, `!ok`.
 * @param {Tokens} tokens
 * @param {number} at
 */
function splits(tokens, at) {
	if (spaceBefore(tokens, at)) return false;
	const { words } = tokens;
	/** @param {number} sign The place of what may join its two neighbours. */
	const joins = (sign) => {
		if (spaceBefore(tokens, sign) || spaceBefore(tokens, sign + 1)) return false;
		const [left = "", right = ""] = [words[sign - 1], words[sign + 1]];
		if (words[sign] === ",") return NUMBER.test(left) && /^\d{3}\b/.test(right);
		if (words[sign] === "'") return WORD.test(left) && right === "t";
		const isHyphen = /[-\u2010\u2011]/.test(tokens.text.charAt(tokens.starts[sign] ?? 0));
		const isRange = NUMBER.test(left) && NUMBER.test(right);
		return words[sign] === "-" && (isRange || (isHyphen && WORD.test(left) && WORD.test(right)));
	};
	const [before = "", after = ""] = [words[at - 1], words[at]];
	const isSigned = /^[-.<>]=?$/.test(before) && NUMBER.test(after);
	return /^[!~¬]$/.test(before) || isSigned || joins(at - 1) || joins(at);
}

/**
 * @param {Tokens} tokens
 * @param {number} at
 */
export function startsLine(tokens, at) {
	return spaceBefore(tokens, at).includes("\n");
}

/**
 * Whether the tokens from `start` up to `end` say the same without their neighbours.
 * @param {Tokens} tokens
 * @param {number} start
 * @param {number} end
 */
export function standsAlone(tokens, start, end) {
	if (startsLine(tokens, start) && startsLine(tokens, end)) return true;
	if (splits(tokens, start) || splits(tokens, end)) return false;
	const { words } = tokens;
	const isDeniedAfter = WORD.test(words[end - 1] ?? "") && /^(not|never)$/.test(words[end] ?? "");
	return !isDeniedAfter && !isNegation(tokens, start - 1);
}

/**
 * Whether an ellipsis may stand for the tokens from `start` up to `end`. Whole lines and whole
 * sentences may go. A part of a sentence may go if it holds no negation and no condition, and what
 * follows is the same sentence or the start of another.
 * @param {Tokens} tokens
 * @param {number} start
 * @param {number} end
 */
export function maySkip(tokens, start, end) {
	if (startsLine(tokens, start) && startsLine(tokens, end)) return true;
	if (splits(tokens, start) || splits(tokens, end)) return false;
	const { words, text, starts } = tokens;
	/** @param {number} at */
	const endsSentence = (at) =>
		/^[.!?]$/.test(words[at] ?? "") &&
		!spaceBefore(tokens, at) &&
		(spaceBefore(tokens, at + 1) !== "" || /[。！？]/.test(text.charAt(starts[at] ?? 0)));
	/** @param {number} at */
	const endsClause = (at) => endsSentence(at) || /^[;{}]$/.test(words[at] ?? "");
	/** @param {number} at */
	const turns = (at) => isNegation(tokens, at) || CONDITIONS.has(words[at] ?? "");

	for (let at = start; at < end && !endsClause(at - 1); at++) if (turns(at)) return false;
	for (let at = end - 1; at >= start && !endsClause(at); at--) if (turns(at)) return false;
	if (endsSentence(end - 1) || (startsLine(tokens, end) && !WORD.test(words[end] ?? "")))
		return true;
	for (let at = start - 1; at < end; at++) if (endsSentence(at)) return false;
	return true;
}
