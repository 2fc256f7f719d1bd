import { combine, type TaskOutcome } from "./combine.ts";
import { clearRefLocks } from "./locks.ts";
import { readOwnChanges } from "./own-changes.ts";
import { INCLUDES_TRAILER, readRefs, type TaskRefs } from "./refs.ts";
import { type Commit, commitTree, type Repository, updateRefs } from "./repository.ts";

/** The run's snapshot, plus the combined changes of the branches in `from`. */
export async function startingPoint(
	repository: Repository,
	base: Commit,
	from: string[],
): Promise<{ start: Commit; combined: TaskOutcome[] }> {
	if (from.length === 0) return { start: base, combined: [] };
	const tasks = await readOwnChanges(repository, from);
	const { tree, outcomes } = await combine(repository, base.tree, tasks);
	if (tree === base.tree) return { start: base, combined: outcomes };
	const trailers = outcomes
		.filter(({ status }) => status === "applied" || status === "already_applied")
		.map(({ branch }) => `${INCLUDES_TRAILER}: ${tasks.get(branch)?.tip.id}`);
	const message = `Combined changes of earlier tasks\n\n${trailers.join("\n")}`;
	return { start: await commitTree(repository, tree, [base.id], message), combined: outcomes };
}

/**
 * Creates the task's branch at `start`, or carries on with the one it has. When the task must start
 * again, or from other files, its earlier work moves to a branch of its own.
 */
export async function prepareBranch(
	repository: Repository,
	refs: TaskRefs,
	start: Commit,
	fresh: boolean,
): Promise<{ start: Commit; opened: Commit }> {
	await clearRefLocks(repository, [refs.start, refs.head, refs.setup]);
	// Nearly every task is new, and looking first would read the refs of all the others.
	const create = [`create ${refs.head} ${start.id}`, `create ${refs.start} ${start.id}`];
	const isNew = await updateRefs(repository, create).then(
		() => true,
		() => false,
	);
	if (isNew) return { start, opened: start };

	const found = await readRefs(repository, [refs.start, refs.head]);
	const tip = found.get(refs.head);
	const earlier = found.get(refs.start);
	if (tip && earlier?.tree === start.tree && !fresh) return { start: earlier, opened: tip };
	if (tip && tip.id !== earlier?.id && tip.id !== start.id) {
		const suffix = `-earlier-${tip.id.slice(0, 8)}`;
		await clearRefLocks(repository, [refs.start + suffix, refs.head + suffix]);
		await updateRefs(repository, [
			`update ${refs.start}${suffix} ${(earlier ?? start).id}`,
			`update ${refs.head}${suffix} ${tip.id}`,
		]);
	}
	await updateRefs(repository, [
		`update ${refs.head} ${start.id}`,
		`update ${refs.start} ${start.id}`,
	]);
	return { start, opened: start };
}
