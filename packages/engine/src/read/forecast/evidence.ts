import type { OutlineGroup } from "../../model/outline.ts";
import { hasEnded } from "../../model/task.ts";
import { mean, type Timings } from "./fit.ts";
import type { ForecastInput } from "./input.ts";

interface Sample {
	/** Absent for a task of this run. */
	run?: number;
	durationMs: number;
	costUsd: number;
}

/** How one group stands in this run, and what earlier runs add. */
export interface GroupState {
	group: OutlineGroup;
	model?: string;
	/** Its tasks so far, in any state. */
	size: number;
	waiting: number;
	running: { ageMs: number; costUsd: number }[];
	finished: Sample[];
	earlier: Sample[];
	/** Its bookkeeping tasks have all ended, so it gets no more work. */
	closed?: boolean;
}

const AGENT_KINDS = new Set(["agent", "single", "foreach", "reduce", "dynamic"]);
/** Local calculation, which takes next to no time beside the work that needs a forecast. */
const QUICK_KINDS = new Set(["compute", "notify", "checkpoint", "include", "exit", "support"]);
/** History counts for at most this many of the run's own tasks when averaging cost. */
const EARLIER_COST_WEIGHT = 5;

export function groupStates({
	outline,
	tasks,
	history,
	now,
}: ForecastInput): Map<string, GroupState> {
	const states = new Map<string, GroupState>();
	const open = (group: OutlineGroup): GroupState => {
		const state = {
			group,
			model: group.model,
			size: 0,
			waiting: 0,
			running: [],
			finished: [],
			earlier: [],
		};
		states.set(group.id, state);
		return state;
	};
	for (const group of outline.groups) open(group);
	for (const task of tasks) {
		if (task.status === "superseded") continue;
		const state = states.get(task.group) ?? open({ id: task.group, kind: "task" });
		if (task.structural) {
			state.closed = state.closed !== false && hasEnded(task.status);
			continue;
		}
		const { status, startedAt, finishedAt, usage } = task;
		state.size++;
		state.model = task.model ?? state.model;
		if (status === "running") {
			state.running.push({ ageMs: Math.max(0, now - (startedAt ?? now)), costUsd: usage.costUsd });
		} else if (!hasEnded(status)) {
			state.waiting++;
		} else if (
			status === "completed" &&
			!task.reused &&
			startedAt !== undefined &&
			finishedAt !== undefined
		) {
			state.finished.push({
				durationMs: Math.max(0, finishedAt - startedAt),
				costUsd: usage.costUsd,
			});
		}
	}
	for (const task of history.tasks) {
		const state = states.get(task.group);
		if (state && (!task.model || !state.model || task.model === state.model))
			state.earlier.push(task);
	}
	return states;
}

export interface Evidence {
	/** Absent for work that is taken to be instant. */
	timings?: Timings;
	costUsd: number;
}

/** A group with no samples borrows from others on its model. Undefined when there are none. */
export function evidenceFor(state: GroupState, all: Iterable<GroupState>): Evidence | undefined {
	const { group, model, finished, running } = state;
	const borrowed = finished.length + state.earlier.length === 0;
	if (borrowed && QUICK_KINDS.has(group.kind) && running.every(({ ageMs }) => ageMs < 1000))
		return { costUsd: 0 };
	const usesModel = (each: GroupState): boolean =>
		each.model !== undefined || AGENT_KINDS.has(each.group.kind);
	const earlier = borrowed
		? [...all]
				.filter((other) => usesModel(state) && usesModel(other) && other.model === model)
				.flatMap((other) => other.finished.concat(other.earlier))
		: state.earlier;
	if (finished.length + earlier.length === 0) return undefined;

	const weight = Math.min(earlier.length, EARLIER_COST_WEIGHT);
	const cost = (samples: Sample[]): number => mean(samples.map((sample) => sample.costUsd));
	return {
		timings: {
			finished: finished.map((sample) => sample.durationMs),
			ages: running.map((task) => task.ageMs),
			earlier: [...Map.groupBy(earlier, (sample) => sample.run).values()].map((run) =>
				run.map((sample) => sample.durationMs),
			),
			borrowed,
		},
		costUsd:
			(cost(finished) * finished.length + cost(earlier) * weight) / (finished.length + weight),
	};
}
