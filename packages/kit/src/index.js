// Each file of the kit is part of the hash of a helper that imports it. A file that declares types
// is passed on whole, since JavaScript has no other way to re-export a type.

import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** The kit's own folder, which a host lends to the code of stage workflows. */
export const KIT_DIR = dirname(fileURLToPath(import.meta.url));

export { git, withIndexCopy } from "./base/git.js";
export * as markdown from "./base/markdown.js";
export * from "./base/outcomes.js";
export * from "./base/schemas.js";
export * from "./base/stage-sources.js";
export * from "./base/verifier-rows.js";
export * from "./quotes/citations.js";
export * from "./quotes/evidence.js";
export * from "./quotes/quotable-text.js";
export * from "./review/collect-diff.js";
export { isAbout } from "./review/earlier-review.js";
export * from "./review/locate-findings.js";
export * from "./review/partition-verdicts.js";
export * from "./review/review-report.js";

/** @typedef {import("./base/git.js").GitPlace} GitPlace */
/** @typedef {import("./base/schemas.js").Schema} Schema */
