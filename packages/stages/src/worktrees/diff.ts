import { pathsOf } from "./changes.ts";
import { git } from "./git.ts";
import { readOwnChanges } from "./own-changes.ts";
import { findRepository } from "./repository.ts";

export interface BranchDiff {
	branch: string;
	missing: boolean;
	/** From the repository's root. A rename lists both names. */
	files: string[];
	/** As `git apply` reads it. Bytes, because files need not be UTF-8. */
	patch: Uint8Array;
}

/** Each task's own changes, without the uncommitted files that its worktree started from. */
export async function diffBranches(cwd: string, branches: string[]): Promise<BranchDiff[]> {
	const repository = await findRepository(cwd);
	const tasks = await readOwnChanges(repository, branches);
	const input = [...tasks.values()].map((task) => (task ? `${task.from} ${task.to}\n` : ""));
	const output = await git(repository, ["diff-tree", "--stdin", "-r", "-p", "-M", "--binary"], {
		input: input.join(""),
		config: ["core.quotePath=false", "diff.suppressBlankEmpty=false"],
	});
	// Git echoes each pair of trees above its patch, and no line of a patch has that shape.
	const patches = output
		.split(/(?<=^|\n)[0-9a-f]{40,} [0-9a-f]{40,}\n/)
		.slice(1)
		.values();
	return Array.from(tasks, ([branch, task]) => ({
		branch,
		missing: !task,
		files: pathsOf(task?.changes ?? []),
		patch: Buffer.from((task && patches.next().value) ?? "", "latin1"),
	}));
}
