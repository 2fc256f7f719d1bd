import { resolve } from "node:path";
import type { JsonValue, PlanContext, RunSummary, Task } from "@piw/engine/internal";
import { type CompiledAgent, outputOf } from "@piw/tasks/internal";
import { type CompiledWorkflow, leadKey, type Stage } from "../compile/compiled.ts";
import type { Sources } from "../steps/sources.ts";
import { countByStatus, dataOf, statusOf } from "../steps/task-state.ts";

/** A run as its folder needs it: from its owner's memory, or from the store. */
export type RunData = Pick<
	PlanContext,
	"cwd" | "summary" | "task" | "tasks" | "artifacts" | "turns" | "document" | "documentNames"
> & {
	/** The outermost run of a nested one, or else its own id. */
	rootRunId: string;
	journal(): readonly JsonValue[];
};

/** A task need not have a process of its own, so these only restate how it ended. */
const EXIT_CODES: Partial<Record<Task["status"], number>> = { completed: 0, failed: 1 };

const iso = (ms: number | undefined): string | undefined =>
	ms === undefined ? ms : new Date(ms).toISOString();

/** A task's entry in `run.json`. Paths are relative to the run folder. */
export function taskRecord(
	run: RunData,
	task: Task,
	stage: Stage | undefined,
): Record<string, unknown> {
	const { taskId, key, startedAt, finishedAt } = task;
	const agent: Partial<CompiledAgent> | undefined =
		stage && "agent" in stage && !task.structural ? stage.agent : dataOf(task).agent;
	const settings =
		stage?.kind === "shell" ? stage.shell : stage?.kind === "support" ? stage : agent;
	const worktree = outputOf(task)?.worktree;
	const file = (name: string): string => `tasks/${taskId}/${name}`;
	return {
		taskId,
		specId: key,
		displayName: key,
		stageId: task.group,
		kind: stage?.kind,
		agent: agent?.name,
		agentFile: agent?.file,
		roles: agent?.roles ?? [],
		status: statusOf(task),
		statusDetail: task.statusDetail,
		dependsOn: task.dependsOn ?? [],
		parent: task.parent,
		runtime: { model: task.model, maxRuntimeMs: settings?.maxRuntimeMs },
		tools: agent?.tools?.map(({ name }) => name),
		cwd: worktree?.path ?? resolve(run.cwd, settings?.cwd ?? ""),
		worktree: {
			enabled: Boolean(worktree ?? settings?.worktree),
			...worktree,
			baseCwd: run.cwd,
			warning:
				worktree?.keptAt &&
				`The checkout was kept at ${worktree.keptAt}, since it has work that no branch can hold.`,
		},
		attempts: task.attempts,
		reused: task.reused,
		usage: task.usage,
		startedAt: iso(startedAt),
		completedAt: iso(finishedAt),
		elapsedMs:
			startedAt !== undefined && finishedAt !== undefined ? finishedAt - startedAt : undefined,
		exitCode: EXIT_CODES[task.status],
		lastMessage: task.error?.message,
		files: {
			systemPrompt: file("system-prompt.md"),
			taskPrompt: file("task.md"),
			output: file("output.log"),
			stderr: file("stderr.log"),
			result: file("result.json"),
		},
	};
}

function loopRecords(
	workflow: CompiledWorkflow,
	tasks: readonly Task[],
	sources: Sources,
): Record<string, unknown> {
	const loops = workflow.stages
		.filter(({ kind }) => kind === "loop")
		.map((stage) => {
			const steps = tasks.filter(({ parent }) => parent === leadKey(stage));
			return {
				loopId: stage.id,
				round: steps.reduce((last, step) => Math.max(last, dataOf(step).round ?? 0), 0),
				result: outputOf(sources.lead(stage.id))?.control,
				worktree: steps.map((step) => outputOf(step)?.worktree).findLast(Boolean),
			};
		});
	return {
		loopStates: loops.map(({ loopId, round, result }) => ({
			loopId,
			round,
			status: result?.status,
		})),
		loopResults: loops.flatMap(({ result, worktree }) => {
			const {
				schema: _schema,
				digest: _digest,
				...fields
			}: Record<string, JsonValue> = result ?? {};
			return result
				? { ...fields, worktreePath: worktree?.path ?? null, branch: worktree?.branch }
				: [];
		}),
		loopWorktrees: loops.flatMap(({ loopId, worktree }) =>
			worktree ? { loopId, ...worktree } : [],
		),
	};
}

/** `run.json`, but for its list of tasks. */
export function runRecord(
	run: RunData,
	workflow: CompiledWorkflow,
	tasks: readonly Task[],
	sources: Sources,
): Record<string, unknown> {
	const summary: RunSummary = run.summary();
	return {
		schemaVersion: 1,
		runId: summary.runId,
		name: workflow.name,
		description: workflow.description,
		type: "artifact-graph",
		status: summary.status,
		reason: summary.reason,
		dryRun: summary.dryRun,
		taskSummary: countByStatus(tasks),
		usage: summary.usage,
		cwd: run.cwd,
		backend: { type: "local-pi", mode: "headless" },
		specPath: workflow.specPath,
		createdAt: summary.createdAt,
		updatedAt: summary.updatedAt,
		parentRunId: summary.parentRunId,
		rootRunId: run.rootRunId,
		relation: summary.relation,
		...loopRecords(workflow, tasks, sources),
	};
}
