import { existsSync } from "node:fs";
import { copyFile, mkdir, realpath, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { diskPath, statOf, unlessMissing } from "./disk.ts";
import { askGit, git, gitId, splitRecords, toText } from "./git.ts";
import { type Repository, readCommit, repositoryIfAny } from "./repository.ts";
import { type ScratchIndex, updateIndex, withScratchIndex } from "./scratch-index.ts";

/** Git passes over a `.git` that is empty or damaged, and finds a repository above it. */
export async function repositoryIn(folder: string): Promise<Repository | undefined> {
	if (!existsSync(join(folder, ".git"))) return undefined;
	const found = await repositoryIfAny(folder);
	return found?.root === (await realpath(folder)) ? found : undefined;
}

/** The repository whose working tree is this folder, unless it is one more worktree of the outer. */
export async function repositoryAt(
	outer: Repository,
	path: string,
): Promise<Repository | undefined> {
	const root = join(outer.root, toText(path));
	// This throws for a folder that cannot be read, whose files must not be left out in silence.
	if (!(await statOf(join(root, ".git")))) return undefined;
	const found = await repositoryIn(root);
	return found?.root === root && found.commonDir !== outer.commonDir ? found : undefined;
}

/** The settings that say how to compare files. None of them names a program. */
const HOW_TO_COMPARE =
	"^core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|excludesfile)$";

/**
 * For reading a nested repository's working tree. An agent that works in place can write its
 * settings, and git would run the filters that they name. So `use` gets a git directory that has
 * the repository's HEAD, index, objects and ignored names, and only its harmless settings.
 */
export async function withOwnSettings<T>(
	nested: Repository,
	use: (place: ScratchIndex) => Promise<T>,
): Promise<T> {
	const { root } = nested;
	const [head, settings = ""] = await Promise.all([
		readCommit(nested, "HEAD"),
		askGit(nested, ["config", "-z", "--get-regexp", HOW_TO_COMPARE]),
	]);
	const config = splitRecords(toText(settings)).map((record) => record.replace("\n", "="));
	const anyId = head?.id ?? (await gitId(nested, ["hash-object", "--no-filters", "--stdin"]));
	const format = anyId.length === 64 ? "sha256" : "sha1";
	return withScratchIndex({ root }, async ({ indexFile }) => {
		const gitDir = dirname(indexFile);
		for (const folder of ["refs", "info"]) await mkdir(join(gitDir, folder));
		const own = `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${format}\n`;
		await writeFile(join(gitDir, "config"), own);
		await writeFile(join(gitDir, "HEAD"), `${head?.id ?? "ref: refs/heads/unborn"}\n`);
		const exclude = "info/exclude";
		await unlessMissing(copyFile(join(nested.commonDir, exclude), join(gitDir, exclude)));
		const objects = join(nested.commonDir, "objects");
		return use({ root, gitDir, objects, config, indexFile: join(nested.gitDir, "index") });
	});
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
