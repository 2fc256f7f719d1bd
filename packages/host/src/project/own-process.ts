import { basename } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * Where one of the host's own entry files is, however piw was installed. Node does not strip types
 * inside node_modules, so a git install announces a `loader`. Other sources need `execArgv`.
 */
export function ownEntry(name: string): { url: URL; loader?: string; execArgv?: string[] } {
	const near = (path: string): URL => new URL(path, import.meta.url);
	// The build puts every file in one folder.
	if (!import.meta.url.endsWith(".ts")) return { url: near(`${name}.js`) };
	const url = near(`../${name}.ts`);
	const loader: unknown = Reflect.get(globalThis, Symbol.for("piw.source-loader"));
	return typeof loader === "string"
		? { url, loader }
		: { url, execArgv: ["--conditions=piw-source"] };
}

/** The command that runs one of the host's own programs. */
export function ownCommand(
	name: "supervisor-main" | "traces-main",
): [program: string, ...args: string[]] {
	// A compiled Pi is not Node, and would take the script for a prompt.
	const node =
		process.versions.bun || basename(process.execPath) === "pi" ? "node" : process.execPath;
	const { url, loader, execArgv = [] } = ownEntry(name);
	return [node, ...(loader ? [loader] : execArgv), fileURLToPath(url)];
}
