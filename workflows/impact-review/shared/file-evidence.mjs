import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { git } from "./git.mjs";

/**
 * @typedef {object} Citation
 * @property {string} file
 * @property {number} line
 * @property {string} quote
 * @property {boolean} [removed] It is in the file as it was before the change.
 *
 * @typedef {Citation & {problem?: string}} CheckedCitation
 * @typedef {{text: string, starts: number[], lineCount: number}} FlatFile
 */

const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** A shorter quote would be found in any file, so it must be a whole line. */
const MIN_QUOTE_CHARS = 8;
const WORD = /\w/;

/** @param {string} value */
function squeeze(value) {
	return value.normalize().replaceAll(/\s+/g, " ").trim();
}

/**
 * A file as one line with single spaces, and where each of its lines starts in that.
 * @param {string} content
 * @returns {FlatFile}
 */
function flatten(content) {
	const lines = content.replace(/\n$/, "").split("\n").map(squeeze);
	let text = "";
	const starts = lines.map((line) => {
		const start = text.length;
		if (line) text += `${line} `;
		return start;
	});
	return { text, starts: [...starts, text.length], lineCount: content === "" ? 0 : lines.length };
}

/**
 * The cited line if the quote touches it, or else the nearest line on which the quote starts.
 * @param {FlatFile} file
 * @param {string} quote
 * @param {number} cited
 */
function findQuote({ text, starts }, quote, cited) {
	/** @param {number} at */
	const cutsWord = (at) => WORD.test(text[at - 1] ?? "") && WORD.test(text[at] ?? "");
	/** @param {number} line */
	const startOf = (line) => starts[line - 1] ?? Infinity;
	/** @type {number | undefined} */
	let nearest;
	let line = 1;
	for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + 1)) {
		const end = at + quote.length;
		while (startOf(line + 1) <= at) line++;
		const isWholeLine = at === startOf(line) && end + 1 === startOf(line + 1);
		if (cutsWord(at) || cutsWord(end) || (quote.length < MIN_QUOTE_CHARS && !isWholeLine)) continue;
		if (line <= cited && startOf(cited) < end) return cited;
		if (nearest === undefined || Math.abs(line - cited) < Math.abs(nearest - cited)) nearest = line;
	}
	return nearest;
}

/**
 * @param {string} root
 * @param {string} path
 */
function within(root, path) {
	const inner = relative(root, resolve(root, path));
	const leaves = inner === "" || inner.split(sep)[0] === ".." || isAbsolute(inner);
	return leaves ? undefined : inner.replaceAll(sep, "/");
}

/**
 * Returns a function that checks a citation against the project. The file and the line must exist,
 * and the quote must be in the file, apart from white space. A line that is off is corrected.
 * @param {{cwd: string, signal?: AbortSignal}} context
 * @param {{base?: string, head?: string}} [commits] Without `head`, the working tree is read.
 * @returns {(citation: Citation) => Promise<CheckedCitation>}
 */
export function createCitationCheck({ cwd, signal }, { base, head } = {}) {
	/** @type {Map<string, Promise<FlatFile | undefined>>} */
	const files = new Map();

	/**
	 * @param {string} file
	 * @param {string | undefined} commit
	 */
	async function load(file, commit) {
		if (commit)
			return flatten(await git({ cwd, signal }, "cat-file", "blob", `${commit}:./${file}`));
		const path = await realpath(resolve(cwd, file));
		const info = await stat(path);
		const isFit = within(await realpath(cwd), path) && info.isFile() && info.size <= MAX_FILE_BYTES;
		return isFit ? flatten(await readFile(path, "utf8")) : undefined;
	}

	return async ({ file: given, line, quote, removed }) => {
		const file = within(cwd, given);
		const cited = { file: file ?? given, line, quote, ...(removed && { removed }) };
		if (file === undefined) return { ...cited, problem: "the file is outside the project" };
		if (removed && !base) return { ...cited, problem: "the file has no earlier version" };
		const commit = removed ? base : head;
		const key = `${commit}:${file}`;
		if (!files.has(key))
			files.set(
				key,
				load(file, commit).catch(() => undefined),
			);
		const flat = await files.get(key);
		signal?.throwIfAborted();
		if (!flat) return { ...cited, problem: "the project has no such readable file" };
		if (!(line >= 1 && line <= flat.lineCount)) {
			return { ...cited, problem: `the file ends at line ${flat.lineCount}` };
		}
		const wanted = squeeze(quote);
		const found = wanted === "" ? undefined : findQuote(flat, wanted, line);
		return found
			? { ...cited, line: found }
			: { ...cited, problem: "the quote is not in the file" };
	};
}
