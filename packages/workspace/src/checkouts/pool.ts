import { randomUUID } from "node:crypto";
import { appendFile, mkdir, rename, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { slug, taskRefs } from "../branches/refs.ts";
import { WorktreeError } from "../errors.ts";
import { type Change, isInDependencies, readDelta } from "../git/changes.ts";
import { namesIn, removeAll, statOf } from "../git/disk.ts";
import { git, joinRecords, toText } from "../git/git.ts";
import { emptyTree, readCommit } from "../git/repository.ts";
import { checkOut, withScratchIndex } from "../git/scratch-index.ts";
import { listNamed } from "./capture.ts";
import { Checkout, type Handover, type Order, readHandover, type Setup } from "./checkout.ts";
import { type Base, baseOf, CLAIM_PREFIX, type Claim, requireOwner } from "./claim.ts";
import { migrateCheckouts } from "./format-1.ts";
import { readTemplates, type Templates } from "./git-dir.ts";
import { once } from "./once.ts";
import { keptFolder, type SavedWork, saveWork } from "./save.ts";
import { combineUpstream, type Start, takeUpWork, type Upstream } from "./start.ts";

export interface OpenOptions {
	/** Prepares each new checkout. What it writes is not among the task's changes. */
	setup?: Setup;
	/** Patterns, from the project's folder, of the user's ignored files that it gets a copy of. */
	files?: string[];
	/**
	 * The task works on a runner, and this checkout only mirrors that one. So `setup` does not run
	 * here. `hasShell` says that the runner installs the project's packages.
	 */
	mirror?: { hasShell: boolean };
	/** Task branches, upstream first, whose combined changes the worktree starts from. */
	from?: string[];
	/** Starts again rather than from the task's earlier work, which moves to a branch of its own. */
	fresh?: boolean;
	/** Goes back to an earlier commit of the task's branch, and drops the work since. */
	backTo?: string;
	/**
	 * Starts from the user's files as they are when this name is first given, rather than as they
	 * were when the run began. A name from `snapshotAt` starts from that commit.
	 */
	snapshot?: string;
}

/** A checkout while one task has it. */
export interface Lease {
	checkout: Checkout;
	handover: Handover;
}

async function moveFolder(from: string, to: string): Promise<void> {
	await mkdir(dirname(to), { recursive: true });
	await rename(from, to);
}

async function writeIgnored({ index }: Checkout, files: Change[]): Promise<void> {
	if (files.length === 0) return;
	await withScratchIndex(index, async (scratch) => {
		const input = joinRecords(files.map(({ path, after }) => `${after}\t${path}`));
		await git(scratch, ["update-index", "-z", "--index-info"], { input });
		await checkOut(scratch, [...new Set(files.map(({ path }) => path))]);
	});
}

/** Notes a file that is about to be written, so that it is kept even if git ignores it. */
export function noteWrites({ writtenFile }: Checkout, paths: string[]): Promise<void> {
	return appendFile(writtenFile, paths.map((path) => `${JSON.stringify(path)}\n`).join(""));
}

/** One owner's checkouts. There are never more of them than tasks at work at one time. */
export class Pool {
	readonly claim: Claim;
	readonly #idle: Checkout[] = [];
	/** Checkouts that no task has, and whose work is not saved yet. */
	readonly #unsaved = new Set<Lease>();
	readonly #upstreams = new Map<string, Promise<Upstream>>();
	readonly #bases = new Map<string, Promise<Base>>();
	readonly #templates = new Map<Base, Promise<Templates>>();
	#count = 0;

	private constructor(claim: Claim) {
		this.claim = claim;
	}

	static async open(claim: Claim): Promise<Pool> {
		const pool = new Pool(claim);
		await migrateCheckouts(await pool.base());
		await pool.#findUnsaved(claim.folder);
		return pool;
	}

	base(name = ""): Promise<Base> {
		return once(this.#bases, name, () => baseOf(this.claim, name));
	}

	async #leaseIn(folder: string, handover: Handover): Promise<Lease> {
		const base = await this.base(handover.snapshot.name);
		return { handover, checkout: new Checkout(base, folder, handover.name) };
	}

	async #findUnsaved(folder: string): Promise<void> {
		for (const name of await namesIn(folder)) {
			const inner = join(folder, name);
			const handover = await readHandover(inner);
			if (handover) this.#unsaved.add(await this.#leaseIn(inner, handover));
			else if (name.startsWith(CLAIM_PREFIX)) await this.#findUnsaved(inner);
		}
	}

	branchOf(task: string): string {
		return (this.claim.branches.get(task)?.refs ?? taskRefs(this.claim.run, task)).branch;
	}

	async lease(
		task: string,
		{ cwd, pythonRoots }: Pick<Order, "cwd" | "pythonRoots">,
		options: OpenOptions,
	): Promise<Lease & Pick<Upstream, "combined">> {
		const { claim } = this;
		const { from = [], fresh = false, backTo, mirror } = options;
		const setup = mirror ? undefined : options.setup;
		requireOwner(claim);
		for (const lease of this.#unsaved) if (lease.handover.task === task) await this.#salvage(lease);
		const base = await this.base(options.snapshot && slug(options.snapshot));
		const { start, combined, ignored } = await this.#upstream(base, from);
		const kept = await this.#takeKept(task, fresh || backTo ? undefined : start);
		if (kept) return { ...kept, combined };

		const latest = await takeUpWork(base, task, start, fresh);
		const tree = (backTo && (await readCommit(base.store, backTo))?.tree) || latest;
		const earlier = claim.branches.get(task);
		const { repository } = base;
		const paths = await listNamed(repository, cwd, options.files ?? []);
		const order = {
			task,
			start,
			tree,
			cwd,
			setup,
			files: { from: repository.root, paths },
			pythonRoots,
		};
		const checkout = await this.#fill(base, order);
		try {
			const templates = await once(this.#templates, base, () =>
				readTemplates(
					base.repository,
					base.snapshot.nested.map(({ path }) => path),
				),
			);
			const { prepared, foreign, products } = await checkout.prepare(order, templates);
			const all =
				earlier?.ignored &&
				(await readDelta(base.store, await emptyTree(base.store), earlier.ignored.tree));
			const own = all?.changes.filter(({ path }) => !isInDependencies(path)) ?? [];
			await writeIgnored(checkout, [...ignored, ...own]);
			if (own.length > 0)
				await noteWrites(
					checkout,
					own.map(({ path }) => toText(path)),
				);
			checkout.ranCommands ||= ignored.length + own.length > 0;
			const handover: Handover = {
				task,
				token: randomUUID(),
				name: basename(checkout.root),
				snapshot: { name: base.name, id: base.snapshot.id },
				start,
				opened: tree,
				prepared,
				foreign,
				products,
				awaitsSetup: mirror && (mirror.hasShell || options.setup !== undefined),
				saved: { tip: earlier?.tip.id, tree: latest },
			};
			requireOwner(claim);
			await checkout.handOver(handover);
			return { checkout, handover, combined };
		} catch (error) {
			// What this cannot remove goes with the owner's folder, and the first error says more.
			await removeAll(checkout.folder).catch(() => {});
			throw error;
		}
	}

	/** Saves the work so far, and leaves the checkout with its task. */
	async save({ checkout, handover }: Lease): Promise<SavedWork> {
		const saved = await saveWork(checkout, handover);
		await checkout.writeHandover(handover);
		return saved;
	}

	/** Saves the work, then frees the checkout. If saving fails, the checkout stays for another try. */
	async release(lease: Lease, { reuse = false } = {}): Promise<SavedWork> {
		const { checkout, handover } = lease;
		this.#unsaved.add(lease);
		const saved = await saveWork(checkout, handover).catch(async (error: unknown) => {
			if (error instanceof WorktreeError && error.code === "checkout_damaged")
				await this.#setAside(lease);
			throw error;
		});
		if (saved.keptAt) {
			await checkout.writeHandover(handover);
			await moveFolder(checkout.folder, dirname(saved.keptAt));
		} else {
			await checkout.takeBack();
			if (reuse && checkout.state) this.#idle.push(checkout);
			// A folder that will not go must not fail a task whose work is saved.
			else await removeAll(checkout.folder).catch(() => {});
		}
		this.#unsaved.delete(lease);
		return saved;
	}

	/** Saves what is still unsaved, and removes the owner's folder. Call it once no task has a lease. */
	async close(): Promise<SavedWork[]> {
		const { folder, runFolder } = this.claim;
		const results: PromiseSettledResult<SavedWork | undefined>[] = [];
		for (const lease of [...this.#unsaved])
			results.push(...(await Promise.allSettled([this.#salvage(lease)])));
		for (const checkout of this.#idle.splice(0)) await removeAll(checkout.folder);
		const failure = results.find((result) => result.status === "rejected");
		if (failure) throw failure.reason;
		await removeAll(folder);
		await rmdir(runFolder).catch(() => {});
		return results.flatMap((result) => (result.status === "fulfilled" && result.value) || []);
	}

	async #salvage(lease: Lease): Promise<SavedWork | undefined> {
		const { checkout, handover } = lease;
		const isCurrent = this.claim.branches.get(handover.task)?.tip.id === handover.saved.tip;
		if (isCurrent && checkout.isIntact(handover)) return this.release(lease);
		await this.#setAside(lease);
		return undefined;
	}

	/** Nothing is taken from it, but a person may want to look. */
	async #setAside(lease: Lease): Promise<void> {
		const { checkout, handover } = lease;
		if ((await readHandover(checkout.folder)) && (await statOf(checkout.root))) {
			await moveFolder(
				checkout.folder,
				join(this.claim.runFolder, "damaged", `${handover.task}-${handover.token.slice(0, 8)}`),
			);
		}
		this.#unsaved.delete(lease);
	}

	/** The task goes on in its kept checkout, if that began at `start`. */
	async #takeKept(task: string, start: Start | undefined): Promise<Lease | undefined> {
		const folder = keptFolder(this.claim, task);
		const handover = await readHandover(folder);
		if (!handover) return undefined;
		const isIntact = (await this.#leaseIn(folder, handover)).checkout.isIntact(handover);
		requireOwner(this.claim);
		if (!isIntact || handover.start.commit.tree !== start?.commit.tree) {
			await rename(folder, `${folder}-earlier-${handover.token.slice(0, 8)}`);
			return undefined;
		}
		const lease = await this.#leaseIn(this.#nextFolder(), handover);
		await rename(folder, lease.checkout.folder);
		return lease;
	}

	/** The items of a fan-out all start from the same changes. */
	#upstream(base: Base, from: string[]): Promise<Upstream> {
		const own = from.length > 0 ? [...base.branches.values()] : [];
		const tips = new Map(own.map(({ refs, tip }) => [refs.branch, tip.id]));
		const key = [base.name, ...from.map((branch) => tips.get(branch) ?? branch)].join();
		return once(this.#upstreams, key, () => combineUpstream(base, from));
	}

	/** An idle checkout that fits, or else a new one in the place of one that does not. */
	async #fill(base: Base, order: Order): Promise<Checkout> {
		const at = this.#idle.findIndex((idle) => idle.fits(base, order));
		const [idle] = this.#idle.splice(Math.max(at, 0), 1);
		if (idle && at >= 0 && (await idle.restore(order.tree).catch(() => false))) return idle;
		if (idle) await removeAll(idle.folder);
		return new Checkout(base, this.#nextFolder());
	}

	#nextFolder(): string {
		return join(this.claim.folder, String(++this.#count));
	}
}
