import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, readFile, readlink, rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { foldersOf, readDelta } from "../git/changes.ts";
import {
	copyEntry,
	diskPath,
	isInside,
	namesIn,
	removeAll,
	stampOf,
	statOf,
	unlessMissing,
	walk,
} from "../git/disk.ts";
import { git, splitRecords, toText } from "../git/git.ts";
import type { Commit } from "../git/repository.ts";
import { copyIndex, type ScratchIndex, updateIndex, writeTree } from "../git/scratch-index.ts";
import { listIgnored, type Products, stageCheckout } from "./capture.ts";
import type { Base } from "./claim.ts";
import { copyDependencies } from "./dependencies.ts";
import { environmentFor } from "./environment.ts";
import { type Templates, writeGitDir } from "./git-dir.ts";
import { configFor } from "./snapshot.ts";
import type { Start } from "./start.ts";

// A checkout's folder holds the project's files under the project's own name, and beside them:
//
//   .index          the owner's index of the files as they were prepared
//   .handover.json  a `Handover`
//   .written        each path that a file tool was to write, one JSON string a line

const HANDOVER = ".handover.json";

/**
 * Written just before a task gets a checkout, and deleted once its work is on its branch. So a
 * checkout with one may hold work, and one without holds none. This is a stored format.
 */
export interface Handover {
	task: string;
	/** Also in the checkout's `.git`. If that differs, the folder is not the one that we made. */
	token: string;
	/** The name of the folder that has the files. */
	name: string;
	snapshot: { name: string; id: string };
	start: Start;
	/** The tree that was checked out, and the tree after the set-up command. */
	opened: string;
	prepared: string;
	/** The `digestOf` each nested repository that the set-up command made. */
	foreign: Record<string, string>;
	products?: Products;
	/** It was lent to a read-only task, so it holds no work. */
	isScratch?: boolean;
	/** It mirrors a runner's checkout, whose set-up has not ended. So it holds no work yet. */
	awaitsSetup?: boolean;
	/** The branch's tip, and the task's tree there. A branch that has moved on outdates the checkout. */
	saved: { tip?: string; tree: string };
}

export interface Setup {
	/** Checkouts are shared among tasks whose command is the same. */
	command: string;
	/** `env` has the variables to set. If it gives `false`, the checkout serves this task alone. */
	run(cwd: string, env: Record<string, string>): Promise<unknown>;
}

/** What a checkout is made from. A runner has this much, and no claim. */
export type Ground = Pick<Base, "repository" | "snapshot" | "snapshotFolder" | "store">;

/** What a task needs of a checkout. `cwd` is the project's folder, from the repository's root. */
export interface Order {
	task: string;
	start: Start;
	tree: string;
	cwd: string;
	setup: Setup | undefined;
	/** Ignored files to copy in before the set-up, and the folder that has them. */
	files: { from: string; paths: string[] };
	pythonRoots: string[];
}

interface Prepared extends Pick<Handover, "prepared" | "foreign" | "products"> {
	tree: string;
	setup: string | undefined;
}

export const agentBranch = (task: string): string => `piw-${task}`;

export async function readHandover(folder: string): Promise<Handover | undefined> {
	const text = await unlessMissing(readFile(join(folder, HANDOVER), "utf8"));
	return text === undefined ? text : JSON.parse(text);
}

/** Changes when any file in a nested repository does. It is empty where there are none. */
export async function digestOf(root: string, folder: string): Promise<string> {
	const stamps: string[] = [];
	await walk(root, folder, (path, stats) => {
		if (path.endsWith("/.git")) return false;
		return stats.isDirectory() || stamps.push(`${path} ${stampOf(stats)}`);
	});
	return stamps.length > 0
		? createHash("sha256").update(stamps.sort().join("\0")).digest("hex")
		: "";
}

/** Where that cannot be told, one may be. */
async function hasProcessIn(root: string): Promise<boolean> {
	if (process.platform !== "linux") return true;
	const pids = (await namesIn("/proc")).filter((name) => /^\d+$/.test(name));
	const folders = await Promise.all(
		pids.map((pid) => readlink(`/proc/${pid}/cwd`).catch(() => "/")),
	);
	return folders.some((folder) => isInside(root, folder));
}

/** A folder with the project's files, which serves one task after another. */
export class Checkout<From extends Ground = Base> {
	readonly base: From;
	readonly folder: string;
	readonly root: string;
	/** Under the project's configuration, never the checkout's own. */
	readonly index: ScratchIndex;
	/** What it was last prepared for. Absent when it cannot serve another task. */
	state: Prepared | undefined;
	/** Something has run in it that could have changed any file. */
	ranCommands = false;
	/** The ignored files that it was given. */
	listed: string[] = [];
	/** What git cannot restore: dependencies, the set-up's products and the filtered files. */
	readonly #products = { roots: new Set<string>(), stamps: new Map<string, string>() };
	#dependencies: Promise<void> | undefined;

	constructor(base: From, folder: string, name: string = basename(base.repository.root) || "root") {
		this.base = base;
		this.folder = folder;
		this.root = join(folder, name);
		const config = configFor(base.snapshot, base.repository.root);
		this.index = { ...base.store, root: this.root, indexFile: join(folder, ".index"), config };
	}

	get tokenFile(): string {
		return join(this.root, ".git", "piw-checkout");
	}

	get writtenFile(): string {
		return join(this.folder, ".written");
	}

	isIntact({ token, snapshot }: Handover): boolean {
		try {
			return (
				snapshot.id === this.base.snapshot.id && readFileSync(this.tokenFile, "utf8") === token
			);
		} catch (error) {
			const { code } = error as NodeJS.ErrnoException;
			if (code === "ENOENT" || code === "ENOTDIR") return false;
			throw error;
		}
	}

	async writeHandover(handover: Handover): Promise<void> {
		const file = join(this.folder, HANDOVER);
		await writeFile(`${file}.partial`, JSON.stringify(handover), { flush: true });
		await rename(`${file}.partial`, file);
	}

	async handOver(handover: Handover): Promise<void> {
		await writeFile(this.tokenFile, handover.token, { flush: true });
		await this.writeHandover(handover);
	}

	/** From here on, the checkout holds no work. */
	async takeBack(): Promise<void> {
		await rm(join(this.folder, HANDOVER), { force: true });
		await rm(this.writtenFile, { force: true });
	}

	/** Makes the folder ready for a task. It is new, or `restore` has just filled it with `tree`. */
	async prepare(order: Order, templates: Templates): Promise<Prepared> {
		const { start, tree, cwd, setup, files } = order;
		const last = this.state;
		if (!last) for (const folder of [this.folder, this.root]) await mkdir(folder);
		// Before any file, since filters may look for their keys there.
		await writeGitDir(this.root, templates.project, {
			commit: start.view.id,
			branch: agentBranch(order.task),
			// Git LFS looks for its files beside each of these, and follows no chain of them.
			objects: [this.base.store.objects, join(this.base.repository.commonDir, "objects")],
			isPrivate: this.base.snapshot.base.id !== this.base.snapshot.head?.id,
		});
		if (!last) await this.#checkOut(tree);
		await mkdir(join(this.root, cwd), { recursive: true });
		await this.#writeIndex(start.view, last?.tree === tree ? last.prepared : tree);
		await this.#writeNested(templates);
		this.listed = files.paths;
		for (const path of files.paths) {
			const target = diskPath(this.root, path);
			if (!(await statOf(target))) await copyEntry(diskPath(files.from, path), target);
		}
		if (last?.tree === tree) return last;

		const isGood = await setup?.run(
			join(this.root, cwd),
			await this.environment(order.pythonRoots),
		);
		// Neither the set-up's work, nor what a filter or a line end does on the way back, is the task's.
		const { repositories, submodules } = await stageCheckout(this.index, this.base.snapshot);
		const products = setup && { paths: await listIgnored(this.index), beforeMs: Date.now() };
		const foreign: Record<string, string> = {};
		for (const path of [...repositories, ...submodules])
			foreign[path] = await digestOf(this.root, path);
		const prepared = await writeTree(this.index);
		const state = { tree, setup: setup?.command, prepared, foreign, products };
		if (setup) await this.#remember([...(await this.#untracked()), ...submodules]);
		// Submodules that the set-up fetched would not survive the next task's new `.git`.
		const isSpent = isGood === false || (await statOf(join(this.root, ".git/modules")));
		this.state = isSpent ? undefined : state;
		return state;
	}

	async #checkOut(tree: string): Promise<void> {
		const { snapshot, snapshotFolder, store } = this.base;
		const hasSpecialFiles = snapshot.absent.length + snapshot.filtered.length > 0;
		const { changes } = await readDelta(store, hasSpecialFiles ? snapshot.base.tree : tree, tree);
		const changed = new Set(changes.map(({ path }) => path));
		const [absent = [], filtered = []] = [snapshot.absent, snapshot.filtered].map((paths) =>
			paths.filter((path) => !changed.has(path)),
		);
		await git(this.index, ["read-tree", tree]);
		await updateIndex(this.index, ["--skip-worktree"], [...absent, ...filtered]);
		await git(this.index, ["checkout-index", "--all", "--index", "--force"]);
		await updateIndex(this.index, ["--no-skip-worktree"], filtered);
		for (const path of filtered) {
			await copyEntry(diskPath(join(snapshotFolder, "files"), path), diskPath(this.root, path));
		}
		await this.#remember(filtered);
	}

	/** The agent's index is a copy of the owner's, which holds `tree`, so that it knows the files' times. */
	async #writeIndex(head: Commit, tree: string): Promise<void> {
		const indexFile = join(this.root, ".git", "index");
		await copyIndex(this.index.indexFile, indexFile);
		if (tree !== head.tree)
			await git({ ...this.index, indexFile }, ["read-tree", "--reset", head.id]);
	}

	async #writeNested({ nested }: Templates): Promise<void> {
		for (const { path, template, head } of nested) {
			const root = join(this.root, toText(path));
			if (!(await statOf(root))?.isDirectory()) continue;
			await writeGitDir(root, template, head);
			const place = {
				...this.index,
				indexFile: join(root, ".git", "index"),
				objects: head.objects[0],
			};
			await git(place, ["read-tree", head.commit]);
		}
	}

	environment(pythonRoots: string[]): Promise<Record<string, string>> {
		return environmentFor({ project: this.base.repository.root, checkout: this.root }, pythonRoots);
	}

	isProduct(path: string): boolean {
		const { roots } = this.#products;
		return roots.size > 0 && [path, ...foldersOf(path)].some((step) => roots.has(step));
	}

	/** Copies the user's node_modules in, once for all the tasks that the checkout serves. */
	provideDependencies(): Promise<void> {
		const { repository, snapshot } = this.base;
		this.#dependencies ??= copyDependencies(this.index, repository.root, snapshot.packages).then(
			async ({ folders, isTied }) => {
				if (isTied) this.state = undefined;
				await this.#remember(folders);
			},
		);
		return this.#dependencies;
	}

	/** Whether `restore` could make it ready for this. A set-up's products may depend on any file. */
	fits(base: From, { tree, setup, files }: Pick<Order, "tree" | "setup" | "files">): boolean {
		const { absent, filtered } = this.base.snapshot;
		if (base !== this.base || !this.state || this.state.setup !== setup?.command) return false;
		if (this.listed.join("\0") !== files.paths.join("\0")) return false;
		return this.state.tree === tree || (!setup && absent.length + filtered.length === 0);
	}

	/** Undoes all that the last task did, and leaves `tree`. False if something cannot be undone. */
	async restore(tree: string): Promise<boolean> {
		const { state, root } = this;
		if (!state || (this.ranCommands && (await hasProcessIn(root)))) return false;
		const { roots, stamps } = this.#products;
		const suspects = this.ranCommands
			? roots
			: this.base.snapshot.filtered.filter((path) => roots.has(path));
		let unseen = this.ranCommands ? stamps.size : [...suspects].length;
		const extra: string[] = [];
		for (const suspect of suspects) {
			await walk(root, suspect, (path, stats) => {
				if (stamps.get(path) === stampOf(stats)) return unseen--;
				extra.push(path);
				return false;
			});
		}
		if (unseen > 0) return false;
		for (const path of extra) await removeAll(root, path);

		await git(this.index, [
			"read-tree",
			"--reset",
			"-u",
			tree === state.tree ? state.prepared : tree,
		]);
		const holders = new Set([...roots].flatMap(foldersOf));
		for (const path of await this.#untracked()) {
			if (holders.has(path)) return false;
			if (!roots.has(path)) await removeAll(root, path);
		}
		this.ranCommands = false;
		return true;
	}

	/** Ignored or not, with a folder standing for all that is in it. */
	async #untracked(): Promise<string[]> {
		const listing = await git(this.index, ["ls-files", "-z", "--others", "--directory"]);
		return splitRecords(listing).map((path) => path.replace(/\/$/, ""));
	}

	async #remember(roots: string[]): Promise<void> {
		for (const root of roots) {
			this.#products.roots.add(root);
			await walk(this.root, root, (path, stats) => this.#products.stamps.set(path, stampOf(stats)));
		}
	}
}
