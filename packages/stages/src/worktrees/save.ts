import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isSubmodule, readDelta } from "./changes.ts";
import type { Checkout, Handover } from "./checkout.ts";
import { DraftTree } from "./draft-tree.ts";
import { git, gitId, toText, tryGit } from "./git.ts";
import { clearRefLocks } from "./locks.ts";
import { type Commit, commitTree, readCommit, updateRefs } from "./repository.ts";
import {
	copyRealIndex,
	stageEverything,
	type Unstaged,
	withScratchIndex,
} from "./scratch-index.ts";

export interface SavedWork {
	/** Absent, like `commit`, when the task changed nothing. */
	branch?: string;
	commit?: string;
	/** The checkout stays here, since it has work in a nested repository that no commit can carry. */
	keptAt?: string;
}

const isRegistered = ({ gitDir }: Checkout): boolean => existsSync(join(gitDir, "HEAD"));

/** The checkout's files as a tree, even if git's record of the checkout is gone. */
export function captureFiles(
	checkout: Checkout,
	opened: Commit,
): Promise<Unstaged & { tree: string }> {
	const { gitDir } = isRegistered(checkout) ? checkout : checkout.repository;
	return withScratchIndex({ root: checkout.root, gitDir }, async (index) => {
		if (!(await copyRealIndex(index, checkout.gitDir))) await git(index, ["read-tree", opened.id]);
		const unstaged = await stageEverything(index);
		return { ...unstaged, tree: await gitId(index, ["write-tree"]) };
	});
}

/** The branch's tip, and the checkout's HEAD. */
async function readTips(checkout: Checkout, opened: Commit): Promise<(Commit | undefined)[]> {
	const { repository, refs, gitDir } = checkout;
	const holds = async (file: string, line: string): Promise<boolean> =>
		(await readFile(file, "utf8").catch(() => "")) === `${line}\n`;
	// Few agents move either. Where git keeps refs as files, those say so without two processes.
	const isUnmoved =
		(await holds(join(gitDir, "HEAD"), `ref: ${refs.head}`)) &&
		(await holds(join(repository.commonDir, refs.head), opened.id));
	if (isUnmoved) return [opened, opened];
	return Promise.all([
		readCommit(repository, refs.head),
		isRegistered(checkout) ? readCommit({ ...repository, gitDir }, "HEAD") : undefined,
	]);
}

/** Commits whatever the checkout holds to the task's branch. */
export async function saveWork(checkout: Checkout, handover: Handover): Promise<SavedWork> {
	const { repository, refs } = checkout;
	const { start, opened } = handover;
	const [files, [tip, head]] = await Promise.all([
		existsSync(checkout.root) ? captureFiles(checkout, opened) : undefined,
		readTips(checkout, opened),
	]);
	const latest = tip ?? head ?? opened;
	const left = files && (await withoutSwitch(checkout, opened, head, files.tree));
	// What the set-up command made is not the task's work.
	const tree = left ? await replay(checkout, handover.prepared, left, opened) : latest.tree;

	// The agent may have committed, reset, or left the branch. Each line of history stays reachable.
	let parents = [...new Set([latest.id, head?.id ?? latest.id, opened.id])];
	if (parents.length > 1) {
		parents = (await gitId(repository, ["merge-base", "--independent", ...parents])).split("\n");
	}
	const commit =
		tree === latest.tree && parents.join() === latest.id
			? latest
			: await commitTree(repository, tree, parents, `Changes from ${refs.name}`);
	if (commit.id !== tip?.id) {
		await clearRefLocks(repository, [refs.head]);
		await updateRefs(repository, [
			tip ? `update ${refs.head} ${commit.id} ${tip.id}` : `create ${refs.head} ${commit.id}`,
		]);
	}

	const mustStay = files && (await hasNestedWork(checkout, handover, files, tree));
	return {
		...(commit.id !== start.id && { branch: refs.branch, commit: commit.id }),
		...(mustStay && { keptAt: checkout.root }),
	};
}

/**
 * An agent that checks out another branch loses the files that only the task's own had, the user's
 * uncommitted ones among them. It has not deleted those, so its work counts from where the two part.
 */
async function withoutSwitch(
	checkout: Checkout,
	opened: Commit,
	head: Commit | undefined,
	tree: string,
): Promise<string> {
	if (!head || head.id === opened.id) return tree;
	const branch = await tryGit(checkout, ["symbolic-ref", "--quiet", "HEAD"]);
	if (branch.stdout.trim() === checkout.refs.head) return tree;
	const base = (await tryGit(checkout, ["merge-base", opened.id, head.id])).stdout.trim();
	const fork = base && (await readCommit(checkout, base));
	return fork ? replay(checkout, fork.tree, tree, opened) : tree;
}

/** Makes the changes between two trees in the one that the checkout was opened with. */
async function replay(
	{ repository }: Checkout,
	from: string,
	to: string,
	opened: Commit,
): Promise<string> {
	if (from === opened.tree) return to;
	const delta = await readDelta(repository, from, to);
	const draft = await DraftTree.read(repository, opened.tree);
	const { changes, conflicts } = await draft.merge(delta);
	// Where the two cannot be told apart, the task's files are kept as it left them.
	draft.accept(conflicts.length > 0 ? delta.changes : changes);
	return draft.write();
}

async function hasNestedWork(
	{ root, repository }: Checkout,
	handover: Handover,
	{ repositories, submodules }: Unstaged,
	tree: string,
): Promise<boolean> {
	if (repositories.length + submodules.length === 0) return false;
	const { changes } = await readDelta(repository, handover.start.tree, tree);
	if (changes.some(({ after }) => isSubmodule(after))) return true;
	if (repositories.some((path) => !handover.repositories.includes(path))) return true;
	for (const path of [...repositories, ...submodules]) {
		const folder = join(root, toText(path));
		if ((await readdir(folder).catch(() => [])).length === 0) continue;
		const nested = { root: folder, gitDir: join(folder, ".git") };
		const status = await tryGit(nested, ["status", "--porcelain", "--untracked-files=normal"]);
		if (status.exitCode !== 0 || status.stdout !== "") return true;
		const unpushed = await tryGit(nested, [
			"rev-list",
			"-1",
			"--all",
			"--not",
			"--remotes",
			"--tags",
		]);
		if (unpushed.stdout !== "") return true;
	}
	return false;
}
