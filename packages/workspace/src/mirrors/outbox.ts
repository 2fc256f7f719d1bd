import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { listForced, listIn } from "../checkouts/capture.ts";
import { agentBranch, type Checkout, type Ground } from "../checkouts/checkout.ts";
import { stampOf, walk } from "../git/disk.ts";
import { git, splitRecords } from "../git/git.ts";
import { AGENT_GIT, entryAt, type Piece, piecesOf } from "./pieces.ts";

/** A file's time moves in steps of up to this, so a second write within one would not show. */
const TICK_MS = 10;

export interface OutboxOptions {
	task: string;
	/** The options of `git ls-files` that leave untracked files out. */
	excludes: string[];
	skip?(path: string): boolean;
}

/** Finds what the other side lacks of a checkout. Both began with the files of its index. */
export class Outbox {
	readonly #checkout: Checkout<Ground>;
	readonly #options: OutboxOptions;
	/** The stamp that each path had when the two sides last agreed on it. */
	readonly #agreed = new Map<string, string>();
	readonly #handedOverMs: number;

	constructor(checkout: Checkout<Ground>, options: OutboxOptions) {
		this.#checkout = checkout;
		this.#options = options;
		this.#handedOverMs = statSync(checkout.tokenFile).mtimeMs;
		this.#agreed.set(`.git/refs/heads/${agentBranch(options.task)}`, "");
	}

	/** The other side has these as they are now. */
	agree(paths: string[]): void {
		for (const path of paths) this.#agreed.set(path, stampOf(entryAt(this.#checkout.root, path)));
	}

	/** As `agree`, and resolves once any further write to them would show. */
	async agreeBeforeWork(paths: string[]): Promise<void> {
		this.agree(paths);
		if (paths.length > 0) await sleep(TICK_MS);
	}

	/** These paths, ignored or not. They are watched from now on. */
	async *only(paths: string[]): AsyncGenerator<Piece> {
		for (const path of paths) {
			this.#agreed.set(path, "");
			yield* piecesOf(this.#checkout.root, path);
		}
	}

	/** Whatever has changed since the last time. */
	async *changes(): AsyncGenerator<Piece> {
		const { root } = this.#checkout;
		for (const path of await this.#candidates()) {
			let stats = entryAt(root, path);
			if (stampOf(stats) === this.#agreed.get(path)) continue;
			const ageMs = Date.now() - (stats?.ctimeMs ?? 0);
			if (ageMs >= 0 && ageMs < TICK_MS) {
				await sleep(TICK_MS - ageMs);
				stats = entryAt(root, path);
			}
			this.#agreed.set(path, stampOf(stats));
			yield* piecesOf(root, path);
		}
	}

	#isAsBegun(path: string): boolean {
		return (entryAt(this.#checkout.root, path)?.ctimeMs ?? 0) < this.#handedOverMs;
	}

	async #candidates(): Promise<string[]> {
		const { root, index, base } = this.#checkout;
		const { excludes, skip } = this.#options;
		const paths = new Set(this.#agreed.keys());
		const nested = base.snapshot.nested.map(({ path }) => path);
		const walkGitDir = (at: string): Promise<void> =>
			walk(root, `${at}.git`, (path, stats) => {
				if (path !== `${at}.git` && !AGENT_GIT.test(path.slice(at.length))) return false;
				const isNews = stats.isFile() && stats.mtimeMs >= this.#handedOverMs;
				return isNews && !path.endsWith(".lock") ? paths.add(path) : true;
			});
		const [listing] = await Promise.all([
			git(index, ["ls-files", "-z", "-t", "--modified", "--others", ...excludes]),
			walkGitDir(""),
			...nested.map(async (folder) => {
				if (!entryAt(root, `${folder}/.git`)?.isDirectory()) return;
				await walkGitDir(`${folder}/`);
				// The project's ignore rules do not reach into a submodule.
				const own = await listIn(index, folder, ["--cached", "--others"]).catch(() => []);
				for (const path of own) if (!this.#isAsBegun(path) && !skip?.(path)) paths.add(path);
			}),
		]);
		for (const record of splitRecords(listing)) {
			const path = record.slice(2).replace(/\/$/, "");
			if (record.startsWith("?") && skip?.(path)) continue;
			// That is a repository which the agent has made.
			if (record.endsWith("/")) await walk(root, path, (inner) => paths.add(inner));
			else paths.add(path);
		}
		const hasStaged =
			paths.has(".git/index") &&
			this.#agreed.get(".git/index") !== stampOf(entryAt(root, ".git/index"));
		// An agent may leave its index in any state.
		for (const path of hasStaged ? await listForced(index).catch(() => []) : []) paths.add(path);
		return [...paths].sort();
	}
}
