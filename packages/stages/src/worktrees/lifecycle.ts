import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import {
	type Checkout,
	createCheckout,
	type Handover,
	readHandover,
	removeCheckout,
	writeHandover,
} from "./checkout.ts";
import type { TaskOutcome } from "./combine.ts";
import { WorktreeError } from "./errors.ts";
import { tryGit } from "./git.ts";
import { inTurn } from "./locks.ts";
import { type Commit, commitTree, updateRefs } from "./repository.ts";
import { captureFiles, type SavedWork, saveWork } from "./save.ts";
import { runSetup, type SetupOptions } from "./setup.ts";
import { prepareBranch, startingPoint } from "./task-branch.ts";

export interface OpenOptions extends SetupOptions {
	/** A shell command for each new checkout. What it writes is not among the task's changes. */
	setup?: string;
	/** Task branches, upstream first, whose combined changes the worktree starts from. */
	from?: string[];
	/** Starts again rather than from the task's earlier work, which moves to a branch of its own. */
	fresh?: boolean;
}

/** Saves whatever an earlier attempt left, then makes the checkout anew. */
export async function openCheckout(
	checkout: Checkout,
	base: Commit,
	folder: string,
	options: OpenOptions,
): Promise<TaskOutcome[]> {
	const { repository, refs } = checkout;
	options.signal?.throwIfAborted();
	const { start, combined } = await startingPoint(repository, base, options.from ?? []);
	const left = await closeCheckout(checkout);
	if (left?.keptAt) {
		const handover = await readHandover(checkout.root);
		if (!options.fresh && handover?.start.tree === start.tree) return combined;
		throw new WorktreeError(
			"checkout_kept",
			`The task cannot start again while ${left.keptAt} has work in a nested repository. Move that repository elsewhere, then resume.`,
		);
	}

	const branch = await prepareBranch(repository, refs, start, options.fresh === true);
	try {
		await createCheckout(checkout);
		const cwd = join(checkout.root, folder);
		await mkdir(cwd, { recursive: true });
		if (options.setup) await runSetup(options.setup, cwd, options);
		const products = options.setup
			? await recordSetup(checkout, branch.opened)
			: { prepared: branch.opened.tree, repositories: [] };
		await writeHandover(checkout, { ...branch, ...products });
	} catch (error) {
		// The next attempt removes whatever this cannot, and the first error says more.
		await removeCheckout(checkout).catch(() => {});
		await dropEmptyBranch(checkout, branch.start);
		throw error;
	}
	return combined;
}

async function recordSetup(
	checkout: Checkout,
	opened: Commit,
): Promise<Pick<Handover, "prepared" | "repositories">> {
	const { tree, repositories } = await captureFiles(checkout, opened);
	if (tree !== opened.tree) {
		// The ref only keeps the tree from garbage collection.
		const commit = await commitTree(checkout, tree, [opened.id], "After the set-up command");
		await updateRefs(checkout, [`update ${checkout.refs.setup} ${commit.id}`]);
	}
	return { prepared: tree, repositories };
}

export async function saveCheckout(checkout: Checkout): Promise<SavedWork> {
	const handover = await readHandover(checkout.root);
	if (!handover) return {};
	const saved = await saveWork(checkout, handover);
	// So that `git status` there agrees with the new commit. The work is safe either way.
	await tryGit(checkout, ["reset", "--quiet"]);
	return saved;
}

/** Undefined when no task had the checkout. */
export async function closeCheckout(checkout: Checkout): Promise<SavedWork | undefined> {
	const handover = await readHandover(checkout.root);
	const saved = handover && (await saveWork(checkout, handover));
	if (saved?.keptAt) return saved;
	await removeCheckout(checkout).catch((error: unknown) => {
		// A folder that will not go must not fail a task whose work is committed.
		if (!saved) throw error;
	});
	if (handover && !saved?.branch) await dropEmptyBranch(checkout, handover.start);
	return saved;
}

/** Git refuses if the branch has moved on from `start`. One that stays is harmless. */
async function dropEmptyBranch({ repository, refs }: Checkout, start: Commit): Promise<void> {
	const commands = [`delete ${refs.head} ${start.id}`, `delete ${refs.start}`];
	await inTurn(repository, () => updateRefs(repository, commands)).catch(() => {});
}
