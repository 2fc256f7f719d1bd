import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { hashOf } from "@piw/tasks/internal";

const PACKAGE = "@piw/workflows";

/** The name under which a bundle's code imports the kit. */
export const KIT = `${PACKAGE}/kit`;

/** Identifies the kit's code, wherever it lies. */
export function hashKit(kitDir: string): string {
	const names = readdirSync(kitDir, { recursive: true, encoding: "utf8" });
	const modules = names.filter((name) => name.endsWith(".js")).sort();
	return hashOf(modules.map((name) => readFileSync(join(kitDir, name), "utf8")));
}

/**
 * The files, by path, that make `KIT` lead to the kit for every module under the folder that gets
 * them. That is Node's ordinary lookup, so it holds in any thread or process, and needs no loader.
 */
export function kitLink(kitDir: string): Record<string, string> {
	const entry = pathToFileURL(join(kitDir, "index.js")).href;
	const manifest = { name: PACKAGE, exports: { "./kit": "./kit.mjs" } };
	return {
		// Node asks the nearest manifest first, so a project under review could claim the kit's name.
		"package.json": "{}\n",
		// So could its `paths`, which Bun heeds.
		"tsconfig.json": "{}\n",
		[`node_modules/${PACKAGE}/package.json`]: `${JSON.stringify(manifest)}\n`,
		[`node_modules/${PACKAGE}/kit.mjs`]: `export * from ${JSON.stringify(entry)};\n`,
	};
}
