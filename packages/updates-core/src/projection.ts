import type { WorkflowUpdateRecord } from "./envelope.ts";
import { WorkflowUpdateError } from "./errors.ts";
import { UPDATE_LIMITS } from "./limits.ts";

/** The latest record of each `(type, key)` pair in one run. */
export type UpdateProjection = {
	/**
	 * Replaces the pair's record, unless that has a higher `seq`. A pair beyond the limit throws
	 * `too_many_keys` and changes nothing.
	 */
	apply(record: WorkflowUpdateRecord): void;
	get(type: string, key: string): WorkflowUpdateRecord | undefined;
	/** In order of `seq`. */
	records(): WorkflowUpdateRecord[];
};

export function createUpdateProjection(
	records: Iterable<WorkflowUpdateRecord> = [],
): UpdateProjection {
	const latest = new Map<string, WorkflowUpdateRecord>();

	function apply(record: WorkflowUpdateRecord): void {
		const pair = pairOf(record.type, record.key);
		const current = latest.get(pair);
		if (!current && latest.size >= UPDATE_LIMITS.maxKeys) {
			throw new WorkflowUpdateError(
				"too_many_keys",
				`update.key would exceed the limit of ${UPDATE_LIMITS.maxKeys} (type, key) pairs in a run: reuse a key`,
			);
		}
		if (!current || record.seq >= current.seq) latest.set(pair, record);
	}

	for (const record of records) apply(record);
	return {
		apply,
		get: (type, key) => latest.get(pairOf(type, key)),
		records: () => [...latest.values()].sort((a, b) => a.seq - b.seq),
	};
}

/** Neither part may contain a space. */
function pairOf(type: string, key: string): string {
	return `${type} ${key}`;
}
