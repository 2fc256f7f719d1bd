import type { Store } from "@piw/store-sqlite";
import type { Clock } from "../clock.ts";
import type { RunReader } from "../view/reader.ts";
import type { TraceEvent } from "../view/run-view.ts";
import type { OwnedRuns } from "./owned-runs.ts";

export interface Ids {
	runId(nowMs: number): string;
	attemptId(): string;
}

export const randomIds: Ids = {
	runId: (nowMs) => `workflow_${Math.floor(nowMs).toString(36)}_${crypto.randomUUID().slice(0, 6)}`,
	attemptId: () => crypto.randomUUID(),
};

/** What all the runs of one engine share. */
export interface Services {
	store: Store;
	clock: Clock;
	ids: Ids;
	owned: OwnedRuns;
	listeners: Set<(event: TraceEvent) => void>;
	runs: RunReader;
}
