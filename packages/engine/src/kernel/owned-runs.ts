import type { RunSummary, RunView } from "../model/run-view.ts";
import type { Turn } from "../model/turn.ts";
import type { Run } from "./run.ts";
import type { RunServices } from "./services.ts";

const TICK_MS = 200;

/** What all the runs of one engine share. */
export interface Services extends RunServices {
	owned: OwnedRuns;
	runs: {
		summary(runId: string): RunSummary;
		view(runId: string): RunView;
		turns(runId: string, taskId: string): Turn[];
	};
}

/** The runs that an engine drives. Its one timer exists only while there are any. */
export class OwnedRuns {
	readonly #runs = new Map<string, Run>();
	#timer: NodeJS.Timeout | undefined;

	get(runId: string): Run | undefined {
		return this.#runs.get(runId);
	}

	all(): Run[] {
		return [...this.#runs.values()];
	}

	add(run: Run): void {
		this.#runs.set(run.runId, run);
		run.own(() => this.#delete(run));
		// This is real time under any clock: other processes do not live in a test's virtual time.
		this.#timer ??= setInterval(() => {
			for (const run of this.#runs.values()) run.keepClaim();
		}, TICK_MS);
	}

	#delete(run: Run): void {
		if (this.#runs.get(run.runId) === run) this.#runs.delete(run.runId);
		if (this.#runs.size > 0) return;
		clearInterval(this.#timer);
		this.#timer = undefined;
	}
}
