import { basename, dirname, join } from "node:path";
import {
	isJsonObject,
	type JsonValue,
	messageOf,
	type Plan,
	type PlanContext,
	type ProgramSetup,
	WorkflowError,
} from "@piw/engine/internal";
import {
	canWrite,
	commitsIn,
	doneBy,
	joinUpstreams,
	outputOf,
	ProjectFiles,
	Recheck,
	type Upstream,
} from "@piw/tasks/internal";
import {
	type AgentWork,
	blockOf,
	type CompiledWorkflow,
	leadKey,
	mayIsolate,
	placementOf,
	type Stage,
	withSteps,
} from "../compile/compiled.ts";
import { stagesBefore } from "../compile/outline.ts";
import { dynamic } from "../dynamic/controller/stage.ts";
import { BINARY_PREFIX, TEXT_PREFIX } from "../load/bundle.ts";
import { COMPILED_DOCUMENT, NESTED_PREFIX, readCompiled, withoutPrefix } from "../load/snapshot.ts";
import { Sources } from "../steps/sources.ts";
import type { StageKind, StageRun, StageRunInput } from "../steps/stage-run.ts";
import { isLive } from "../steps/task-state.ts";
import { foreach } from "./foreach.ts";
import { interimResult } from "./interim.ts";
import { loop } from "./loop.ts";
import { singleTask } from "./single.ts";
import { createStagePlan, type Obstacle, type PreparedStage } from "./stage-plan.ts";

/** How each kind of stage runs. A dag is not here, since compiling replaces it by its children. */
const STAGE_KINDS: { [K in Stage["kind"]]: StageKind<Stage & { kind: K }> } = {
	single: singleTask,
	reduce: singleTask,
	support: singleTask,
	shell: singleTask,
	checkpoint: singleTask,
	foreach,
	loop,
	dynamic,
};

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

/** The spec and the files of its bundle. */
function ownFiles({ specPath }: CompiledWorkflow, context: PlanContext): string[] {
	const folder = dirname(specPath);
	if (basename(specPath) === "spec.json" && folder !== context.cwd) return [folder];
	const named = [TEXT_PREFIX, BINARY_PREFIX].flatMap((prefix) =>
		context.documentNames(prefix).map((name) => join(folder, name.slice(prefix.length))),
	);
	return [specPath, ...named];
}

/** The commit that a helper among a stage's sources names, if the stage is an agent that only reads. */
function commitUnderReview({ workflow, sources }: StageRun, stage: Stage): string | undefined {
	const writes = ({ agent }: AgentWork): boolean => canWrite(agent) && !agent.readOnly;
	if (!("agent" in stage) || writes(stage) || !stage.agent.follows) return undefined;
	// What an earlier agent edits in the project is not in that commit.
	const before = stagesBefore(workflow.stages, stage).flatMap(withSteps);
	if (before.some((step) => "agent" in step && writes(step) && !step.agent.worktree))
		return undefined;
	const helpers = stage.sources.filter((id) => sources.stage(id)?.kind === "support");
	return commitsIn(helpers.map((id) => outputOf(sources.lead(id))?.control ?? {})).head;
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
	setup: ProgramSetup,
	parts: Pick<
		StageRun,
		| "host"
		| "web"
		| "code"
		| "folder"
		| "bundlePath"
		| "isPreview"
		| "journal"
		| "createNestedPlan"
		| "worktrees"
	>,
): Promise<Plan> {
	const { run: context, checkAgent, search, shell } = setup;
	const request = readRequest(context);
	const children = new Map<string, Set<string>>();
	const noteChild = ({ key, parent }: { key: string; parent?: string }): void => {
		if (parent !== undefined) children.set(parent, (children.get(parent) ?? new Set()).add(key));
	};
	for (const task of context.tasks()) noteChild(task);
	const upstreams = new Map<string, Upstream>();
	const files = new ProjectFiles(context, ownFiles(workflow, context), setup.root);
	const place = {
		context,
		files,
		search,
		worktrees: parts.worktrees,
		machines: parts.host.machines,
		mayIsolate: workflow.stages.some(mayIsolate),
	};
	const run: StageRun = {
		...parts,
		...place,
		recheck: new Recheck(place, (again) =>
			preparePlan(workflow, { ...setup, run: again }, { ...parts, isPreview: true, journal: [] }),
		),
		workflow,
		request,
		checkAgent,
		shell,
		input: mergeInput(workflow.input, request.input),
		sources: new Sources(workflow, (key) => context.task(key)),
		models: new Map(),
		current: { model: request.hostModel, thinking: request.hostThinking },
		hostTools: (requests) => parts.web?.tools(requests) ?? [],
		upstreamOf(stage) {
			if (!upstreams.has(stage.id)) {
				const tasks = stagesBefore(workflow.stages, stage).flatMap((earlier) =>
					[run.childrenOf(leadKey(earlier)), run.sources.lead(earlier.id) ?? []].flat(),
				);
				const outer = { changes: request.outerChanges ?? [], inPlace: [] };
				const done = joinUpstreams([outer, doneBy(tasks)]);
				const commit = done.changes.length === 0 ? commitUnderReview(run, stage) : undefined;
				upstreams.set(stage.id, { ...done, ...(commit && { commit }) });
			}
			return upstreams.get(stage.id) as Upstream;
		},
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
	const { on, ...others } = createStagePlan(run, stages);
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
		...others,
		...(workflow.stages.some((stage) => stage.kind === "support" && stage.interim) && {
			interim: (signal) => interimResult(run, signal),
		}),
	};
}
