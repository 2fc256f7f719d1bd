/** A bundle cannot import a package, so this repeats the export of `@piw/workflows`. */
export const VERIFICATION_OUTCOMES = /** @type {const} */ ([
	"verified",
	"partially_supported",
	"unsupported",
	"conflicting",
	"verification_blocked",
]);

/** @typedef {(typeof VERIFICATION_OUTCOMES)[number]} Outcome */
