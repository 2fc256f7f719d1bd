import { PROGRESS_SCHEMA, UPDATE_LIMITS } from "@piw/updates-core";

/** The shortest gap between updates that the rate limit allows for ever. */
export const UPDATE_GAP_MS = 1000 / UPDATE_LIMITS.ratePerSecond;

export interface UpdateOptions {
	size: number;
	/** How many tracks the updates go round. */
	keys: number;
}

export function nthUpdate(index: number, { size, keys }: UpdateOptions) {
	const counts = { completed: index, total: size, unit: "rows" };
	const data = { schema: PROGRESS_SCHEMA, status: "running", ...counts } as const;
	return { type: "progress", key: `track-${index % keys}`, data };
}
