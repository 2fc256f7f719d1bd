import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { QuotableFile } from "./file-quote.js";
import { git } from "./git.js";
import { SAMPLE_FILES } from "./sample-project.js";

/**
 * @typedef {object} Citation
 * @property {string} file
 * @property {number} line
 * @property {string} quote
 * @property {boolean} [removed] It is in the file as it was before the change.
 *
 * @typedef {Citation & {problem?: string}} CheckedCitation
 */

const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Agents' own answers are kept there, so an invented quote would be found in them. */
const RUN_DATA = /(^|\/)\.pi\/(workflows\/(workflow_|\.state)|workflow-subagents\/)/i;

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
 * A path as it was given, then without a line or a range, then without a diff's `a/` or `b/`.
 * @param {string} given
 */
function spellingsOf(given) {
	const plain = given
		.trim()
		.replaceAll("\\", "/")
		.replace(/(:|#L)\d+([:-]L?\d+)?$/, "");
	return new Set([given, plain, plain.replace(/^[ab]\//, "")]);
}

/**
 * Returns a function that checks a citation against the project. The file and the line must exist,
 * and the quote must be in the file. A path, a line or a quote that is slightly off is corrected.
 * @param {{cwd: string, signal?: AbortSignal, dryRun?: boolean}} context
 * @param {{base?: string, head?: string}} [commits] Without `head`, the working tree is read.
 * @returns {(citation: Citation) => Promise<CheckedCitation>}
 */
export function createCitationCheck({ cwd, signal, dryRun }, { base, head } = {}) {
	/** @type {Map<string, Promise<QuotableFile | undefined>>} */
	const files = new Map();

	/**
	 * @param {string} file
	 * @param {string | undefined} commit
	 */
	async function read(file, commit) {
		if (dryRun && SAMPLE_FILES.has(file)) return SAMPLE_FILES.get(file);
		if (commit) return git({ cwd, signal }, "cat-file", "blob", `${commit}:./${file}`);
		const path = await realpath(resolve(cwd, file));
		const info = await stat(path);
		const isFit = within(await realpath(cwd), path) && info.isFile() && info.size <= MAX_FILE_BYTES;
		return isFit ? readFile(path, "utf8") : undefined;
	}

	/**
	 * @param {string} given
	 * @param {string | undefined} commit
	 */
	async function open(given, commit) {
		for (const spelling of spellingsOf(given)) {
			const file = within(cwd, spelling);
			if (file === undefined || RUN_DATA.test(file)) continue;
			const key = `${commit}:${file}`;
			const opening =
				files.get(key) ??
				read(file, commit).then(
					(text) => (text === undefined ? undefined : new QuotableFile(text)),
					() => undefined,
				);
			files.set(key, opening);
			const content = await opening;
			signal?.throwIfAborted();
			if (content) return { file, content };
		}
		return undefined;
	}

	return async ({ file: given, line, quote, removed }) => {
		const inner = within(cwd, given);
		const cited = { file: inner ?? given, line, quote, ...(removed && { removed }) };
		if (inner === undefined) return { ...cited, problem: "the file is outside the project" };
		if (removed && !base) return { ...cited, problem: "the file has no earlier version" };
		const opened = await open(given, removed ? base : head);
		if (!opened) return { ...cited, problem: "the project has no such readable file" };
		const { file, content } = opened;
		if (!(line >= 1 && line <= content.lineCount)) {
			return { ...cited, file, problem: `the file ends at line ${content.lineCount}` };
		}
		const found = content.find(quote, line) ?? { problem: "the quote is not in the file" };
		return { ...cited, file, ...found };
	};
}
