import { createHash } from "node:crypto";
import { realpath } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { git, splitRecords, toBytes } from "./git.ts";
import { repositoryIfAny } from "./repository.ts";
import { copyIndex, stageEverything, withScratchIndex } from "./scratch-index.ts";

/**
 * A hash of the names, modes and content of every file in the checkout that git does not ignore.
 * Staging and committing leave it as it is. It reads only changed files and stores nothing.
 * Undefined outside git. `exclude` lists files and folders, absolute or from `cwd`.
 */
export async function fingerprintWorkingTree(
	cwd: string,
	options: { exclude?: string[] } = {},
): Promise<string | undefined> {
	const repository = await repositoryIfAny(cwd);
	if (!repository) return undefined;
	const excluded = await Promise.all(
		(options.exclude ?? []).map(async (path) => {
			const absolute = resolve(await realpath(cwd), path);
			const real = await realpath(absolute).catch(() => absolute);
			const fromRoot = toBytes(relative(repository.root, real).replaceAll(sep, "/"));
			return fromRoot && `${fromRoot}/`;
		}),
	);
	const listing = await withScratchIndex(repository, async (index) => {
		await copyIndex(join(repository.gitDir, "index"), index.indexFile);
		await stageEverything(index, { hashOnly: true });
		return git(index, ["ls-files", "-z", "--stage"]);
	});
	const hash = createHash("sha256");
	for (const record of splitRecords(listing)) {
		const path = `${record.slice(record.indexOf("\t") + 1)}/`;
		if (!excluded.some((prefix) => path.startsWith(prefix))) hash.update(`${record}\0`, "latin1");
	}
	return hash.digest("hex");
}
