import { readFile, realpath } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { formatHead } from "../branches/diff.ts";
import { BEGAN_TRAILER, taskRefs } from "../branches/refs.ts";
import { WorktreeError } from "../errors.ts";
import { type Change, type Delta, foldersOf, readDelta, readDeltas } from "../git/changes.ts";
import { isInside, statOf, unlessMissing } from "../git/disk.ts";
import { DraftTree } from "../git/draft-tree.ts";
import {
	askGit,
	copyObjects,
	type GitPlace,
	git,
	splitRecords,
	toBytes,
	toText,
} from "../git/git.ts";
import { type Commit, commitTree, emptyTree, readCommit } from "../git/repository.ts";
import {
	copyIndex,
	editTree,
	type Unstaged,
	updateIndex,
	withScratchIndex,
	writeTree,
} from "../git/scratch-index.ts";
import { listForced, stageCheckout } from "./capture.ts";
import { agentBranch, type Checkout, digestOf, type Handover } from "./checkout.ts";
import type { Base } from "./claim.ts";
import { type AgentRefs, readAgentRefs } from "./git-dir.ts";
import type { Start } from "./start.ts";

export interface SavedWork {
	/** Absent, like `commit`, when the task changed nothing. */
	branch?: string;
	commit?: string;
	/** The files that it wrote to paths that git ignores. They are kept with the branch. */
	ignored?: string[];
	/** The checkout is kept here: it has a nested repository, a stash or a branch with other work. */
	keptAt?: string;
}

export const keptFolder = ({ runFolder }: Pick<Base, "runFolder">, task = ""): string =>
	join(runFolder, "kept", task);

export function damaged({ root }: Checkout): WorktreeError {
	return new WorktreeError(
		"checkout_damaged",
		`The task's worktree, ${root}, was removed or replaced while the task worked, so its files are not taken as changes. Resume the run to do the task again.`,
	);
}

/** Makes the changes between two trees in a third. */
export async function replay(
	place: GitPlace,
	from: string,
	to: string,
	onto: string,
): Promise<string> {
	if (from === onto) return to;
	if (from === to) return onto;
	const delta = await readDelta(place, from, to);
	const draft = await DraftTree.read(place, onto);
	const { changes, conflicts } = await draft.merge(delta);
	// Where the two cannot be told apart, the task's files are kept as it left them.
	draft.accept(conflicts.length > 0 ? delta.changes : changes);
	return draft.write();
}

/** From the checkout's root, through any links, those of the written files that are in it. */
async function readWritten({ root, writtenFile }: Checkout): Promise<string[]> {
	// A crash may have cut the last line short.
	const lines = ((await unlessMissing(readFile(writtenFile, "utf8"))) ?? "")
		.split("\n")
		.slice(0, -1);
	const paths = new Set<string>();
	for (const line of new Set(lines)) {
		const asked = join(root, JSON.parse(line));
		const file = (await unlessMissing(realpath(asked))) ?? asked;
		if (!isInside(root, file) || (await statOf(file))?.isDirectory()) continue;
		paths.add(toBytes(relative(root, file).replaceAll(sep, "/")));
	}
	return [...paths].filter((path) => !/(^|\/)\.git(\/|$)/i.test(path));
}

async function hasUsedIndex({ root, tokenFile }: Checkout): Promise<boolean> {
	const [own, handedOver] = await Promise.all([
		statOf(join(root, ".git/index")),
		statOf(tokenFile),
	]);
	return own !== undefined && handedOver !== undefined && own.mtimeMs >= handedOver.mtimeMs;
}

function capture(
	checkout: Checkout,
	{ products }: Handover,
	written: string[],
): Promise<Unstaged & { tree: string; ignored: string[] }> {
	return withScratchIndex(checkout.index, async (index) => {
		if (!(await copyIndex(checkout.index.indexFile, index.indexFile))) throw damaged(checkout);
		const unstaged = await stageCheckout(index, checkout.base.snapshot, products);
		const forced = (await hasUsedIndex(checkout)) ? await listForced(index) : [];
		await updateIndex(index, ["--add", "--replace"], forced);
		const staged = new Set(
			written.length > 0 ? splitRecords(await git(index, ["ls-files", "-z"])) : [],
		);
		return {
			...unstaged,
			tree: await writeTree(index),
			ignored: written.filter((path) => !staged.has(path)),
		};
	});
}

async function captureIgnored(
	checkout: Checkout,
	paths: string[],
	earlier: string | undefined,
): Promise<string | undefined> {
	if (paths.length === 0) return earlier;
	return withScratchIndex(checkout.index, async (index) => {
		if (earlier) await git(index, ["read-tree", earlier]);
		await updateIndex(index, ["--add", "--remove", "--replace"], paths);
		const tree = await writeTree(index);
		return tree === (await emptyTree(index)) ? undefined : tree;
	});
}

/** The agent's commits can be read from its objects, under the project's configuration. */
const agentPlace = ({ index, root }: Checkout): GitPlace => ({
	...index,
	objects: join(root, ".git", "objects"),
});

/**
 * An agent that resets or switches branch loses the files that only its first commit had, the user's
 * uncommitted ones among them. It has not deleted those, so its work counts from where the two part.
 */
async function withoutSwitch(
	checkout: Checkout,
	{ task, start }: Handover,
	{ head, branch }: AgentRefs,
	tree: string,
): Promise<string> {
	const { store, snapshot } = checkout.base;
	if (!head || head === start.view.id) return tree;
	const fork = (await askGit(agentPlace(checkout), ["merge-base", start.view.id, head]))?.trim();
	if (!fork || fork === start.view.id) return tree;
	// On its own branch, going back past the user's last commit is a change that the agent made.
	const isReset = branch === agentBranch(task) && fork !== snapshot.base.id;
	const from = (isReset && snapshot.head) || ((await readCommit(store, fork)) as Commit);
	return replay(store, from.tree, tree, start.commit.tree);
}

async function hasOtherWork(
	checkout: Checkout,
	{ start, foreign }: Handover,
	{ repositories, submodules }: Unstaged,
	{ head, moved }: AgentRefs,
): Promise<boolean> {
	for (const path of [...repositories, ...submodules]) {
		if ((await digestOf(checkout.root, path)) !== (foreign[path] ?? "")) return true;
	}
	for (const { path } of checkout.base.snapshot.nested) {
		const inner = await readAgentRefs(join(checkout.root, toText(path)));
		if (inner.moved.some((id) => id !== inner.head)) return true;
	}
	const known = [start.view.id, ...(head ? [head] : [])];
	const others = moved.filter((id) => !known.includes(id));
	if (others.length === 0) return false;
	const args = ["rev-list", "-1", "--ignore-missing", ...others, "--not", ...known, "--all"];
	return (await git(agentPlace(checkout), args)) !== "";
}

/**
 * The commits that go into the project's repository. They rest on the user's own commit, and hold
 * of the user's uncommitted files only those that this task or one before it touched.
 */
async function commitsFor(
	{ store, snapshot }: Base,
	start: Start,
	tree: string,
	message: string,
): Promise<{ start: Commit; tip: Commit }> {
	const { head, base } = snapshot;
	if (head?.id === base.id)
		return { start: start.commit, tip: await commitTree(store, tree, [start.commit], message) };
	const committed = head?.tree ?? (await emptyTree(store));
	const [mine, upstream, own] = (await readDeltas(store, [
		{ from: committed, to: base.tree },
		{ from: base.tree, to: start.commit.tree },
		{ from: start.commit.tree, to: tree },
	])) as [Delta, Delta, Delta];
	const touched = new Set([...upstream.changes, ...own.changes].map(({ path }) => path));
	const folders = new Set([...touched].flatMap(foldersOf));
	const isNeeded = ({ path }: Change): boolean =>
		folders.has(path) || [path, ...foldersOf(path)].some((step) => touched.has(step));
	const add = async (
		parent: Commit | undefined,
		changes: Change[],
		text: string,
	): Promise<Commit> =>
		commitTree(store, await editTree(store, parent?.tree ?? committed, changes), [parent], text);
	const needed = mine.changes.filter(isNeeded);
	const first =
		head && needed.length === 0
			? head
			: await add(head, needed, "Uncommitted files that tasks touched");
	const begin =
		start.commit.id !== base.id ? await add(first, upstream.changes, start.message) : first;
	return { start: begin, tip: await add(begin, own.changes, message) };
}

/** Makes `tree`, and the tree of its ignored files, the work of a task that began at `start`. */
export async function publish(
	base: Base,
	task: string,
	start: Start,
	tree: string,
	ignoredTree?: string,
): Promise<void> {
	const { store, snapshot, repository } = base;
	const earlier = base.branches.get(task);
	const refs = earlier?.refs ?? taskRefs(base.run, task);
	// The tip names the ignored files, so that its id stands for all of the work.
	const trailers = [
		`${BEGAN_TRAILER}: ${formatHead({ commit: snapshot.head?.id, branch: snapshot.branch })}`,
		...(ignoredTree ? [`Piw-Ignored: ${ignoredTree}`] : []),
	];
	const commits = await commitsFor(
		base,
		start,
		tree,
		`Changes from ${base.run}-${task}\n\n${trailers.join("\n")}`,
	);
	const ignored = ignoredTree
		? await commitTree(store, ignoredTree, [], "Ignored files")
		: undefined;
	const { head } = snapshot;
	await copyObjects(store, repository, [
		commits.tip.id,
		...(ignored ? [ignored.id] : []),
		...(head ? [`^${head.id}`] : []),
	]);
	await base.updateRefs([
		`update ${refs.head} ${commits.tip.id}`,
		`update ${refs.start} ${commits.start.id}`,
		...(ignored ? [`update ${refs.ignored} ${ignored.id}`] : []),
		...(!ignored && earlier?.ignored ? [`delete ${refs.ignored}`] : []),
	]);
	base.branches.set(task, { refs, ...commits, ignored });
}

async function savedOf(base: Base, task: string): Promise<SavedWork> {
	const branch = base.branches.get(task);
	const ignored = branch?.ignored?.tree;
	const names = ignored && (await git(base.store, ["ls-tree", "-r", "-z", "--name-only", ignored]));
	return {
		...(branch && { branch: branch.refs.branch, commit: branch.tip.id }),
		...(names && { ignored: splitRecords(names).map(toText) }),
	};
}

/** Puts whatever the checkout holds on the task's branch, and notes that in `handover`. */
export async function saveWork(checkout: Checkout, handover: Handover): Promise<SavedWork> {
	const { base } = checkout;
	const { task, start, opened, prepared } = handover;
	const requireIntact = (): void => {
		if (!checkout.isIntact(handover)) throw damaged(checkout);
	};
	const earlier = base.branches.get(task)?.ignored?.tree;
	requireIntact();
	if (handover.isScratch || handover.awaitsSetup) return savedOf(base, task);
	// A folder that is being removed can fail in any way, or show only some of its files.
	const [files, agent] = await Promise.all([
		readWritten(checkout).then((written) => capture(checkout, handover, written)),
		readAgentRefs(checkout.root),
	]).finally(requireIntact);
	const ignored = await captureIgnored(checkout, files.ignored, earlier);
	const left = await withoutSwitch(checkout, handover, agent, files.tree);
	const tree = await replay(base.store, prepared, left, opened);
	const mustStay = await hasOtherWork(checkout, handover, files, agent);
	requireIntact();

	if (tree !== handover.saved.tree || ignored !== earlier) {
		await publish(base, task, start, tree, ignored);
		handover.saved = { tip: base.branches.get(task)?.tip.id, tree };
	}
	const keptAt = join(keptFolder(base, task), handover.name);
	return { ...(await savedOf(base, task)), ...(mustStay && { keptAt }) };
}
