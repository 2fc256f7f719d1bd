import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { compile } from "./compile.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** npm does not link the workspace, so each entry point of a package gets an alias to its source. */
function aliasesOf(folder) {
	const manifest = join(folder, "package.json");
	if (!existsSync(manifest)) return [];
	const { name, exports = {} } = JSON.parse(readFileSync(manifest, "utf8"));
	return Object.entries(exports).flatMap(([subpath, target]) => {
		const file = typeof target === "string" ? target : target["piw-source"];
		return file ? [[name + subpath.slice(1), join(folder, file)]] : [];
	});
}

// Pi installs no dependencies for a local path, so a bare checkout gets this far.
const { createJiti } = await import("jiti").catch((cause) => {
	if (!cause.code?.endsWith("MODULE_NOT_FOUND")) throw cause;
	throw new Error(
		`piw's dependencies are not installed. Run "npm install --omit=dev --legacy-peer-deps" in ${root}`,
	);
});

const packages = readdirSync(join(root, "packages")).map((name) => join(root, "packages", name));
// jiti's cache notices a change of the source, but not one of the compiler.
const cacheName = `sources-${createHash("sha256").update(String(compile)).digest("hex").slice(0, 8)}`;
const jiti = createJiti(import.meta.url, {
	alias: Object.fromEntries([...packages, join(root, "workflows")].flatMap(aliasesOf)),
	transform: compile,
	// On Bun the default is to import natively, without the aliases.
	tryNative: false,
	// The default is the shared temporary folder, where another user could plant code.
	fsCache: join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "piw", cacheName),
});

// Code that starts a source file as a process of its own finds the launcher here.
globalThis[Symbol.for("piw.source-loader")] = fileURLToPath(new URL("run.js", import.meta.url));

/**
 * Imports a source file, given from the repository's root. Node will not strip types inside
 * `node_modules`, which is where npm puts a git install.
 */
export function load(path) {
	return jiti.import(resolve(root, path));
}
