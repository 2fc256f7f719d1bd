import { mkdir, mkdtemp, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { notTheTasks } from "../checkouts/capture.ts";
import { Checkout, type Ground } from "../checkouts/checkout.ts";
import { searchingIn } from "../checkouts/environment.ts";
import { readDelta } from "../git/changes.ts";
import { namesIn, removeAll } from "../git/disk.ts";
import { git, toText } from "../git/git.ts";
import { hashFile } from "../reads/file-hash.ts";
import type { Layout } from "./mirror.ts";
import { Outbox } from "./outbox.ts";
import { Inbox, type Piece } from "./pieces.ts";

// A runner's folder:
//
//   project-*/   a bare repository with the objects that one project's tasks have needed
//   task-*/      a checkout; see checkouts/checkout.ts
//   supplies-*/  what has arrived for one task

const IDLE_CHECKOUT_MS = 10 * 60_000;
const IDLE_PROJECT_MS = 24 * 3_600_000;
const MAX_UNCOMMITTED = 20_000;

interface Project {
	folder: string;
	/** It has these objects, and all that they lead to. */
	has: Set<string>;
	/** The same, for the last files that no commit of the user's had. A later snapshot has most of them too. */
	uncommitted: string[];
	/** One task at a time fetches, so that no object travels twice. */
	turn: Promise<unknown>;
	usedAt: number;
	users: number;
}

interface Idle {
	checkout: Checkout<Ground>;
	key: string;
	since: number;
}

export interface ReplicaRequest {
	layout: Layout;
	/** Fills the inbox from `Mirror.supplies`. `has` is absent if no object is lacking. */
	fetch(inbox: Inbox, has?: string[]): Promise<void>;
	/** As a `Setup`. */
	setup?: { command: string; run(cwd: string, paths: Replica["paths"]): Promise<boolean> };
}

/** A task's checkout on a runner. */
export interface Replica {
	/** Its root, the folder of objects that its git reads, and the search paths that lead into it. */
	paths: { root: string; objects: string; env: Record<string, string> };
	inbox: Inbox;
	outbox: Outbox;
	/** What the set-up has done to files that are not ignored. */
	setupChanges(): AsyncGenerator<Piece>;
	/** Say `reuse` only if nothing can still write there. Never rejects. */
	close(options: { reuse: boolean }): Promise<void>;
}

/** A runner's checkouts. As on the owner, one that is prepared serves task after task. */
export class Replicas {
	readonly #folder: string;
	readonly #maxIdle: number;
	readonly #projects = new Map<string, Project>();
	readonly #idle: Idle[] = [];
	#count = 0;

	/** `folder` is its own, and has no link in it. */
	constructor(folder: string, maxIdle: number) {
		this.#folder = folder;
		this.#maxIdle = maxIdle;
	}

	async open(request: ReplicaRequest): Promise<Replica> {
		const { layout } = request;
		const project = this.#projects.get(layout.project) ?? {
			folder: join(this.#folder, `project-${++this.#count}`),
			has: new Set(),
			uncommitted: [],
			turn: Promise.resolve(),
			usedAt: 0,
			users: 0,
		};
		this.#projects.set(layout.project, project);
		const supplies = await mkdtemp(join(this.#folder, "supplies-"));
		project.users++;
		const leave = (): void => {
			project.users--;
			project.usedAt = Date.now();
		};
		try {
			const inbox = new Inbox(supplies, supplies);
			const fetching = project.turn.then(() => this.#fetch(project, request, inbox, supplies));
			project.turn = fetching.catch(() => {});
			if (!(await fetching)) await request.fetch(inbox);
			inbox.commit();
			return await this.#prepare(project, request, join(supplies, "listed"), leave);
		} catch (error) {
			leave();
			throw error;
		} finally {
			await removeAll(supplies);
		}
	}

	/** False if the project had all that the task needs. */
	async #fetch(
		project: Project,
		{ layout, fetch }: ReplicaRequest,
		inbox: Inbox,
		supplies: string,
	): Promise<boolean> {
		const { folder, has } = project;
		if (layout.wants.every((id) => has.has(id))) return false;
		await fetch(inbox, [...has, ...project.uncommitted]);
		inbox.commit();
		if (has.size === 0) {
			const format = `--object-format=${layout.tree.length > 40 ? "sha256" : "sha1"}`;
			await git({ root: this.#folder }, ["init", "-q", "--bare", "--template=", format, folder]);
		}
		// Git finds a pack by its index, so that goes last.
		for (const name of (await namesIn(join(supplies, "pack"))).sort().reverse()) {
			await rename(join(supplies, "pack", name), join(folder, "objects", "pack", name));
		}
		for (const id of layout.wants) has.add(id);
		const { head } = layout.snapshot;
		const listing = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any"];
		const range = ["--ignore-missing", layout.tree, ...(head ? [`^${head.tree}`] : [])];
		const ids = await git({ root: folder, gitDir: folder }, [...listing, ...range]);
		project.uncommitted = ids.match(/\w+/g)?.slice(0, MAX_UNCOMMITTED) ?? [];
		return true;
	}

	async #checkoutFor(project: Project, layout: Layout, key: string): Promise<Checkout<Ground>> {
		const at = this.#idle.findIndex((idle) => idle.key === key);
		const [{ checkout: idle } = {}] = at < 0 ? [] : this.#idle.splice(at, 1);
		if (await idle?.restore(layout.tree).catch(() => false)) return idle as Checkout<Ground>;
		if (idle) await removeAll(idle.folder);
		for (const [name, content] of layout.git.files.filter(([name]) => /^info\/\w+$/.test(name))) {
			await mkdir(dirname(join(project.folder, name)), { recursive: true });
			await writeFile(join(project.folder, name), content, "latin1");
		}
		const repository = { root: project.folder, gitDir: project.folder, commonDir: project.folder };
		const store = { ...repository, objects: join(project.folder, "objects") };
		const ground = { repository, store, snapshot: layout.snapshot, snapshotFolder: "" };
		const checkout = new Checkout(ground, join(this.#folder, `task-${++this.#count}`), layout.name);
		// The git settings of the runner's user must not decide what a task has changed.
		checkout.index.config?.push(
			...["core.autocrlf=false", "core.excludesFile=/dev/null", "core.attributesFile=/dev/null"],
		);
		return checkout;
	}

	async #prepare(
		project: Project,
		{ layout, setup }: ReplicaRequest,
		listedIn: string,
		leave: () => void,
	): Promise<Replica> {
		const { task, start, tree, folder: cwd, snapshot, listed } = layout;
		const objects = join(project.folder, "objects");
		const contents = listed.map((path) => [path, hashFile(join(listedIn, toText(path)))]);
		const key = JSON.stringify([snapshot.id, tree, contents, setup?.command]);
		const checkout = await this.#checkoutFor(project, layout, key);
		const paths = {
			root: checkout.root,
			objects,
			env: searchingIn(checkout.root, layout.searched),
		};
		const nested = layout.nested.map(({ path, commit, git }) => ({
			path,
			template: { ...git, keys: new Map() },
			head: { commit, objects: [objects] },
		}));
		try {
			const files = { from: listedIn, paths: listed };
			const { prepared, products, foreign } = await checkout.prepare(
				{
					task,
					start,
					tree,
					cwd,
					files,
					setup: setup && { ...setup, run: (at) => setup.run(at, paths) },
					pythonRoots: [],
				},
				{ project: { ...layout.git, keys: new Map() }, nested },
			);
			await writeFile(checkout.tokenFile, "");
			checkout.ranCommands = true;
			const isOthers = notTheTasks(checkout.root, snapshot, products);
			const skip = (path: string): boolean => Object.hasOwn(foreign, path) || isOthers(path);
			const outbox = new Outbox(checkout, { task, excludes: ["--exclude-standard"], skip });
			return {
				paths,
				inbox: new Inbox(checkout.root, checkout.folder),
				outbox,
				async *setupChanges() {
					const { changes } = await readDelta(checkout.base.store, tree, prepared);
					yield* outbox.only(changes.map(({ path }) => path));
				},
				close: async ({ reuse }) => {
					leave();
					if (reuse && checkout.state) this.#idle.push({ checkout, key, since: Date.now() });
					else await removeAll(checkout.folder).catch(() => {});
					await this.tidy();
				},
			};
		} catch (error) {
			await removeAll(checkout.folder).catch(() => {});
			throw error;
		}
	}

	/** Removes what has been idle for long. Never rejects. */
	async tidy(): Promise<void> {
		const gone: string[] = [];
		const isSpare = ({ since }: Idle): boolean =>
			this.#idle.length > this.#maxIdle || Date.now() - since > IDLE_CHECKOUT_MS;
		while (this.#idle[0] && isSpare(this.#idle[0]))
			gone.push(...this.#idle.splice(0, 1).map(({ checkout }) => checkout.folder));
		for (const [name, { folder, users, usedAt }] of this.#projects) {
			const isOld = users === 0 && usedAt > 0 && Date.now() - usedAt > IDLE_PROJECT_MS;
			if (isOld && this.#projects.delete(name)) gone.push(folder);
		}
		await Promise.allSettled(gone.map((folder) => removeAll(folder)));
	}
}
