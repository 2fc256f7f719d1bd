import { createHash } from "node:crypto";
import { ProjectFiles } from "../quotes/project-files.js";
import { QuotableText } from "../quotes/quotable-text.js";

// A finding's id comes from the code that it points at, since a model words a title anew each time,
// and a line's number moves with every edit above it.

/** @import { CheckedCitation } from "../quotes/citations.js" */

/** @param {string} text */
const bare = (text) => text.normalize().replaceAll(/\s+/g, "");

/** @param {unknown[]} parts */
function idOf(...parts) {
	return `finding-${createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 8)}`;
}

/**
 * The lines that lead into the blocks around a line, by their indentation, innermost first.
 * @param {string[]} lines
 * @param {number} index
 */
function headersOf(lines, index) {
	const headers = [];
	let depth = (lines[index] ?? "").search(/\S/);
	for (let at = index - 1; at >= 0 && depth > 0; at--) {
		const own = (lines[at] ?? "").search(/\S/);
		if (own < 0 || own >= depth) continue;
		depth = own;
		headers.push(bare(lines[at] ?? ""));
	}
	return headers.join("\n");
}

/**
 * A line that its file has several times is told apart by where it stands.
 * @param {string[]} lines
 * @param {number} index
 */
function markOf(lines, index) {
	const text = bare(lines[index] ?? "");
	const twins = lines.flatMap((line, at) => (bare(line) === text ? at : []));
	if (twins.length === 1) return [text];
	const headers = headersOf(lines, index);
	const before = twins.filter((at) => at < index && headersOf(lines, at) === headers);
	return [text, headers, before.length];
}

/**
 * Returns a function that gives the id of each quoted line that has a word in it, the cited one
 * first. There is always one.
 * @param {import("../quotes/project-files.js").Project} project
 * @param {import("../quotes/citations.js").Commits} commits
 * @returns {(citation: CheckedCitation) => Promise<string[]>}
 */
export function createLineIds(project, { base, head }) {
	return async ({ file, line, quote, removed = false, problem }) => {
		const path = file.normalize();
		const content = problem
			? undefined
			: await new ProjectFiles(project, removed ? base : head).read(file);
		if (content === undefined) return [idOf(path, removed, bare(quote))];
		const lines = content.split("\n");
		const text = new QuotableText(content);
		const match = text.find(quote, { line });
		const { first, last } = match ? text.linesOf(match) : { first: line, last: line };
		const quoted = Array.from({ length: last - first + 1 }, (_, at) => first + at);
		const worded = [...new Set([line, ...quoted])].filter((at) =>
			/\p{L}/u.test(lines[at - 1] ?? ""),
		);
		return (worded.length > 0 ? worded : [line]).map((at) =>
			idOf(path, removed, ...markOf(lines, at - 1)),
		);
	};
}
