import { createCitationCheck, idKey, required } from "@piw/workflows/kit";

/**
 * @import { Citation } from "@piw/workflows/kit"
 * @typedef {{id: string, status: string, implementation?: Citation, test?: Citation}} Row
 * @typedef {Row & {requirement: string, note?: string, isUnconfirmed?: boolean}} Coverage
 */

/** @type {(call: import("@piw/workflows/kit").Call, stageId: string, nothing: object) => unknown} */
const soFar = (call, stageId, nothing) =>
	call.context.interim ? (call.sources[stageId] ?? nothing) : required(call, stageId);

/**
 * Gives every requirement a row. One counts as implemented, or as tested, only if the code cited
 * for that is really there.
 * @param {import("@piw/workflows/kit").Call} call
 */
export default async function checkCoverage(call) {
	const { change } = /** @type {import("@piw/workflows/kit").Collected} */ (
		required(call, "collect-diff")
	);
	const { requirements, omitted } =
		/** @type {{requirements: {id: string, text: string}[], omitted: string[]}} */ (
			soFar(call, "extract-spec", { requirements: [], omitted: [] })
		);
	if (requirements.length === 0 && !call.context.interim) {
		throw new Error("No requirements were found. Name the specification's file in the task.");
	}
	const { coverage: rows } = /** @type {{coverage: Row[]}} */ (
		soFar(call, "candidate-findings", { coverage: [] })
	);
	const check = createCitationCheck(call.context, change);

	/**
	 * @param {string} id
	 * @returns {Promise<Omit<Coverage, "id" | "requirement">>}
	 */
	async function assess(id) {
		/** @param {{id: string}} one */
		const hasId = (one) => idKey(one.id) === idKey(id);
		const [row, ...others] = rows.filter(hasId);
		if (!row) return { status: "unknown", note: "it was not assessed" };
		if (others.length > 0 || requirements.filter(hasId).length > 1) {
			return { status: "unknown", note: "its id was used twice" };
		}
		const implementation = row.implementation && (await check(row.implementation));
		const test = row.test && (await check(row.test));
		if (implementation?.problem) {
			const { file, line, problem } = implementation;
			const note = `\`${file}:${line}\` was cited, but ${problem}`;
			return { status: "unknown", note, isUnconfirmed: true };
		}
		if (row.status === "met" && (!implementation || implementation.removed)) {
			return { status: "unknown", note: "no present code was cited for it" };
		}
		if (!test?.problem && !test?.removed) return { status: row.status, implementation, test };
		const note = "the test cited for it is not there";
		return { status: row.status, implementation, note, isUnconfirmed: Boolean(test.problem) };
	}

	/** @type {Coverage[]} */
	const coverage = [];
	for (const { id, text } of requirements)
		coverage.push({ id, requirement: text, ...(await assess(id)) });
	const met = coverage.filter(({ status }) => status === "met").length;
	return { digest: `Requirements met: ${met} of ${coverage.length}.`, coverage, omitted };
}
