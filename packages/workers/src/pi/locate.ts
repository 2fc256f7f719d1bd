import { existsSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { SetupError } from "../base/setup-error.ts";
import { type Manifest, nearestManifest } from "./manifest.ts";
import type { PiSdk, WorkerOptions } from "./sdk.ts";

const PI_PACKAGE = "@earendil-works/pi-coding-agent";
export const INSTALL_PI = `npm install -g ${PI_PACKAGE}`;

/** In a Pi that Bun compiled, `process.execPath` is Pi, and would take a script for a prompt. */
const IS_COMPILED = /\$bunfs|~BUN/.test(process.argv[1] ?? "");

export interface PiLocation {
	path: string;
	/** Starts this Pi. */
	command: [program: string, ...args: string[]];
	/** Absent when all that is known is a program: a launcher script or a compiled Pi. */
	manifest?: Manifest;
}

export function piAt(path: string): PiLocation | undefined {
	if (!existsSync(path)) return undefined;
	const manifest = nearestManifest(realpathSync(path));
	const bin = manifest?.name === PI_PACKAGE && join(manifest.dir, manifest.bin?.pi ?? "-");
	if (manifest && bin && existsSync(bin)) {
		return {
			path: manifest.dir,
			command: [IS_COMPILED ? "node" : process.execPath, bin],
			manifest,
		};
	}
	return statSync(path).isFile() ? { path, command: [path] } : undefined;
}

function firstPi(dirs: string[], name: string): PiLocation | undefined {
	for (const dir of dirs) {
		const found = dir && piAt(resolve(dir, name));
		if (found) return found;
	}
	return undefined;
}

export function piOnPath(): PiLocation | undefined {
	return firstPi((process.env.PATH ?? "").split(delimiter), "pi");
}

/** A value for `piPath` that leads another process to the running Pi. */
export function piPathOf(sdk: PiSdk): string {
	return (!IS_COMPILED && piAt(sdk.getPackageDir())?.path) || process.execPath;
}

export function locatePi({ host, piPath = process.env.PIW_PI_PATH }: WorkerOptions): PiLocation {
	const explicit = host ? piPathOf(host.sdk) : piPath;
	const found = explicit
		? piAt(resolve(explicit))
		: (firstPi(createRequire(import.meta.url).resolve.paths(PI_PACKAGE) ?? [], PI_PACKAGE) ??
			piOnPath());
	if (found) return found;
	throw explicit
		? new SetupError(
				`There is no Pi at ${explicit}.`,
				"Set PIW_PI_PATH to Pi's package folder or its `pi` program, or unset it.",
			)
		: new SetupError(
				"Agents need Pi, which is not installed.",
				`Run \`${INSTALL_PI}\`, or set PIW_PI_PATH to where it is.`,
			);
}

export async function importPi(manifest: Manifest): Promise<PiSdk> {
	// The bundle has the same exports as the main file, and loads in a fraction of the time.
	const bundle = join(manifest.dir, "dist/bundle/index.js");
	const entry = existsSync(bundle) ? bundle : join(manifest.dir, manifest.main ?? "index.js");
	return import(pathToFileURL(entry).href);
}
