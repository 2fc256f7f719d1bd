import { chmod, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type GitPlace, git, gitFailure, tryGit } from "./git.ts";
import { inTurn } from "./locks.ts";
import type { TaskRefs } from "./refs.ts";
import type { Commit, Repository } from "./repository.ts";

/** A task's folder, and git's record of it. */
export interface Checkout extends GitPlace {
	gitDir: string;
	repository: Repository;
	refs: TaskRefs;
}

/**
 * Written beside a checkout just before a task gets it, and deleted once its work is committed.
 * So a folder with this file may hold work, and a folder without it holds none.
 */
export interface Handover {
	start: Commit;
	/** The branch's tip when the checkout was made. */
	opened: Commit;
	/** The tree after the set-up command. */
	prepared: string;
	/** Nested repositories that the set-up command made. */
	repositories: string[];
}

export const HANDOVER_SUFFIX = ".in-use";
const REGISTER_TRIES = 6;
const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

export function checkoutOf(repository: Repository, directory: string, refs: TaskRefs): Checkout {
	const gitDir = join(repository.commonDir, "worktrees", refs.name);
	return { repository, refs, gitDir, root: join(directory, refs.name) };
}

export async function readHandover(root: string): Promise<Handover | undefined> {
	try {
		return JSON.parse(await readFile(`${root}${HANDOVER_SUFFIX}`, "utf8")) as Handover;
	} catch (error) {
		if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
		throw error;
	}
}

export async function writeHandover({ root }: Checkout, handover: Handover): Promise<void> {
	await writeFile(`${root}.partial`, JSON.stringify(handover), { flush: true });
	await rename(`${root}.partial`, `${root}${HANDOVER_SUFFIX}`);
}

/** Makes the folder, on the task's branch, with the branch's files. */
export async function createCheckout(checkout: Checkout): Promise<void> {
	const directory = dirname(checkout.root);
	await mkdir(directory, { recursive: true, mode: 0o700 });
	await writeFile(join(directory, ".gitignore"), "*\n", { flag: "wx" }).catch(
		(error: NodeJS.ErrnoException) => {
			if (error.code !== "EEXIST") throw error;
		},
	);
	await inTurn(checkout.repository, () => register(checkout));
	// The slow part needs no turn.
	await git(checkout, ["read-tree", "--reset", "-u", "HEAD"]);
}

async function register({ repository, root, refs }: Checkout): Promise<void> {
	for (let tries = 1; ; tries++) {
		const args = ["worktree", "add", "--quiet", "--no-checkout", "--", root, refs.branch];
		const result = await tryGit(repository, args);
		if (result.exitCode === 0) return;
		// Another process is registering or removing a worktree, or died while it did.
		const clashed = /failed to read|could not create directory of|Invalid path/.test(result.stderr);
		if (!clashed || tries === REGISTER_TRIES) throw gitFailure(repository, "worktree add", result);
		await delay(20 * tries);
		await finishRegistrations(repository);
	}
}

/** One empty `commondir` file makes git refuse every worktree command. Its content is always this. */
async function finishRegistrations(repository: Repository): Promise<void> {
	const records = join(repository.commonDir, "worktrees");
	for (const name of await readdir(records).catch(() => [])) {
		const file = join(records, name, "commondir");
		if ((await stat(file).catch(() => undefined))?.size === 0) {
			await writeFile(file, "../..\n", { flag: "r+" });
		}
	}
}

/** Works from any half-made or half-removed state. The caller has committed any work. */
export async function removeCheckout({ repository, refs, root, gitDir }: Checkout): Promise<void> {
	await rm(`${root}${HANDOVER_SUFFIX}`, { force: true });
	// Moved out in one step, so that an agent's git command never meets half a record.
	const discarded = join(repository.commonDir, `piw-removed-${refs.name}`);
	await rm(discarded, REMOVAL);
	if (await stat(gitDir).catch(() => undefined)) {
		await inTurn(repository, () => rename(gitDir, discarded));
		await rm(discarded, REMOVAL);
	}
	await rm(root, REMOVAL).catch(async () => {
		await allowWriting(root);
		await rm(root, REMOVAL);
	});
}

/** Some package managers leave read-only folders. */
async function allowWriting(folder: string): Promise<void> {
	await chmod(folder, 0o700);
	for (const entry of await readdir(folder, { withFileTypes: true })) {
		if (entry.isDirectory()) await allowWriting(join(folder, entry.name));
	}
}
