import { basename } from "node:path";
import { fileURLToPath } from "node:url";

// This file lies beside supervisor-main, in the sources and in the build.

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Starts a process that takes one command, however piw was installed. */
export function supervisorCommand(): [program: string, ...args: string[]] {
	// A compiled Pi is not Node, and would take the script for a prompt.
	const node =
		process.versions.bun || basename(process.execPath) === "pi" ? "node" : process.execPath;
	if (!import.meta.url.endsWith(".ts")) return [node, beside("supervisor-main.js")];
	// Node does not strip types inside node_modules, so a git install announces a loader.
	const loader: unknown = Reflect.get(globalThis, Symbol.for("piw.source-loader"));
	const how = typeof loader === "string" ? loader : "--conditions=piw-source";
	return [node, how, beside("supervisor-main.ts")];
}
