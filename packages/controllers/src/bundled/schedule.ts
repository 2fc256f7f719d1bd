import { type Clock, WorkflowError } from "@piw/engine/internal";
import {
	type Controller,
	conditionFalse,
	conditionTrue,
	type Resource,
	type StatusPatch,
} from "../model/define.ts";
import type { ResourceView } from "../store/view.ts";
import { nextTick, type Timing } from "./timing.ts";

export const SCHEDULE = "schedule";

export interface ScheduleSpec extends Timing {
	workflow: string;
	task?: string;
	input?: unknown;
}

interface ScheduleStatus {
	/** Every tick up to this time has been run or skipped. */
	doneUntil?: number;
}

type Schedule = Resource<ScheduleSpec, ScheduleStatus>;

export type ScheduleView = ScheduleSpec &
	Pick<ResourceView, "budget" | "dailyBudget" | "error" | "currentRun" | "lastRun"> & {
		name: string;
		/** It lies in the past if it was missed. */
		nextAt?: string;
		/** Why the last tick started no run. */
		skipped?: string;
	};

/** The first tick that is still to be dealt with. */
function dueTick({ metadata, spec, status }: Schedule): number | undefined {
	const isCurrent = status.observedGeneration === metadata.generation;
	return nextTick(spec, isCurrent ? status.controllerStatus.doneUntil : undefined);
}

export function scheduleViewOf(resource: ResourceView): ScheduleView {
	const { metadata, status, budget, dailyBudget, error, currentRun, lastRun } = resource;
	const tick = dueTick(resource as Schedule);
	const skipped = status.conditions.find(({ reason }) => reason === "Skipped")?.message;
	return {
		name: metadata.key,
		...(resource.spec as ScheduleSpec),
		budget,
		dailyBudget,
		...(tick !== undefined && { nextAt: new Date(tick).toISOString() }),
		...(skipped && { skipped }),
		...(error && { error }),
		...(currentRun && { currentRun }),
		...(lastRun && { lastRun }),
	};
}

/** Starts a workflow at each tick. A tick's time is its run's key, so no tick runs twice. */
export function scheduleController(clock: Clock): Controller<ScheduleSpec, ScheduleStatus> {
	return {
		name: SCHEDULE,
		initialStatus(spec) {
			if (nextTick(spec) !== undefined) return {};
			throw new WorkflowError("invalid_input", "--cron names a day that never comes.");
		},
		async reconcile(ctx, resource) {
			const { metadata, spec, status } = resource;
			const isCurrent = status.observedGeneration === metadata.generation;
			const patch: StatusPatch<ScheduleStatus> = isCurrent ? {} : { controllerStatus: {} };
			let tick = dueTick(resource);
			if (tick !== undefined && tick <= clock.now()) {
				const { workflow, task, input } = spec;
				const requestKey = new Date(tick).toISOString();
				const run = await ctx.workflows.ensure({ requestKey, workflow, task, input, alone: true });
				// The tick stays due, and runs once the cause is put right.
				if (run.state === "failed" && !run.runId) throw new Error(run.error);
				const doneUntil = Math.max(tick, clock.now());
				patch.controllerStatus = { doneUntil };
				patch.conditions = [
					run.runId
						? conditionTrue("Ran", "Started", run.runId)
						: conditionFalse("Ran", "Skipped", run.error),
				];
				tick = nextTick(spec, doneUntil);
			}
			return tick === undefined ? ctx.settled(patch) : ctx.requeueAfter(tick - clock.now(), patch);
		},
	};
}
