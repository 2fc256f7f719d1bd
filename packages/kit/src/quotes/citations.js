import { ProjectFiles, within } from "./project-files.js";
import { QuotableText } from "./quotable-text.js";

/**
 * @typedef {object} Citation
 * @property {string} file
 * @property {number} line
 * @property {string} quote
 * @property {boolean} [removed] It is in the file as it was before the change.
 *
 * @typedef {Citation & {problem?: string, nearest?: string}} CheckedCitation `nearest` has the
 * file's numbered lines that are most like a quote that was not found.
 *
 * @typedef {{base?: string, head?: string}} Commits Without `head`, the working tree is read.
 * @typedef {{file: string, lines: string[], text: QuotableText}} Opened
 */

const MIN_QUOTE_CHARS = 7;
const MAX_QUOTE_CHARS = 1200;
const MAX_NEAREST_LINES = 8;
const MAX_LINE_CHARS = 300;

/** @param {string} value */
function squeeze(value) {
	return value.normalize().replaceAll(/\s+/g, " ").trim();
}

/**
 * A quote that was not copied exactly is replaced by the file's own lines, so that nobody is shown
 * words that the file does not have.
 * @param {Opened} opened
 * @param {Citation} citation
 * @returns {Citation | undefined}
 */
function place({ file, lines, text }, { line, quote }) {
	const match = text.find(quote, { line, minChars: MIN_QUOTE_CHARS });
	if (!match) return undefined;
	const { first, last } = text.linesOf(match);
	const own = lines.slice(first - 1, last).join("\n");
	return {
		file,
		line: first <= line && line <= last ? line : first,
		quote: squeeze(own).includes(squeeze(quote))
			? quote
			: own.trim().slice(0, MAX_QUOTE_CHARS).toWellFormed(),
	};
}

/**
 * @param {Opened} opened
 * @param {Citation} citation
 */
function nearestLines({ lines, text }, { line, quote }) {
	const span = text.nearest(quote, line);
	const cited = Math.min(line, lines.length);
	const { first, last } = span ? text.linesOf(span) : { first: cited, last: cited };
	const from = Math.max(1, first - 1);
	return lines
		.slice(from - 1, Math.min(last + 1, from - 1 + MAX_NEAREST_LINES))
		.map((one, index) => `${from + index}: ${one.slice(0, MAX_LINE_CHARS).toWellFormed()}`)
		.join("\n");
}

/**
 * Returns a function that looks for a citation in one version of the project.
 * @param {ProjectFiles} files
 * @returns {(citation: Citation) => Promise<CheckedCitation>}
 */
function searchIn(files) {
	/** @type {Map<string, Promise<Opened[]>>} */
	const cache = new Map();
	/** @param {string} file */
	async function load(file) {
		const content = await files.read(file);
		if (content === undefined) return [];
		const lines = content.replace(/\r?\n$/, "").split(/\r?\n/);
		return [{ file, lines, text: new QuotableText(content) }];
	}
	/** @param {string[]} paths */
	async function open(paths) {
		const opened = [];
		for (const file of paths) {
			const loading = cache.get(file) ?? load(file);
			cache.set(file, loading);
			opened.push(...(await loading));
		}
		return opened;
	}

	return async (citation) => {
		const [named] = await open(files.named(citation.file));
		const asNamed = named && place(named, citation);
		if (asNamed) return asNamed;

		const namesakes = await open(await files.endingIn(citation.file));
		const places = namesakes.flatMap((opened) => place(opened, citation) ?? []);
		const atLine = places.filter(({ line }) => line === citation.line);
		const [only, ...others] = atLine.length > 0 ? atLine : places;
		if (only && others.length === 0) return only;
		if (only) return { ...citation, problem: "several files of that name have the quote" };

		const likely = named ?? (namesakes.length === 1 ? namesakes[0] : undefined);
		if (likely) {
			// An ignored file may hold keys, which a guard has kept from the agent.
			const nearest = namesakes.includes(likely) ? nearestLines(likely, citation) : undefined;
			return { ...citation, file: likely.file, problem: "the quote is not in the file", nearest };
		}
		const problem =
			namesakes.length > 0
				? "no file of that name has the quote"
				: "the project has no such readable file";
		return { ...citation, problem };
	};
}

/**
 * Returns a function that checks a citation against the project. The quote must be in the file. A
 * path, a line, a quote or a `removed` that is slightly off is corrected. The end of a path will
 * do, if only one such file has the quote. Files over 16 MiB and the folders of runs cannot be
 * cited.
 * @param {import("./project-files.js").Project} project
 * @param {Commits} [commits]
 * @returns {(citation: Citation) => Promise<CheckedCitation>}
 */
export function createCitationCheck(project, { base, head } = {}) {
	const present = searchIn(new ProjectFiles(project, head));
	const earlier = base === undefined ? undefined : searchIn(new ProjectFiles(project, base));

	return async ({ file: given, line, quote, removed }) => {
		const file = within(project.cwd, given);
		if (file === undefined) {
			return { file: given, line, quote, problem: "the file is outside the project" };
		}
		const citation = { file, line, quote };
		const before = async () => earlier && { ...(await earlier(citation)), removed: true };
		const asCited = (removed && (await before())) || (await present(citation));
		if (!asCited.problem) return asCited;
		const otherSide = await (asCited.removed ? present(citation) : before());
		return otherSide && !otherSide.problem ? otherSide : asCited;
	};
}
