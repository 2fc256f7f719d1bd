import type { Outline } from "../kernel/outline.ts";
import type { ForecastTask } from "./input.ts";

/** A task as a preview of a resume or a rerun lists it. */
export interface PlannedWork {
	group: string;
	/** Anything but `reuse` is forecast as if it runs. */
	action: "reuse" | "run" | "unknown";
	/** Stands for a fan-out, a loop or a controller that may get more tasks. */
	unexpanded?: boolean;
}

/** The tasks of a run that is about to do this work. Only groups marked `unexpanded` may grow. */
export function plannedTasks(outline: Outline, work: readonly PlannedWork[]): ForecastTask[] {
	const usage = { tokens: 0, costUsd: 0 };
	const real = work.filter((task) => !task.unexpanded);
	const listed = new Set(real.map((task) => task.group));
	const open = new Set(work.flatMap((task) => (task.unexpanded ? task.group : [])));
	const closed = outline.groups.filter(
		({ id, kind }) => !open.has(id) || (kind === "foreach" && listed.has(id)),
	);
	return [
		...closed.map(
			({ id }): ForecastTask => ({ group: id, status: "completed", structural: true, usage }),
		),
		...real.map(
			({ group, action }): ForecastTask => ({
				group,
				status: action === "reuse" ? "completed" : "pending",
				usage,
			}),
		),
	];
}
