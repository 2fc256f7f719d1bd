import { existsSync, readFileSync } from "node:fs";
import { lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUNDLED_KIT_DIR } from "@piw/workflows";
import { usageError } from "./errors.ts";

// Every path that is true only on this machine goes into one folder, which git ignores. The
// person's own files name only that folder, so they work for whoever clones them.

export const LOCAL = ".piw";
export const SCRIPT_TYPES = "script.d.ts";
export const SCHEMA_FILE = "workflow.schema.json";

const MARK = "# Written by piw init, which replaces these files. They hold this machine's paths.\n";

/** Where this copy of piw has what a project's tools need. */
interface Installation {
	/** The entry file of each package: its source in a git install, and otherwise its build. */
	entries: Record<string, string>;
	/** The `@types` folder that has Node's. */
	typeRoot: string;
	jiti: string;
	specSchema: string;
}

const PUBLIC = ["engine", "stages", "controllers", "updates-core", "shell-parser"];
/** What the public packages import. Node finds these by itself, except in a git install. */
const BENEATH = ["store-sqlite", "workspace", "tasks", "code"];

type Manifest = { exports: Record<string, string | Record<string, string | undefined>> };

function findInstallation(root: string): Installation {
	const here = fileURLToPath(import.meta.url);
	const { resolve } = createRequire(here);
	// Nothing links the packages of a git install, so those are found by their place.
	const isSource = here.endsWith(".ts");
	const folderOf = (name: string): string =>
		isSource ? join(here, "../../../..", name) : join(resolve(`@piw/${name}`), "../..");
	// The copies of bundled graphs import it.
	const lacksValibot = !createRequire(join(root, "x"))
		.resolve.paths("valibot")
		?.some((folder) => existsSync(join(folder, "valibot")));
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
			...(lacksValibot && { valibot: resolve("valibot") }),
			"@piw/kit": join(BUNDLED_KIT_DIR, "index.js"),
			"@piw/workflows/kit": join(BUNDLED_KIT_DIR, "index.js"),
		},
		typeRoot: dirname(dirname(resolve("@types/node/package.json"))),
		jiti: resolve("jiti"),
		specSchema: join(folderOf("stages"), "workflow.schema.json"),
	};
}

export function toJsonFile(value: unknown): string {
	return `${JSON.stringify(value, null, "\t")}\n`;
}

function tsconfig({ entries, typeRoot }: Installation): string {
	const paths = Object.entries(entries).map(([name, file]) => [
		name,
		[file.replace(/\.([cm]?)js$/, ".d.$1ts")],
	]);
	return toJsonFile({
		compilerOptions: {
			target: "esnext",
			lib: ["esnext"],
			module: "preserve",
			strict: true,
			noEmit: true,
			allowJs: true,
			// A git install has the kit's types only in its JavaScript, which lies under node_modules.
			maxNodeModuleJsDepth: 2,
			allowImportingTsExtensions: true,
			skipLibCheck: true,
			types: ["node"],
			typeRoots: [typeRoot],
			paths: Object.fromEntries(paths),
		},
	});
}

function loader({ entries, jiti }: Installation): string {
	return `import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";

const { createJiti } = createRequire(import.meta.url)(${JSON.stringify(jiti)});
const jiti = createJiti(import.meta.url, {
	alias: ${JSON.stringify(entries)},
	fsCache: join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "piw", "jiti"),
});

export const load = (module) => jiti.import(String(module));
`;
}

const LOADER_TYPES = `/** Imports a piw package, or a workflow file that uses one, with nothing installed here. */
export function load(module: "@piw/engine"): Promise<typeof import("@piw/engine")>;
export function load(module: "@piw/stages"): Promise<typeof import("@piw/stages")>;
export function load(module: URL): Promise<{ default: import("@piw/engine").AnyWorkflow }>;
`;

/** Points `<root>/.piw` at this installation. */
export async function writeLocalFiles(root: string): Promise<void> {
	const folder = join(root, LOCAL);
	const found = await lstat(folder).catch(() => undefined);
	const ignore = await readFile(join(folder, ".gitignore"), "utf8").catch(() => "");
	if (found && !(found.isDirectory() && ignore.startsWith(MARK))) {
		throw usageError(`${folder} is not one that init wrote. Move it away, and try again.`);
	}
	const installation = findInstallation(root);
	const files = {
		".gitignore": `${MARK}*\n`,
		"tsconfig.json": tsconfig(installation),
		"load.mjs": loader(installation),
		"load.d.mts": LOADER_TYPES,
		[SCRIPT_TYPES]: (await import("@piw/scripts/internal")).GLOBAL_TYPES,
		[SCHEMA_FILE]: await readFile(installation.specSchema),
	};
	await mkdir(folder, { recursive: true });
	for (const [name, content] of Object.entries(files)) {
		// A link that came with a repository is replaced, not followed.
		await rm(join(folder, name), { force: true });
		await writeFile(join(folder, name), content, { flag: "wx" });
	}
}
