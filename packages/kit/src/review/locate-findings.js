import { count } from "../base/markdown.js";
import { SEVERITIES } from "../base/outcomes.js";
import { completed, required, unfinished } from "../base/stage-sources.js";
import { createCitationCheck } from "../quotes/citations.js";
import { matchDismissals, readDismissals } from "./dismissals.js";
import { rememberReview } from "./earlier-review.js";
import { createLineIds } from "./finding-ids.js";
import { diffAround } from "./numbered-diff.js";

/**
 * @import { Collected } from "./collect-diff.js"
 * @import { CheckedCitation, Citation } from "../quotes/citations.js"
 *
 * @typedef {{severity: string, title: string, problemStatement: string, fix: string}} Statement
 * @typedef {Statement & CheckedCitation & {raisedBy: string[]}} Raised
 * @typedef {Raised & {id: string, diff?: string}} Finding
 * @typedef {Pick<Finding, "id" | "title" | "file" | "line" | "removed"> & {reason: string}} Dismissed
 * @typedef {Collected & {findings: Finding[], unlocated: Finding[], dismissed: Dismissed[], raised: number, unchecked: string[], unfinished: string[]}} Located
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
 * One line can hold two bugs, and a wrong merge would lose one. So the titles must agree as well.
 * @param {Raised} kept
 * @param {Raised} other
 */
function isSame(kept, other) {
	if (kept.file !== other.file || kept.removed !== other.removed) return false;
	if (SEVERITIES.indexOf(other.severity) < SEVERITIES.indexOf(kept.severity)) return false;
	if (Math.abs(kept.line - other.line) > NEARBY_LINES) return false;
	const [a, b] = [wordsOf(kept.title), wordsOf(other.title)];
	const shared = [...a].filter((word) => b.has(word)).length;
	return shared / (a.size + b.size - shared) > 0.6;
}

/**
 * @param {Raised[]} raised
 * @param {Set<Raised>} carried Those of an earlier review, whose reviewers may have had the same keys.
 */
function mergeRepeats(raised, carried) {
	/** @type {Raised[]} */
	const distinct = [];
	/** @type {(a: Raised, b: Raised) => boolean} Whoever lists two findings is taken at their word. */
	const isOneList = (a, b) =>
		carried.has(a) === carried.has(b) &&
		(carried.has(a) || b.raisedBy.some((key) => a.raisedBy.includes(key)));
	const byStanding = raised
		.toSorted(byGravity)
		.sort((a, b) => Number(!b.problem) - Number(!a.problem));
	for (const finding of byStanding) {
		const same = distinct.find((kept) => !isOneList(kept, finding) && isSame(kept, finding));
		if (same) same.raisedBy = [...new Set([...same.raisedBy, ...finding.raisedBy])];
		else distinct.push(finding);
	}
	return distinct;
}

/**
 * What an earlier review and this one each say of one line is taken for one finding, however it is
 * worded, or it would come back under a new id after every push. The graver stays, or else the newer.
 * @param {Raised[]} distinct
 * @param {Set<Raised>} carried
 */
function dropRewordings(distinct, carried) {
	/** @type {(a: Raised, b: Raised) => boolean} */
	const reaches = (a, b) => a.line <= b.line && b.line < a.line + a.quote.split("\n").length;
	const unpaired = new Set(distinct.filter((one) => !carried.has(one) && !one.problem));
	/** @type {Set<Raised>} */
	const dropped = new Set();
	for (const old of distinct.filter((one) => carried.has(one))) {
		const twin = [...unpaired].find(
			(one) =>
				one.file === old.file &&
				one.removed === old.removed &&
				(reaches(one, old) || reaches(old, one)),
		);
		if (!twin) continue;
		unpaired.delete(twin);
		dropped.add(SEVERITIES.indexOf(old.severity) < SEVERITIES.indexOf(twin.severity) ? twin : old);
	}
	return distinct.filter((one) => !dropped.has(one));
}

/**
 * Gives each finding its id, and sets the dismissed ones apart.
 * @param {import("../base/stage-sources.js").Context} context
 * @param {Collected["change"]} change
 * @param {Raised[]} distinct Gravest first.
 */
async function identify(context, change, distinct) {
	const idsOf = createLineIds(context, change);
	/** @type {Map<Finding, string[]>} */
	const lineIds = new Map();
	/** @type {Map<string, number>} */
	const counts = new Map();
	for (const finding of distinct.toReversed()) {
		const ids = await idsOf(finding);
		const [id = ""] = ids;
		const nth = (counts.get(id) ?? 0) + 1;
		counts.set(id, nth);
		lineIds.set({ id: nth > 1 ? `${id}-${nth}` : id, ...finding }, ids);
	}
	const { dismissals, notes } = await readDismissals(context, change.tip);
	const reasons = matchDismissals(lineIds, dismissals);
	const dismissed = Array.from(reasons, ([{ id, title, file, line, removed }, reason]) => ({
		id,
		title,
		file,
		line,
		removed,
		reason,
	}));
	return {
		standing: [...lineIds.keys()].reverse().filter((one) => !reasons.has(one)),
		dismissed,
		notes,
	};
}

/**
 * Checks where each finding points, and merges repeats. One whose quote is not there goes to no
 * verifier, and is reported as unconfirmed. An earlier review's stand while their code does.
 * @param {import("../base/stage-sources.js").Call<{reviewers: string[]}>} call
 * @param {(reviewers: string[]) => (heading: string) => boolean} [seenBy] For a review that is cut
 * short: which files these reviewers, who did finish, have dealt with.
 * @returns {Promise<Located>}
 */
export async function locateFindings(call, seenBy) {
	const { options, context } = call;
	const { earlier, ...collected } = /** @type {Collected} */ (required(call, "collect-diff"));
	const { change, coverage } = collected;
	const reviews = completed(call, options.reviewers);
	if (reviews.length === 0 && !collected.isCovered && !context.interim)
		throw new Error("No reviewer finished, so there is nothing to report.");

	const check = createCitationCheck(context, change);
	/** @type {(finding: Statement & Citation, raisedBy: string[]) => Promise<Raised>} */
	const locate = async (finding, raisedBy) => {
		const { severity, title, problemStatement, fix } = finding;
		const { nearest: _, ...place } = await check(finding);
		return { severity, title, ...place, problemStatement, fix, raisedBy };
	};
	/** @type {Raised[]} */
	const fresh = [];
	const unchecked = new Set(earlier?.unchecked);
	for (const { key, control } of reviews) {
		const review = /** @type {{findings: (Statement & Citation)[], unchecked: string[]}} */ (
			control
		);
		for (const finding of review.findings) fresh.push(await locate(finding, [key]));
		for (const part of review.unchecked) unchecked.add(part);
	}

	/** @type {Set<Raised>} */
	const carried = new Set();
	for (const before of earlier?.findings ?? []) {
		const now = await locate(before, before.raisedBy);
		if (!now.problem && now.removed === before.removed) carried.add(now);
	}
	const raised = [...carried, ...fresh];
	const distinct = dropRewordings(mergeRepeats(raised, carried), carried);
	const { standing, dismissed, notes } = await identify(context, change, distinct);
	const findings = standing
		.filter(({ problem }) => !problem)
		.map((finding) => ({ ...finding, diff: diffAround(collected.analysis, finding) }));
	const unlocated = standing.filter(({ problem }) => problem);
	const gaps = unfinished(call);
	const isWhole = gaps.length + unlocated.length === 0 && !context.interim && !context.leftOut;
	if (collected.remembers && coverage) {
		const sound = reviews.flatMap(({ key }) =>
			unlocated.some(({ raisedBy }) => raisedBy.includes(key)) ? [] : key,
		);
		const [seen, isNowSeen] = [new Set(earlier?.seen), seenBy?.(sound)];
		const outcome = {
			findings: distinct.filter(({ problem }) => !problem),
			unchecked: [...unchecked],
		};
		await rememberReview(
			context,
			{ ...coverage, ...outcome },
			(heading) => isWhole || seen.has(heading) || isNowSeen?.(heading) === true,
		);
	}
	return {
		...collected,
		change: { ...change, notes: [...(change.notes ?? []), ...notes] },
		digest: `${count(findings.length, "finding")} to verify, out of ${raised.length} raised.`,
		findings,
		unlocated,
		dismissed,
		raised: raised.length,
		unchecked: [...unchecked],
		unfinished: gaps,
	};
}
