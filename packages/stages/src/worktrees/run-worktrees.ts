import { mkdir, readdir, realpath } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Checkout, checkoutOf, HANDOVER_SUFFIX } from "./checkout.ts";
import type { TaskOutcome } from "./combine.ts";
import { WorktreeError } from "./errors.ts";
import { joinRecords, toBytes, tryGit } from "./git.ts";
import { closeCheckout, type OpenOptions, openCheckout, saveCheckout } from "./lifecycle.ts";
import { readRefs, slug, taskRefs } from "./refs.ts";
import { type Commit, findRepository, type Repository } from "./repository.ts";
import type { SavedWork } from "./save.ts";
import { ensureSnapshot } from "./snapshot.ts";

export interface RunWorktreesOptions {
	/** The project's folder, anywhere in a git checkout. */
	cwd: string;
	runId: string;
	/** A folder for checkouts and nothing else. Runs may share it. */
	directory: string;
}

export interface Worktree {
	branch: string;
	/** The checkout's root. */
	path: string;
	/** The project's folder in the checkout. */
	cwd: string;
	/** What became of each branch in `from`. */
	combined: TaskOutcome[];
	/** This checkout's counterpart of a folder of the user's, absolute or from the project. */
	cwdFor(folder: string): Promise<string>;
	/** Commits the work so far. */
	save(): Promise<SavedWork>;
	/** Commits the work, then removes the checkout. If the commit fails, the checkout stays. */
	close(): Promise<SavedWork>;
}

/** For the run's owner only: it takes any checkout of the run that it did not open for abandoned. */
export interface RunWorktrees {
	/** Commits the user's files as they are now, once per run, and gives the commit's id. */
	snapshot(): Promise<string>;
	/** While a task's worktree is open, gives that same worktree, whatever the options. */
	open(taskId: string, options?: OpenOptions): Promise<Worktree>;
	/** Closes every checkout of the run, those that a dead process left too. */
	closeAll(): Promise<SavedWork[]>;
}

interface Project {
	repository: Repository;
	base: Commit;
	/** The project's folder, from the repository's root. */
	folder: string;
}

export function createRunWorktrees(options: RunWorktreesOptions): RunWorktrees {
	const run = slug(options.runId);
	const directory = resolve(options.cwd, options.directory);
	const worktrees = new Map<string, Promise<Worktree>>();
	const turns = new Map<string, Promise<unknown>>();
	let project: Promise<Project> | undefined;

	const loadProject = (): Promise<Project> => {
		project ??= (async () => {
			const repository = await findRepository(options.cwd);
			const folder = await locate(repository, options.cwd);
			return { repository, folder, base: await ensureSnapshot(repository, run) };
		})().catch((error: unknown) => {
			project = undefined;
			throw error;
		});
		return project;
	};

	/** Opening, saving and closing one checkout never overlap. */
	const inOrder = <T>(name: string, work: () => Promise<T>): Promise<T> => {
		const result = (turns.get(name) ?? Promise.resolve()).then(work);
		turns.set(name, Promise.allSettled([result]));
		return result;
	};

	const describe = (checkout: Checkout, folder: string, combined: TaskOutcome[]): Worktree => {
		const { name, branch } = checkout.refs;
		let closed: Promise<SavedWork> | undefined;
		return {
			branch,
			combined,
			path: checkout.root,
			cwd: join(checkout.root, folder),
			async cwdFor(wanted) {
				const inside = await locate(checkout.repository, resolve(options.cwd, wanted));
				await mkdir(join(checkout.root, inside), { recursive: true });
				return join(checkout.root, inside);
			},
			save: () => closed ?? inOrder(name, () => saveCheckout(checkout)),
			close() {
				if (!closed) worktrees.delete(name);
				closed ??= inOrder(name, async () => (await closeCheckout(checkout)) ?? {});
				return closed;
			},
		};
	};

	return {
		snapshot: async () => (await loadProject()).base.id,

		open(taskId, openOptions = {}) {
			const refs = taskRefs(run, slug(taskId));
			const worktree =
				worktrees.get(refs.name) ??
				inOrder(refs.name, async () => {
					const { repository, base, folder } = await loadProject();
					const checkout = checkoutOf(repository, directory, refs);
					return describe(
						checkout,
						folder,
						await openCheckout(checkout, base, folder, openOptions),
					);
				}).catch((error: unknown) => {
					worktrees.delete(refs.name);
					throw error;
				});
			worktrees.set(refs.name, worktree);
			return worktree;
		},

		async closeAll() {
			const own = new Set(worktrees.keys());
			const opened = await Promise.allSettled(worktrees.values());
			const closing: Promise<SavedWork | undefined>[] = opened.flatMap((result) =>
				result.status === "fulfilled" ? result.value.close() : [],
			);
			await Promise.allSettled([...closing, ...turns.values()]);
			for (const checkout of await findCheckouts(options.cwd, directory, run)) {
				const { name } = checkout.refs;
				if (own.has(name) || worktrees.has(name)) continue;
				closing.push(inOrder(name, () => closeCheckout(checkout)));
				await Promise.allSettled(closing.slice(-1));
			}
			return (await Promise.all(closing)).filter((saved) => saved !== undefined);
		},
	};
}

async function findCheckouts(cwd: string, directory: string, run: string): Promise<Checkout[]> {
	const names = new Set(await readdir(directory).catch(() => []));
	if (![...names].some((name) => name.startsWith(`${run}-`))) return [];
	const repository = await findRepository(cwd);
	const starts = await readRefs(repository, [taskRefs(run, "*").start]);
	return [...starts.keys()]
		.map((start) => taskRefs(run, start.slice(start.lastIndexOf("/") + 1)))
		.filter(({ name }) => names.has(name) || names.has(`${name}${HANDOVER_SUFFIX}`))
		.map((refs) => checkoutOf(repository, directory, refs));
}

/** A folder's path from the repository's root, if a task's work there can be committed. */
async function locate(repository: Repository, folder: string): Promise<string> {
	const path = relative(repository.root, await realpath(folder).catch(() => folder));
	if (path === "") return path;
	const refuse = (why: string): WorktreeError =>
		new WorktreeError(
			"outside_repository",
			`${folder} is ${why} the git checkout at ${repository.root}, so a worktree cannot hold its files. Use a folder that git tracks, or set worktreePolicy to "off".`,
		);
	if (isAbsolute(path) || path.split(sep)[0] === "..") throw refuse("outside");
	const input = joinRecords([toBytes(`./${path}`)]);
	const check = await tryGit(repository, ["check-ignore", "-z", "--stdin"], { input });
	if (check.exitCode === 0) throw refuse("ignored by");
	return path;
}
