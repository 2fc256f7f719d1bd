import { hash } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, join, relative } from "node:path";
import { stageCheckout } from "../checkouts/capture.ts";
import type { Ground } from "../checkouts/checkout.ts";
import type { Base } from "../checkouts/claim.ts";
import { searchedIn } from "../checkouts/environment.ts";
import { type GitDirTemplate, readTemplates } from "../checkouts/git-dir.ts";
import { once } from "../checkouts/once.ts";
import type { Lease } from "../checkouts/pool.ts";
import { findInstalls, type Install } from "../checkouts/portable.ts";
import type { Worktree } from "../checkouts/run-worktrees.ts";
import { damaged } from "../checkouts/save.ts";
import type { Start } from "../checkouts/start.ts";
import { namesIn } from "../git/disk.ts";
import { type GitPlace, git } from "../git/git.ts";
import { repositoryAt } from "../git/nested.ts";
import { copyIndex, withScratchIndex, writeTree } from "../git/scratch-index.ts";
import { Outbox } from "./outbox.ts";
import { Inbox, type Piece, piecesOf } from "./pieces.ts";

/** Other settings describe this machine, or may hold a credential. */
const SETTINGS_THAT_TRAVEL =
	/^(user\.(name|email)|extensions\.objectformat|core\.(repositoryformatversion|hookspath|fsmonitor|autocrlf)|(commit|tag)\.gpgsign|(gc|maintenance)\.auto|(remote|submodule)\..+\.(url|fetch|active))$/;

type PortableGit = Omit<GitDirTemplate, "keys">;

/** All that a runner needs to make a task's checkout, apart from git's objects. Plain JSON. */
export interface Layout {
	/** The same for checkouts that can share objects. */
	project: string;
	/** The objects that it needs, with all that they lead to. */
	wants: string[];
	/** The name of the checkout's folder, and the project's folder in that. */
	name: string;
	folder: string;
	run: string;
	task: string;
	start: Start;
	tree: string;
	snapshot: Ground["snapshot"];
	git: PortableGit;
	/** The submodules and other repositories inside it. Their objects are among `wants`. */
	nested: { path: string; commit: string; git: PortableGit }[];
	/** The folders of the checkout that come first in each search path. */
	searched: [string, string[]][];
	/** The ignored files that the workflow lists. */
	listed: string[];
	installs: Install[];
	/** The owner wants to know what the set-up does to files that are not ignored. */
	awaitsSetup: boolean;
}

type Repositories = Pick<Layout, "git" | "nested">;

const templates = new WeakMap<Base, Promise<Repositories>>();

function portable({ settings, files, refs }: GitDirTemplate): PortableGit {
	const kept = settings
		.filter(([key = ""]) => SETTINGS_THAT_TRAVEL.test(key))
		.map(([key, value = ""]) => [key, value.replace(/^(https?:\/\/)[^/]*@/i, "$1")]);
	return { settings: [["core.autocrlf", "false"], ...kept], files, refs };
}

async function readRepositories({ repository, snapshot }: Base): Promise<Repositories> {
	const paths = snapshot.nested.map(({ path }) => path);
	const { project, nested } = await readTemplates(repository, paths);
	return {
		git: portable(project),
		nested: nested.map(({ path, head, template }) => ({
			path,
			commit: head.commit,
			git: portable(template),
		})),
	};
}

const tipsOf = ({ refs }: PortableGit): string[] =>
	refs.map((line) => line.slice(0, line.indexOf(" ")));

/** Those of the ids that a repository has. */
async function foundIn(place: GitPlace, ids: string[]): Promise<string[]> {
	const input = ids.flatMap((id) => (/^[0-9a-f]+$/.test(id) ? `${id}\n` : [])).join("");
	const found = await git(place, ["cat-file", "--batch-check"], { input });
	return found.match(/^\w+(?= (commit|tree|blob|tag) )/gm) ?? [];
}

/**
 * The owner's side of a task that works on a runner. The task's worktree gets each change that is
 * made there, so it is saved, and taken over after a crash, like any other.
 */
export class Mirror {
	readonly #worktree: Worktree;
	readonly #lease: Lease;

	constructor(worktree: Worktree) {
		this.#worktree = worktree;
		this.#lease = worktree.lease;
	}

	async layout(): Promise<Layout> {
		const { checkout, handover } = this.#lease;
		const { base, root } = checkout;
		const { task, start, opened: tree, awaitsSetup = false } = handover;
		const repositories = await once(templates, base, () => readRepositories(base));
		const gits = [repositories, ...repositories.nested].map(({ git }) => git);
		const shallow = gits.flatMap(({ files }) => files.filter(([name]) => name === "shallow"));
		const tips = [...gits.flatMap(tipsOf), ...repositories.nested.map(({ commit }) => commit)];
		const folder = relative(root, this.#worktree.cwd);
		const { id, head, base: first, packages, nested } = base.snapshot;
		return {
			project: hash("sha256", JSON.stringify([hostname(), base.repository.commonDir, shallow])),
			wants: [...new Set([start.view.id, start.view.tree, tree, ...tips])],
			name: basename(root),
			folder,
			run: base.run,
			task,
			start,
			tree,
			snapshot: { id, head, base: first, packages, absent: [], filtered: [], nested },
			...repositories,
			searched: searchedIn(root, this.#worktree.env),
			listed: checkout.listed,
			installs: (await findInstalls(base, folder)).installs,
			awaitsSetup,
		};
	}

	/** Under `pack/`, the objects that a runner lacks if it has `has`. Under `listed/`, those files. */
	async *supplies({ wants, listed, nested }: Layout, has?: string[]): AsyncGenerator<Piece> {
		const { checkout } = this.#lease;
		for (const path of listed) yield* piecesOf(checkout.root, path, `listed/${path}`);
		if (!has) return;
		const { store, repository } = checkout.base;
		const inner = await Promise.all(nested.map(({ path }) => repositoryAt(repository, path)));
		const folder = await mkdtemp(join(checkout.folder, ".pack-"));
		try {
			const args = ["pack-objects", "--revs", "-q", "--delta-base-offset", "--missing=allow-any"];
			for (const place of [store, ...inner.filter((one) => one !== undefined)]) {
				const [own, known] = await Promise.all([foundIn(place, wants), foundIn(place, has)]);
				const input = [...own, ...known.map((id) => `^${id}`)].map((line) => `${line}\n`).join("");
				await git(place, [...args, join(folder, "pack")], { input });
			}
			for (const name of await namesIn(folder)) yield* piecesOf(folder, name, `pack/${name}`);
		} finally {
			await rm(folder, { recursive: true, force: true });
		}
	}

	/** For one runner. Its first `changes` are all that the task has done so far. */
	outbox(): Outbox {
		const { checkout, handover } = this.#lease;
		const outbox = new Outbox(checkout, {
			task: handover.task,
			excludes: ["--exclude=node_modules"],
		});
		outbox.agree(checkout.listed);
		return outbox;
	}

	inbox(): Inbox {
		const { root, folder } = this.#lease.checkout;
		return new Inbox(root, folder);
	}

	/** Throws, having changed nothing, if the worktree is no longer this task's. */
	take(inbox: Inbox): string[] {
		const { checkout, handover } = this.#lease;
		if (!checkout.isIntact(handover)) throw damaged(checkout);
		return inbox.commit();
	}

	/** Takes what the set-up did on the first runner, which is not the task's work. */
	async takeSetup(inbox: Inbox): Promise<string[]> {
		const { checkout, handover } = this.#lease;
		if (!handover.awaitsSetup) return [];
		const paths = this.take(inbox);
		if (paths.length > 0) {
			handover.prepared = await withScratchIndex(checkout.index, async (index) => {
				await copyIndex(checkout.index.indexFile, index.indexFile);
				await stageCheckout(index, checkout.base.snapshot);
				return writeTree(index);
			});
		}
		handover.awaitsSetup = false;
		await checkout.writeHandover(handover);
		return paths;
	}
}
