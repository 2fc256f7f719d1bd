import { execFile } from "node:child_process";
import { basename } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export interface ModuleFault {
	file: string;
	message: string;
	line?: number;
	column?: number;
}

const TIMEOUT_MS = 30_000;

// Compiles each module and the .mjs files that it imports by path, and evaluates none. Node shows
// the place of a syntax error only if nothing catches it, so the first fault ends the process.
const COMPILE = `
const { existsSync, readFileSync } = require("node:fs");
const { SourceTextModule } = require("node:vm");
const urls = new Set(process.argv.slice(1));
for (const identifier of urls) {
	const source = readFileSync(new URL(identifier), "utf8").replace(/^\\uFEFF/, "");
	for (const path of new SourceTextModule(source, { identifier }).dependencySpecifiers) {
		if (!/^\\.\\.?\\//.test(path)) continue;
		const url = new URL(path, identifier);
		if (!existsSync(url)) {
			console.error(identifier + "\\nMissing: " + JSON.stringify(path));
			process.exit(1);
		}
		if (url.pathname.endsWith(".mjs")) urls.add(url.href);
	}
}`;

function readFault(report: string): ModuleFault | undefined {
	const [, importer, path] = /^(file:.+)\nMissing: (.+)/.exec(report) ?? [];
	if (importer)
		return { file: fileURLToPath(importer), message: `imports ${path}, which does not exist.` };
	const [, url, line] = /^(file:.+):(\d+)$/m.exec(report) ?? [];
	const message = report.match(/^SyntaxError: .+/gm)?.at(-1);
	if (!url || !message) return undefined;
	const column = (/^([ \t]*)\^+$/m.exec(report)?.[1]?.length ?? 0) + 1;
	return { file: fileURLToPath(url), line: Number(line), column, message };
}

/**
 * The first syntax error or missing import that would keep one of these modules from loading, by
 * Node's own parser. Where Node cannot be started it finds nothing, and the task reports the fault.
 */
export async function findModuleFault(files: readonly string[]): Promise<ModuleFault | undefined> {
	if (files.length === 0) return undefined;
	// A compiled Pi is not Node, and would take the script for a prompt.
	if (process.versions.bun || basename(process.execPath) === "pi") return undefined;
	const urls = files.map((file) => pathToFileURL(file).href);
	const args = ["--experimental-vm-modules", "--no-warnings", "--eval", COMPILE, ...urls];
	const options = { env: { ...process.env, NODE_OPTIONS: "" }, timeout: TIMEOUT_MS };
	return new Promise((resolve) => {
		execFile(process.execPath, args, options, (_error, _stdout, stderr) =>
			resolve(readFault(stderr)),
		);
	});
}
