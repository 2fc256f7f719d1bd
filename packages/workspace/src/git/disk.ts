import { constants, type PathLike, type Stats } from "node:fs";
import { chmod, copyFile, lstat, mkdir, readdir, readlink, rm, symlink } from "node:fs/promises";
import { isAbsolute, relative, sep } from "node:path";

// A path inside a working tree is a byte string, as git gives it. A root is ordinary text.

export function diskPath(root: string, path: string): Buffer {
	return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
}

export function isInside(folder: string, path: string): boolean {
	const way = relative(folder, path);
	return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Gives undefined for "no such file". Any other failure is thrown, and never read as absence. */
export function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
	return reading.catch((error: NodeJS.ErrnoException) => {
		if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
		throw error;
	});
}

export const statOf = (path: PathLike): Promise<Stats | undefined> => unlessMissing(lstat(path));

export const namesIn = async (folder: PathLike): Promise<string[]> =>
	(await unlessMissing(readdir(folder))) ?? [];

/** Differs whenever the file has been written, replaced or given another mode. */
export function stampOf(stats: Stats | undefined): string {
	if (!stats) return "none";
	return stats.isDirectory() ? "folder" : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

/** Visits `path` and all under it, each folder before what it holds. `false` passes a folder over. */
export async function walk(
	root: string,
	path: string,
	visit: (path: string, stats: Stats) => unknown,
): Promise<void> {
	const stats = await statOf(diskPath(root, path));
	if (!stats || (await visit(path, stats)) === false || !stats.isDirectory()) return;
	const names = await readdir(diskPath(root, path), "latin1");
	// Every visit has ended before a failure is told, so that none writes behind a clean-up.
	const visits = names.map((name) => walk(root, `${path}/${name}`, visit));
	await Promise.allSettled(visits);
	await Promise.all(visits);
}

/** Copies a file or a link, with its mode. The copy shares blocks where the file system can. */
export async function copyEntry(source: Buffer, target: Buffer): Promise<void> {
	await mkdir(target.subarray(0, target.lastIndexOf("/")), { recursive: true });
	if ((await lstat(source)).isSymbolicLink()) {
		await symlink(await readlink(source, "buffer"), target);
	} else await copyFile(source, target, constants.COPYFILE_FICLONE);
}

/** Also removes the read-only folders that some package managers leave. */
export async function removeAll(root: string, path = ""): Promise<void> {
	const target = path === "" ? root : diskPath(root, path);
	const remove = (): Promise<void> => rm(target, { recursive: true, force: true, maxRetries: 5 });
	await remove().catch(async () => {
		await walk(root, path, (inner, stats) =>
			stats.isDirectory() ? chmod(diskPath(root, inner), 0o700) : undefined,
		);
		await remove();
	});
}
