import { tokenize } from "./tokens.js";

/**
 * One way to take a quote.
 * @typedef {object} Reading
 * @property {string[][]} pieces The runs of words between its ellipses.
 * @property {boolean} [startsLine] A margin was taken off, so it must be found where a line starts.
 * @property {number} [line] What was taken off is a margin only if the quote is on this line.
 * @property {boolean} [hasDash] A typed `--` was taken for a dash, so the text must have one.
 */

const WRAPPING = /^```[\w+-]*\n([\s\S]*)\n```$|^`+([^`]*)`+$|^["'“‘„«]([\s\S]*)["'”’“»]$/;
/** What `grep`, `cat -n`, a numbered diff, a patch and Markdown put in front of a line. */
const MARGIN =
	/^(?:[ \t]*(?:[^\s:][^:\n]{0,300}?\.\w+[:-])?(?:L|line )?\d+(?:[:-](?!\d)| ?[|│→\t]| [+ -]| ?$)|[+>](?![\d+])|-(?![\d-]))/gim;
const BARE_NUMBER = /^[ \t]*(\d+) /gm;
/** Dots that are not a spread, as in `f(...args)`, with any brackets or comment around them. */
const ELLIPSIS =
	/\[(?:\.{3}|…)\]|(?<=\s)\((?:\.{3}|…)\)|\/\* ?(?:\.{3}|…) ?\*\/|(?:\/\/|#) ?(?:\.{3}|…)$|(?<![([{,] ?)(?:\.{3}|…)|(?:\.{3}|…)(?![\p{L}_$([{])/gmu;

/**
 * The ways in which a writer may have meant a quote, the most literal first.
 * @param {string} quote
 * @returns {Generator<Reading>}
 */
export function* readingsOf(quote) {
	const typed = quote.replaceAll("\r\n", "\n").trim();
	const inner = WRAPPING.exec(typed)?.slice(1).join("") ?? typed;
	for (const text of new Set([typed, inner])) {
		yield* spellingsOf(text, {});
		const bare = text.replaceAll(MARGIN, "");
		if (bare !== text) yield* spellingsOf(bare, { startsLine: true });
		const line = Number(/^\d+(?= )/.exec(text)?.[0]);
		if (line) yield* spellingsOf(text.replaceAll(BARE_NUMBER, ""), { startsLine: true, line });
	}
}

/**
 * @param {string} text
 * @param {Omit<Reading, "pieces">} demands
 * @returns {Generator<Reading>}
 */
function* spellingsOf(text, demands) {
	for (const spelt of new Set([text, text.replaceAll(/[–—]/g, "--"), text.replaceAll("--", "—")])) {
		const hasDash = spelt !== text && !spelt.includes("--");
		const parts = spelt.split(ELLIPSIS);
		for (const split of parts.length > 1 ? [[spelt], parts] : [parts]) {
			const pieces = split.map((part) => tokenize(part).words).filter(({ length }) => length > 0);
			if (pieces.length > 0) yield { ...demands, pieces, hasDash };
		}
	}
}
