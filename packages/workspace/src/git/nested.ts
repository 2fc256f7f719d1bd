import { join } from "node:path";
import { WorktreeError } from "../errors.ts";
import { diskPath, statOf } from "./disk.ts";
import { git, splitRecords, toText } from "./git.ts";
import { findRepository, type Repository } from "./repository.ts";
import { type ScratchIndex, updateIndex } from "./scratch-index.ts";

/** The repository whose working tree is this folder, unless it is one more worktree of the outer. */
export async function repositoryAt(
	outer: Repository,
	path: string,
): Promise<Repository | undefined> {
	const root = join(outer.root, toText(path));
	if (!(await statOf(join(root, ".git")))) return undefined;
	const found = await findRepository(root).catch((error: unknown) => {
		if (error instanceof WorktreeError && error.code === "not_a_repository") return undefined;
		throw error;
	});
	return found?.root === root && found.commonDir !== outer.commonDir ? found : undefined;
}

/**
 * Stages the files of submodules and other nested repositories as if they were the project's own,
 * so that their edits travel like any other. Gives the repositories that it took, outermost first.
 */
export async function stageNested(
	index: ScratchIndex,
	project: Repository,
	folders: string[],
): Promise<string[]> {
	const taken: string[] = [];
	const files = new Set<string>();
	const candidates = new Set(folders);
	for (const folder of candidates) {
		const nested = await repositoryAt(project, folder);
		if (!nested) continue;
		const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
		const count = files.size;
		for (const name of splitRecords(await git(nested, listing))) {
			const path = `${folder}/${name.replace(/\/$/, "")}`;
			const stats = await statOf(diskPath(project.root, path));
			if (stats) (stats.isDirectory() ? candidates : files).add(path);
		}
		if (files.size > count) taken.push(folder);
	}
	await updateIndex(index, ["--force-remove"], taken);
	await updateIndex(index, ["--add", "--replace"], [...files]);
	return taken;
}
