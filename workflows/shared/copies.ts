// A bundle may import only its own files, so each holds copies of those here that it uses.
// After editing one, run `pnpm sync` in this package.

import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

const PACKAGE = dirname(import.meta.dirname);
const SKILL_SCAFFOLDS = resolve(
	PACKAGE,
	"../packages/pi-extension/skills/workflow-guide/scaffolds",
);

function readFolder(folder: string): Map<string, string> {
	const paths = globSync("**/*.{json,mjs}", { cwd: folder }).map((name) => join(folder, name));
	return new Map(paths.map((path) => [path, readFileSync(path, "utf8")]));
}

function sharedFilesOf(bundle: string): Map<string, string> {
	const folder = join(bundle, "shared");
	const own = [...readFolder(bundle)].filter(([path]) => dirname(path) !== folder);
	const namesIn = (text: string, pattern: RegExp): string[] =>
		Array.from(text.matchAll(pattern), ([, name = ""]) => name);
	const names = new Set(own.flatMap(([, text]) => namesIn(text, /"\.\.?\/shared\/([^"]+)"/g)));
	const copies = new Map<string, string>();
	for (const name of names) {
		const text = readFileSync(join(import.meta.dirname, name), "utf8");
		copies.set(join(folder, name), text);
		for (const imported of namesIn(text, /"\.\/([^"]+\.mjs)"/g)) names.add(imported);
	}
	return copies;
}

/** The copies that are out of date, each with its right content, or with none if it should go. */
export function staleCopies(): Map<string, string | undefined> {
	const stale = new Map<string, string | undefined>();
	const compare = (folder: string, wanted: Map<string, string>): void => {
		const present = readFolder(folder);
		for (const path of new Set([...present.keys(), ...wanted.keys()])) {
			if (present.get(path) !== wanted.get(path)) stale.set(path, wanted.get(path));
		}
	};
	for (const spec of globSync(["*/spec.json", "scaffolds/*/spec.json"], { cwd: PACKAGE })) {
		const bundle = join(PACKAGE, dirname(spec));
		compare(join(bundle, "shared"), sharedFilesOf(bundle));
	}
	const scaffolds = join(PACKAGE, "scaffolds");
	const inSkill = [...readFolder(scaffolds)]
		.filter(([path]) => !path.startsWith(join(scaffolds, "migrate")))
		.map(([path, text]) => [join(SKILL_SCAFFOLDS, relative(scaffolds, path)), text] as const);
	compare(SKILL_SCAFFOLDS, new Map(inSkill));
	return stale;
}

if (process.argv[1] === import.meta.filename) {
	for (const [path, text] of staleCopies()) {
		mkdirSync(dirname(path), { recursive: true });
		if (text === undefined) rmSync(path);
		else writeFileSync(path, text);
	}
}
