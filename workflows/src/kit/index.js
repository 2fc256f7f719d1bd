// The kit is JavaScript that needs only Node, since helpers load it with no compiler, even from a
// git install. Each of its files is part of the hash of a helper that imports it.

export { collectDiff } from "./collect-diff.js";
export { createCitationCheck } from "./file-evidence.js";
export { git, withIndexCopy } from "./git.js";
export { locateFindings } from "./locate-findings.js";
export * as markdown from "./markdown.js";
export { VERIFICATION_OUTCOMES } from "./outcomes.js";
export { partitionVerdicts } from "./partition-verdicts.js";
export { readReview, reviewReport } from "./review-report.js";
export {
	completed,
	idKey,
	readInput,
	readPaths,
	required,
	serialId,
	unfinished,
} from "./stage-sources.js";
export { describeRows, joinRows } from "./verifier-rows.js";

/**
 * @template [Options=undefined]
 * @template [More={}]
 * @typedef {import("./stage-sources.js").Call<Options, More>} Call
 */

/**
 * @typedef {import("./collect-diff.js").Collected} Collected
 * @typedef {import("./file-evidence.js").Citation} Citation
 * @typedef {import("./git.js").GitPlace} GitPlace
 * @typedef {import("./outcomes.js").VerificationOutcome} VerificationOutcome
 * @typedef {import("./review-report.js").ReportCall} ReportCall
 * @typedef {import("./verifier-rows.js").RowAudit} RowAudit
 */
