import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { scanModule } from "@piw/code/internal";
import * as engine from "@piw/engine";
import * as engineTesting from "@piw/engine/testing";
import * as shellParser from "@piw/shell-parser";
import * as updatesCore from "@piw/updates-core";
import { BUILTINS_MODULE, BUNDLED_WORKFLOWS_DIR } from "@piw/workflows";
import { createJiti, type Jiti, type ModuleCache } from "jiti";
import { didYouMean } from "../project/errors.ts";
import { isInside, realPath } from "../project/folders.ts";

type Needed = ReturnType<typeof scanModule>["names"];

export const ENGINE_NAMES = ["@piw/engine", "@osolmaz/pi-workflows", "pi-workflows"];
const BUILTINS_NAMES = ENGINE_NAMES.map((name) => `${name}/builtins`);
const HOOK = "piw:import";

// jiti hands JavaScript modules to Node, which would keep them for ever and knows nothing of the
// engine's names. This prelude routes a file's imports through us. It adds no line, so stacks hold.
const PRELUDE = `"use strict";jitiImport=require("${HOOK}").from(require,__filename);`;

const cacheDir = (): string =>
	join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "piw", "jiti");

/** The file that a relative or absolute import names. Packages and missing files give nothing. */
export function importedFile(specifier: string, from: string): string | undefined {
	return resolveFile(createJiti(from, { fsCache: false }), specifier);
}

function resolveFile(jiti: Jiti, specifier: string): string | undefined {
	if (!/^(\.\.?(\/|$)|file:)/.test(specifier) && !isAbsolute(specifier)) return undefined;
	const url = jiti.esmResolve(specifier, { try: true });
	return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
}

/** An import of a name that its module does not export. */
export class MissingImport extends Error {
	readonly place: { file: string; line: number; column: number };

	constructor(message: string, place: MissingImport["place"]) {
		super(message);
		this.place = place;
	}
}

/**
 * The names that a file needs of each module. Compiled code would read a missing one as undefined.
 * A type's name is not in the compiled code, and so is left out.
 */
function neededNames(file: string, source: string, compiled: string): Needed {
	// A bundled file is tested, and its run need not load the parser.
	if (isInside(realPath(BUNDLED_WORKFLOWS_DIR), file)) return [];
	const used = new Set(Array.from(compiled.matchAll(/\b_[\w$]*\.([\w$]+)/g), ([, name]) => name));
	return scanModule(file, source).names.filter(({ name }) => used.has(name));
}

async function checkNames(file: string, needed: Needed, exports: object): Promise<void> {
	const missing = needed.find(
		({ name }) => !(name in exports) && Reflect.get(exports, name) === undefined,
	);
	if (!missing) return;
	const { specifier, name, line, column } = missing;
	const known = Object.keys(exports);
	const some = known.length > 0 && known.length <= 12 ? ` It exports ${known.join(", ")}.` : "";
	const hint = (await didYouMean(name, known)) || some;
	throw new MissingImport(`"${specifier}" has no export "${name}".${hint}`, { file, line, column });
}

export interface Importer {
	/** Gives a file's exports. */
	importFile(file: string): Promise<unknown>;
	/** The file that each imported workflow came from. */
	homes: ReadonlyMap<engine.AnyWorkflow, string>;
}

function adopt(
	homes: Map<engine.AnyWorkflow, string>,
	workflow: engine.AnyWorkflow,
	file: string,
): void {
	if (homes.has(workflow)) return;
	const { source, includes } = workflow as { source?: unknown; includes?: object };
	const home =
		typeof source === "string" && source.startsWith("file:") ? fileURLToPath(source) : file;
	homes.set(workflow, home);
	for (const include of Object.values(includes ?? {})) {
		const child = include?.workflow;
		if (child && typeof child === "object") adopt(homes, child, home);
	}
}

/** Evaluates workflow files afresh, each once. The engine that they import is the running one. */
export function createImporter(moreModules: Record<string, object> = {}): Importer {
	const homes = new Map<engine.AnyWorkflow, string>();
	const cache: ModuleCache = {};
	const compiler = createJiti(import.meta.url, { fsCache: cacheDir() });
	const load = async (filename: string): Promise<unknown> => {
		if (cache[filename]) return cache[filename].exports;
		const bytes = readFileSync(filename);
		if (bytes.includes(0) || !isUtf8(bytes)) {
			const encoding = bytes.includes(0) ? "UTF-16" : "in an older encoding";
			throw new Error(`${basename(filename)} is ${encoding}. Save it as UTF-8.`);
		}
		const source = new TextDecoder().decode(bytes);
		const options = { filename, cache, async: true, forceTranspile: true };
		const exports = await root.evalModule(source, options);
		for (const value of Object.values<engine.AnyWorkflow>(Object(exports))) {
			if (value instanceof Object && "startAt" in value) adopt(homes, value, filename);
		}
		return exports;
	};
	const importModule = (jiti: Jiti, specifier: string): Promise<unknown> => {
		if (BUILTINS_NAMES.includes(specifier)) return load(BUILTINS_MODULE);
		// A copy of a bundled graph uses it, in a project that may not have it.
		if (specifier === "valibot" && !jiti.esmResolve(specifier, { try: true }))
			return import("valibot");
		const file = resolveFile(jiti, specifier);
		if (file && /\.[cm]?[jt]s$/.test(file)) return load(file);
		if (file) delete createRequire(file).cache[file];
		return jiti.import(specifier);
	};
	const needs = new Map<string, Needed>();
	const from = (jiti: Jiti, file: string) => async (specifier: string) => {
		const exports = await importModule(jiti, specifier);
		const needed = needs.get(file)?.filter((each) => each.specifier === specifier) ?? [];
		// In a circle of imports, a module that is still loading may yet get the name.
		const isLoading = Object.values(cache).some(
			(each) => each?.exports === exports && !each?.loaded,
		);
		if (!isLoading) await checkNames(file, needed, Object(exports));
		return exports;
	};
	const root = createJiti(import.meta.url, {
		fsCache: false,
		moduleCache: false,
		tryNative: false,
		transform(options) {
			const { filename = "", source } = options;
			const compiled = compiler.transform(options);
			needs.set(filename, neededNames(filename, source, compiled));
			return { code: PRELUDE + compiled };
		},
		virtualModules: {
			...Object.fromEntries(ENGINE_NAMES.map((name) => [name, engine])),
			"@piw/engine/testing": engineTesting,
			"@piw/updates-core": updatesCore,
			"@piw/shell-parser": shellParser,
			...moreModules,
			[HOOK]: { from },
		},
	});
	return { importFile: load, homes };
}
