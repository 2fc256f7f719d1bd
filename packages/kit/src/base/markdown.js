// Reports are shown in terminals and posted on pull requests. Text from a model, a page or a file
// must not be able to add a heading, a link, an image, HTML or a mention to one.

const MAX_TASK_CHARS = 600;
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
/** Code spans, and whatever a renderer would turn into a link by itself. */
const LITERAL =
	/`([^`]{1,500})`|((?:https?:\/\/|ftp:\/\/|www\.|[\w.+-]{0,64}@|#(?=\d))[^\s`]*[\w/])/gi;

/** @param {string} value */
function printable(value) {
	return value.replaceAll(/\r\n?/g, "\n").replaceAll(UNPRINTABLE, "\ufffd");
}

/** @param {string} value */
function oneLine(value) {
	return printable(value).replaceAll(/\s+/g, " ").trim();
}

/**
 * @param {string} value
 * @param {number} shortest
 */
function fenceFor(value, shortest) {
	const runs = value.match(/`+/g) ?? [];
	return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** @param {string} value */
function escaped(value) {
	return value.replaceAll(
		/[\\`*[\]<~|$]|&(?=#?\w+;)|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|(?<= )#/gi,
		"\\$&",
	);
}

/** @param {string} value */
export function code(value) {
	const line = oneLine(value) || " ";
	const fence = fenceFor(line, 1);
	return line.includes("`") ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/**
 * One line of prose. Code spans are kept, and addresses become code.
 * @param {string} value
 */
export function text(value) {
	const line = oneLine(value);
	let result = "";
	let at = 0;
	for (const match of line.matchAll(LITERAL)) {
		// Two spans that touched would read as one longer fence.
		const between = escaped(line.slice(at, match.index)) || (at > 0 ? " " : "");
		result += between + code(match[1] ?? match[0]);
		at = match.index + match[0].length;
	}
	return (result + escaped(line.slice(at))).replace(/^[#>+=-]|(?<=^\d+)[.)](?= |$)/, "\\$&");
}

/**
 * Prose that keeps its paragraphs.
 * @param {string} value
 */
export function prose(value) {
	return blocks(
		printable(value)
			.split(/\n[ \t]*\n/)
			.map(text),
	);
}

/** @param {string} value */
export function codeBlock(value) {
	const body = printable(value).trimEnd();
	const fence = fenceFor(body, 3);
	return `${fence}\n${body}\n${fence}`;
}

/**
 * A link to a page that was fetched. The address is shown, so a title cannot disguise it.
 * @param {string} url
 */
export function link(url) {
	const parsed = URL.parse(url);
	if (!parsed || !/^https?:$/.test(parsed.protocol)) return code(url);
	return `<${parsed.href.replaceAll(/[<>\s`]/g, encodeURIComponent)}>`;
}

/**
 * The place that a citation names.
 * @param {{file: string, line: number, removed?: boolean}} citation
 */
export function where({ file, line, removed }) {
	return code(`${file}:${line}`) + (removed ? " (before the change)" : "");
}

/** @typedef {string | false | undefined} Part Markdown, or nothing. */

/** @param {Part[]} parts */
export function blocks(parts) {
	return parts.filter(Boolean).join("\n\n");
}

/** @param {Part[]} items */
export function list(items) {
	return items.flatMap((item) => (item ? `- ${item}` : [])).join("\n");
}

/**
 * A section, or nothing when it has no body.
 * @param {string} heading
 * @param {Part[]} parts
 */
export function section(heading, ...parts) {
	const body = blocks(parts);
	return body && `## ${heading}\n\n${body}`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
	return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * @param {string} title
 * @param {{task: string, dryRun: boolean}} context
 * @param {Part[]} parts
 */
export function document(title, { task, dryRun }, parts) {
	const asked =
		task.length > MAX_TASK_CHARS ? `${task.slice(0, MAX_TASK_CHARS).toWellFormed()}…` : task;
	const notice =
		dryRun &&
		"**Dry run.** No model was asked. The agents' answers are samples, and say nothing about your project.";
	return `${blocks([`# ${title}`, notice, `> ${text(asked)}`, ...parts])}\n`;
}
