import {
	checkCommands,
	commitsOf,
	inputHash,
	prepareCommand,
	seenFrom,
	type Upstream,
} from "@piw/tasks/internal";
import { placementOf, type ShellStage, type StepStage } from "../compile/compiled.ts";
import { commandWithInput } from "../spec/input-tokens.ts";
import { type AgentHost, prepareAgentStep } from "../steps/agent-step.ts";
import { prepareCheckpoint } from "../steps/checkpoint-step.ts";
import type { HelperHost } from "../steps/helper-context.ts";
import { prepareHelper } from "../steps/helper-step.ts";
import { recheckStep, type StageKind, type Step } from "../steps/stage-run.ts";

async function prepareShellStep(run: AgentHost, { id, shell }: ShellStage): Promise<Step> {
	await checkCommands(run, shell.writable);
	return prepareCommand(run, { ...shell, command: commandWithInput(id, shell.command, run.input) });
}

export async function prepareStep(run: AgentHost & HelperHost, stage: StepStage): Promise<Step> {
	let step: Step;
	if (stage.kind === "support") step = prepareHelper(run, stage);
	else if (stage.kind === "shell") step = await prepareShellStep(run, stage);
	else if (stage.kind === "checkpoint") step = prepareCheckpoint(run, stage);
	else step = await prepareAgentStep(run, stage.id, stage);
	run.recheck.expect(stage.id, step.identity);
	return step;
}

/** A stage that is one task. */
export const singleTask: StageKind<StepStage> = async (stage, run) => {
	const step = await prepareStep(run, stage);
	const upstream = (): Upstream => seenFrom(placementOf(stage), run.upstreamOf(stage));
	return {
		lead: step.definition,
		ready: (task) => [
			{
				type: "hash",
				key: task.key,
				inputHash: inputHash(step.identity, run.sources.seenBy(task), commitsOf(upstream())),
				check: recheckStep(run, step, () => ({
					placement: placementOf(stage),
					upstream: upstream(),
				})),
			},
		],
		execute: (task, attempt) => step.run(task, attempt, { upstream: upstream() }),
	};
};
