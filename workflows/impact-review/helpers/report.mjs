import { markdown, readReview, reviewReport } from "@piw/workflows/kit";

const { list, section, text } = markdown;

/** @typedef {{affectedAreas: {area: string, effect: string}[]}} Synthesis */

const WORDING = {
	READY: "Ready to ship.",
	NEEDS_WORK: "Needs work.",
	NEEDS_HUMAN: "Readiness needs a person's decision.",
};

/**
 * Readiness follows from what passed the gates, so that no agent can talk a change into it. Only
 * findings above `low` count. A confirmed one needs work. An undecided one needs a person, and so
 * does a review that is incomplete.
 * @param {ReturnType<typeof readReview>} review
 * @returns {keyof typeof WORDING}
 */
function readinessOf({ findings, complete }) {
	const serious = findings.filter(({ severity }) => severity !== "low");
	if (serious.some(({ verdict }) => verdict === "KEEP" || verdict === "WEAKEN"))
		return "NEEDS_WORK";
	return serious.length > 0 || !complete ? "NEEDS_HUMAN" : "READY";
}

/** @param {import("@piw/workflows/kit").ReportCall} call */
export default async function report(call) {
	const readiness = readinessOf(readReview(call));
	const synthesis = /** @type {Synthesis | undefined} */ (call.sources[call.options.summary]);
	const areas = (synthesis?.affectedAreas ?? []).map(({ area, effect }) =>
		text(`${area}: ${effect}`),
	);
	const result = await reviewReport(call, {
		lead: WORDING[readiness],
		sections: [section("Affected areas", list(areas))],
	});
	return { ...result, readiness };
}
