import {
	describeRows,
	idKey,
	markdown,
	required,
	unfinished,
	VERIFICATION_OUTCOMES,
} from "@piw/workflows/kit";

const { blocks, code, document, link, list, section, text } = markdown;

/**
 * @import { Audited, Claim } from "./claim-evidence-gate.mjs"
 * @typedef {{text: string, claimIds: string[]}} Passage
 * @typedef {{answer: Passage[], caveats: string[], openQuestions: string[]}} Synthesis
 */

const HEADINGS = {
	verified: "Verified",
	partially_supported: "Partly supported",
	unsupported: "Unsupported",
	conflicting: "Sources conflict",
	verification_blocked: "Could not be checked",
};

/** @param {import("@piw/workflows/kit").Checked} evidence */
function describeEvidence({ result, source, quote, problem, isPage }) {
	if (result === "confirmed") return `“${text(quote)}” (${isPage ? link(source) : code(source)})`;
	return `${result === "rejected" ? "Rejected" : "Unchecked"}: ${code(source)}, as ${problem}.`;
}

/** @param {Claim} claim */
function describeClaim({ id, claim, reason, evidence }) {
	return blocks([
		`**${id}.** ${text(claim)}`,
		list([text(reason), ...evidence.map(describeEvidence)]),
	]);
}

/**
 * Sorts the passages of the answer by what they cite. One stands only if it cites something, and
 * all that it cites has confirmed evidence. Anything short of `verified` is marked where it is used.
 * @param {Passage[]} passages
 * @param {Claim[]} claims
 */
function checkAnswer(passages, claims) {
	const statusOf = new Map(claims.map(({ id, status }) => [id, status]));
	const known = new Map(claims.map(({ id }) => [idKey(id), id]));
	return passages.map((passage) => {
		const ids = [...new Set(passage.claimIds.map((id) => known.get(idKey(id)) ?? id))];
		const citations = ids.map((id) => {
			const status = statusOf.get(id);
			if (!status) return `${code(id)}: no such claim`;
			return status === "verified" ? id : `${id}: **${HEADINGS[status].toLowerCase()}**`;
		});
		const backed = ["verified", "partially_supported", "conflicting"];
		const stands = ids.length > 0 && ids.every((id) => backed.includes(statusOf.get(id) ?? ""));
		const rendered = `${text(passage.text)} (${citations.join("; ") || "cites no claim"})`;
		return { stands, rendered, passage: { text: passage.text, claimIds: ids } };
	});
}

/**
 * Writes the report, and returns the run's result. Outcomes and links come from the gate alone.
 * @param {import("@piw/workflows/kit").Call} call
 */
export default async function researchReport(call) {
	const { digest, claims, gaps, audit } = /** @type {Audited} */ (required(call, "audit-claims"));
	const synthesis = /** @type {Synthesis | undefined} */ (call.sources["final-audit"]);
	const passages = checkAnswer(synthesis?.answer ?? [], claims);
	const answer = passages.filter(({ stands }) => stands);
	const withheld = passages.filter(({ stands }) => !stands);
	const { verifiedFloor, verifierRows, counts, unconfirmed } = audit;
	const failed = [...audit.unfinished, ...unfinished(call)];
	const complete =
		[...failed, ...unconfirmed, ...verifierRows.missing, ...verifierRows.duplicate].length === 0;
	const headline = [
		!complete && "Incomplete research.",
		digest,
		unconfirmed.length > 0 && `Unconfirmed: ${unconfirmed.length}.`,
		counts.verification_blocked && `${counts.verification_blocked} could not be checked.`,
		!verifiedFloor.met &&
			`The evidence is thin: this depth expects ${verifiedFloor.required} verified claims.`,
	]
		.filter(Boolean)
		.join(" ");

	const report = document("Research report", call.context, [
		`**${headline}**`,
		failed.length > 0 && `These tasks did not finish: ${failed.map(code).join(", ")}.`,
		unconfirmed.length > 0 && `A quote was not found for ${unconfirmed.join(", ")}.`,
		section(
			"Answer",
			blocks(answer.map(({ rendered }) => rendered)) || "No answer rests on checked evidence.",
		),
		section("Caveats", list((synthesis?.caveats ?? []).map(text))),
		section("Still open", list([...(synthesis?.openQuestions ?? []), ...gaps].map(text))),
		...VERIFICATION_OUTCOMES.map((outcome) =>
			section(
				HEADINGS[outcome],
				...claims.filter(({ status }) => status === outcome).map(describeClaim),
			),
		),
		section(
			"Left out of the answer for lack of evidence",
			list(withheld.map(({ rendered }) => rendered)),
		),
		section(
			"Audit",
			list([
				VERIFICATION_OUTCOMES.map((outcome) => `${code(outcome)} ${counts[outcome]}`).join(", "),
				`Lowered by the evidence gate: ${audit.demoted.join(", ") || "none"}`,
				...describeRows(verifierRows),
				`Source refs that did not match their page: ${audit.sourceRefJoinFailures}`,
			]),
			"A program found each quoted passage in its source. Whether a quote bears its claim out, and whether the source is right, is a model's judgement.",
		),
	]);
	return {
		schema: "research-result-v1",
		digest: headline,
		reportPath: await call.context.saveFile("report.md", report),
		complete,
		answer: answer.map(({ passage }) => passage),
		claims: claims.map(({ id, claim, status, evidence }) => ({
			id,
			claim,
			status,
			sources: [
				...new Set(
					evidence.flatMap(({ result, source }) => (result === "confirmed" ? source : [])),
				),
			],
		})),
		audit: { ...audit, unfinished: failed },
	};
}
