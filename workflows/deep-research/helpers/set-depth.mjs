import { readInput } from "@piw/workflows/kit";

/** @typedef {{questions: number, claims: number, verifiedFloor: number}} Limits */

/** @type {Map<unknown, Limits>} */
const DEPTHS = new Map([
	["quick", { questions: 3, claims: 8, verifiedFloor: 2 }],
	["standard", { questions: 6, claims: 18, verifiedFloor: 4 }],
	["max", { questions: 12, claims: 40, verifiedFloor: 8 }],
]);

/**
 * Turns `input.depth` into limits, and refuses a bad one before anything is spent.
 * @param {import("@piw/workflows/kit").Call} call
 */
export default function setDepth({ context }) {
	const { depth } = readInput(context, ["depth"]);
	const limits = DEPTHS.get(depth);
	if (!limits) throw new Error(`input.depth must be one of: ${[...DEPTHS.keys()].join(", ")}.`);
	return { digest: `At most ${limits.questions} questions and ${limits.claims} claims.`, limits };
}
