// A sandbox protects where a link leads, and cannot keep a command from replacing the link itself.
// So a protected folder that is a link is put back.

import { randomUUID } from "node:crypto";
import { lstatSync, readlinkSync, renameSync, type Stats, symlinkSync } from "node:fs";

const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });
const targetOf = (path: string): string | undefined =>
	statOf(path)?.isSymbolicLink() ? readlinkSync(path) : undefined;

/**
 * Notes which of these paths are links. What it gives restores them, and lists those that had
 * changed. Whatever took a link's place is kept beside it, since it may be the user's.
 */
export function keepLinks(paths: string[]): () => string[] {
	const links = paths.map((path) => ({ path, target: targetOf(path) }));
	return () =>
		links.flatMap(({ path, target }) => {
			if (target === undefined || targetOf(path) === target) return [];
			if (statOf(path)) renameSync(path, `${path}.set-aside-${randomUUID().slice(0, 8)}`);
			symlinkSync(target, path);
			return path;
		});
}
