import { readFileSync, statSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A program and its arguments. */
export type Command = [program: string, ...args: string[]];

const packagesDir = fileURLToPath(new URL("../..", import.meta.url));
export const fromSource = (): boolean => process.env.PIW_TEST_SOURCE === "1";
/**
 * A test's process is over before V8's optimising or its full collections pay for themselves, and
 * other tests keep the cores busy. These save about a fifth of its CPU time. Benchmarks run without
 * them.
 */
export const SHORT_LIVED: string[] = process.env.VITEST
	? [
			"--max-opt=1",
			"--liftoff-only",
			"--single-threaded",
			"--min-semi-space-size=16",
			"--initial-old-space-size=256",
		]
	: [];
const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, "utf8"));

/** The folder of the Pi package that the tests drive, unless that is a compiled program. */
export function piPackageDir(): string {
	const other = process.env.PIW_TEST_PI;
	if (other && statSync(other).isDirectory()) return other;
	return dirname(findPackageJSON("@earendil-works/pi-coding-agent", import.meta.url) as string);
}

/** What starts the Pi that the tests drive. Its last word is Pi's own file. */
function piProgram(): Command {
	const other = process.env.PIW_TEST_PI;
	if (other && statSync(other).isFile()) return [other];
	const dir = piPackageDir();
	const { bin } = readJson<{ bin: { pi: string } }>(join(dir, "package.json"));
	return [process.execPath, ...SHORT_LIVED, join(dir, bin.pi)];
}

/** The package whose manifest gives Pi the extension and the skills. */
export function extensionPackageDir(): string {
	return join(packagesDir, fromSource() ? ".." : "pi-extension");
}

/** The file that Pi loads as the piw extension. */
export function extensionPath(): string {
	if (fromSource()) return join(packagesDir, "source-entry/extension.ts");
	const dir = join(packagesDir, "pi-extension");
	type Manifest = { exports: { "./extension": string | { default: string } } };
	const entry = readJson<Manifest>(join(dir, "package.json")).exports["./extension"];
	return join(dir, typeof entry === "string" ? entry : entry.default);
}

export interface PiOptions {
	args?: string[];
	/** The extensions to load. The default is piw's alone. */
	extensions?: string[];
}

export function piCommand({ args = [], extensions = [extensionPath()] }: PiOptions = {}): Command {
	return [...piProgram(), ...extensions.flatMap((path) => ["--extension", path]), ...args];
}

export function piwCommand(args: string[] = []): Command {
	const entry = fromSource()
		? ["--conditions=piw-source", join(packagesDir, "cli/src/bin.ts")]
		: [join(packagesDir, "cli/dist/bin.js")];
	return [process.execPath, ...SHORT_LIVED, ...entry, ...args];
}
