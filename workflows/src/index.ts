import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export {
	KIT_DIR as BUNDLED_KIT_DIR,
	VERIFICATION_OUTCOMES,
	type VerificationOutcome,
} from "@piw/kit";

/** A discovery root: graphs are `<name>.workflow.ts`, and stage bundles are `<name>/spec.json`. */
export const BUNDLED_WORKFLOWS_DIR: string = dirname(dirname(fileURLToPath(import.meta.url)));

export const BUNDLED_AGENTS_DIR: string = join(BUNDLED_WORKFLOWS_DIR, "agents");

/** The module that exports the bundled graphs by name. Load it as you load a workflow file. */
export const BUILTINS_MODULE: string = join(BUNDLED_WORKFLOWS_DIR, "builtins.ts");

/** Starting points for stage workflows. Each `<name>/` is a whole bundle, ready to be copied. */
export const BUNDLED_SCAFFOLDS_DIR: string = join(BUNDLED_WORKFLOWS_DIR, "scaffolds");
