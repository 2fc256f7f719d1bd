import type { Change } from "../git/changes.ts";
import { git, toText } from "../git/git.ts";
import { findRepository } from "../git/repository.ts";
import { editTree, withScratchObjects } from "../git/scratch-index.ts";
import { combine, type TaskOutcome } from "./combine.ts";
import { PATCH_CONFIG } from "./diff.ts";
import { type ExcludeOption, readWithout } from "./exclude.ts";

export interface FileStat {
	path: string;
	renamedFrom?: string;
	/** Lines. A binary file has neither. */
	insertions?: number;
	deletions?: number;
}

export interface NetDiff {
	/** As `git apply` reads it. */
	patch: Uint8Array;
	/** As the user's `git diff` would show it, with encrypted files in plain text. */
	readable: Uint8Array;
	stat: FileStat[];
	/** A task in `conflict` with an earlier one is not in the patch. */
	outcomes: TaskOutcome[];
}

const NUMSTAT = /(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0/gy;

/** What the tasks did together: each file once, from before the first to after the last. */
export async function netDiff(
	cwd: string,
	branches: string[],
	options: ExcludeOption = {},
): Promise<NetDiff> {
	const repository = await findRepository(cwd);
	return withScratchObjects(repository, async (place) => {
		const tasks = await readWithout(place, cwd, branches, options);
		const found = [...tasks.values()].filter((task) => task !== undefined);
		if (!found[0]) return { patch: Buffer.of(), readable: Buffer.of(), stat: [], outcomes: [] };
		// Each start holds only the uncommitted files that its task touched, and reused tasks began earlier.
		const first = new Map<string, Omit<Change, "before">>();
		for (const { path, before } of found.flatMap(({ changes }) => changes)) {
			if (!first.has(path)) first.set(path, { path, after: before });
		}
		const base = await editTree(place, found[0].from, [...first.values()]);
		const { tree, outcomes } = await combine(place, base, tasks);
		const show = (...form: string[]): Promise<string> =>
			git(place, ["diff-tree", "-r", "-M", ...form, base, tree], { config: PATCH_CONFIG });
		const [patch, numbers] = await Promise.all([show("-p", "--binary"), show("--numstat", "-z")]);
		const readable = patch.includes("\nGIT binary patch\n")
			? await show("-p", "--textconv")
			: patch;
		const stat = Array.from(
			toText(numbers).matchAll(NUMSTAT),
			([, plus, minus, from, path = ""]) => ({
				path,
				...(from && { renamedFrom: from }),
				...(plus !== "-" && { insertions: Number(plus), deletions: Number(minus) }),
			}),
		);
		return {
			patch: Buffer.from(patch, "latin1"),
			readable: Buffer.from(readable, "latin1"),
			stat,
			outcomes,
		};
	});
}
