import { constants } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { blobOf, type Change, isInDependencies } from "../git/changes.ts";
import { diskPath, isInside, namesIn, statOf, unlessMissing, walk } from "../git/disk.ts";
import { type GitPlace, git, splitRecords, toBytes, toText } from "../git/git.ts";

/** pnpm writes the project's path into its launchers, and into its record of what is installed. */
const NAMES_THE_PROJECT = /^\/(\.modules\.yaml|\.pnpm-workspace-state[^/]*)$|\/\.bin\/[^/]+$/;
const MAX_REWRITTEN_BYTES = 20_000_000;
const LOCKFILE =
	/(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const DEPENDENCY_FIELDS = [
	"dependencies",
	"devDependencies",
	"optionalDependencies",
	"overrides",
	"workspaces",
];

/** The user's folder and the checkout's. */
interface Roots {
	project: string;
	checkout: string;
}

function parseManifest(text: string | undefined): Record<string, unknown> {
	try {
		return Object(JSON.parse(text?.replace(/^\uFEFF/, "") ?? "{}"));
	} catch {
		return {};
	}
}

/** `source` is the real path of one of the user's node_modules, and `target` its copy. */
async function copyFolder(
	roots: Roots,
	source: string,
	target: string,
	skipped: Set<string>,
): Promise<void> {
	const counterpart = (path: string): string => {
		if (isInside(source, path)) return join(target, relative(source, path));
		return isInside(roots.project, path)
			? join(roots.checkout, relative(roots.project, path))
			: path;
	};
	await walk(source, "", async (path, stats) => {
		const [from, to] = [diskPath(source, path), diskPath(target, path)];
		if (stats.isDirectory()) {
			await fs.mkdir(to);
			return !skipped.has(join(source, toText(path)));
		}
		if (stats.isSymbolicLink()) {
			const leads = counterpart(
				resolve(source, `.${dirname(toText(path))}`, await fs.readlink(from)),
			);
			const here = join(target, dirname(toText(path)));
			return fs.symlink(isInside(roots.checkout, leads) ? relative(here, leads) || "." : leads, to);
		}
		if (!stats.isFile()) return undefined;
		if (!NAMES_THE_PROJECT.test(path) || stats.size > MAX_REWRITTEN_BYTES) {
			return fs.copyFile(from, to, constants.COPYFILE_FICLONE);
		}
		const [first = "", ...rest] = (await fs.readFile(from, "latin1")).split(toBytes(roots.project));
		const moved = rest.map(
			(text) => toBytes(/^[/"':\n]/.test(text) ? roots.checkout : roots.project) + text,
		);
		return fs.writeFile(to, first + moved.join(""), { encoding: "latin1", mode: stats.mode });
	});
}

/** pnpm installs an injected or `file:` package as hard links to its files. Gives each one's folder. */
async function findInjected(
	roots: Roots,
	source: string,
	packages: string[],
): Promise<Map<string, string>> {
	const injected = new Map<string, string>();
	const entries = (await namesIn(join(source, ".pnpm"))).filter((name) => name.includes("file+"));
	for (const folder of entries.length > 0 ? packages : []) {
		const manifest = diskPath(roots.project, `${folder}package.json`);
		const { name } = parseManifest(await unlessMissing(fs.readFile(manifest, "utf8")));
		for (const entry of typeof name === "string" ? entries : []) {
			const copy = join(source, ".pnpm", entry, "node_modules", String(name));
			if ((await statOf(copy))?.isDirectory()) injected.set(copy, folder);
		}
	}
	return injected;
}

async function linkPackage(checkout: GitPlace, folder: string, target: string): Promise<void> {
	const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
	for (const path of splitRecords(await git(checkout, listing))) {
		if (!path.startsWith(folder) || isInDependencies(path) || path.endsWith("/")) continue;
		const link = diskPath(target, path.slice(folder.length));
		await fs.mkdir(link.subarray(0, link.lastIndexOf("/")), { recursive: true });
		await unlessMissing(fs.link(diskPath(checkout.root, path), link));
	}
}

/** Each of the user's node_modules folders, from the root, with its real path. */
export async function findInstalled(
	project: string,
	packages: string[],
): Promise<Map<string, string>> {
	const installed = new Map<string, string>();
	for (const path of packages.map((folder) => `${folder}node_modules`)) {
		const source = await unlessMissing(fs.realpath(diskPath(project, path)));
		if (source && (await statOf(source))?.isDirectory()) installed.set(path, source);
	}
	return installed;
}

/**
 * Gives a checkout its own copy of each node_modules that it lacks. Nothing in a copy leads back to
 * the user's files. `isTied` says that some of it is made of this checkout's files as they are now.
 */
export async function copyDependencies(
	checkout: GitPlace,
	project: string,
	packages: string[],
): Promise<{ folders: string[]; isTied: boolean }> {
	const roots = { project, checkout: checkout.root };
	const copied = { folders: [] as string[], isTied: false };
	for (const [path, source] of await findInstalled(project, packages)) {
		const target = join(checkout.root, toText(path));
		if ((await statOf(target)) || !(await statOf(dirname(target)))?.isDirectory()) continue;
		const injected = await findInjected(roots, source, packages);
		copied.folders.push(path);
		await copyFolder(roots, source, target, new Set(injected.keys()));
		for (const [copy, folder] of injected) {
			await linkPackage(checkout, folder, join(target, relative(source, copy)));
			copied.isTied = true;
		}
	}
	return copied;
}

/** The changed files that call for other packages than the user has installed. */
export async function findOutdating(place: GitPlace, changes: Change[]): Promise<string[]> {
	const wantsOf = async (entry: string | undefined): Promise<string> => {
		const manifest = parseManifest(
			entry && toText(await git(place, ["cat-file", "blob", blobOf(entry)])),
		);
		return JSON.stringify(DEPENDENCY_FIELDS.map((field) => manifest[field]));
	};
	const found: string[] = [];
	for (const { path, before, after } of changes) {
		const isManifest = /(^|\/)package\.json$/.test(path);
		const wantsOthers = isManifest
			? (await wantsOf(before)) !== (await wantsOf(after))
			: LOCKFILE.test(path);
		if (wantsOthers) found.push(toText(path));
	}
	return found;
}
