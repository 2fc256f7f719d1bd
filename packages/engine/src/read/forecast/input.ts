import type { Outline } from "../../model/outline.ts";
import type { Task } from "../../model/task.ts";

export type ForecastTask = Pick<
	Task,
	"group" | "status" | "structural" | "reused" | "model" | "startedAt" | "finishedAt" | "usage"
>;

/** Earlier runs of the same workflow, without dry runs. */
export interface History {
	/** Tasks that really ran, and completed. */
	tasks: readonly {
		run: number;
		group: string;
		model?: string | null;
		durationMs: number;
		costUsd: number;
	}[];
	/** For each run that completed, how many tasks each group had. */
	sizes: readonly ReadonlyMap<string, number>[];
}

export interface ForecastInput {
	outline: Outline;
	/** In order of creation. */
	tasks: readonly ForecastTask[];
	history: History;
	now: number;
	/** By the whole run, nested runs included. */
	spentUsd: number;
}
