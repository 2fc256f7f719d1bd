import { readFileSync } from "node:fs";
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
/** What the public packages import. Node finds these by itself, except in a git install. */
const BENEATH = ["store-sqlite", "workspace", "tasks", "code"];

type Manifest = { exports: Record<string, string | Record<string, string | undefined>> };

export function findInstallation(): Installation {
	const here = fileURLToPath(import.meta.url);
	const { resolve } = createRequire(here);
	// Nothing links the packages of a git install, so those are found by their place.
	const isSource = here.endsWith(".ts");
	const folderOf = (name: string): string =>
		isSource ? join(here, "../../../..", name) : join(resolve(`@piw/${name}`), "../..");
	const entries = (isSource ? [...PUBLIC, ...BENEATH] : PUBLIC).flatMap((name) => {
		const folder = folderOf(name);
		const { exports }: Manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
		return Object.entries(exports).flatMap(([subpath, target]) => {
			if (typeof target === "string" || !target.default) return [];
			const file = (isSource && target["piw-source"]) || target.default;
			return [[`@piw/${name}${subpath.slice(1)}`, join(folder, file)]];
		});
	});
	return {
		entries: {
			...Object.fromEntries(entries),
			"@piw/workflows/kit": join(BUNDLED_KIT_DIR, "index.js"),
		},
		typeRoot: dirname(dirname(resolve("@types/node/package.json"))),
		jiti: resolve("jiti"),
		specSchema: join(folderOf("stages"), "workflow.schema.json"),
	};
}
