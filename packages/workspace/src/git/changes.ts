import { WorktreeError } from "../errors.ts";
import { type GitPlace, git, toText } from "./git.ts";

/** One path's change. An entry is "MODE OID", or undefined where there is no file. */
export interface Change {
	path: string;
	before: string | undefined;
	after: string | undefined;
}

/** A step from one tree to another. */
export interface Delta {
	from: string;
	to: string;
	changes: Change[];
}

export const isSubmodule = (entry: string | undefined): boolean =>
	entry?.startsWith("160000") === true;

export const isRegularFile = (entry: string | undefined): entry is string =>
	entry?.startsWith("100") === true;

export const blobOf = (entry: string): string => entry.slice(entry.indexOf(" ") + 1);

/** For a path in a node_modules, the folder that has it: "" or one with a slash at its end. */
export const installerOf = (path: string): string | undefined =>
	/^(|.*?\/)node_modules(?:\/|$)/s.exec(path)?.[1];

export const isInDependencies = (path: string): boolean => installerOf(path) !== undefined;

export const pathsOf = (changes: Change[]): string[] => changes.map(({ path }) => toText(path));

/** "a/b/c" gives "a" and "a/b". */
export function foldersOf(path: string): string[] {
	return Array.from(path.matchAll(/\//g), (slash) => path.slice(0, slash.index));
}

const RAW_RECORD = /([0-9a-f]+ [0-9a-f]+)\n|:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/gy;
const entryOf = (mode?: string, id?: string): string | undefined =>
	mode === "000000" ? undefined : `${mode} ${id}`;

export const RAW_DIFF = ["-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"];

/** Reads the output of `diff-tree --stdin`. Each pair of trees starts a new list. */
export function parseChanges(output: string): Change[][] {
	const lists: Change[][] = [[]];
	const records = output.matchAll(RAW_RECORD);
	for (const [, header, oldMode, newMode, oldId, newId, path = ""] of records) {
		if (header) lists.push([]);
		else
			lists.at(-1)?.push({ path, before: entryOf(oldMode, oldId), after: entryOf(newMode, newId) });
	}
	return lists;
}

/** Compares any number of pairs of trees in one git process. */
export async function readDeltas<Pair extends { from: string; to: string }>(
	place: GitPlace,
	pairs: Pair[],
): Promise<(Pair & Delta)[]> {
	if (pairs.every(({ from, to }) => from === to)) {
		return pairs.map((pair) => ({ ...pair, changes: [] }));
	}
	const input = pairs.map(({ from, to }) => `${from} ${to}\n`).join("");
	const lists = parseChanges(await git(place, ["diff-tree", "--stdin", ...RAW_DIFF], { input }));
	if (lists.length !== pairs.length + 1) {
		throw new WorktreeError("git_failed", `${place.root} has lost objects. Run "git fsck" there.`);
	}
	return pairs.map((pair, index) => ({ ...pair, changes: lists[index + 1] ?? [] }));
}

export async function readDelta(place: GitPlace, from: string, to: string): Promise<Delta> {
	const [delta] = await readDeltas(place, [{ from, to }]);
	return delta as Delta;
}
