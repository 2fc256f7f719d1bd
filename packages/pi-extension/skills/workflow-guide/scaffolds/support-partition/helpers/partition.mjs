/**
 * @typedef {{id: string, verdict: keyof typeof BUCKETS, reason: string}} Verdict
 * @typedef {{id: string}} Candidate
 */

const BUCKETS = /** @type {const} */ ({
	KEEP: "keep",
	WEAKEN: "weaken",
	DROP: "drop",
	NEEDS_HUMAN: "needsHuman",
});

/**
 * Sorts the candidates by verdict. One with no verdict, or with several, goes to a person.
 * @param {{sources: Record<string, unknown>}} call
 */
export default function partition({ sources }) {
	const collected = /** @type {{candidates: Candidate[]} | undefined} */ (
		sources["collect-candidates"]
	);
	if (!collected) throw new Error("collect-candidates did not complete.");
	// A fan-out's first task goes by the stage's id, and the others by `STAGE.ITEM`.
	const verdicts = Object.entries(sources)
		.filter(([name]) => name.split(".")[0] === "verify-candidates")
		.map(([, control]) => /** @type {Verdict} */ (control));

	/** @type {Record<(typeof BUCKETS)[keyof typeof BUCKETS], object[]>} */
	const buckets = { keep: [], weaken: [], drop: [], needsHuman: [] };
	for (const candidate of collected.candidates) {
		const [given, ...others] = verdicts.filter(({ id }) => id === candidate.id);
		if (given && others.length === 0)
			buckets[BUCKETS[given.verdict]].push({ ...candidate, reason: given.reason });
		else buckets.needsHuman.push({ ...candidate, reason: "No single verdict came for it." });
	}
	const digest = Object.entries(buckets)
		.map(([name, { length }]) => `${name} ${length}`)
		.join(", ");
	return { digest, ...buckets };
}
