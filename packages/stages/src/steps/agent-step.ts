import { isJsonObject, type JsonValue } from "@piw/engine";
import {
	NOTICE,
	type Particulars,
	prepareAgent,
	prepareBriefing,
	type TaskHost,
} from "@piw/tasks/internal";
import { type AgentWork, type CompiledWorkflow, testsOf, withSteps } from "../compile/compiled.ts";
import { inputKeysIn } from "../spec/input-tokens.ts";
import type { StageRun, Step } from "./stage-run.ts";
import { dataOf } from "./task-state.ts";

export type AgentHost = TaskHost &
	Pick<StageRun, "workflow" | "request" | "input" | "sources" | "models" | "web">;

/** Without a schema, nothing else would tell an agent which parts of its control others depend on. */
function expectations(workflow: CompiledWorkflow, stageId: string): string[] {
	// A condition on a fan-out or a controller reads its summary, not an agent's control.
	const stages = workflow.stages.flatMap(withSteps);
	const kind = stages.find(({ id }) => id === stageId)?.kind;
	const isTested = kind === "single" || kind === "reduce";
	const needs = stages.flatMap((stage) => {
		const reads = "inputs" in stage ? stage.inputs.requiredReads : [];
		const read = reads.filter(
			({ source, artifact }) => source === stageId && artifact === "control",
		);
		const tested = testsOf(stage).filter(
			(leaf) => isTested && leaf.stage === stageId && leaf.exists === undefined,
		);
		const paths = [...read, ...tested].flatMap(({ path = "$" }) => (path === "$" ? [] : path));
		const fansOut = stage.kind === "foreach" && stage.items.source === stageId;
		return fansOut ? [`an array at ${stage.items.path}`, ...paths] : paths;
	});
	return [...new Set(needs)];
}

/** What later stages look for in a stage's control, with a value that would serve each. */
function demandsOn(
	workflow: CompiledWorkflow,
	stageId: string,
	seed: string,
): [string, JsonValue][] {
	return workflow.stages.flatMap(withSteps).flatMap((stage) => {
		const demands: [string, JsonValue][] = [];
		if (stage.kind === "foreach" && stage.items.source === stageId) {
			demands.push([stage.items.path, [1, 2].map((n) => ({ id: `item-${seed}-${n}` }))]);
		}
		for (const leaf of testsOf(stage)) {
			if (leaf.stage !== stageId || leaf.exists === false) continue;
			const list =
				leaf.lengthEquals === undefined
					? NOTICE
					: Array(Math.min(leaf.lengthEquals, 1000)).fill(NOTICE);
			demands.push([leaf.path, leaf.equals === undefined ? list : leaf.equals]);
		}
		if (!("inputs" in stage) || !stage.sources.includes(stageId)) return demands;
		const read = stage.inputs.requiredReads.flatMap(({ source, artifact, path }) =>
			source === stageId && artifact === "control" && path ? path : [],
		);
		const { include = [], text = [] } = stage.inputs.projection ?? {};
		for (const path of [...read, ...include, ...text]) demands.push([path, "sample"]);
		return demands;
	});
}

/** A key that only commands use is left out, so that correcting it repeats no agent's work. */
function shownInput(
	{ workflow, input }: Pick<AgentHost, "workflow" | "input">,
	{ inputKeys, prompt }: AgentWork,
): JsonValue | undefined {
	if (!isJsonObject(input)) return input;
	const forCommands = workflow.stages
		.flatMap(withSteps)
		.flatMap((stage) => (stage.kind === "shell" ? inputKeysIn(stage.shell.command) : []));
	const isShown = ([key]: [string, unknown]): boolean =>
		inputKeys ? inputKeys.includes(key) : !forCommands.includes(key) || prompt.includes(key);
	return Object.fromEntries(Object.entries(input).filter(isShown));
}

/** Sets up an agent's tasks. Rejects if its model or one of its tools does not exist. */
export async function prepareAgentStep(
	run: AgentHost,
	stageId: string,
	work: AgentWork,
): Promise<Step> {
	const { workflow, request } = run;
	const agent = await prepareAgent(run, work.agent);
	if (agent.definition.model) run.models.set(stageId, agent.definition.model);
	const briefing = prepareBriefing(run.context, {
		...work,
		group: stageId,
		task: work.showsTask ? request.task : undefined,
		input: shownInput(run, work),
		roles: work.agent.roles.flatMap(
			(name) => workflow.roles.find((role) => role.name === name) ?? [],
		),
		expected: expectations(workflow, stageId),
	});
	return {
		definition: agent.definition,
		identity: agent.identity(briefing.hash + (work.diff ? "+diff" : "")),
		async run(task, attempt, { note, check, fixture, ...where }) {
			const { fixtures = {} } = request;
			const sample = () => ({
				fixture: [fixtures[task.key], fixture, fixtures[task.group]].find(isJsonObject),
				demands: (seed: string) => demandsOn(workflow, task.group, seed),
			});
			const given = {
				sources: run.sources.for(task),
				item: dataOf(task).item,
				note,
				check,
				pages: run.web?.sources as Particulars["pages"],
				sample,
			};
			const [sections, changes] = await agent.run(
				task,
				attempt,
				{ ...where, diff: work.diff },
				(place) => briefing.brief(task, attempt, place, given),
			);
			return { ...sections, ...changes };
		},
	};
}
