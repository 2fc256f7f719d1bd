import type { ResourceEffectRow } from "@piw/store-sqlite/internal";
import type { Intent } from "../model/context.ts";
import type { EffectRecord } from "../model/define.ts";
import { clipped, keyReused } from "../model/values.ts";
import { addEvent, type Shelf } from "./resources.ts";

// Both writes belong inside a transaction.

export function toEffectRecord({
	key,
	state,
	externalRef,
	error,
}: ResourceEffectRow): EffectRecord {
	return {
		key,
		state: state as EffectRecord["state"],
		...(externalRef !== null && { externalRef }),
		...(error !== null && { error }),
	};
}

/** A new intent is stored as indeterminate, which is all that a crash would leave known of it. */
export function beginEffect({ store }: Shelf, uid: string, intent: Intent): EffectRecord | null {
	const { effects } = store.controllers;
	const { key, kind, fingerprint } = intent;
	const row = effects.get({ uid, key });
	if (!row) {
		const unknown = { state: "indeterminate", externalRef: null, error: null };
		effects.insert({ uid, key, kind, fingerprint, ...unknown });
		return null;
	}
	if (row.kind === kind && row.fingerprint === fingerprint) return toEffectRecord(row);
	throw keyReused("effect key", key, "request");
}

export function endEffect(shelf: Shelf, uid: string, record: EffectRecord): void {
	const { effects } = shelf.store.controllers;
	const { key, state, externalRef = null } = record;
	const open = { uid, key, state: "indeterminate" };
	if (!effects.get(open)) return;
	const error = record.error === undefined ? null : clipped(record.error);
	effects.update(open, { state, externalRef, error });
	addEvent(shelf, uid, `effect_${state}`, error ? `${key}: ${error}` : key);
}
