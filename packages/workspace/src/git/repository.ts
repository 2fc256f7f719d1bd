import { mkdir, realpath, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { WorktreeError } from "../errors.ts";
import {
	askGit,
	type GitPlace,
	git,
	gitFailure,
	gitId,
	joinRecords,
	toBytes,
	toText,
	tryGit,
} from "./git.ts";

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
	const ask = async (...questions: string[]): Promise<string> => {
		const result = await tryGit(place, ["rev-parse", ...questions]);
		if (result.exitCode === 0) return toText(result.stdout).slice(0, -1);
		if (!/not a git repository|must be run in a work tree/.test(result.stderr)) {
			throw gitFailure(place, "rev-parse", result);
		}
		throw new WorktreeError(
			"not_a_repository",
			`${cwd} is not in a git checkout, and worktrees need one. Run "git init" there, or set worktreePolicy to "off" to let tasks write in the folder itself.`,
		);
	};
	const questions = ["--show-toplevel", "--git-dir", "--git-common-dir"];
	const lines = (await ask(...questions)).split("\n");
	// A path may itself hold a line break.
	const paths = lines.length === 3 ? lines : await Promise.all(questions.map((one) => ask(one)));
	const [root = "", gitDir = "", commonDir = ""] = paths.map((path) => resolve(place.root, path));
	return { root, gitDir, commonDir };
}

/** Undefined outside a git checkout, and where git is not installed. */
export function repositoryIfAny(cwd: string): Promise<Repository | undefined> {
	return findRepository(cwd).catch((error: unknown) => {
		if (error instanceof WorktreeError && error.code !== "git_failed") return undefined;
		throw error;
	});
}

/** `folder` is from the repository's root, which itself is never ignored. */
export async function isIgnored(repository: Repository, folder: string): Promise<boolean> {
	if (folder === "") return false;
	const input = joinRecords([toBytes(`./${folder}`)]);
	return (await tryGit(repository, ["check-ignore", "-z", "--stdin"], { input })).exitCode === 0;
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
