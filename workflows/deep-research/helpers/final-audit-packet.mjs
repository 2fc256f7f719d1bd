import { required } from "@piw/workflows/kit";

/** One `workflow_artifact` read returns 50 KiB, and a required read may not be cut. */
const MAX_PACKET_BYTES = 48_000;
const MAX_GAPS = 30;

/**
 * The ledger that the answer is written from. Quotes that failed the gate are not in it.
 * @param {import("@piw/workflows/kit").Call} call
 */
export default function finalAuditPacket(call) {
	const { framing, researchQuestions } =
		/** @type {import("./assign-questions.mjs").Assignment} */ (required(call, "assign-questions"));
	const { digest, claims, gaps } = /** @type {import("./claim-evidence-gate.mjs").Audited} */ (
		required(call, "audit-claims")
	);

	for (let room = 1000; ; room = Math.floor(room * 0.8)) {
		/** @type {(text: string, max?: number) => string} */
		const clip = (text, max = room) =>
			text.length > max ? `${text.slice(0, max).toWellFormed()}…` : text;
		const packet = {
			framing: clip(framing),
			questions: researchQuestions.map(({ question }) => clip(question)),
			claims: claims.map(({ id, status, claim, reason, evidence }) => ({
				id,
				status,
				// A claim that loses its end may lose its condition, so claims are cut last.
				claim: clip(claim, room * 8),
				reason: clip(reason),
				quotes: evidence
					.filter(({ result }) => result === "confirmed")
					.slice(0, 2)
					.map(({ source, quote }) => ({ source: clip(source), quote: clip(quote) })),
			})),
			gaps: gaps.slice(0, MAX_GAPS).map((gap) => clip(gap)),
		};
		if (Buffer.byteLength(JSON.stringify(packet)) <= MAX_PACKET_BYTES || room === 0)
			return { digest, packet };
	}
}
