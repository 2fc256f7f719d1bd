import {
	type JsonObject,
	type JsonValue,
	type RunReader,
	type RunView,
	type Task,
	WorkflowEngine,
} from "@piw/engine/internal";
import { outputOf, quote, suggest, valueAt } from "@piw/tasks/internal";
import { type Stage, testsOf, withSteps } from "./compile/compiled.ts";
import { readRun } from "./folder/stored-run.ts";
import { loadFixtures } from "./load/fixtures.ts";
import type { StageWorkflow } from "./load/load.ts";
import { readCompiled } from "./load/snapshot.ts";
import { stageProgram } from "./program.ts";
import { Sources } from "./steps/sources.ts";
import type { StageHost, StageRunInput } from "./steps/stage-run.ts";

export interface DryRunReport {
	/** The size of each agent task's prompts, in characters. */
	prompts: { key: string; chars: number; systemChars?: number }[];
	/** Paths that led to nothing, which a real run would pass over in silence, and unused fixtures. */
	warnings: string[];
}

export interface DryRunResult extends DryRunReport {
	view: RunView;
	/** The control of each completed task, by key. */
	controls: Record<string, JsonObject>;
}

export interface DryRunOptions extends StageHost {
	cwd?: string;
	task?: string;
	input?: JsonValue;
	/** Outputs by stage id or task key, or the path of a JSON file of them. */
	fixtures?: string | JsonObject;
}

function emptyPaths(stage: Stage, tasks: readonly Task[], sources: Sources): string[] {
	const tasksOf = (ids: readonly string[]): Task[] =>
		tasks.filter(({ group }) => ids.includes(group));
	const uses = testsOf(stage)
		.filter(({ exists }) => exists === undefined)
		.map(({ path, stage = "" }) => ({ what: "the condition", path, among: tasksOf([stage]) }));
	if (stage.kind === "foreach" && stage.partial) {
		uses.push({
			what: "the fan-out",
			path: stage.items.path,
			among: sources.of(stage.sources).list.map(({ task }) => task),
		});
	}
	const [first] = tasksOf([stage.id]).filter((task) => outputOf(task));
	const { include = [], text = [] } = (first && "inputs" in stage && stage.inputs.projection) || {};
	for (const path of [...include, ...text]) {
		uses.push({
			what: "the projection",
			path,
			among: sources.for(first as Task).list.map(({ task }) => task),
		});
	}
	return uses.flatMap(({ what, path, among }) => {
		const controls = among.flatMap((task) => outputOf(task)?.control ?? []);
		const isEmpty =
			controls.length > 0 && controls.every((control) => valueAt(control, path) === undefined);
		return isEmpty ? `${stage.id}: ${what} finds nothing at ${path}.` : [];
	});
}

/** What a dry run that has stopped found out, beyond its status. */
export function reportDryRun(runs: RunReader, runId: string): DryRunReport {
	const run = readRun(runs, runId);
	const workflow = readCompiled(run);
	const sources = new Sources(workflow, run.task);
	const tasks = [...run.tasks()];
	const prompts = tasks.flatMap(({ key, group }) => {
		const stage = sources.stage(group);
		const artifacts = run.artifacts(key);
		const system =
			artifacts["system-prompt.md"] ?? (stage && "agent" in stage ? stage.agent.systemPrompt : "");
		return artifacts["task.md"]
			? { key, chars: artifacts["task.md"].length, systemChars: system.length }
			: [];
	});
	const warnings = workflow.stages
		.flatMap(withSteps)
		.flatMap((stage) => emptyPaths(stage, tasks, sources));
	const { fixtures = {} } = runs.setup(runId).input as StageRunInput;
	const names = new Set(tasks.flatMap(({ key, group }) => [key, group]));
	for (const name of Object.keys(fixtures)) {
		if (names.has(name) || sources.stage(name)) continue;
		warnings.push(
			`No task used the fixture ${quote(name)}.${suggest(
				name,
				tasks.map(({ key }) => key),
			)}`,
		);
	}
	return { prompts, warnings };
}

/** Runs a workflow in memory, with no model and no worktree. Its helpers do run. */
export async function dryRunStageWorkflow(
	workflow: StageWorkflow,
	options: DryRunOptions = {},
): Promise<DryRunResult> {
	const { cwd, task = "Dry run.", input, fixtures, ...host } = options;
	const request = {
		task,
		fixtures: await loadFixtures(workflow, fixtures),
		...(input !== undefined && { input }),
	};
	const engine = new WorkflowEngine({ storePath: ":memory:", cwd });
	try {
		const { runId, view } = await engine.run(stageProgram(workflow, host), request, {
			dryRun: true,
		});
		const controls = [...readRun(engine.runs, runId).tasks()].flatMap((done) => {
			const control = outputOf(done)?.control;
			return control ? [[done.key, control] as const] : [];
		});
		return { view, controls: Object.fromEntries(controls), ...reportDryRun(engine.runs, runId) };
	} finally {
		await engine.close();
	}
}
