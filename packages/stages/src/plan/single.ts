import { placementOf, type StepStage } from "../compile/compiled.ts";
import { prepareAgent } from "../tasks/agent-step.ts";
import { prepareHelper } from "../tasks/helper-step.ts";
import { inputHash, type Step } from "../tasks/step.ts";
import type { StageKind, StageRun } from "./stage-run.ts";
import { commitsOf, seenFrom, type Upstream, upstreamOf } from "./upstream.ts";

export function prepareStep(run: StageRun, stage: StepStage): Promise<Step> {
	return stage.kind === "support" ? prepareHelper(run, stage) : prepareAgent(run, stage.id, stage);
}

/** A stage that is one task: `single`, `reduce` or a support helper. */
export const singleTask: StageKind<StepStage> = async (stage, run) => {
	const step = await prepareStep(run, stage);
	const upstream = (): Upstream => seenFrom(placementOf(stage), upstreamOf(run, stage));
	return {
		lead: step.definition,
		ready: (task) => [
			{
				type: "hash",
				key: task.key,
				inputHash: inputHash(step, run.sources.seenBy(task), commitsOf(upstream())),
			},
		],
		execute: (task, attempt) => step.run(task, attempt, { upstream: upstream() }),
	};
};
