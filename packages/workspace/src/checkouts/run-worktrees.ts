import { existsSync } from "node:fs";
import { mkdir, realpath, writeFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import type { TaskOutcome } from "../branches/combine.ts";
import { runRef, slug } from "../branches/refs.ts";
import { WorktreeError } from "../errors.ts";
import { isInDependencies, readDelta } from "../git/changes.ts";
import { isInside, namesIn, removeAll, statOf } from "../git/disk.ts";
import { toBytes } from "../git/git.ts";
import {
	findRepository,
	isIgnored,
	type Repository,
	repositoryIfAny,
	updateRefs,
} from "../git/repository.ts";
import type { TreeState } from "../reads/tree-state.ts";
import { CLAIM_PREFIX, stateOf, takeClaim } from "./claim.ts";
import { findInstalled, findOutdating } from "./dependencies.ts";
import { findPythonRoots } from "./environment.ts";
import { linkedWorktrees } from "./format-1.ts";
import { type Lease, noteWrites, type OpenOptions, Pool } from "./pool.ts";
import { whyNotPortable } from "./portable.ts";
import { damaged, keptFolder, type SavedWork } from "./save.ts";

const READING_TOOLS = ["read", "grep", "find", "ls"];
const WRITING_TOOLS = ["edit", "write"];

export interface RunWorktreesOptions {
	/** The project's folder, anywhere in a git checkout. */
	cwd: string;
	/** Names the run in the repository and in `directory`, so no other run there may have it. */
	runId: string;
	/** A folder for checkouts and nothing else. Runs may share it. Keep it outside the project. */
	directory: string;
	/** Whether the run is still ours. Without it, the last to open a worktree takes the run over. */
	isOwner?(): boolean;
}

export interface Worktree {
	branch: string;
	/** The checkout's root. */
	path: string;
	/** The project's folder in the checkout. */
	cwd: string;
	/** The variables to set for a command here, so that no search path leads to the user's files. */
	env: Record<string, string>;
	/** The root of the user's own checkout. */
	original: string;
	/** The folders outside it that its git reads. */
	borrowed: string[];
	/** What became of each branch in `from`. */
	combined: TaskOutcome[];
	/** Whether it was opened with earlier work of the task. */
	hasEarlierWork: boolean;
	/** It was opened with `mirror`. A `Mirror` works on its `lease`. */
	isMirror: boolean;
	lease: Lease;
	/** This checkout's counterpart of a folder of the user's, absolute or from the project. */
	cwdFor(folder: string): Promise<string>;
	/**
	 * Await this before a tool acts in the checkout; `path` is absolute. For anything but a file tool,
	 * it puts the project's node_modules there. It rejects if the checkout has been tampered with.
	 */
	beforeTool(use: { name: string; path?: string }): Promise<void>;
	/** The changed files that call for other packages than the copied node_modules has. */
	outdatedDependencies(): Promise<string[]>;
	/** The user's files as its snapshot has them. It can be compared with another snapshot's only. */
	snapshotState(): Promise<TreeState>;
	/** Whatever is done here from now on is never saved. Close it afterwards. */
	makeScratch(): Promise<void>;
	/** Puts the work so far on the branch. */
	save(): Promise<SavedWork>;
	/** Saves the work and gives the checkout up. Say `reuse` only if nothing can still write there. */
	close(options?: { reuse?: boolean }): Promise<SavedWork>;
}

/** One owner's worktrees. Its first use takes over whatever earlier owners of the run have left. */
export interface RunWorktrees {
	/** Records the user's files as they are now, once per run, and gives the id of that commit. */
	snapshot(): Promise<string>;
	/** Why a task's files could not be had on another machine, if they could not. */
	whyLocal(
		needs: Pick<OpenOptions, "snapshot"> & { packages: boolean },
	): Promise<string | undefined>;
	/** While a task's worktree is open, gives that same one, unless only one of the two is a mirror. */
	open(taskId: string, options?: OpenOptions): Promise<Worktree>;
	/** Closes a task's worktree, if it is open. */
	close(taskId: string): Promise<void>;
	/** Saves and removes every checkout of the run, those that a dead process left too. */
	closeAll(): Promise<SavedWork[]>;
	/** After `closeAll`, for a run that will never go on: removes its snapshot, unless a checkout is kept. */
	discard(): Promise<void>;
}

/** What a run has left on disk, apart from its snapshot. */
export interface LeftCheckouts {
	/** An owner died with checkouts open. `closeAll` saves their work. */
	isAbandoned: boolean;
	/** Folders with work that no branch holds. */
	kept: string[];
}

interface Held {
	pool: Pool;
	/** The project's folder, from the repository's root. */
	folder: string;
	pythonRoots: string[];
}

/** Looks at any number of runs for the price of one look at git. */
export async function inspectCheckouts(
	cwd: string,
	directory: string,
): Promise<(runId: string) => Promise<LeftCheckouts>> {
	const repository = await repositoryIfAny(cwd);
	const linked = repository ? await linkedWorktrees(repository) : [];
	return async (runId) => {
		const runFolder = resolve(cwd, directory, slug(runId));
		const isAbandoned =
			linked.some((name) => name.startsWith(`${slug(runId)}-`)) ||
			(await namesIn(runFolder)).some((name) => name.startsWith(CLAIM_PREFIX));
		const kept: string[] = [];
		for (const task of await namesIn(keptFolder({ runFolder }))) {
			const folder = keptFolder({ runFolder }, task);
			const names = (await namesIn(folder)).filter((name) =>
				existsSync(join(folder, name, ".git")),
			);
			kept.push(...names.map((name) => join(folder, name)));
		}
		return { isAbandoned, kept };
	};
}

export function createRunWorktrees(options: RunWorktreesOptions): RunWorktrees {
	const { cwd, runId, isOwner = () => true } = options;
	const run = slug(runId);
	const directory = resolve(cwd, options.directory);
	const worktrees = new Map<string, Promise<Worktree>>();
	const turns = new Map<string, Promise<unknown>>();
	let owned: Promise<Held> | undefined;

	async function takeOver(): Promise<Held> {
		const repository = await findRepository(cwd);
		const folder = await locate(repository, cwd);
		await mkdir(directory, { recursive: true, mode: 0o700 });
		if (!(await statOf(join(directory, ".gitignore"))))
			await writeFile(join(directory, ".gitignore"), "*\n");
		const runFolder = join(await realpath(directory), run);
		const claim = await takeClaim({ repository, run, runFolder, isOwner });
		const pythonRoots = await findPythonRoots(repository.root, cwd);
		return { pool: await Pool.open(claim), folder, pythonRoots };
	}

	/** The claim is taken again after a failure, and if someone has deleted its folder. */
	function own(): Promise<Held> {
		owned =
			owned?.then((held) => (existsSync(held.pool.claim.folder) ? held : takeOver()), takeOver) ??
			takeOver();
		return owned;
	}

	/** Opening, saving and closing for one task never overlap. */
	function inOrder<T>(task: string, work: () => Promise<T>): Promise<T> {
		const result = (turns.get(task) ?? Promise.resolve()).then(work);
		turns.set(task, Promise.allSettled([result]));
		return result;
	}

	function describe(
		pool: Pool,
		folder: string,
		lease: Lease,
		{ setup, mirror }: OpenOptions,
	): Omit<Worktree, "combined" | "env"> {
		const hasSetup = setup !== undefined || mirror?.hasShell;
		const { checkout, handover } = lease;
		const { repository, snapshot, store } = checkout.base;
		const { root } = checkout;
		let closed: Promise<SavedWork> | undefined;
		return {
			branch: pool.branchOf(handover.task),
			path: root,
			isMirror: mirror !== undefined,
			lease,
			hasEarlierWork: pool.claim.branches.has(handover.task),
			cwd: join(root, folder),
			original: repository.root,
			borrowed: [store.objects, repository.root, repository.commonDir],
			async cwdFor(wanted) {
				const path = resolve(cwd, wanted);
				const inside = path === resolve(cwd) ? folder : await locate(repository, path);
				if (!checkout.isIntact(handover)) throw damaged(checkout);
				await mkdir(join(root, inside), { recursive: true });
				return join(root, inside);
			},
			async beforeTool({ name, path }) {
				if (closed || !checkout.isIntact(handover)) throw damaged(checkout);
				const inside =
					path !== undefined && isInside(root, path) ? relative(root, path) : undefined;
				const writes = WRITING_TOOLS.includes(name);
				const isFileTool = writes || READING_TOOLS.includes(name);
				const needsPackages = !isFileTool || isInDependencies(inside ?? "");
				if (needsPackages && !hasSetup) await checkout.provideDependencies();
				checkout.ranCommands ||=
					!isFileTool || (writes && checkout.isProduct(toBytes(inside ?? "")));
				if (writes && inside) await noteWrites(checkout, [inside]);
			},
			async outdatedDependencies() {
				if (hasSetup || handover.saved.tree === snapshot.base.tree) return [];
				if ((await findInstalled(repository.root, snapshot.packages)).size === 0) return [];
				return findOutdating(
					store,
					(await readDelta(store, snapshot.base.tree, handover.saved.tree)).changes,
				);
			},
			snapshotState: () => stateOf(checkout.base, folder),
			async makeScratch() {
				handover.isScratch = true;
				await inOrder(handover.task, () => checkout.writeHandover(handover));
			},
			save: () => closed ?? inOrder(handover.task, () => pool.save(lease)),
			close(how) {
				if (!closed) worktrees.delete(handover.task);
				closed ??= inOrder(handover.task, () => pool.release(lease, how));
				return closed;
			},
		};
	}

	function open(task: string, openOptions: OpenOptions): Promise<Worktree> {
		const worktree =
			worktrees.get(task) ??
			inOrder(task, async () => {
				const { pool, folder, pythonRoots } = await own();
				const where = { cwd: folder, pythonRoots };
				const { combined, ...lease } = await pool.lease(task, where, openOptions);
				const env = await lease.checkout.environment(pythonRoots);
				return { ...describe(pool, folder, lease, openOptions), combined, env };
			}).catch((error: unknown) => {
				worktrees.delete(task);
				throw error;
			});
		worktrees.set(task, worktree);
		return worktree;
	}

	const inspect = async (): Promise<LeftCheckouts> =>
		(await inspectCheckouts(cwd, directory))(runId);

	return {
		snapshot: async () => (await (await own()).pool.base()).snapshot.base.id,

		async whyLocal({ snapshot, packages }) {
			const { pool, folder } = await own();
			return whyNotPortable(await pool.base(snapshot && slug(snapshot)), folder, packages);
		},

		async open(taskId, openOptions = {}) {
			const worktree = await open(slug(taskId), openOptions);
			if (worktree.isMirror === (openOptions.mirror !== undefined)) return worktree;
			await worktree.close();
			return open(slug(taskId), { ...openOptions, fresh: false, backTo: undefined });
		},

		close: async (taskId) => void (await (await worktrees.get(slug(taskId)))?.close()),

		async closeAll() {
			const opened = await Promise.allSettled(worktrees.values());
			const closing = await Promise.allSettled(
				opened.flatMap((one) => (one.status === "fulfilled" ? one.value.close() : [])),
			);
			await Promise.allSettled(turns.values());
			const saved = closing.flatMap((one) => (one.status === "fulfilled" ? one.value : []));
			const held = await owned?.catch(() => undefined);
			if (!held && !(isOwner() && (await inspect()).isAbandoned)) return saved;
			const { pool } = held ?? (await own());
			owned = undefined;
			// What a replaced owner could not save is with the new one.
			const rest = await pool
				.close()
				.catch((error: unknown) => (isOwner() ? Promise.reject(error) : []));
			return [...saved, ...rest];
		},

		async discard() {
			if (!existsSync(join(directory, run))) return;
			const { isAbandoned, kept } = await inspect();
			if (isAbandoned || kept.length > 0) return;
			await removeAll(join(directory, run));
			const repository = await repositoryIfAny(cwd);
			if (repository) await updateRefs(repository, [`delete ${runRef(run, "owner")}`]);
		},
	};
}

/** A folder's path from the repository's root, if a task's work there can be committed. */
async function locate(repository: Repository, folder: string): Promise<string> {
	const real = await realpath(folder).catch(() => folder);
	const path = relative(repository.root, real);
	const refuse = (why: string): WorktreeError =>
		new WorktreeError(
			"outside_repository",
			`${folder} is ${why} the git checkout at ${repository.root}, so a worktree cannot hold its files. Use a folder that git tracks, or set worktreePolicy to "off".`,
		);
	if (!isInside(repository.root, real)) throw refuse("outside");
	if (await isIgnored(repository, path)) throw refuse("ignored by");
	return path;
}
