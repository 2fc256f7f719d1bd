import { count } from "../base/markdown.js";
import { SEVERITIES } from "../base/outcomes.js";
import { completed, required, serialId, unfinished } from "../base/stage-sources.js";
import { createCitationCheck } from "../quotes/citations.js";
import { diffAround } from "./numbered-diff.js";

/**
 * @import { Collected } from "./collect-diff.js"
 * @import { CheckedCitation, Citation } from "../quotes/citations.js"
 *
 * @typedef {{severity: string, title: string, problemStatement: string, fix: string}} Statement
 * @typedef {Statement & CheckedCitation & {raisedBy: string[]}} Raised
 * @typedef {Raised & {id: string, diff?: string}} Finding
 * @typedef {Collected & {findings: Finding[], unlocated: Finding[], raised: number, unchecked: string[], unfinished: string[]}} Located
 */

const NEARBY_LINES = 3;

/**
 * @param {Raised} a
 * @param {Raised} b
 */
export function byGravity(a, b) {
	const severity = SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
	return severity || Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line;
}

/** @param {string} title */
function wordsOf(title) {
	return new Set(title.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}

/**
 * One line can hold two bugs, and a wrong merge would lose one. So the titles must agree as well,
 * and a reviewer who lists two findings is taken at its word.
 * @param {Raised} kept
 * @param {Raised} other
 */
function isSame(kept, other) {
	if (kept.file !== other.file || kept.removed !== other.removed) return false;
	if (SEVERITIES.indexOf(other.severity) < SEVERITIES.indexOf(kept.severity)) return false;
	if (Math.abs(kept.line - other.line) > NEARBY_LINES) return false;
	if (other.raisedBy.some((key) => kept.raisedBy.includes(key))) return false;
	const [a, b] = [wordsOf(kept.title), wordsOf(other.title)];
	const shared = [...a].filter((word) => b.has(word)).length;
	return shared / (a.size + b.size - shared) > 0.6;
}

/**
 * Checks where each finding points, and merges repeats. One whose quote is not there goes to no
 * verifier, and is reported as unconfirmed.
 * @param {import("../base/stage-sources.js").Call<{reviewers: string[]}>} call
 * @returns {Promise<Located>}
 */
export async function locateFindings(call) {
	const { options, context } = call;
	const collected = /** @type {Collected} */ (required(call, "collect-diff"));
	const reviews = completed(call, options.reviewers);
	if (reviews.length === 0 && !collected.isEmpty)
		throw new Error("No reviewer finished, so there is nothing to report.");

	const check = createCitationCheck(context, collected.change);
	/** @type {Raised[]} */
	const raised = [];
	/** @type {string[]} */
	const unchecked = [];
	for (const { key, control } of reviews) {
		const review = /** @type {{findings: (Statement & Citation)[], unchecked: string[]}} */ (
			control
		);
		for (const finding of review.findings) {
			const { severity, title, problemStatement, fix } = finding;
			const { nearest: _, ...place } = await check(finding);
			raised.push({ severity, title, ...place, problemStatement, fix, raisedBy: [key] });
		}
		unchecked.push(...review.unchecked);
	}

	/** @type {Finding[]} */
	const distinct = [];
	const byStanding = raised.sort(byGravity).sort((a, b) => Number(!b.problem) - Number(!a.problem));
	for (const finding of byStanding) {
		const same = distinct.find((kept) => isSame(kept, finding));
		if (same) same.raisedBy.push(...finding.raisedBy);
		else distinct.push({ id: serialId("finding", distinct.length), ...finding });
	}
	const findings = distinct
		.filter(({ problem }) => !problem)
		.map((finding) => ({ ...finding, diff: diffAround(collected.analysis, finding) }));
	const unlocated = distinct.filter(({ problem }) => problem);
	return {
		...collected,
		digest: `${count(findings.length, "finding")} to verify, out of ${raised.length} raised.`,
		findings,
		unlocated,
		raised: raised.length,
		unchecked: [...new Set(unchecked)],
		unfinished: unfinished(call),
	};
}
