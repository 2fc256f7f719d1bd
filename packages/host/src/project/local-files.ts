import { lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findInstallation, type Installation } from "../authoring/installation.ts";
import { usageError } from "./errors.ts";

// Every path that is true only on this machine goes into one folder, which git ignores. The
// person's own files name only that folder, so they work for whoever clones them.

export const LOCAL = ".piw";
export const SCHEMA_FILE = "workflow.schema.json";

const MARK = "# Written by piw init, which replaces these files. They hold this machine's paths.\n";

export function toJsonFile(value: unknown): string {
	return `${JSON.stringify(value, null, "\t")}\n`;
}

function tsconfig({ entries, typeRoot }: Installation): string {
	const paths = Object.entries(entries).map(([name, file]) => [
		name,
		[file.replace(/\.js$/, ".d.ts")],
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
	const installation = findInstallation();
	const files = {
		".gitignore": `${MARK}*\n`,
		"tsconfig.json": tsconfig(installation),
		"load.mjs": loader(installation),
		"load.d.mts": LOADER_TYPES,
		[SCHEMA_FILE]: await readFile(installation.specSchema),
	};
	await mkdir(folder, { recursive: true });
	for (const [name, content] of Object.entries(files)) {
		// A link that came with a repository is replaced, not followed.
		await rm(join(folder, name), { force: true });
		await writeFile(join(folder, name), content, { flag: "wx" });
	}
}
