import {
	isJsonObject,
	type JsonValue,
	messageOf,
	type Plan,
	type PlanContext,
	type ProgramSetup,
	WorkflowError,
} from "@piw/engine";
import { blockOf, type CompiledWorkflow, placementOf, type Stage } from "../compile/compiled.ts";
import { NESTED_PREFIX, withoutPrefix } from "../dynamic/nested-specs.ts";
import { readCompiled } from "../folder/snapshot.ts";
import { COMPILED_DOCUMENT } from "../spec/load.ts";
import { STAGE_KINDS } from "./kinds.ts";
import { isLive } from "./result.ts";
import { Sources } from "./sources.ts";
import { createStagePlan, type Obstacle, type PreparedStage } from "./stage-plan.ts";
import type { StageKind, StageRun, StageRunInput } from "./stage-run.ts";

function readRequest({ input }: PlanContext): StageRunInput {
	if (isJsonObject(input) && typeof input.task === "string" && input.task.trim() !== "") {
		return input as StageRunInput;
	}
	throw new WorkflowError("invalid_input", "A stage workflow needs a task: say what it should do.");
}

function mergeInput(
	own: JsonValue | undefined,
	override: JsonValue | undefined,
): JsonValue | undefined {
	return isJsonObject(own) && isJsonObject(override) ? { ...own, ...override } : (override ?? own);
}

async function findObstacle(run: StageRun, stage: Stage): Promise<Obstacle | undefined> {
	const block = blockOf(stage);
	if (block?.detail === "needs_attention") return { type: "block", ...block };
	if (run.context.dryRun || run.isPreview || run.sources.lead(stage.id)?.status === "completed")
		return undefined;
	if (block) {
		const title = `Run stage ${stage.id} of ${run.workflow.name}?`;
		if (!(await run.host.confirm?.({ title, message: block.message })))
			return { type: "block", ...block };
	}
	try {
		if (placementOf(stage).worktree) await run.worktrees().snapshot();
		return undefined;
	} catch (error) {
		return { type: "fail", detail: "worktree_failed", message: messageOf(error) };
	}
}

async function prepareStages(run: StageRun): Promise<PreparedStage[]> {
	const stages: PreparedStage[] = [];
	for (const stage of run.workflow.stages) {
		const kind = STAGE_KINDS[stage.kind] as StageKind<Stage>;
		stages.push({ stage, runner: await kind(stage, run) });
	}
	return stages;
}

/** Sets up each spec that a controller may yet start, only to find a missing model or tool now. */
async function checkNestedSpecs(run: StageRun): Promise<void> {
	const { context, sources } = run;
	const mayStartOne = run.workflow.stages.some(
		({ id, kind }) => kind === "dynamic" && sources.lead(id)?.status !== "completed",
	);
	if (!mayStartOne) return;
	for (const name of context.documentNames(NESTED_PREFIX)) {
		if (withoutPrefix(name) !== COMPILED_DOCUMENT) continue;
		const workflow = readCompiled({ document: () => context.document(name) });
		const unstarted = { ...context, task: () => undefined };
		await prepareStages({ ...run, workflow, context: unstarted, models: new Map() });
	}
}

/** Sets up every stage, checking its agent, and returns the plan that drives them. */
export async function preparePlan(
	workflow: CompiledWorkflow,
	{ run: context, checkAgent }: ProgramSetup,
	parts: Pick<
		StageRun,
		| "host"
		| "web"
		| "folder"
		| "bundlePath"
		| "isPreview"
		| "journal"
		| "createNestedPlan"
		| "worktrees"
	>,
): Promise<Plan> {
	const request = readRequest(context);
	const children = new Map<string, Set<string>>();
	const noteChild = ({ key, parent }: { key: string; parent?: string }): void => {
		if (parent !== undefined) children.set(parent, (children.get(parent) ?? new Set()).add(key));
	};
	for (const task of context.tasks()) noteChild(task);
	const run: StageRun = {
		...parts,
		workflow,
		request,
		context,
		checkAgent,
		input: mergeInput(workflow.input, request.input),
		sources: new Sources(workflow, (key) => context.task(key)),
		models: new Map(),
		upstreams: new Map(),
		childrenOf: (key) =>
			Array.from(children.get(key) ?? [], (child) => context.task(child)).filter(isLive),
	};

	const stages = await prepareStages(run);
	await checkNestedSpecs(run);
	// Nobody is asked anything until every agent is known to exist.
	for (const prepared of stages) {
		prepared.obstacle = await findObstacle(run, prepared.stage);
		if (!run.isPreview) await prepared.runner.askFirst?.();
	}
	const { on, execute } = createStagePlan(run, stages);
	return {
		on(event) {
			if (event.type === "resume") for (const entry of event.journal) run.journal.push(entry);
			const changes = on(event);
			for (const change of changes) {
				if (change.type === "add" || change.type === "adopt") noteChild(change.task);
				else if (change.type === "journal") run.journal.push(change.entry);
			}
			return changes;
		},
		execute,
	};
}
