import { readFileSync, statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scanModule } from "../imports.ts";

export interface ModuleFault {
	file: string;
	message: string;
	line?: number;
	column?: number;
}

/**
 * The first syntax error or missing import that would keep one of these modules from loading. It
 * follows the `.mjs` files that they import by path, and runs none of them.
 */
export function findModuleFault(entries: readonly string[]): ModuleFault | undefined {
	const files = new Set(entries);
	for (const file of files) {
		const { imports, fault } = scanModule(file, readFileSync(file, "utf8"));
		if (fault) return { ...fault, file, message: `SyntaxError: ${fault.message}` };
		for (const { specifier, isStatic } of imports) {
			if (!isStatic || !/^\.\.?\//.test(specifier)) continue;
			const found = findFile(specifier, file);
			if (!found) {
				return { file, message: `imports ${JSON.stringify(specifier)}, which does not exist.` };
			}
			if (found.endsWith(".mjs")) files.add(found);
		}
	}
	return undefined;
}

function findFile(specifier: string, from: string): string | undefined {
	try {
		const path = fileURLToPath(new URL(specifier, pathToFileURL(from)));
		return statSync(path).isFile() ? path : undefined;
	} catch {
		return undefined;
	}
}
