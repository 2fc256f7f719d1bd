import {
	completed,
	createEvidenceCheck,
	joinRows,
	required,
	VERIFICATION_OUTCOMES,
} from "@piw/workflows/kit";

/**
 * @import { Checked, Evidence, Pages, VerificationOutcome as Outcome } from "@piw/workflows/kit"
 *
 * @typedef {{id: string, status: Outcome, reason: string, evidence: Evidence[]}} Row
 * @typedef {{id: string, claim: string, status: Outcome, claimed?: Outcome, reason: string, evidence: Checked[]}} Claim
 *
 * @typedef {object} Audited
 * @property {string} digest
 * @property {Claim[]} claims
 * @property {string[]} gaps
 * @property {object} audit
 * @property {Record<string, number>} audit.counts Claims by outcome.
 * @property {string[]} audit.demoted The claims that the gate lowered.
 * @property {string[]} audit.unconfirmed Those with a quote that was not found.
 * @property {import("@piw/workflows/kit").RowAudit} audit.verifierRows Rows that are missing, doubled or unasked for.
 * @property {number} audit.sourceRefJoinFailures Evidence whose `sourceRef` is not its page's.
 * @property {{required: number, met: boolean}} audit.verifiedFloor Below it, the report warns of thin evidence.
 * @property {string[]} audit.unfinished The tasks that failed.
 */

/**
 * The gate only ever lowers an outcome. `verified` needs every piece of its evidence to hold, since
 * code cannot tell which piece the verifier relied on.
 * @param {Outcome} claimed
 * @param {Checked[]} evidence
 * @returns {Outcome}
 */
function outcomeOf(claimed, evidence) {
	if (claimed === "unsupported" || claimed === "verification_blocked") return claimed;
	const results = new Set(evidence.map(({ result }) => result));
	if (results.has("confirmed")) {
		return claimed === "verified" && results.size > 1 ? "partially_supported" : claimed;
	}
	return results.has("blocked") && !results.has("rejected")
		? "verification_blocked"
		: "unsupported";
}

/**
 * Gives each claim its final outcome, from its verifier's row and from the sources themselves.
 * @param {import("@piw/workflows/kit").Call<undefined, {sources?: Pages}>} call
 * @returns {Promise<Audited>}
 */
export default async function claimEvidenceGate(call) {
	const { limits, gaps, unfinished, claimInventory } =
		/** @type {import("./sanitize-claims.mjs").Inventory} */ (required(call, "sanitize-claims"));
	const { verificationCandidates: candidates, overLimit } = claimInventory;
	const batched =
		/** @type {{batches: import("./verification-batches.mjs").Batch[]} | undefined} */ (
			call.sources["verification-batches"]
		);
	const tasks = batched?.batches ?? candidates.map(({ id }) => ({ id, claimIds: [id] }));
	const { rowOf, audit: verifierRows } = joinRows(
		new Map(tasks.flatMap((task) => task.claimIds.map((id) => [id, `verify-claims.${task.id}`]))),
		completed(call, ["verify-claims"]).map(({ key, control }) => ({
			key,
			rows: batched
				? /** @type {{results: Row[]}} */ (control).results
				: [/** @type {Row} */ (control)],
		})),
	);

	const check = createEvidenceCheck(call.context);
	/** @type {Claim[]} */
	const claims = await Promise.all(
		candidates.map(async ({ id, claim }) => {
			const row = rowOf.get(id);
			if (!row) {
				const reason = "No verifier gave a usable answer.";
				return { id, claim, status: "verification_blocked", reason, evidence: [] };
			}
			const evidence = await Promise.all(row.evidence.map(check));
			const status = outcomeOf(row.status, evidence);
			if (status === row.status) return { id, claim, status, reason: row.reason, evidence };
			// The verifier's own reasoning rests on what failed, so it is not passed on.
			const why =
				evidence.length === 0 ? "gave no evidence" : "its evidence could not be confirmed";
			const reason = `The verifier marked it ${row.status.replace("_", " ")}, but ${why}.`;
			return { id, claim, status, claimed: row.status, reason, evidence };
		}),
	);

	/** @param {Outcome} outcome */
	const countOf = (outcome) => claims.filter(({ status }) => status === outcome).length;
	return {
		digest: `Claims verified: ${countOf("verified")} of ${claims.length}.`,
		claims,
		gaps: [...gaps, ...overLimit.map((claim) => `Not verified at this depth: ${claim}`)],
		audit: {
			counts: Object.fromEntries(
				VERIFICATION_OUTCOMES.map((outcome) => [outcome, countOf(outcome)]),
			),
			demoted: claims.filter(({ claimed }) => claimed).map(({ id }) => id),
			unconfirmed: claims
				.filter(({ evidence }) => evidence.some(({ result }) => result === "rejected"))
				.map(({ id }) => id),
			verifierRows,
			sourceRefJoinFailures: claims
				.flatMap(({ evidence }) => evidence)
				.filter(({ joinFailed }) => joinFailed).length,
			verifiedFloor: {
				required: limits.verifiedFloor,
				met: countOf("verified") >= limits.verifiedFloor,
			},
			unfinished,
		},
	};
}
