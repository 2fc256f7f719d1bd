import { randomUUID } from "node:crypto";
import { type Clock, WorkflowError } from "@piw/engine/internal";
import type { ResourceRow, ResourceTables, Store } from "@piw/store-sqlite/internal";
import type { Terms } from "../model/day-budget.ts";
import type { Resource } from "../model/define.ts";
import { check, clipped, fingerprintOf, name, storable } from "../model/values.ts";

// What a person can do to a resource, from any process. None of it needs the host's claim.

/** One project's resources. */
export interface Shelf {
	store: Store;
	scope: string;
	clock: Clock;
}

interface Application {
	controller: string;
	key: string;
	spec: unknown;
	terms: Terms;
	/** Used only if the resource is new. */
	controllerStatus: unknown;
}

export function toResource(row: ResourceRow): Resource {
	const { uid, controller, key, generation, deletedAt } = row;
	return {
		metadata: {
			uid,
			controller,
			key,
			resourceVersion: row.version,
			generation,
			finalizers: JSON.parse(row.finalizers),
			...(deletedAt !== null && { deletionTimestamp: new Date(deletedAt).toISOString() }),
		},
		spec: JSON.parse(row.spec),
		status: JSON.parse(row.status),
	};
}

export function addEvent({ store, clock }: Shelf, uid: string, type: string, text: string): void {
	store.controllers.addEvent({ uid, at: Math.floor(clock.now()), type, message: clipped(text) });
}

/** Also forgets what has gone wrong, since a person may have put it right. */
function retry({ clock }: Shelf, tables: ResourceTables, uid: string): void {
	tables.resources.update({ uid }, { failures: 0 });
	tables.runs.update({ uid }, { refusal: null });
	tables.wake(uid, Math.floor(clock.now()));
}

/** Creates the resource or replaces its spec, and queues it. Gives its `uid`. */
export async function applyResource(shelf: Shelf, given: Application): Promise<string> {
	const { store, scope } = shelf;
	const { controller, key, controllerStatus } = given;
	check(name(), key, "The key");
	const spec = storable(given.spec, "The spec");
	storable(controllerStatus, "controllerStatus");
	return store.transact((tables) => {
		const row = tables.resources.get({ scope, controller, key });
		if (row?.deletedAt) {
			throw new WorkflowError(
				"wrong_status",
				`${controller} ${key} is being deleted. Apply it again once it has gone.`,
			);
		}
		const uid = row?.uid ?? randomUUID();
		const terms = JSON.stringify(given.terms);
		const isSame = row && fingerprintOf(JSON.parse(row.spec)) === fingerprintOf(given.spec);
		const generation = (row?.generation ?? 0) + (isSame ? 0 : 1);
		const written = { spec, terms, generation, version: (row?.version ?? 0) + 1 };
		if (row) tables.resources.update({ uid }, written);
		else {
			tables.resources.insert({
				...written,
				...{ uid, scope, controller, key, finalizers: "[]", isWoken: 0, failures: 0 },
				...{ deletedAt: null, dueAt: null, reconciler: null, error: null },
				status: JSON.stringify({ observedGeneration: 0, conditions: [], controllerStatus }),
			});
		}
		addEvent(shelf, uid, "applied", `Generation ${generation}`);
		retry(shelf, tables, uid);
		return uid;
	});
}

/** Queues a resource, with these changes to its terms. */
export function wakeResource(shelf: Shelf, uid: string, changes: object = {}): Promise<void> {
	return shelf.store.transact((tables) => {
		const row = tables.resources.get({ uid });
		if (!row) return;
		const terms = JSON.stringify({ ...JSON.parse(row.terms), ...changes });
		tables.resources.update({ uid }, { terms });
		retry(shelf, tables, uid);
	});
}

/** Gives whether it has gone. One with finalizers or effects is left to its controller. */
export function deleteResource(shelf: Shelf, uid: string, force = false): Promise<boolean> {
	return shelf.store.transact((tables) => {
		const row = tables.resources.get({ uid });
		// A reconcile that has begun an effect may be about to add a finalizer for it.
		if (!row || force || (row.finalizers === "[]" && !tables.effects.get({ uid }))) {
			tables.remove(uid);
			return true;
		}
		if (row.deletedAt === null) {
			const deletedAt = Math.floor(shelf.clock.now());
			tables.resources.update({ uid }, { deletedAt, version: row.version + 1 });
			addEvent(shelf, uid, "deleting", "");
		}
		retry(shelf, tables, uid);
		return false;
	});
}
