import { realpath } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { WorktreeError } from "../errors.ts";
import { type Delta, parseChanges, RAW_DIFF } from "../git/changes.ts";
import { isInside } from "../git/disk.ts";
import { git } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";
import { type OwnChanges, partOf, readOwnChanges } from "./own-changes.ts";

export interface ExcludeOption {
	/** Files, folders or git's wildcards, from the project's folder or else the repository's root. */
	exclude?: readonly string[];
}

const asInput = (deltas: Delta[]): string =>
	deltas.map(({ from, to, changes }) => (changes.length > 0 ? `${from} ${to}\n` : "")).join("");

/** One that fits nothing is refused, since a slip in it would let the file through. */
async function pathsFitting(
	repository: Repository,
	cwd: string,
	deltas: Delta[],
	typed: string,
): Promise<string[]> {
	const { root } = repository;
	for (const base of new Set([await realpath(cwd), root])) {
		const path = resolve(base, typed.replaceAll("\\", "/"));
		if (typed.trim() === "" || !isInside(root, path)) continue;
		const pattern = relative(root, path).replaceAll(sep, "/");
		const forms = ["NFC", "NFD"].map((form) => `:(top)${pattern.normalize(form)}`);
		const args = ["diff-tree", "--stdin", ...RAW_DIFF, "--", ...forms];
		const found = parseChanges(await git(repository, args, { input: asInput(deltas) })).flat();
		if (found.length > 0) return found.map((change) => change.path);
	}
	throw new WorktreeError(
		"nothing_to_exclude",
		`Cannot exclude ${JSON.stringify(typed.slice(0, 200))}: no changed file has that path. Check its spelling and letter case.`,
	);
}

/** The tasks' own changes, less the excluded files. A renamed file is left out under both names. */
export async function readWithout(
	repository: Repository,
	cwd: string,
	branches: string[],
	{ exclude = [] }: ExcludeOption,
): Promise<Map<string, OwnChanges | undefined>> {
	const tasks = await readOwnChanges(repository, branches);
	if (exclude.length === 0) return tasks;
	const found = [...tasks.values()].filter((task) => task !== undefined);
	const deltas = found.flatMap((task) => [task, task.ignoredFiles]);
	const excluded = new Set<string>();
	for (const typed of exclude) {
		for (const path of await pathsFitting(repository, cwd, deltas, typed)) excluded.add(path);
	}
	const args = ["diff-tree", "--stdin", "-r", "-z", "-M", "--diff-filter=R", "--name-status"];
	const listing = await git(repository, args, { input: asInput(found) });
	const renames = Array.from(listing.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g), (one) =>
		one.slice(1),
	);
	for (const names of [...renames, ...renames.toReversed()]) {
		if (names.some((name) => excluded.has(name))) for (const name of names) excluded.add(name);
	}

	const cut = async (delta: Delta): Promise<Delta> => {
		const rest = delta.changes.filter(({ path }) => !excluded.has(path));
		return rest.length === delta.changes.length ? delta : partOf(repository, delta, rest);
	};
	for (const task of found) {
		const ignoredFiles = await cut(task.ignoredFiles);
		tasks.set(task.refs.branch, { ...task, ...(await cut(task)), ignoredFiles });
	}
	return tasks;
}
