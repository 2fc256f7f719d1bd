import { basename } from "node:path";
import { fileURLToPath } from "node:url";

/** The command that runs one of the host's own programs, however piw was installed. */
export function ownCommand(
	name: "supervisor-main" | "traces-main",
): [program: string, ...args: string[]] {
	const near = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
	// A compiled Pi is not Node, and would take the script for a prompt.
	const node =
		process.versions.bun || basename(process.execPath) === "pi" ? "node" : process.execPath;
	// The build puts every file in one folder.
	if (!import.meta.url.endsWith(".ts")) return [node, near(`${name}.js`)];
	// Node does not strip types inside node_modules, so a git install announces a loader.
	const loader: unknown = Reflect.get(globalThis, Symbol.for("piw.source-loader"));
	const how = typeof loader === "string" ? loader : "--conditions=piw-source";
	return [node, how, near(`../${name}.ts`)];
}
