import { completed, required } from "../base/stage-sources.js";
import { joinRows } from "../base/verifier-rows.js";
import { createCitationCheck } from "../quotes/citations.js";
import { byGravity, SEVERITIES } from "./locate-findings.js";

/**
 * @import { CheckedCitation, Citation } from "../quotes/citations.js"
 * @import { Finding, Located } from "./locate-findings.js"
 *
 * @typedef {{id: string, verdict: string, severity: string, reason: string, evidence: Citation[]}} Row
 * @typedef {Finding & {verdict: string, reason: string, evidence: CheckedCitation[]}} Judged
 *
 * @typedef {Pick<Located, "digest" | "unlocated" | "raised" | "unchecked" | "unfinished"> & {
 *   scope?: string, notes: string[], findings: Judged[], dropped: Judged[],
 *   rows: import("../base/verifier-rows.js").RowAudit
 * }} Partition
 */

/**
 * A verdict stands only on evidence that is really there. That holds for DROP too, or an invented
 * guard could dismiss a real bug.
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
	const bad = evidence.find(({ problem }) => problem);
	if (bad) {
		return undecided(
			`The verifier said ${verdict}, on the strength of \`${bad.file}:${bad.line}\`, but ${bad.problem}.`,
		);
	}
	if (evidence.length === 0)
		return undecided(`The verifier said ${verdict}, but gave no evidence.`);
	const isMilder = SEVERITIES.indexOf(row.severity) > SEVERITIES.indexOf(finding.severity);
	const severity =
		verdict === "KEEP" || (verdict === "WEAKEN" && isMilder) ? row.severity : finding.severity;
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
	const judged = [];
	for (const finding of located.findings) {
		const row = rowOf.get(finding.id);
		judged.push(judge(finding, row, await Promise.all((row?.evidence ?? []).map(check))));
	}
	judged.sort(byGravity);
	const findings = judged.filter(({ verdict }) => verdict !== "DROP");
	const { change, unlocated, raised, unchecked, unfinished } = located;
	return {
		digest: `Findings that stand: ${findings.length} of ${judged.length}.`,
		scope: change.diff === "" ? undefined : change.scope,
		notes: change.notes,
		findings,
		dropped: judged.filter(({ verdict }) => verdict === "DROP"),
		unlocated,
		raised,
		unchecked,
		unfinished,
		rows: audit,
	};
}
