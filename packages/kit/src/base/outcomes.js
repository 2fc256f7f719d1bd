/**
 * What checking a claim against its sources can come to. Only `verified` counts as verified.
 * `verification_blocked` means that the check could not be made, and says nothing about the claim.
 */
export const VERIFICATION_OUTCOMES = /** @type {const} */ ([
	"verified",
	"partially_supported",
	"unsupported",
	"conflicting",
	"verification_blocked",
]);

/** @typedef {(typeof VERIFICATION_OUTCOMES)[number]} VerificationOutcome */

/** Gravest first. */
export const SEVERITIES = ["critical", "high", "medium", "low"];
