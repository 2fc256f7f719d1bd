import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import {
	FORMAT_1_BRANCHES,
	readTaskBranches,
	runPrefix,
	runRef,
	type TaskBranch,
} from "../branches/refs.ts";
import { WorktreeError } from "../errors.ts";
import { readDelta } from "../git/changes.ts";
import { namesIn, removeAll, unlessMissing } from "../git/disk.ts";
import { type GitPlace, toText } from "../git/git.ts";
import {
	type Commit,
	commitTree,
	emptyTree,
	type Repository,
	readCommit,
	updateRefs,
} from "../git/repository.ts";
import type { TreeState } from "../reads/tree-state.ts";
import { once } from "./once.ts";
import { ensureSnapshot, type Snapshot } from "./snapshot.ts";

// A process can be stopped at any instant and woken after its run has a new owner, so asking first
// is never enough. Two things hold instead. An owner works only under a folder of its own, which the
// next owner renames. And it writes refs only in transactions that check the run's `owner` ref, which
// the next owner moves.
//
//   RUN/snapshot*/      see snapshot.ts
//   RUN/claim-*/N/      a checkout; see checkout.ts
//   RUN/claim-*/claim-* the folders of earlier owners
//   RUN/kept/TASK/      checkouts with work that no branch can hold
//   RUN/damaged/        what was left of checkouts that were tampered with

export const CLAIM_PREFIX = "claim-";

export interface ClaimRequest {
	repository: Repository;
	run: string;
	runFolder: string;
	isOwner(): boolean;
}

/** One owner's hold on a run's checkouts and refs. */
export interface Claim extends ClaimRequest {
	folder: string;
	/** The run's branches, by task. Whoever moves one keeps this up. */
	branches: Map<
		string,
		Pick<TaskBranch, "refs"> & Record<"start" | "tip", Commit> & { ignored?: Commit }
	>;
	/** Rejects, having changed nothing, once the run has a new owner. */
	updateRefs(commands: string[]): Promise<void>;
}

/** A claim, with one of the run's snapshots to build on. */
export interface Base extends Claim {
	/** The run's first snapshot has the empty name. */
	name: string;
	snapshot: Snapshot;
	snapshotFolder: string;
	/** The project's repository, reading and writing the snapshot's objects. */
	store: GitPlace & { objects: string };
}

/** Takes the snapshot of that name, unless an earlier owner has. */
export async function baseOf(claim: Claim, name: string): Promise<Base> {
	const folder = name ? `snapshot-${name}` : "snapshot";
	const snapshotFolder = join(claim.runFolder, folder);
	const draft = join(claim.folder, folder);
	const snapshot = await ensureSnapshot(claim, snapshotFolder, draft).catch(
		async (error: unknown) => {
			await removeAll(draft).catch(() => {});
			throw error;
		},
	);
	const store = { ...claim.repository, objects: join(snapshotFolder, "objects") };
	return { ...claim, name, snapshot, snapshotFolder, store };
}

const states = new WeakMap<Base, Promise<TreeState>>();

/** `folder` is the project's, from the repository's root. */
export function stateOf(base: Base, folder: string): Promise<TreeState> {
	const { store, snapshot } = base;
	return once(states, base, async () => {
		const committed = snapshot.head?.tree ?? (await emptyTree(store));
		const { changes } = await readDelta(store, committed, snapshot.base.tree);
		const files = changes.map(({ path, after = "none" }) => [
			relative(folder, toText(path)),
			after,
		]);
		return { head: snapshot.head?.id, files: Object.fromEntries(files) };
	});
}

export function requireOwner({ isOwner, run }: Pick<Claim, "isOwner" | "run">): void {
	if (!isOwner()) throw new WorktreeError("claim_lost", `This process no longer owns run ${run}.`);
}

/** Only a run's owner writes its refs, so a lock that it finds there belongs to a dead process. */
async function clearRefLocks({ repository, run }: ClaimRequest): Promise<void> {
	for (const [folder, prefix] of [
		[join(repository.commonDir, runPrefix(run)), ""],
		[join(repository.commonDir, FORMAT_1_BRANCHES), `${run}-`],
	] as const) {
		for (const name of (await unlessMissing(readdir(folder, { recursive: true }))) ?? []) {
			if (name.startsWith(prefix) && name.endsWith(".lock"))
				await rm(join(folder, name), { force: true });
		}
	}
}

/** Everything is read before the question, so a process that sleeps after it acts only on the past. */
async function seize(request: ClaimRequest, folder: string): Promise<Commit> {
	const { repository, run, runFolder } = request;
	const ref = runRef(run, "owner");
	const last = await readCommit(repository, ref);
	const others = (await namesIn(runFolder)).filter(
		(name) => name.startsWith(CLAIM_PREFIX) && name !== basename(folder),
	);
	requireOwner(request);
	for (const name of others) await unlessMissing(rename(join(runFolder, name), join(folder, name)));
	await clearRefLocks(request);
	// Its parents keep the commit that the snapshot rests on from garbage collection.
	const own = await commitTree(
		repository,
		await emptyTree(repository),
		[last, await readCommit(repository, "HEAD")],
		basename(folder),
	);
	try {
		await updateRefs(repository, [
			last ? `update ${ref} ${own.id} ${last.id}` : `create ${ref} ${own.id}`,
		]);
		return own;
	} catch (error) {
		const now = await readCommit(repository, ref);
		if (now?.id === last?.id) throw error;
		return seize(request, folder);
	}
}

export async function takeClaim(request: ClaimRequest): Promise<Claim> {
	const { repository, run, runFolder } = request;
	requireOwner(request);
	await mkdir(runFolder, { recursive: true, mode: 0o700 });
	const folder = await mkdtemp(join(runFolder, CLAIM_PREFIX));
	const own = await seize(request, folder);
	const branches = [...(await readTaskBranches(repository, run)).values()];
	let turn: Promise<unknown> = Promise.resolve();
	return {
		...request,
		folder,
		branches: new Map(branches.map((branch) => [branch.refs.task, branch])),
		// One at a time, since each locks the `owner` ref.
		updateRefs(commands) {
			const update = turn
				.then(() =>
					updateRefs(repository, [`verify ${runRef(run, "owner")} ${own.id}`, ...commands]),
				)
				.catch(async (error: unknown) => {
					requireOwner(request);
					await clearRefLocks(request);
					throw error;
				});
			turn = update.catch(() => {});
			return update;
		},
	};
}
