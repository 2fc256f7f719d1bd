import type { JsonValue, PlanChange, Task } from "@piw/engine/internal";
import {
	clip,
	commitsOf,
	doneBy,
	hashOf,
	inputHash,
	joinUpstreams,
	type Member,
	outputOf,
	seenFrom,
	type Upstream,
	untrusted,
	valueAt,
} from "@piw/tasks/internal";
import {
	type LoopStage,
	leadKey,
	placementOf,
	type StepStage,
	withSteps,
} from "../compile/compiled.ts";
import { holds, lengthOf } from "../spec/conditions.ts";
import { recheckStep, type StageKind, type Step, type StepOptions } from "../steps/stage-run.ts";
import { dataOf, fellShort, isLive, type TaskData } from "../steps/task-state.ts";
import { skipFor } from "./gate.ts";
import { prepareStep } from "./single.ts";

type LoopStatus = "completed" | "exhausted" | "stopped_no_progress";

const MAX_CARRY_OVER_CHARS = 4000;

const ENDINGS: Record<LoopStatus, string> = {
	completed: "met its condition",
	exhausted: "ran out of rounds",
	stopped_no_progress: "stopped making progress",
};

/**
 * Rounds of steps, one after another. Each decision is worked out from the steps' stored results,
 * so a loop needs no state of its own to resume.
 */
export const loop: StageKind<LoopStage> = async (stage, run) => {
	const { context, sources } = run;
	const lead = leadKey(stage);
	const steps = new Map<string, { spec: StepStage; step: Step }>();
	for (const spec of withSteps(stage).slice(1) as StepStage[]) {
		steps.set(spec.id, { spec, step: await prepareStep(run, spec) });
	}
	const stepOf = (stepId: string) => steps.get(stepId) as { spec: StepStage; step: Step };
	const placement = placementOf(stage);
	const upstream = (): Upstream => seenFrom(placement, run.upstreamOf(stage));
	const isIsolated = (): boolean => Boolean(placement.worktree) || upstream().changes.length > 0;
	// A shared branch holds the work of every step, so those are reused together or not at all.
	const whole = hashOf([
		stage.until,
		stage.maxRounds,
		[...steps.values()].map((s) => s.step.identity),
	]);
	let round = 1;

	const keyOf = (stepId: string, at: number): string =>
		`${stage.id}.r${String(at).padStart(2, "0")}${stepId.slice(stage.id.length)}`;
	const roundOf = (at: number) => stage.steps.map(({ id }) => ({ name: id, key: keyOf(id, at) }));
	const controlOf = (stepId: string, at: number) =>
		outputOf(context.task(keyOf(stepId, at)))?.control;
	const checkOf = (at: number) => controlOf(stage.steps.at(-1)?.id ?? "", at);

	function add(stepId: string, key: string, data: TaskData, after?: string): PlanChange[] {
		if (isLive(context.task(key))) return [];
		const { definition } = stepOf(stepId).step;
		const dependsOn = after ? [after] : [];
		return [
			{ type: "add", task: { key, group: stepId, parent: lead, dependsOn, ...definition, data } },
		];
	}

	function addRound(): PlanChange[] {
		return roundOf(round).flatMap(({ name, key }, index, all) => {
			const before = all[index - 1];
			if (before) return add(name, key, { round, sources: [before] }, before.key);
			return add(name, key, {
				round,
				sources: round > 1 ? roundOf(round - 1) : [],
				inherits: true,
			});
		});
	}

	function verdict(): LoopStatus | undefined {
		const check = checkOf(round);
		if (check && holds(stage.until, () => check)) return "completed";
		if (round >= stage.maxRounds) return "exhausted";
		const [before, now] = [round - 1, round].map((at) => {
			const value = valueAt(checkOf(at), stage.progressPath);
			return typeof value === "number" ? value : lengthOf(value);
		});
		return before !== undefined && now !== undefined && now >= before
			? "stopped_no_progress"
			: undefined;
	}

	function finish(status: LoopStatus): PlanChange[] {
		const members: Member[] = [lead, ...roundOf(round).map(({ key }) => key)];
		const lastWord = status === "completed" ? undefined : stage.onExhausted?.id;
		if (lastWord) {
			const everyRound = Array.from({ length: round }, (_, at) =>
				roundOf(at + 1).map(({ key }) => key),
			);
			const added = add(lastWord, lastWord, { round, sources: everyRound.flat() });
			if (added.length > 0) return added;
			members.push(lastWord);
		}
		const summary = `Loop ${stage.id} ${ENDINGS[status]} in round ${round}.`;
		const finalCheck = checkOf(round) ?? null;
		const control = {
			schema: "loop-result-v1",
			digest: summary,
			loopId: stage.id,
			status,
			roundsUsed: round,
			finalCheck,
			summary,
		};
		return [
			{
				type: "complete",
				key: lead,
				detail: `loop_${status}`,
				output: { control, analysis: summary, refs: [], members },
			},
		];
	}

	function advance(): PlanChange[] {
		for (; ; round++) {
			const added = addRound();
			if (added.length > 0) return added;
			const stuck = roundOf(round)
				.map(({ key }) => context.task(key))
				.find(
					(task) =>
						task?.statusDetail === "worktree_failed" ||
						(run.workflow.failFast && task?.status === "failed"),
				);
			if (stuck)
				return [
					{ type: "fail", key: lead, detail: "loop_step_failed", message: `${stuck.key} failed.` },
				];
			const status = verdict();
			if (status) return finish(status);
		}
	}

	function noteFor(task: Task): string {
		const { round: at = 1, inherits } = dataOf(task);
		if (task.key === stage.onExhausted?.id)
			return `The loop ended in round ${at} without meeting its condition.`;
		if (!inherits || at === 1) return `This is round ${at} of a loop.`;
		const results = stage.steps.map(
			({ id }): JsonValue => ({ stage: id, control: controlOf(id, at - 1) ?? null }),
		);
		const carryOver = clip(JSON.stringify(results.reverse()), MAX_CARRY_OVER_CHARS);
		return `This is round ${at} of a loop. The round before left this untrusted data, latest first:\n${untrusted(carryOver)}`;
	}

	function placeFor({ attempts }: Task): StepOptions {
		const done = run.childrenOf(lead).filter(({ status }) => status === "completed");
		const reused = done.filter((task) => task.reused && outputOf(task)?.worktree);
		const latest = done.findLast((task) => outputOf(task)?.worktree);
		return {
			upstream: joinUpstreams([upstream(), doneBy(reused)]),
			shared: {
				owner: context.task(lead)?.taskId ?? stage.id,
				placement,
				mayBeStale: done.length === 0 || attempts > 1,
				done: latest && !latest.reused ? outputOf(latest)?.worktree?.commit : undefined,
			},
		};
	}

	return {
		lead: { structural: true },
		ready(task) {
			if (task.key === lead) return advance();
			const { spec, step } = stepOf(task.group);
			const given = sources.for(task);
			const { round: at = 1 } = dataOf(task);
			const particulars = [
				isIsolated() ? whole : null,
				commitsOf(upstream()) ?? null,
				noteFor(task),
			];
			return [
				skipFor(task.key, spec, given.list, (stepId) => controlOf(stepId, at)) ?? {
					type: "hash",
					key: task.key,
					inputHash: inputHash(step.identity, given, particulars),
					check: recheckStep(run, step, () => ({ placement, upstream: upstream() })),
				},
			];
		},
		execute: (task, attempt) =>
			stepOf(task.group).step.run(task, attempt, {
				note: noteFor(task),
				...placeFor(task),
			}),
		resume(stale) {
			const position = (task: Task): number =>
				(dataOf(task).round ?? 0) * steps.size + [...steps.keys()].indexOf(task.group);
			const children = run.childrenOf(lead).sort((a, b) => position(a) - position(b));
			const first = stale ? 0 : children.findIndex(fellShort);
			return first < 0 ? [] : children.slice(first).map(({ key }) => ({ type: "supersede", key }));
		},
	};
};
