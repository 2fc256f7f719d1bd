/** What one run may publish. */
export const UPDATE_LIMITS = {
	/** UTF-8 bytes of one update's `data`, encoded as JSON. */
	maxDataBytes: 65_536,
	/** Distinct `(type, key)` pairs. */
	maxKeys: 1024,
	ratePerSecond: 20,
	burst: 100,
} as const;
