import {
	BRANCHES_DOCUMENT,
	type RunReader,
	type RunSummary,
	type TaskView,
} from "@piw/engine/internal";
import type { StageTaskOutput } from "@piw/stages/internal";
import { taskTitle } from "@piw/views/internal";
import { KINDS } from "../kinds/table.ts";

/** A branch that completed tasks wrote to. */
export interface Change {
	/** The task's key, or the loop's whose steps share the branch. A nested run's is `LEAD/KEY`. */
	key: string;
	/** For a person: the key without its hashes. */
	title: string;
	/** Everything that `--task` may call it. */
	names: string[];
	branch: string;
	/** A checkout that was kept, since it has work that no branch can hold. */
	keptAt?: string;
	/** Its loop or graph has not ended, so the branch may also hold half of a step. */
	unfinished?: true;
	/** The key of a gate that it has not passed. */
	heldBy?: string;
}

/** The runs nested directly in each run. */
export type NestedRuns = ReadonlyMap<string | undefined, RunSummary[]>;

export function nestedRunsOf(all: readonly RunSummary[]): NestedRuns {
	const nested = all.filter(({ relation }) => relation === "nested").reverse();
	return Map.groupBy(nested, ({ parentRunId }) => parentRunId);
}

/** A rerun may have reused the task that stands for a nested run, and that run is an older one's. */
function withinReach(runs: RunReader, runId: string, nested: NestedRuns): Set<string> {
	const ids = new Set<string>();
	const all = new Map(runs.list().map((run) => [run.runId, run]));
	for (let run = all.get(runId); run; run = all.get(run.parentRunId ?? "")) {
		all.delete(run.runId);
		for (const child of nested.get(run.runId) ?? []) ids.add(child.runId);
		if (run.relation !== "rerun") break;
	}
	return ids;
}

function namesOf({ key, taskId, group }: TaskView): string[] {
	return [key, taskId, group];
}

/**
 * Each stage's tasks, and then the task that leads it. A run numbers all the leads first, and a
 * stage's changes rest on those of the stages before it.
 */
function inStageOrder(tasks: readonly TaskView[]): TaskView[] {
	const children = Map.groupBy(tasks, ({ parent }) => parent);
	return (children.get(undefined) ?? []).flatMap((lead) => [
		...(children.get(lead.key) ?? []),
		lead,
	]);
}

export function mayHaveBranches(runs: RunReader, { runId, kind, dryRun }: RunSummary): boolean {
	if (dryRun || KINDS[kind].hasWorktrees) return !dryRun;
	// A nested graph has no notes of its own.
	const hasList = runs.document(runId, BRANCHES_DOCUMENT) !== undefined;
	return hasList || runs.setup(runId).metadata?.worktree === true;
}

/** The branches whose work conflicted with other changes, and was done again. */
export function replacedIn(runs: RunReader, runId: string): string[] {
	// A graph's outputs are its author's.
	if (!KINDS[runs.summary(runId).kind].hasWorktrees) return [];
	return runs
		.results(runId)
		.flatMap(({ status, output }) => (status === "completed" && Object(output).replaces) || []);
}

/** The changes of a run's completed tasks, reused and nested ones included, earliest first. */
export function listChanges(
	runs: RunReader,
	runId: string,
	nested: NestedRuns = nestedRunsOf(runs.list()),
): Change[] {
	const { kind, tasks, status, branches: whole = [] } = runs.view(runId);
	if (!KINDS[kind].hasWorktrees) {
		const isCutShort = ["running", "paused", "interrupted", "cancelled"].includes(status);
		return whole.map((one) => ({
			...one,
			title: one.key,
			names: [one.key],
			...(isCutShort && { unfinished: true }),
		}));
	}
	const byKey = new Map(tasks.map((task) => [task.key, task]));
	const changes = new Map<string, Change>();
	const addNested = (childId: string, names: string[], lead: string): void => {
		for (const change of listChanges(runs, childId, nested)) {
			const key = `${names[0]}/${change.key}`;
			const title = `${lead}/${change.title}`;
			changes.set(change.branch, { ...change, key, title, names: [key, ...names] });
		}
	};
	const gates = new Map<string, string>();
	for (const { key, taskId, status, statusDetail } of tasks) {
		if (["completed", "superseded"].includes(status) || statusDetail === "finished_later") continue;
		for (const judged of Object(runs.task(runId, taskId).data).judges ?? []) gates.set(judged, key);
	}
	let reachable: Set<string> | undefined;

	for (const task of inStageOrder(tasks).filter(({ status }) => status === "completed")) {
		const { output, data } = runs.task(runId, task.taskId);
		const {
			worktree,
			control,
			conversation,
			branches = [],
		} = Object(output) as Partial<StageTaskOutput>;
		if (control?.schema === "nested-workflow-v1") {
			// An agent can write any control, so the id counts only if it is one of this run's own.
			reachable ??= withinReach(runs, runId, nested);
			if (reachable.has(String(control.runId)))
				addNested(String(control.runId), namesOf(task), taskTitle(task));
		}
		// A controller's helpers have no task of their own, nor has an agent's work before a follow-up.
		for (const { key, branch, keptAt } of task.parent === undefined || conversation
			? branches
			: []) {
			const whole = `${task.key}/${key}`;
			const title = conversation ? taskTitle(task) : `${taskTitle(task)}/${key}`;
			changes.set(branch, { key: whole, title, names: [whole, ...namesOf(task)], branch, keptAt });
		}
		if (!worktree) continue;
		const { branch, keptAt } = worktree;
		const loop = Object(data).round === undefined ? undefined : byKey.get(task.parent ?? "");
		const names = changes.get(branch)?.names ?? (loop ? namesOf(loop) : []);
		changes.set(branch, {
			key: (loop ?? task).key,
			title: taskTitle(loop ?? task),
			names: [...names, ...namesOf(task)],
			branch,
			...(keptAt && { keptAt }),
			...(loop && loop.status !== "completed" && { unfinished: true }),
			...(gates.has(task.key) && { heldBy: gates.get(task.key) }),
		});
	}
	// No task names a nested run that has not completed. Once the whole run has, it was given up.
	for (const child of runs.summary(runId).status === "completed" ? [] : (nested.get(runId) ?? [])) {
		if (child.status !== "completed") addNested(child.runId, [child.runId], child.runId);
	}
	for (const branch of replacedIn(runs, runId)) changes.delete(branch);
	return [...changes.values()];
}
