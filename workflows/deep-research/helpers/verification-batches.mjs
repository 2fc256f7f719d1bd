import { required, serialId } from "@piw/workflows/kit";

/** @typedef {{id: string, claimIds: string[], claims: import("./sanitize-claims.mjs").Candidate[]}} Batch */

/**
 * Groups claims for verifiers. Those with the same first lead go together, to share a page.
 * @param {import("@piw/workflows/kit").Call<{maxBatchSize: number}>} call
 */
export default function verificationBatches(call) {
	const size = call.options.maxBatchSize;
	if (!Number.isInteger(size) || size < 1)
		throw new Error("options.maxBatchSize must be 1 or more.");
	const { claimInventory } = /** @type {import("./sanitize-claims.mjs").Inventory} */ (
		required(call, "sanitize-claims")
	);
	const waiting = [
		...Map.groupBy(claimInventory.verificationCandidates, ({ leads }) => leads[0]).values(),
	].flat();
	/** @type {Batch[]} */
	const batches = [];
	while (waiting.length > 0) {
		const claims = waiting.splice(0, size);
		batches.push({
			id: serialId("batch", batches.length),
			claimIds: claims.map(({ id }) => id),
			claims,
		});
	}
	return { digest: `Batches to verify: ${batches.length}.`, batches };
}
