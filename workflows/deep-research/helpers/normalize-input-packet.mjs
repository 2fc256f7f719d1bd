import { completed, required } from "@piw/workflows/kit";

/**
 * @typedef {{claims: object[], gaps: string[]}} Notes
 * @typedef {{limits: import("./set-depth.mjs").Limits, gaps: string[], unfinished: string[]}} Gathered
 */

/**
 * Gathers the researchers' notes by question, so that one agent can weigh them all.
 * @param {import("@piw/workflows/kit").Call} call
 */
export default function normalizeInputPacket(call) {
	const { framing, limits, researchQuestions, unasked } =
		/** @type {import("./assign-questions.mjs").Assignment} */ (required(call, "assign-questions"));
	const notesOf = new Map(
		completed(call, ["research-questions"]).map(({ key, control }) => [
			key,
			/** @type {Notes} */ (control),
		]),
	);
	if (notesOf.size === 0) throw new Error("No researcher finished, so there is nothing to verify.");
	const gaps = unasked.map((question) => `Not researched at this depth: ${question}`);
	/** @type {string[]} */
	const unfinished = [];
	const notes = researchQuestions.map(({ id, question }) => {
		const key = `research-questions.${id}`;
		const found = notesOf.get(key);
		if (!found) unfinished.push(key);
		gaps.push(...(found?.gaps ?? [`Not researched, because the task failed: ${question}`]));
		return { question, claims: found?.claims ?? [] };
	});
	const digest = `Notes on ${notesOf.size} of ${researchQuestions.length} questions.`;
	return { digest, limits, framing, gaps: [...new Set(gaps)], unfinished, notes };
}
