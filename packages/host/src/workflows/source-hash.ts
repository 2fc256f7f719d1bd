import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { scanModule } from "@piw/code/internal";
import { importedFile } from "../kinds/importer.ts";
import { scopeOf } from "../kinds/lookup.ts";
import { type Folders, realPath } from "../project/folders.ts";

function hashOf(parts: Iterable<string>): string {
	const hash = createHash("sha256");
	for (const part of parts) hash.update(`${part.length}:${part}`);
	return hash.digest("hex");
}

/**
 * Identifies a module and the files that it imports by path, without running any of them. It does
 * not depend on where they lie or on their line endings. Packages and bundled files are left out.
 */
export function hashSource(folders: Folders, entry: string): string {
	const files = new Set([realPath(entry)]);
	const sources: string[] = [];
	for (const file of files) {
		const source = new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n");
		sources.push(source);
		if (file.endsWith(".json")) continue;
		// A syntax error is left to the loader, which reports it.
		for (const { specifier } of scanModule(file, source).imports) {
			const imported = importedFile(specifier, file);
			if (imported && scopeOf(folders, imported) !== "bundled") files.add(realPath(imported));
		}
	}
	return hashOf(sources);
}
