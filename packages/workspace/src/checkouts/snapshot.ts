import { randomUUID } from "node:crypto";
import { readFile, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { recoverSwap } from "../apply/swap.ts";
import { runRef } from "../branches/refs.ts";
import { WorktreeError } from "../errors.ts";
import { installerOf } from "../git/changes.ts";
import { copyEntry, diskPath, removeAll, statOf, unlessMissing } from "../git/disk.ts";
import { askGit, type GitPlace, git, joinRecords, splitRecords, toText } from "../git/git.ts";
import { shellWord } from "../git/launcher.ts";
import { stageNested } from "../git/nested.ts";
import {
	borrowObjects,
	type Commit,
	commitTree,
	currentBranch,
	type Repository,
	readCommit,
} from "../git/repository.ts";
import {
	copyIndex,
	type ScratchIndex,
	stageEverything,
	withScratchIndex,
	writeTree,
} from "../git/scratch-index.ts";

// The user's files as a run found them. They are kept beside the run's checkouts and not in the
// project's repository, which therefore never holds an untracked file that no task touched.
//
//   snapshot.json   a `Snapshot`
//   objects/        whatever git objects the user's HEAD lacks, and those of the tasks' work
//   files/          the bytes of each file that has a filter

/** This is a stored format. */
export interface Snapshot {
	id: string;
	/** The user's commit, and their branch. */
	head?: Commit;
	branch?: string;
	/** With their uncommitted files, and those of nested repositories as plain files. */
	base: Commit;
	/** Tracked files that a sparse checkout leaves out. */
	absent: string[];
	/**
	 * Files that are copied rather than checked out, since a filter may need keys or the network,
	 * or may not give back what the user has.
	 */
	filtered: string[];
	/** Git would check text out with CRLF. Here only the files that have it on disk get it, by a copy. */
	addsCrlf?: boolean;
	/** The commands of the user's filters, by their keys in git's configuration. */
	filters?: Record<string, string>;
	/** Its files are checked out as git stores them, through none of those filters. */
	isUnfiltered?: boolean;
	/** Outermost first. `commit` is what a submodule's parent records. */
	nested: { path: string; commit?: string }[];
	/**
	 * The folders that may have a node_modules which git does not track, each with a slash at its
	 * end. The root is "".
	 */
	packages: string[];
}

async function listFiltered(index: ScratchIndex, files: string[]): Promise<string[]> {
	const input = joinRecords(files);
	const answers = await git(index, ["check-attr", "-z", "--stdin", "filter"], { input });
	const filtered: string[] = [];
	for (const [, path = "", value] of answers.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/gy)) {
		if (value === "unspecified" || value === "unset") continue;
		if ((await statOf(diskPath(index.root, path)))?.isFile()) filtered.push(path);
	}
	return filtered;
}

async function listWithCrlf(index: ScratchIndex): Promise<string[]> {
	const records = splitRecords(await git(index, ["ls-files", "-z", "--eol"]));
	return records.flatMap(
		(record) => /^\S+ +w\/(?:crlf|mixed) [^\t]*\t(.*)/s.exec(record)?.[1] ?? [],
	);
}

async function readFilters(place: GitPlace): Promise<Record<string, string>> {
	const args = ["config", "-z", "--get-regexp", "^filter\\..+\\.(clean|smudge|process)$"];
	const records = splitRecords(toText((await askGit(place, args)) ?? ""));
	return Object.fromEntries(
		records.map((record) => /(.*?)\n(.*)/s.exec(record)?.slice(1) ?? [record, ""]),
	);
}

/**
 * The settings under which the owner runs git on a checkout. A filter may name a script by a relative
 * path, and the checkout's copy of that is the agent's to rewrite. So filters start in the project.
 */
export function configFor(snapshot: Snapshot, project: string): string[] {
	const { addsCrlf, filters = {}, isUnfiltered } = snapshot;
	if (isUnfiltered)
		return Object.keys(filters).flatMap((key) => [
			`${key}=`,
			key.replace(/\w+$/, "required=false"),
		]);
	const quoted = shellWord(project);
	const moved = Object.entries(filters).flatMap(([key, command]) => {
		if (command === "" || command.startsWith("git-lfs ")) return [];
		const folder = key.endsWith(".process") ? quoted : quoted.replaceAll("%", "%%");
		return `${key}=cd ${folder} || exit; ${command}`;
	});
	return [...moved, ...(addsCrlf ? ["core.autocrlf=input"] : [])];
}

function packagesAmong(files: string[]): string[] {
	const manifests = files.filter((path) => /(^|\/)package\.json$/.test(path));
	const tracked = new Set(files.map(installerOf));
	const own = manifests.filter((path) => installerOf(path) === undefined);
	const folders = new Set(["", ...own.map((path) => path.slice(0, -"package.json".length))]);
	return [...folders].filter((folder) => !tracked.has(folder));
}

async function readFiles(repository: Repository, folder: string): Promise<Omit<Snapshot, "id">> {
	const head = await readCommit(repository, "HEAD");
	const objects = join(folder, "objects");
	return withScratchIndex({ ...repository, objects }, async (index) => {
		await copyIndex(join(repository.gitDir, "index"), index.indexFile);
		const { absent, submodules, repositories } = await stageEverything(index);
		const recorded = await git(index, ["ls-files", "-z", "--stage"]);
		const commits = new Map(
			Array.from(recorded.matchAll(/(?<=^|\0)160000 (\w+) \d\t([^\0]*)/g), ([, id, path]) => [
				path,
				id,
			]),
		);
		const nested = await stageNested(index, repository, [...submodules, ...repositories]);
		const tree = await writeTree(index);
		const files = splitRecords(await git(index, ["ls-files", "-z"]));
		const autocrlf = await askGit(index, ["config", "--type=bool-or-str", "core.autocrlf"]);
		const addsCrlf = autocrlf?.trim() === "true";
		const withCrlf = addsCrlf ? await listWithCrlf(index) : [];
		const filtered = [...new Set([...(await listFiltered(index, files)), ...withCrlf])];
		for (const path of filtered) {
			await copyEntry(diskPath(repository.root, path), diskPath(join(folder, "files"), path));
		}
		const base =
			head?.tree === tree ? head : await commitTree(index, tree, [head], "Uncommitted files");
		if (base !== head) {
			// What is only staged lies in the project's repository, whose garbage collection may take it.
			const input = `${base.id}\n${head ? `^${head.id}\n` : ""}`;
			const pack = ["pack-objects", "--revs", "-q", "--window=0", "--missing=allow-any"];
			await git(index, [...pack, join(objects, "pack", "pack")], { input });
			await git(index, ["prune-packed", "-q"]);
		}
		return {
			head,
			branch: await currentBranch(repository),
			base,
			absent: [...absent],
			filtered,
			addsCrlf,
			filters: await readFilters(index),
			nested: nested.map((path) => ({ path, commit: commits.get(path) })),
			packages: packagesAmong(files),
		};
	});
}

async function filesAt(repository: Repository, base: Commit): Promise<string[]> {
	return splitRecords(await git(repository, ["ls-tree", "-r", "-z", "--name-only", base.id]));
}

/** A run in store format 1 has its snapshot in the project's repository. */
async function readFormat1(
	repository: Repository,
	run: string,
): Promise<Omit<Snapshot, "id"> | undefined> {
	const base = await readCommit(repository, runRef(run, "base"));
	if (!base) return undefined;
	const packages = packagesAmong(await filesAt(repository, base));
	return { head: base, base, absent: [], filtered: [], nested: [], packages };
}

/** The name of the snapshot that has a commit's files, and not the user's. */
export const snapshotAt = (commit: string): string => `commit-${commit}`;

/** It leaves out what the user's sparse checkout does, and runs no filter, so nothing is fetched for those. */
async function readAt(repository: Repository, commit: string): Promise<Omit<Snapshot, "id">> {
	const base = await readCommit(repository, commit);
	if (!base) throw new WorktreeError("git_failed", `The repository has no commit ${commit}.`);
	const files = await filesAt(repository, base);
	const tagged = new Set(splitRecords(await git(repository, ["ls-files", "-z", "-t"])));
	const absent: string[] = [];
	for (const path of files.filter((one) => tagged.has(`S ${one}`)))
		if (!(await statOf(diskPath(repository.root, path)))) absent.push(path);
	return {
		head: base,
		base,
		absent,
		filtered: [],
		filters: await readFilters(repository),
		isUnfiltered: true,
		nested: [],
		packages: packagesAmong(files),
	};
}

/** Made in `draft` and moved to `folder` by the first owner to need it, and read by the rest. */
export async function ensureSnapshot(
	{ repository, run }: { repository: Repository; run: string },
	folder: string,
	draft: string,
): Promise<Snapshot> {
	const stored = await unlessMissing(readFile(join(folder, "snapshot.json"), "utf8"));
	// Again each time, since the project may have moved.
	const borrowed = join(repository.commonDir, "objects");
	await borrowObjects(join(stored ? folder : draft, "objects"), borrowed);
	if (stored) return JSON.parse(stored);

	await recoverSwap(repository);
	const commit = /^snapshot-commit-([\da-f]+)$/.exec(basename(folder))?.[1];
	const files = commit
		? await readAt(repository, commit)
		: ((await readFormat1(repository, run)) ?? (await readFiles(repository, draft)));
	const snapshot = { id: randomUUID(), ...files };
	await writeFile(join(draft, "snapshot.json"), JSON.stringify(snapshot), { flush: true });
	// What is left of one that was half removed.
	if (!(await statOf(join(folder, "snapshot.json")))) await removeAll(folder);
	await rename(draft, folder);
	return snapshot;
}
