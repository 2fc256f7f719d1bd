import type { ProgressData, WorkflowUpdateRecord } from "@piw/updates-core";
import type { RunSource } from "../source.ts";

export interface Sample {
	at: string;
	data: ProgressData;
}

/** A track's latest samples, oldest first. Progress data was validated when it was stored. */
export function trackHistory(
	source: Pick<RunSource, "updateHistory">,
	runId: string,
	key: string,
	limit: number,
): Sample[] {
	return source
		.updateHistory(runId, "progress", key, limit)
		.map(({ at, data }: WorkflowUpdateRecord) => ({ at, data: data as unknown as ProgressData }));
}

/** Work per millisecond between samples. A count that went back, or changed unit, gives no rate. */
export function rates(samples: readonly Sample[]): number[] {
	return samples.flatMap(({ at, data }, index) => {
		const before = samples[index - 1];
		if (!before || before.data.unit !== data.unit) return [];
		const gained = (data.completed ?? NaN) - (before.data.completed ?? NaN);
		const ms = Date.parse(at) - Date.parse(before.at);
		return gained >= 0 && ms > 0 ? gained / ms : [];
	});
}
