import { messageOf } from "@piw/engine/internal";
import {
	type QueuedResource,
	type ResourceHostRow,
	stateOf,
	thisProcess,
} from "@piw/store-sqlite/internal";
import { ChildRuns, type Launcher } from "./child-runs.ts";
import { claimLost, HostClaim, LEASE_MS } from "./claim.ts";
import { type PassParts, reconcile } from "./reconcile.ts";

const MAX_RECONCILES = 8;
/** How long an owner has to begin work that is due, before one that stands by takes over. */
const GRACE_MS = 5_000;
/** While work waits for another process, whose death would be no commit. */
const RIVAL_POLL_MS = 2_000;
const RETRY_MS = 5_000;

interface ControllerHostOptions extends Pick<PassParts, "shelf" | "load" | "log"> {
	launcher: Launcher;
	/** Who it is to other hosts. The default is this process. */
	process?: string;
}

/**
 * Reconciles a project's resources, or stands by while another process does. It looks at the store
 * when a commit or a due time gives it cause, and not otherwise.
 */
export class ControllerHost {
	readonly #parts: PassParts;
	readonly #unwatch: () => void;
	readonly #reconciling = new Map<string, Promise<void>>();
	readonly #tending = new Map<string, Promise<void>>();
	#stopper = new AbortController();
	#looking: Promise<void> | undefined;
	#isStale = false;
	#isClosed = false;
	#lastError = "";
	#cancelTimer: (() => void) | undefined;
	#cancelRenewal: (() => void) | undefined;
	/** Set while it waits to try a failing store again. */
	#cancelRetry: (() => void) | undefined;
	/** An owner that has let work wait, as it was when that was first seen. */
	#suspect: { owner: ResourceHostRow; isLate: boolean; cancel(): void } | undefined;

	constructor({ shelf, load, log, launcher, process = thisProcess() }: ControllerHostOptions) {
		const claim = new HostClaim(shelf, process);
		const children = new ChildRuns({ shelf, claim, launcher, log, onStopped: () => this.look() });
		this.#parts = { shelf, claim, children, load, log };
		this.#unwatch = shelf.store.watch(() => this.look());
	}

	/** Begins whatever is due, and does not wait for it. Never rejects. */
	look(): Promise<void> {
		this.#isStale = true;
		this.#looking ??= (async () => {
			await undefined;
			while (this.#isStale && !this.#isClosed && !this.#cancelRetry) {
				this.#isStale = false;
				await this.#lookOnce().catch((error) => this.#stumble(error));
			}
			this.#looking = undefined;
		})();
		return this.#looking;
	}

	/** Aborts its reconciles, parks its runs, and leaves the rest to the next host. */
	async close(): Promise<void> {
		if (this.#isClosed) return;
		this.#isClosed = true;
		this.#unwatch();
		this.#stopper.abort(new Error("The host of the controllers is closing."));
		await this.#looking;
		await Promise.all([...this.#reconciling.values(), ...this.#tending.values()]);
		const timers = [this.#cancelTimer, this.#cancelRenewal, this.#cancelRetry];
		for (const cancel of [...timers, this.#suspect?.cancel]) cancel?.();
		await this.#parts.children.park();
		// A row that stays is known for a dead process's.
		await this.#parts.claim.leave().catch(() => {});
	}

	async #lookOnce(): Promise<void> {
		const { shelf, claim, children } = this.#parts;
		const { store, scope, clock } = shelf;
		if (!claim.hasJoined) {
			this.#stopper.abort(claimLost());
			this.#stopper = new AbortController();
			await claim.join();
			if (this.#isClosed) return;
		}
		const now = clock.now();
		const queue = store.controllers
			.queue(scope, MAX_RECONCILES * 4)
			.filter(({ uid }) => !this.#reconciling.has(uid));
		const ready = queue.filter(({ dueAt }) => dueAt <= now);
		const runs = children.survey();
		let nextAt = Math.min(runs.nextAt, queue[ready.length]?.dueAt ?? Number.POSITIVE_INFINITY);
		const free = ready.filter((resource) => !this.#isHeld(resource));

		const hasWork = free.length + runs.due.length > 0;
		const { isOwner } = claim;
		if (free.length < ready.length || (hasWork && !isOwner))
			nextAt = Math.min(nextAt, now + RIVAL_POLL_MS);
		this.#cancelTimer?.();
		if (Number.isFinite(nextAt)) this.#cancelTimer = clock.at(nextAt, () => this.look());
		if (!isOwner) return this.#standBy(hasWork);

		for (const row of runs.due) this.#begin(this.#tending, row.runId, () => children.tend(row));
		const { signal } = this.#stopper;
		for (const { uid } of free.slice(0, MAX_RECONCILES - this.#reconciling.size)) {
			this.#begin(this.#reconciling, uid, () => reconcile(this.#parts, uid, signal));
		}
	}

	/** A suspended process may be in the middle of an effect, which nobody else must then observe. */
	#isHeld({ reconciler }: QueuedResource): boolean {
		const { process } = this.#parts.claim;
		return reconciler !== null && reconciler !== process && stateOf(reconciler) === "alive";
	}

	async #standBy(hasWork: boolean): Promise<void> {
		const { shelf, claim } = this.#parts;
		const owner = claim.rival;
		const seen = this.#suspect?.owner;
		if (!hasWork || owner?.id !== seen?.id || owner?.leaseUntil !== seen?.leaseUntil) {
			this.#suspect?.cancel();
			this.#suspect = undefined;
		}
		if (!owner || this.#suspect?.isLate) {
			this.#isStale = true;
			return claim.take(owner);
		}
		if (!hasWork || this.#suspect || (owner.leaseUntil ?? 0) > shelf.clock.now()) return;
		const cancel = shelf.clock.after(GRACE_MS, () => {
			suspect.isLate = true;
			void this.look();
		});
		const suspect = { owner, isLate: false, cancel };
		this.#suspect = suspect;
	}

	#begin(jobs: Map<string, Promise<void>>, key: string, work: () => Promise<void>): void {
		if (jobs.has(key)) return;
		const done = work().then(
			() => {
				this.#lastError = "";
			},
			(error) => this.#stumble(error),
		);
		jobs.set(key, done);
		void done.then(() => {
			jobs.delete(key);
			if (this.#reconciling.size + this.#tending.size === 0) this.#stopRenewing();
			return this.look();
		});
		this.#keepRenewing();
	}

	#keepRenewing(): void {
		const { shelf, claim } = this.#parts;
		this.#cancelRenewal ??= shelf.clock.after(LEASE_MS / 3, () => {
			this.#cancelRenewal = undefined;
			this.#keepRenewing();
			claim.write(() => {}).catch(() => this.look());
		});
	}

	#stopRenewing(): void {
		this.#cancelRenewal?.();
		this.#cancelRenewal = undefined;
	}

	#stumble(error: unknown): void {
		this.#isStale = true;
		if (this.#isClosed || Object(error).code === "claim_lost") return;
		const message = messageOf(error);
		if (message !== this.#lastError) this.#parts.log(`Controllers are held up: ${message}`);
		this.#lastError = message;
		this.#cancelRetry ??= this.#parts.shelf.clock.after(RETRY_MS, () => {
			this.#cancelRetry = undefined;
			void this.look();
		});
	}
}
