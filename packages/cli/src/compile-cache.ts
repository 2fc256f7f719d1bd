import { homedir } from "node:os";
import { join } from "node:path";

/** Saves compiling piw and Pi at each start. Node's default folder is one that all users share. */
export function enableCompileCache(): void {
	const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
	process.getBuiltinModule("node:module").enableCompileCache(join(cache, "piw", "node"));
}
