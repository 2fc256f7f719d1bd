import { combine, type TaskOutcome } from "./combine.ts";
import { DraftTree } from "./draft-tree.ts";
import { WorktreeError } from "./errors.ts";
import { git, tryGit } from "./git.ts";
import { recordMerges } from "./merge-record.ts";
import { readOwnChanges } from "./own-changes.ts";
import { BRANCH_PREFIX, checkedOutRefs, readRefs } from "./refs.ts";
import {
	commitTree,
	emptyTree,
	findRepository,
	OWN_IDENTITY,
	type Repository,
	readCommit,
	updateRefs,
} from "./repository.ts";

export interface BranchOptions {
	name: string;
	message?: string;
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
	{ name, message = "Apply workflow changes" }: BranchOptions,
): Promise<BranchResult> {
	const repository = await findRepository(cwd);
	const ref = `refs/heads/${name}`;
	const refuse = (why: string): WorktreeError =>
		new WorktreeError("invalid_branch", `Cannot apply to branch ${JSON.stringify(name)}: ${why}`);
	if (!(await isBranchName(repository, name))) {
		throw refuse("git does not allow that name. Choose another.");
	}
	if (`${name}/`.startsWith(BRANCH_PREFIX)) {
		throw refuse(`names under ${BRANCH_PREFIX} are for tasks. Choose another.`);
	}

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
	const tasks = await readOwnChanges(repository, branches);
	const { tree, outcomes, merges } = await combine(repository, start, tasks, {
		// Git would take an uncommitted file for renamed, and edit any new file that resembles it.
		source: ({ path, before, after }, draft) =>
			Boolean(before && after) && !committed.entry(path) && !draft.entry(path),
	});
	if (tree === start) return existing ? { outcomes, commit: existing.id } : { outcomes };
	if ((await checkedOutRefs(repository)).has(ref)) {
		throw refuse(
			"it is checked out. Apply to the working tree, or switch to another branch first.",
		);
	}

	await recordMerges(repository, merges);
	const commit = await commitTree(
		repository,
		tree,
		parent ? [parent.id] : [],
		`${message}\n\n${trailer}`,
		(await hasIdentity(repository)) ? {} : OWN_IDENTITY,
	);
	await updateRefs(repository, [
		existing ? `update ${ref} ${commit.id} ${existing.id}` : `create ${ref} ${commit.id}`,
	]);
	return { outcomes, commit: commit.id };
}

async function isBranchName(repository: Repository, name: string): Promise<boolean> {
	if (/^-|^HEAD$|^@$|\0/.test(name)) return false;
	return (await tryGit(repository, ["check-ref-format", `refs/heads/${name}`])).exitCode === 0;
}

async function historyHasLine(repository: Repository, tip: string, line: string): Promise<boolean> {
	const pattern = `^${line.replace(/[.$+(){|]/g, "\\$&")}$`;
	return (await git(repository, ["rev-list", "-1", "-E", `--grep=${pattern}`, tip, "--"])) !== "";
}

async function hasIdentity(repository: Repository): Promise<boolean> {
	const roles = ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"];
	const answers = await Promise.all(roles.map((role) => tryGit(repository, ["var", role])));
	return answers.every(({ exitCode }) => exitCode === 0);
}
