import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import { scanModule } from "@piw/code/internal";
import { hashOf, quote, suggest } from "@piw/tasks/internal";
import { hashKit, KIT } from "./kit.ts";

const MAX_FILES = 2_000;
const MAX_BYTES = 32 * 1024 * 1024;

export const TEXT_PREFIX = "bundle/";
export const BINARY_PREFIX = "bundle.base64/";

const CODE = /\.[cm]?[jt]s$/;

/** Gathers the files that a spec uses into a snapshot. Its errors are meant for the author. */
export class Bundle {
	/** The snapshot, as run documents. */
	readonly documents: Record<string, string> = {};
	readonly folder: string;
	readonly #files = new Map<string, Buffer>();
	/** What `addFolder` found at each path: one file, or all of those in a folder. */
	readonly #owned = new Map<string, string[]>();
	readonly #codeHashes = new Map<string, string>();
	readonly #kitDir: string;
	#kitHash: string | undefined;
	#bytes = 0;

	constructor(folder: string, kitDir: string) {
		this.folder = realpathSync(folder);
		this.#kitDir = kitDir;
	}

	/** Adds the file at a path relative to the bundle. */
	add(ref: string): Buffer {
		const name = posix.normalize(ref);
		const known = this.#files.get(name);
		if (known) return known;
		const path = join(this.folder, name);
		if (!this.#isFile(name)) {
			const siblings = statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()
				? readdirSync(dirname(path))
				: [];
			throw new Error(`no file ${quote(ref)}.${suggest(basename(name), siblings)}`);
		}
		if (!this.#contains(name)) {
			throw new Error(`${quote(ref)} leads outside the bundle. Copy the file into it.`);
		}
		this.#bytes += statSync(path).size;
		if (this.#files.size >= MAX_FILES || this.#bytes > MAX_BYTES) {
			throw new Error(
				`the bundle is over its limit of ${MAX_FILES} files or 32 MiB. Keep large data elsewhere.`,
			);
		}
		const bytes = readFileSync(path);
		this.#files.set(name, bytes);
		if (isUtf8(bytes)) this.documents[TEXT_PREFIX + name] = bytes.toString();
		else this.documents[BINARY_PREFIX + name] = bytes.toString("base64");
		return bytes;
	}

	/** Adds a module and every bundle file that it reaches, and returns a hash of them and their kit. */
	addCode(ref: string): string {
		const known = this.#codeHashes.get(ref);
		if (known) return known;
		const reached = new Set([posix.normalize(ref)]);
		const named = new Set<string>();
		const contents: string[] = [];
		for (const name of reached) {
			const bytes = this.add(`./${name}`);
			contents.push(bytes.toString("latin1"));
			if (!CODE.test(name)) continue;
			const { imports, strings } = scanModule(name, bytes.toString());
			if (imports.some(({ specifier }) => specifier === KIT)) {
				this.#kitHash ??= hashKit(this.#kitDir);
				contents.push(this.#kitHash);
			}
			// Any string counts, so a data file that code opens is found like an import.
			for (const path of strings) {
				const target = posix.join(posix.dirname(name), path);
				// As in join(import.meta.dirname, "rules.txt"). The spec changes with every edit.
				const owned = target.endsWith("spec.json")
					? []
					: this.#owned.get(target.replace(/\/$/, ""));
				for (const file of owned ?? []) named.add(file);
				if (!/^\.\.?\//.test(path) || !this.#isFile(target)) continue;
				if (this.#contains(target)) reached.add(target);
				else if (imports.some(({ specifier }) => specifier === path)) {
					throw new Error(
						`${name} imports ${quote(path)}, which is outside the bundle. Copy the file into it.`,
					);
				}
			}
		}
		for (const name of named.difference(reached))
			contents.push(name, this.add(name).toString("latin1"));
		const hash = hashOf(contents);
		this.#codeHashes.set(ref, hash);
		return hash;
	}

	/** Adds every file but hidden ones, packages and links that lead elsewhere. Call it first. */
	addFolder(name = "."): string[] {
		const entries = readdirSync(join(this.folder, name), { withFileTypes: true });
		return entries
			.filter((entry) => !entry.name.startsWith(".") && entry.name !== "node_modules")
			.sort((a, b) => (a.name < b.name ? -1 : 1))
			.flatMap((entry) => {
				const child = posix.join(name, entry.name);
				if (entry.isDirectory()) this.#owned.set(child, this.addFolder(child));
				else if (this.#isFile(child) && this.#contains(child)) {
					this.add(child);
					this.#owned.set(child, [child]);
				}
				return this.#owned.get(child) ?? [];
			});
	}

	#isFile(name: string): boolean {
		const path = join(this.folder, name);
		return existsSync(path) && statSync(path).isFile();
	}

	#contains(name: string): boolean {
		const real = relative(this.folder, realpathSync(join(this.folder, name)));
		return !name.startsWith("../") && !real.startsWith(`..${sep}`) && !isAbsolute(real);
	}
}
