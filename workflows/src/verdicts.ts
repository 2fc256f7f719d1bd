/**
 * What checking a claim against its sources can come to. Only `verified` counts as verified.
 * `verification_blocked` means that the check could not be made, and says nothing about the claim.
 */
export const VERIFICATION_OUTCOMES = [
	"verified",
	"partially_supported",
	"unsupported",
	"conflicting",
	"verification_blocked",
] as const;

export type VerificationOutcome = (typeof VERIFICATION_OUTCOMES)[number];
