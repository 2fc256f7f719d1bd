import { combine, type TaskOutcome } from "../branches/combine.ts";
import { type ExcludeOption, readWithout } from "../branches/exclude.ts";
import { recordMerges } from "../branches/merge-record.ts";
import { checkedOutRefs, FORMAT_1_BRANCHES, readRefs } from "../branches/refs.ts";
import { WorktreeError } from "../errors.ts";
import { foldersOf, isSubmodule } from "../git/changes.ts";
import { DraftTree } from "../git/draft-tree.ts";
import { askGit, git, tryGit } from "../git/git.ts";
import {
	commitTree,
	emptyTree,
	findRepository,
	OWN_IDENTITY,
	type Repository,
	readCommit,
	updateRefs,
} from "../git/repository.ts";
import { refuseDuringMerge } from "./to-working-tree.ts";

export interface BranchOptions extends ExcludeOption {
	name: string;
	/** A function is given what landed. */
	message?: string | ((outcomes: TaskOutcome[]) => string);
}

export interface BranchResult {
	outcomes: TaskOutcome[];
	/** The branch's tip. Absent when there was nothing to commit, and so no branch was made. */
	commit?: string;
}

/**
 * Commits the tasks' own changes to a new branch off HEAD, and touches no file. A branch that an
 * earlier call made gets only what it lacks. Any other existing branch is refused.
 */
export async function applyToBranch(
	cwd: string,
	branches: string[],
	{ name, message = "Apply workflow changes", ...options }: BranchOptions,
): Promise<BranchResult> {
	const repository = await findRepository(cwd);
	const ref = `refs/heads/${name}`;
	const refuse = (why: string): WorktreeError =>
		new WorktreeError("invalid_branch", `Cannot apply to branch ${JSON.stringify(name)}: ${why}`);
	if (!(await isBranchName(repository, name))) {
		throw refuse("git does not allow that name. Choose another.");
	}
	if (ref.startsWith(FORMAT_1_BRANCHES)) {
		throw refuse("names under pi-workflow/ are for tasks. Choose another.");
	}
	await refuseDuringMerge(repository);

	const trailer = `Piw-Branch: ${name}`;
	const existing = (await readRefs(repository, [ref])).get(ref);
	if (existing && !(await historyHasLine(repository, existing.id, trailer))) {
		throw refuse("it already exists. Choose a new name.");
	}
	const head = await readCommit(repository, "HEAD");
	const headTree = head?.tree ?? (await emptyTree(repository));
	const parent = existing ?? head;
	const start = existing?.tree ?? headTree;
	const committed = await DraftTree.read(repository, headTree);
	const tasks = await readWithout(repository, cwd, branches, options);
	const { tree, outcomes, merges } = await combine(repository, start, tasks, {
		refuseSource({ path, before, after }, draft) {
			if (foldersOf(path).some((folder) => isSubmodule(draft.entry(folder)))) {
				return "it is in a submodule; apply it to the working tree";
			}
			// Git would take an uncommitted file for renamed, and edit any new file that resembles it.
			const isUncommitted = before && after && !committed.entry(path) && !draft.entry(path);
			return isUncommitted ? "you have not committed it; apply it to the working tree" : undefined;
		},
	});
	if (tree === start) return existing ? { outcomes, commit: existing.id } : { outcomes };
	if ((await checkedOutRefs(repository)).has(ref)) {
		throw refuse(
			"it is checked out. Apply to the working tree, or switch to another branch first.",
		);
	}

	await recordMerges(repository, merges);
	const signs = await askGit(repository, ["config", "--type=bool", "commit.gpgSign"]);
	const text = typeof message === "string" ? message : message(outcomes);
	const commit = await commitTree(repository, tree, [parent], `${text}\n\n${trailer}`, {
		identity: (await hasIdentity(repository)) ? {} : OWN_IDENTITY,
		sign: signs?.trim() === "true",
	});
	await updateRefs(repository, [
		existing ? `update ${ref} ${commit.id} ${existing.id}` : `create ${ref} ${commit.id}`,
	]);
	return { outcomes, commit: commit.id };
}

async function isBranchName(repository: Repository, name: string): Promise<boolean> {
	if (/^-|^HEAD$|^@$|\0/.test(name)) return false;
	return (await askGit(repository, ["check-ref-format", `refs/heads/${name}`])) !== undefined;
}

async function historyHasLine(repository: Repository, tip: string, line: string): Promise<boolean> {
	const pattern = `^${line.replace(/[.$+(){|]/g, "\\$&")}$`;
	return (await git(repository, ["rev-list", "-1", "-E", `--grep=${pattern}`, tip, "--"])) !== "";
}

async function hasIdentity(repository: Repository): Promise<boolean> {
	const roles = ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"];
	const answers = await Promise.all(roles.map((role) => tryGit(repository, ["var", role])));
	return answers.every(({ exitCode }) => exitCode !== 128);
}
