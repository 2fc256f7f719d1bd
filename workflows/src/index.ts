import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export { VERIFICATION_OUTCOMES, type VerificationOutcome } from "./kit/outcomes.js";

/** A discovery root: graphs are `<name>.workflow.ts`, and stage bundles are `<name>/spec.json`. */
export const BUNDLED_WORKFLOWS_DIR: string = dirname(dirname(fileURLToPath(import.meta.url)));

export const BUNDLED_AGENTS_DIR: string = join(BUNDLED_WORKFLOWS_DIR, "agents");

/** The folder of `@piw/workflows/kit`, which a host lends to the code of stage workflows. */
export const BUNDLED_KIT_DIR: string = join(dirname(fileURLToPath(import.meta.url)), "kit");

/** The module that exports the bundled graphs by name. Load it as you load a workflow file. */
export const BUILTINS_MODULE: string = join(BUNDLED_WORKFLOWS_DIR, "builtins.ts");

/** Starting points for stage workflows. Each `<name>/` is a whole bundle, ready to be copied. */
export const BUNDLED_SCAFFOLDS_DIR: string = join(BUNDLED_WORKFLOWS_DIR, "scaffolds");
