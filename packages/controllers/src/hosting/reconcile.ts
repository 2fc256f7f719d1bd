import { messageOf } from "@piw/engine/internal";
import type { ResourceRow } from "@piw/store-sqlite/internal";
import type { LoadedController, Port } from "../model/context.ts";
import type { ReconcileResult, Resource } from "../model/define.ts";
import { checkResult, patched } from "../model/status.ts";
import { clipped } from "../model/values.ts";
import { beginEffect, endEffect } from "../store/effects.ts";
import { addEvent, type Shelf, toResource } from "../store/resources.ts";
import { type ChildRuns, nameOf } from "./child-runs.ts";
import type { HostClaim } from "./claim.ts";

const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 300_000;
/** Keeps a controller that always requeues from taking a whole core. */
const SHORTEST_REQUEUE_MS = 50;
const LATEST_TIME_MS = 8.64e15;

export interface PassParts {
	shelf: Shelf;
	claim: HostClaim;
	children: ChildRuns;
	/** Gives a resource's controller as it is now. It rejects if that may not run. */
	load(resource: ResourceRow): Promise<LoadedController>;
	log(text: string): void;
}

interface Returned {
	result: ReconcileResult;
	status: Resource["status"];
	/** When a run that was held back may start. */
	heldUntil: number;
}

function retryDelayMs(failures: number): number {
	const full = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
	return full * (0.75 + Math.random() / 4);
}

async function call(parts: PassParts, row: ResourceRow, stop: AbortSignal): Promise<Returned> {
	const { shelf, claim, children } = parts;
	const { uid } = row;
	const controller = await parts.load(row);
	const late = new AbortController();
	const signal = AbortSignal.any([stop, late.signal]);
	let isOver = false;
	let heldUntil = Number.POSITIVE_INFINITY;
	const pass = {
		check(): void {
			signal.throwIfAborted();
			if (isOver) throw new Error("This reconcile is over. Await each call of ctx.");
		},
		holdUntil(timeMs: number): void {
			heldUntil = timeMs;
		},
	};
	const port: Port = {
		ensureRun: (request) => children.ensure(row, request, pass),
		async publishUpdate(key, update) {
			pass.check();
			return children.publishUpdate(uid, key, update);
		},
		beginEffect: (intent) =>
			claim.write(({ resources }) => {
				pass.check();
				if (!resources.get({ uid })) throw new Error(`${nameOf(row)} has been deleted.`);
				return beginEffect(shelf, uid, intent);
			}),
		// What has happened in the world is worth storing, whoever the owner is by now.
		endEffect: (record) => shelf.store.transact(() => endEffect(shelf, uid, record)),
	};
	const { timeoutMs } = controller;
	const cancel = shelf.clock.after(timeoutMs, () =>
		late.abort(new Error(`reconcile did not return within its timeoutMs of ${timeoutMs}.`)),
	);
	try {
		pass.check();
		const returned = await controller.reconcile(toResource(row), port, signal).finally(pass.check);
		const result = checkResult(returned);
		const status = patched(toResource(row), result.patch ?? {}, shelf.clock.now());
		return { result, status, heldUntil };
	} finally {
		isOver = true;
		cancel();
	}
}

function afterReturn(shelf: Shelf, row: ResourceRow, returned: Returned): Partial<ResourceRow> {
	const { result, status, heldUntil } = returned;
	const before = toResource(row).status.conditions;
	for (const { type, status: value, reason, message } of status.conditions) {
		const earlier = before.find((condition) => condition.type === type);
		if (earlier?.status === value && earlier.reason === reason) continue;
		addEvent(
			shelf,
			row.uid,
			"condition",
			`${type}=${value} ${reason}${message ? `: ${message}` : ""}`,
		);
	}
	const waitMs = Math.max(result.afterMs ?? 0, SHORTEST_REQUEUE_MS);
	const askedAt = Math.min(shelf.clock.now() + waitMs, LATEST_TIME_MS);
	const dueAt = result.kind === "settled" ? heldUntil : Math.min(askedAt, heldUntil);
	const finalizers = result.patch?.finalizers;
	return {
		version: row.version + 1,
		status: JSON.stringify(status),
		...(finalizers && { finalizers: JSON.stringify([...new Set(finalizers)]) }),
		dueAt: Number.isFinite(dueAt) ? Math.ceil(dueAt) : null,
		failures: 0,
		error: null,
	};
}

function afterThrow(shelf: Shelf, row: ResourceRow, error: string): Partial<ResourceRow> {
	if (error !== row.error) addEvent(shelf, row.uid, "reconcile_failed", error);
	const failures = row.failures + 1;
	return { failures, error, dueAt: Math.ceil(shelf.clock.now() + retryDelayMs(failures)) };
}

/**
 * One reconcile, between two commits. The resource stays due until the second, so whoever comes
 * after a crash does it again. It rejects only if the store or the claim failed.
 */
export async function reconcile(parts: PassParts, uid: string, stop: AbortSignal): Promise<void> {
	const { shelf, claim, log } = parts;
	const begun = await claim.write(({ resources }) => {
		resources.update({ uid }, { isWoken: 0, reconciler: claim.process });
		return resources.get({ uid });
	});
	if (!begun) return;
	const outcome = await call(parts, begun, stop).catch((error) => clipped(messageOf(error)));
	const hasThrown = typeof outcome === "string";
	await shelf.store.transact((tables) => {
		const row = tables.resources.get({ uid, reconciler: claim.process });
		tables.resources.update({ uid, reconciler: claim.process }, { reconciler: null });
		if (!row || !claim.isOwner || (hasThrown && stop.aborted)) return;
		const changes = hasThrown ? afterThrow(shelf, row, outcome) : afterReturn(shelf, row, outcome);
		const isFinalized = begun.deletedAt !== null && (changes.finalizers ?? row.finalizers) === "[]";
		if (isFinalized) return tables.remove(uid);
		tables.resources.update({ uid }, changes);
		if (row.isWoken) tables.wake(uid, Math.floor(shelf.clock.now()));
	});
	if (hasThrown && !stop.aborted && outcome !== begun.error) log(`${nameOf(begun)}: ${outcome}`);
}
