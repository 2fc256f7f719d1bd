import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { LOCAL, SCHEMA_FILE } from "../project/local-files.ts";
import type { Starter } from "./kind.ts";

// Copies of the workflows that ship with piw. They are edited as text, to keep their layout.

type Files = Starter["files"];

/** A stage bundle's files under a new name. */
export async function copyBundle(folder: string, name: string): Promise<Files> {
	const files: Files = {};
	for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
		const path = join(entry.parentPath, entry.name);
		if (entry.isFile()) files[join(name, relative(folder, path))] = await readFile(path, "utf8");
	}
	const spec = join(name, "spec.json");
	files[spec] = (files[spec] ?? "")
		.replace(/^\t"name": ".*"/m, `\t"name": "${name}"`)
		.replace("{", () => `{\n\t"$schema": "../${LOCAL}/${SCHEMA_FILE}",`);
	return files;
}

const RELATIVE_IMPORT = /(?<=\bfrom ")\.\.?\/[^"]+/g;

/** A module under a new name. What it imports by path goes into a folder of that name. */
async function copyModule(path: string, from: string, name: string): Promise<Files> {
	const root = dirname(path);
	const [own, ...reached] = await withImports(path);
	const files: Files = {
		[name + basename(path).slice(from.length)]: (own?.[1] ?? "")
			.replace(`name: "${from}"`, `name: "${name}"`)
			.replaceAll(RELATIVE_IMPORT, (specifier) => `./${name}${specifier.slice(1)}`),
	};
	for (const [file, text] of reached) files[join(name, relative(root, file))] = text;
	return files;
}

async function withImports(path: string): Promise<Map<string, string>> {
	const texts = new Map([[path, ""]]);
	for (const file of texts.keys()) {
		const text = await readFile(file, "utf8");
		texts.set(file, text);
		for (const specifier of text.match(RELATIVE_IMPORT) ?? []) {
			const imported = resolve(dirname(file), specifier);
			if (!texts.has(imported)) texts.set(imported, "");
		}
	}
	return texts;
}

export async function copyBundled(
	{ name: from, specPath }: { name: string; specPath: string },
	name: string,
	commandPrefix: string,
): Promise<Starter> {
	const isBundle = basename(specPath) === "spec.json";
	return {
		files: await (isBundle
			? copyBundle(dirname(specPath), name)
			: copyModule(specPath, from, name)),
		isTyped: specPath.endsWith(".ts"),
		nextSteps: [["To check it", `${commandPrefix} validate ${name}`]],
	};
}
