import { markdown, required, serialId } from "@piw/workflows/kit";

/**
 * @typedef {{question: string, lookFor: string}} Question
 * @typedef {object} Assignment
 * @property {string} digest
 * @property {string} framing
 * @property {import("./set-depth.mjs").Limits} limits
 * @property {(Question & {id: string})[]} researchQuestions
 * @property {string[]} unasked
 */

/**
 * Numbers the plan's questions, and holds their count to the depth that was asked for.
 * @param {import("@piw/workflows/kit").Call} call
 * @returns {Assignment}
 */
export default function assignQuestions(call) {
	const { limits } = /** @type {Pick<Assignment, "limits">} */ (required(call, "set-depth"));
	const plan = /** @type {{framing: string, researchQuestions: Question[]}} */ (
		required(call, "plan")
	);
	const researchQuestions = plan.researchQuestions
		.slice(0, limits.questions)
		.map((question, index) => ({
			...question,
			id: serialId("question", index),
			framing: plan.framing,
		}));
	return {
		digest: `${markdown.count(researchQuestions.length, "question")} to research.`,
		framing: plan.framing,
		limits,
		researchQuestions,
		unasked: plan.researchQuestions.slice(limits.questions).map(({ question }) => question),
	};
}
