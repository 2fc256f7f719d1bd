import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Manifest {
	dir: string;
	name?: string;
	version?: string;
	main?: string;
	bin?: { pi?: string };
}

/** The `package.json` of the package that a file or folder lies in. */
export function nearestManifest(path: string): Manifest | undefined {
	for (let dir = path; ; dir = dirname(dir)) {
		const file = join(dir, "package.json");
		if (existsSync(file)) {
			try {
				return { ...JSON.parse(readFileSync(file, "utf8")), dir };
			} catch {
				return undefined;
			}
		}
		if (dir === dirname(dir)) return undefined;
	}
}
