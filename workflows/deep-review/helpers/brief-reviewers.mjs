import { markdown, required } from "@piw/workflows/kit";

/** @typedef {{name: string, question: string, files: string[]}} Lens */

/**
 * A fan-out has one source, so this puts the diff beside the lenses. It also makes their ids,
 * since two alike would block the run.
 * @param {import("@piw/workflows/kit").Call} call
 */
export default function briefReviewers(call) {
	const collected = /** @type {import("@piw/workflows/kit").Collected} */ (
		required(call, "collect-diff")
	);
	if (collected.isCovered) return { ...collected, reviewLenses: [] };
	const triage = /** @type {{intent: string, reviewLenses: Lens[]}} */ (required(call, "triage"));
	const reviewLenses = triage.reviewLenses.map((lens, index) => ({
		...lens,
		id: `${index + 1}-${lens.name.normalize("NFD").replaceAll(/\p{M}/gu, "")}`,
	}));
	const digest = `Briefed ${markdown.count(reviewLenses.length, "reviewer")}.`;
	return { ...collected, digest, intent: triage.intent, reviewLenses };
}
