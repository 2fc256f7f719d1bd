import { combine, isTaken, lastIgnored, type TaskOutcome } from "../branches/combine.ts";
import { readOwnChanges } from "../branches/own-changes.ts";
import { INCLUDES_TRAILER, taskRefs } from "../branches/refs.ts";
import { type Change, readDelta } from "../git/changes.ts";
import { DraftTree } from "../git/draft-tree.ts";
import { type Commit, commitTree } from "../git/repository.ts";
import { editTree } from "../git/scratch-index.ts";
import type { Base } from "./claim.ts";

/** The snapshot, with the changes of the tasks that a task follows. */
export interface Start {
	commit: Commit;
	message: string;
	/** The same as the agent's own git sees it, with nested repositories apart. */
	view: Commit;
}

export interface Upstream {
	start: Start;
	combined: TaskOutcome[];
	ignored: Change[];
}

async function viewOf({ store, snapshot }: Base, commit: Commit, message: string): Promise<Commit> {
	if (snapshot.nested.length === 0) return commit;
	const outermost = snapshot.nested.filter(
		({ path }) => !snapshot.nested.some((other) => path.startsWith(`${other.path}/`)),
	);
	// A submodule's entry displaces the files under it, and is then removed if there was none.
	const entries = outermost.flatMap(({ path, commit: recorded }) => [
		{ path, after: `160000 ${recorded ?? commit.id}` },
		...(recorded ? [] : [{ path, after: undefined }]),
	]);
	const tree = await editTree(store, commit.tree, entries);
	return tree === snapshot.head?.tree
		? snapshot.head
		: commitTree(store, tree, [snapshot.head], message);
}

/** Combines the changes of the branches in `from`, in order, on the snapshot. */
export async function combineUpstream(base: Base, from: string[]): Promise<Upstream> {
	const first = base.snapshot.base;
	const tasks = await readOwnChanges(base.store, from);
	const { tree, outcomes } =
		from.length > 0
			? await combine(base.store, first.tree, tasks)
			: { tree: first.tree, outcomes: [] };
	const taken = outcomes.filter(isTaken).flatMap(({ branch }) => tasks.get(branch) ?? []);
	const trailers = taken.map(({ tip }) => `${INCLUDES_TRAILER}: ${tip.id}`);
	// Changes that cancel out are named too, since a later task must still land after them.
	const isUnchanged = taken.length === 0;
	const message = isUnchanged
		? "Uncommitted files"
		: `Changes of earlier tasks\n\n${trailers.join("\n")}`;
	const commit = isUnchanged ? first : await commitTree(base.store, tree, [first], message);
	return {
		start: { commit, message, view: await viewOf(base, commit, message) },
		combined: outcomes,
		ignored: [...lastIgnored(taken).values()],
	};
}

/**
 * The tree that a task goes on from: `start`, with the work that its branch holds. If it must start
 * again, or that work no longer fits, the work moves to a branch of its own.
 */
export async function takeUpWork(
	base: Base,
	task: string,
	start: Start,
	fresh: boolean,
): Promise<string> {
	const earlier = base.branches.get(task);
	if (!earlier) return start.commit.tree;
	if (!fresh) {
		const draft = await DraftTree.read(base.store, start.commit.tree);
		const work = await readDelta(base.store, earlier.start.tree, earlier.tip.tree);
		const { changes, conflicts } = await draft.merge(work);
		draft.accept(changes);
		if (conflicts.length === 0) return draft.write();
	}
	const { refs, tip, ignored } = earlier;
	const aside = taskRefs(base.run, `${task}-earlier-${tip.id.slice(0, 8)}`);
	await base.updateRefs([
		`update ${aside.head} ${tip.id}`,
		`update ${aside.start} ${earlier.start.id}`,
		...(ignored ? [`update ${aside.ignored} ${ignored.id}`] : []),
		`delete ${refs.head} ${tip.id}`,
		`delete ${refs.start}`,
		`delete ${refs.ignored}`,
	]);
	base.branches.delete(task);
	return start.commit.tree;
}
