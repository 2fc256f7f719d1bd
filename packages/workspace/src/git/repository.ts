import { mkdir, realpath, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { WorktreeError } from "../errors.ts";
import { askGit, type GitPlace, git, gitFailure, gitId, toBytes, toText, tryGit } from "./git.ts";

/** The user's checkout, which may itself be a linked worktree. */
export interface Repository extends GitPlace {
	gitDir: string;
	commonDir: string;
}

export interface Commit {
	id: string;
	tree: string;
}

export const OWN_IDENTITY: NodeJS.ProcessEnv = {
	GIT_AUTHOR_NAME: "piw",
	GIT_AUTHOR_EMAIL: "piw@localhost",
	GIT_COMMITTER_NAME: "piw",
	GIT_COMMITTER_EMAIL: "piw@localhost",
};

export async function findRepository(cwd: string): Promise<Repository> {
	const place = { root: await realpath(cwd).catch(() => cwd) };
	const ask = async (question: string): Promise<string> => {
		const result = await tryGit(place, ["rev-parse", question]);
		if (result.exitCode === 0) return resolve(place.root, toText(result.stdout).slice(0, -1));
		if (!/not a git repository|must be run in a work tree/.test(result.stderr)) {
			throw gitFailure(place, "rev-parse", result);
		}
		throw new WorktreeError(
			"not_a_repository",
			`${cwd} is not in a git checkout, and worktrees need one. Run "git init" there, or set worktreePolicy to "off" to let tasks write in the folder itself.`,
		);
	};
	const [root, gitDir, commonDir] = await Promise.all([
		ask("--show-toplevel"),
		ask("--git-dir"),
		ask("--git-common-dir"),
	]);
	return { root, gitDir, commonDir };
}

/** Undefined for a ref that does not exist, and for HEAD before the first commit. */
export async function readCommit(place: GitPlace, ref: string): Promise<Commit | undefined> {
	const args = ["rev-list", "--ignore-missing", "-1", "--format=%T", ref, "--"];
	const [, id, tree] = (await git(place, args)).split(/\s/);
	return id && tree ? { id, tree } : undefined;
}

/** The short name of the branch that is checked out. */
export async function currentBranch(place: GitPlace): Promise<string | undefined> {
	const ref = await askGit(place, ["symbolic-ref", "--quiet", "HEAD"]);
	return (
		ref &&
		toText(ref)
			.trim()
			.replace(/^refs\/heads\//, "")
	);
}

export function emptyTree(place: GitPlace): Promise<string> {
	return gitId(place, ["mktree"]);
}

/** Makes `objects` a place for new objects that can also read all those in `borrowed`. */
export async function borrowObjects(objects: string, borrowed: string): Promise<void> {
	await mkdir(join(objects, "info"), { recursive: true });
	await writeFile(join(objects, "info", "alternates"), `${borrowed}\n`);
}

/** Makes a commit and moves no ref. By default it is piw's own, and unsigned. */
export async function commitTree(
	place: GitPlace,
	tree: string,
	parents: (Pick<Commit, "id"> | undefined)[],
	message: string,
	{ identity = OWN_IDENTITY, sign = false } = {},
): Promise<Commit> {
	const lineage = parents.flatMap((parent) => (parent ? ["-p", parent.id] : []));
	const args = ["commit-tree", sign ? "--gpg-sign" : "--no-gpg-sign", ...lineage, tree];
	const input = toBytes(`${message.replaceAll("\0", "")}\n`);
	const config = ["i18n.commitEncoding=UTF-8"];
	return {
		id: await gitId(place, args, { input, config, env: identity, interactive: sign }),
		tree,
	};
}

/** One transaction of `git update-ref --stdin` commands. */
export async function updateRefs(place: GitPlace, commands: string[]): Promise<void> {
	if (commands.length === 0) return;
	// Without the last word, git gives up. So a writer that dies halfway leaves no half transaction.
	const input = toBytes(`${["start", ...commands, "commit"].join("\n")}\n`);
	await git(place, ["update-ref", "--stdin"], { input });
}
