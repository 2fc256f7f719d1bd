import {
	type ResourceHostRow,
	type ResourceTables,
	StoreError,
	stateOf,
} from "@piw/store-sqlite/internal";
import type { Shelf } from "../store/resources.ts";

export const LEASE_MS = 30_000;

export function claimLost(): StoreError {
	return new StoreError("claim_lost", "Another process has taken over the controllers.");
}

/**
 * One process's place among the hosts of a project. The owner is the one whose row has a lease. It
 * renews that only while it works, so an idle owner writes nothing. Its row's id is its fence: a
 * takeover deletes the row, and ids are never used again.
 */
export class HostClaim {
	readonly process: string;
	readonly #shelf: Shelf;
	#id = 0;

	constructor(shelf: Shelf, process: string) {
		this.#shelf = shelf;
		this.process = process;
	}

	get #own(): ResourceHostRow | undefined {
		return this.#shelf.store.controllers.hosts.get({ id: this.#id });
	}

	get hasJoined(): boolean {
		return this.#own !== undefined;
	}

	get isOwner(): boolean {
		return (this.#own?.leaseUntil ?? null) !== null;
	}

	/** The owner, unless it is this host or is known to be dead. */
	get rival(): ResourceHostRow | undefined {
		const { store, scope } = this.#shelf;
		return store.controllers.hosts
			.all({ scope }, "AND lease_until IS NOT NULL")
			.find(({ id, process }) => id !== this.#id && stateOf(process) !== "dead");
	}

	/** Stands by. */
	async join(): Promise<void> {
		const { store, scope } = this.#shelf;
		this.#id = await store.transact(({ hosts }) =>
			hosts.insert({ scope, process: this.process, leaseUntil: null }),
		);
	}

	/** Takes over, unless the owner has changed or shown life since it was seen as `seen`. */
	take(seen: ResourceHostRow | undefined): Promise<void> {
		const { store, scope } = this.#shelf;
		return store.transact(({ hosts }) => {
			const { rival } = this;
			if (!this.hasJoined || rival?.id !== seen?.id || rival?.leaseUntil !== seen?.leaseUntil)
				return;
			for (const { id, process, leaseUntil } of hosts.all({ scope })) {
				// One that lives where it cannot be seen joins again by itself.
				const mayStay = leaseUntil === null && stateOf(process) === "alive";
				if (id !== this.#id && !mayStay) hosts.delete({ id });
			}
			this.#renew();
		});
	}

	/** Commits only while this host is the owner, and renews its lease. */
	write<T>(work: (tables: ResourceTables) => T): Promise<T> {
		return this.#shelf.store.transact((tables) => {
			if (!this.isOwner) throw claimLost();
			this.#renew();
			return work(tables);
		});
	}

	leave(): Promise<void> {
		return this.#shelf.store.transact(({ hosts }) => hosts.delete({ id: this.#id }));
	}

	#renew(): void {
		const { store, clock } = this.#shelf;
		const leaseUntil = Math.floor(clock.now()) + LEASE_MS;
		store.controllers.hosts.update({ id: this.#id }, { leaseUntil });
	}
}
