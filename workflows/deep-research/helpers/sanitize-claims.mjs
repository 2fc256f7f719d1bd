import { markdown, required, serialId } from "@piw/workflows/kit";

/**
 * @import { Gathered } from "./normalize-input-packet.mjs"
 * @typedef {{claim: string, leads: string[]}} Draft
 * @typedef {Draft & {id: string}} Candidate
 * @typedef {Gathered & {digest: string, claimInventory: {verificationCandidates: Candidate[], overLimit: string[]}}} Inventory
 */

/**
 * Merges repeated claims, numbers them, and holds their count to the depth that was asked for.
 * @param {import("@piw/workflows/kit").Call} call
 * @returns {Inventory}
 */
export default function sanitizeClaims(call) {
	const { limits, gaps, unfinished } = /** @type {Gathered} */ (
		required(call, "normalize-input-packet")
	);
	const { claims } = /** @type {{claims: Draft[]}} */ (required(call, "normalize-claims"));
	/** @type {Map<string, Candidate>} */
	const distinct = new Map();
	for (const draft of claims) {
		const claim = draft.claim.replaceAll(/\s+/g, " ").trim();
		if (claim === "") continue;
		const key = claim.toLowerCase().replace(/\.$/, "");
		const candidate = distinct.get(key) ?? {
			id: serialId("claim", distinct.size),
			claim,
			leads: [],
		};
		candidate.leads = [...new Set([...candidate.leads, ...draft.leads])];
		distinct.set(key, candidate);
	}
	const verificationCandidates = [...distinct.values()];
	const overLimit = verificationCandidates.splice(limits.claims).map(({ claim }) => claim);
	return {
		digest: `${markdown.count(verificationCandidates.length, "claim")} to verify.`,
		limits,
		gaps,
		unfinished,
		claimInventory: { verificationCandidates, overLimit },
	};
}
