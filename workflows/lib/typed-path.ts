import { homedir } from "node:os";
import { resolve } from "node:path";

/** Resolves a path that no shell has seen, so that it may still have its quotes or its `~`. */
export function resolveTypedPath(cwd: string, typed: string): string {
	const bare = typed.replace(/^(["'])(.+)\1$/s, "$2");
	return resolve(cwd, bare.replace(/^~(?=$|\/)/, homedir));
}
