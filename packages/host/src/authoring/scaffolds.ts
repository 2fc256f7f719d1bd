import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { BUNDLED_SCAFFOLDS_DIR } from "@piw/workflows";
import { didYouMean, usageError } from "../project/errors.ts";
import { LOCAL, SCHEMA_FILE } from "../project/local-files.ts";

/** A scaffold's files under a new name, by their paths from the folder of workflows. */
export async function stageStarter(
	name: string,
	scaffold: string,
): Promise<Record<string, string>> {
	const known = (await readdir(BUNDLED_SCAFFOLDS_DIR)).filter((item) => !item.includes("."));
	if (!known.includes(scaffold)) {
		const hint = await didYouMean(scaffold, known);
		throw usageError(
			`--scaffold: there is no "${scaffold.slice(0, 80)}".${hint} The scaffolds are ${known.join(", ")}.`,
		);
	}
	const folder = join(BUNDLED_SCAFFOLDS_DIR, scaffold);
	const files: Record<string, string> = {};
	for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
		const path = join(entry.parentPath, entry.name);
		if (entry.isFile()) files[join(name, relative(folder, path))] = await readFile(path, "utf8");
	}
	// As text, to keep the layout that the scaffold's author chose.
	const spec = join(name, "spec.json");
	files[spec] = (files[spec] ?? "")
		.replace(/^\t"name": ".*"/m, `\t"name": "${name}"`)
		.replace("{", () => `{\n\t"$schema": "../${LOCAL}/${SCHEMA_FILE}",`);
	return files;
}
