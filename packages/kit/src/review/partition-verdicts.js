import { SEVERITIES } from "../base/outcomes.js";
import { completed, required } from "../base/stage-sources.js";
import { joinRows } from "../base/verifier-rows.js";
import { createCitationCheck } from "../quotes/citations.js";
import { byGravity } from "./locate-findings.js";

/**
 * @import { CheckedCitation, Citation } from "../quotes/citations.js"
 * @import { Finding, Located } from "./locate-findings.js"
 *
 * @typedef {{id: string, verdict: string, severity: string, reason: string, evidence: Citation[]}} Row
 * @typedef {Finding & {verdict: string, reason: string, evidence: CheckedCitation[]}} Judged
 *
 * @typedef {Pick<Located, "digest" | "isEmpty" | "raised" | "dismissed" | "unchecked" | "unfinished"> & {
 *   scope?: string, prefix: string, notes: string[], findings: Judged[], dropped: Judged[],
 *   rows: import("../base/verifier-rows.js").RowAudit
 * }} Partition
 */

/**
 * A verdict that softens or dismisses a finding needs all of its evidence, or an invented guard
 * could hide a real bug. One that upholds it needs some.
 * @param {Finding} finding
 * @param {Row | undefined} row
 * @param {CheckedCitation[]} evidence
 * @returns {Judged}
 */
function judge(finding, row, evidence) {
	/** @param {string} reason */
	const undecided = (reason) => ({ ...finding, verdict: "NEEDS_HUMAN", reason, evidence: [] });
	if (!row) return undecided("No verifier gave a usable answer.");
	const { verdict, reason } = row;
	if (verdict === "NEEDS_HUMAN") return undecided(reason);
	if (evidence.length === 0)
		return undecided(`The verifier said ${verdict}, but gave no evidence.`);
	const sound = evidence.filter(({ problem }) => !problem).length;
	if (sound < (verdict === "KEEP" ? 1 : evidence.length)) {
		const why = `The verifier said ${verdict}, on evidence that was not found.`;
		return { ...finding, verdict: "UNCONFIRMED", reason: why, evidence };
	}
	const isMilder = SEVERITIES.indexOf(row.severity) > SEVERITIES.indexOf(finding.severity);
	const mayChange = isMilder ? verdict !== "DROP" && sound === evidence.length : verdict === "KEEP";
	const severity = mayChange ? row.severity : finding.severity;
	return { ...finding, severity, verdict, reason, evidence };
}

/**
 * Gives each finding its verdict, and sets the refuted ones apart.
 * @param {import("../base/stage-sources.js").Call<{findings: string, verifiers: string}>} call
 * @returns {Promise<Partition>}
 */
export async function partitionVerdicts(call) {
	const { options, context } = call;
	const located = /** @type {Located} */ (required(call, options.findings));
	const { rowOf, audit } = joinRows(
		new Map(located.findings.map(({ id }) => [id, `${options.verifiers}.${id}`])),
		completed(call, [options.verifiers]).map(({ key, control }) => ({
			key,
			rows: [/** @type {Row} */ (control)],
		})),
	);
	const check = createCitationCheck(context, located.change);
	/** @type {Judged[]} */
	const judged = located.unlocated.map((finding) => ({
		...finding,
		verdict: "UNCONFIRMED",
		reason: `It was not verified, because ${finding.problem}.`,
		evidence: [],
	}));
	for (const { diff: _, ...finding } of located.findings) {
		const row = rowOf.get(finding.id);
		judged.push(judge(finding, row, await Promise.all((row?.evidence ?? []).map(check))));
	}
	judged.sort(byGravity);
	const findings = judged.filter(({ verdict }) => verdict !== "DROP");
	const { change, isEmpty, diff, raised, dismissed, unchecked, unfinished } = located;
	return {
		digest: `Findings that stand: ${findings.length} of ${judged.length}.`,
		scope: diff === "" && !isEmpty ? undefined : change.scope,
		prefix: change.prefix ?? "",
		notes: change.notes,
		findings,
		dropped: judged.filter(({ verdict }) => verdict === "DROP"),
		dismissed,
		isEmpty,
		raised,
		unchecked,
		unfinished,
		rows: audit,
	};
}
