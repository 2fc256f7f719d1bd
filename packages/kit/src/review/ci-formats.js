// A review's findings as CI systems read them.

/**
 * @import { Judged } from "./partition-verdicts.js"
 *
 * @typedef {object} Published
 * @property {string} title
 * @property {Judged[]} findings
 * @property {string} prefix From the repository's root to the project.
 * @property {string} [shortfall] Why it is incomplete, if it is.
 */

/** @type {Record<string, string>} */
export const STANDING = {
	KEEP: "Confirmed",
	WEAKEN: "Confirmed in part",
	NEEDS_HUMAN: "Needs a person",
	UNCONFIRMED: "Unconfirmed",
};

/** @param {Judged} finding */
function levelOf({ severity }) {
	return severity === "low" ? "note" : severity === "medium" ? "warning" : "error";
}

/** @param {Judged} finding */
function explain({ id, problemStatement, fix, verdict, reason, removed, line }) {
	return [
		...(removed ? [`This is about line ${line} as it was before the change.`] : []),
		problemStatement,
		`Fix: ${fix}`,
		`${STANDING[verdict]}: ${reason}`,
		id,
	].join("\n\n");
}

/**
 * A quote that was not found may name any path and line, so it gets no place.
 * @param {Judged} finding
 * @param {string} prefix
 */
function placeOf({ file, line, problem }, prefix) {
	return problem ? undefined : { path: prefix + file, line };
}

/**
 * In a SARIF message, braces are placeholders and brackets are links.
 * @param {string} text
 */
const message = (text) => ({
	text: text
		.replaceAll(/[{}]/g, "$&$&")
		.replaceAll(/[\\[\]]/g, "\\$&")
		.toWellFormed(),
});

/**
 * SARIF 2.1.0. Each finding is its own rule, since viewers take the rule's words for the title.
 * @param {Published} review
 */
export function toSarif({ title, findings, prefix, shortfall }) {
	const rules = findings.map((finding) => ({
		id: finding.id,
		shortDescription: message(finding.title),
		defaultConfiguration: { level: levelOf(finding) },
	}));
	const results = findings.map((finding, ruleIndex) => {
		const { id, severity, verdict } = finding;
		const place = placeOf(finding, prefix);
		const uri = (place?.path ?? ".").toWellFormed().split("/").map(encodeURIComponent).join("/");
		const region = { startLine: place?.line ?? 1 };
		return {
			ruleId: id,
			ruleIndex,
			level: levelOf(finding),
			message: message(`${finding.title}\n\n${explain(finding)}`),
			locations: [
				{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } },
			],
			partialFingerprints: { "findingId/v1": id },
			properties: { severity, verdict },
		};
	});
	const invocation = {
		executionSuccessful: shortfall === undefined,
		...(shortfall && {
			toolExecutionNotifications: [{ level: "error", message: message(shortfall) }],
		}),
	};
	const run = {
		tool: { driver: { name: `piw ${title.toLowerCase()}`, rules } },
		invocations: [invocation],
		results,
		properties: { complete: shortfall === undefined },
	};
	const log = {
		$schema: "https://json.schemastore.org/sarif-2.1.0.json",
		version: "2.1.0",
		runs: [run],
	};
	return `${JSON.stringify(log, null, 2)}\n`;
}

/**
 * One of GitHub Actions' workflow commands. No text can end it, or start another.
 * @param {string} name
 * @param {Record<string, string | number | undefined>} properties
 * @param {string} text
 */
function command(name, properties, text) {
	/** @type {(value: string, special: RegExp) => string} */
	const encode = (value, special) =>
		value.replaceAll(/[^\P{Cc}\r\n\t]/gu, "\ufffd").replaceAll(special, encodeURIComponent);
	const listed = Object.entries(properties).flatMap(([key, value]) =>
		value === undefined ? [] : `${key}=${encode(String(value), /[%\r\n:,]/g)}`,
	);
	return `::${name} ${listed.join(",")}::${encode(text, /[%\r\n]/g)}\n`;
}

/**
 * Printed in a job's step, these appear beside the lines of the pull request.
 * @param {Published} review
 */
export function toAnnotations({ title, findings, prefix, shortfall }) {
	const lines = findings.map((finding) => {
		const place = placeOf(finding, prefix);
		const properties = {
			file: place?.path,
			line: finding.removed ? undefined : place?.line,
			title: `${finding.severity}: ${finding.title}`,
		};
		return command(levelOf(finding).replace("note", "notice"), properties, explain(finding));
	});
	return (shortfall ? command("error", { title }, shortfall) : "") + lines.join("");
}
