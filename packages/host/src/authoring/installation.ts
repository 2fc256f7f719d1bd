import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUNDLED_KIT_DIR } from "@piw/workflows";

/** Where this copy of piw has what a project's tools need. */
export interface Installation {
	/** The entry file of each package: its source in a git install, and otherwise its build. */
	entries: Record<string, string>;
	/** The `@types` folder that has Node's. */
	typeRoot: string;
	jiti: string;
	specSchema: string;
}

const PUBLIC = ["engine", "stages", "updates-core", "shell-parser"];

export function findInstallation(): Installation {
	const here = fileURLToPath(import.meta.url);
	const { resolve } = createRequire(here);
	// Nothing links the packages of a git install, so those are found by their place.
	const isSource = here.endsWith(".ts");
	const entryOf = (name: string, source = `${name}/src/index.ts`): string =>
		isSource ? join(here, "../../../..", source) : resolve(`@piw/${name}`);
	const names = isSource ? [...PUBLIC, "store-sqlite"] : PUBLIC;
	return {
		entries: {
			...Object.fromEntries(names.map((name) => [`@piw/${name}`, entryOf(name)])),
			"@piw/engine/testing": entryOf("engine/testing", "engine/src/testing/index.ts"),
			"@piw/engine/internal": entryOf("engine/internal", "engine/src/internal.ts"),
			"@piw/workflows/kit": join(BUNDLED_KIT_DIR, "index.js"),
		},
		typeRoot: dirname(dirname(resolve("@types/node/package.json"))),
		jiti: resolve("jiti"),
		specSchema: join(entryOf("stages"), "../../workflow.schema.json"),
	};
}
