import {
	hasEnded,
	type Plan,
	type PlanChange,
	type PlanEvent,
	type Task,
} from "@piw/engine/internal";
import type { PartialItems } from "@piw/tasks/internal";
import { leadKey, type Stage } from "../compile/compiled.ts";
import { compileOutline, waitsFor } from "../compile/outline.ts";
import type { StageRun, StageRunner } from "../steps/stage-run.ts";
import { fellShort } from "../steps/task-state.ts";
import { endBlocked, endRun } from "./ending.ts";
import { failFast, skipStage } from "./gate.ts";

/** Why a stage cannot run at all. It is known up front, so the run stops with nothing spent. */
export interface Obstacle {
	type: "block" | "fail";
	detail: string;
	message: string;
}

export interface PreparedStage {
	stage: Stage;
	runner: StageRunner;
	obstacle?: Obstacle;
}

/** Orders the stages of a run. Each has a lead task, and later stages depend on that one alone. */
export function createStagePlan(
	run: Pick<StageRun, "context" | "folder" | "sources" | "workflow" | "models" | "childrenOf">,
	stages: readonly PreparedStage[],
): Plan {
	const { sources } = run;
	const byLead = new Map(stages.map((prepared) => [leadKey(prepared.stage), prepared]));
	const ownerOf = (task: Task) => byLead.get(task.parent ?? task.key) as PreparedStage;
	const dependents = new Map(stages.map(({ stage }) => [stage.id, [] as StageRunner[]]));
	for (const { stage, runner } of stages)
		for (const id of waitsFor(stage)) dependents.get(id)?.push(runner);
	let ending = false;

	function obstacles(skip: (stage: Stage) => boolean): PlanChange[] {
		return stages.flatMap(({ stage, obstacle }) =>
			obstacle && !skip(stage) ? { ...obstacle, key: leadKey(stage) } : [],
		);
	}

	function start(): PlanChange[] {
		const outline = compileOutline(run.workflow);
		for (const group of outline.groups) {
			const model = run.models.get(group.id);
			if (model) group.model = model;
		}
		const leads = stages.map(({ stage, runner }): PlanChange => {
			const dependsOn = waitsFor(stage).map((id) => leadKey(sources.stage(id) as Stage));
			return {
				type: "add",
				task: { key: leadKey(stage), group: stage.id, dependsOn, ...runner.lead },
			};
		});
		return [
			{ type: "outline", outline },
			...leads,
			...obstacles((stage) => stage.when !== undefined),
		];
	}

	// Whatever follows a task that runs again is retried too. Its hash then decides whether it
	// really has to run.
	function resume(): PlanChange[] {
		const unsettled = new Set<string>();
		const changes = stages.flatMap(({ stage, runner }): PlanChange[] => {
			const lead = sources.lead(stage.id) as Task;
			const stale = waitsFor(stage).some((id) => unsettled.has(id));
			const own = runner.resume?.(stale) ?? [];
			const again = lead.status !== "pending" && (stale || own.length > 0 || fellShort(lead));
			if (again || lead.status === "pending") unsettled.add(stage.id);
			return again ? [{ type: "retry", key: lead.key }, ...own] : own;
		});
		return [
			...changes,
			...obstacles((stage) => stage.when !== undefined || !unsettled.has(stage.id)),
		];
	}

	function ready(task: Task): PlanChange[] {
		const { stage, runner, obstacle } = ownerOf(task);
		if (task.parent !== undefined) return runner.ready(task);
		const refusal = skipStage(sources, stage) ?? (obstacle && { ...obstacle, key: task.key });
		return refusal ? [refusal] : runner.ready(task);
	}

	function settled(task: Task): PlanChange[] {
		const { stage, obstacle } = ownerOf(task);
		const isFatal = obstacle?.type === "fail" && task.status === "failed" && !stage.when;
		if (task.status === "blocked" || isFatal) {
			if (ending) return [];
			ending = true;
			return isFatal ? endRun(run) : endBlocked(run, task);
		}
		const cancelled = task.status === "failed" ? failFast(run, stage, task) : [];
		if (cancelled.length > 0 || task.parent !== undefined || !hasEnded(task.status))
			return cancelled;
		return (dependents.get(stage.id) ?? []).flatMap((runner) => runner.upstreamEnded?.() ?? []);
	}

	function signalled({ task, signal }: Extract<PlanEvent, { type: "signal" }>): PlanChange[] {
		const { stage, runner } = ownerOf(task);
		if (runner.signal) return runner.signal(task, signal);
		const consumers = dependents.get(stage.id) ?? [];
		return consumers.flatMap((consumer) => consumer.offer?.(task, signal as PartialItems) ?? []);
	}

	return {
		on(event) {
			switch (event.type) {
				case "start":
					return start();
				case "resume":
					return resume();
				case "ready":
					return ready(event.task);
				case "settled":
					return settled(event.task);
				case "signal":
					return signalled(event);
				case "idle":
					return endRun(run);
				case "timer":
					return [];
			}
		},
		mayReopen: (task) =>
			ownerOf(task).stage.kind === "foreach" &&
			run.context.task(task.parent ?? "")?.status === "pending",
		execute: (task, attempt) => ownerOf(task).runner.execute(task, attempt),
	};
}
