import type { JsonObject, JsonValue, Task } from "@piw/engine";
import type { CompiledAgent } from "../compile/compiled.ts";

/** A source, as a task's key or with a name of its own. */
export type Member = string | { name: string; key: string };

/** The output of every completed task of a stage run. This is a stored format. */
export type StageTaskOutput = {
	control: JsonObject;
	analysis: string;
	refs: JsonValue[];
	/** The branch that holds the task's changes, if it made any. */
	worktree?: { branch: string; commit?: string; path: string; keptAt?: string };
	/** On the lead task of a stage with many: the tasks that later stages receive. */
	members?: Member[];
};

/** The `data` of a task. This is a stored format. */
export type TaskData = {
	item?: JsonValue;
	round?: number;
	/** Replaces the sources of its stage, or with `inherits` adds to them. */
	sources?: Member[];
	inherits?: boolean;
	/** On a task that a controller made, since its stage has no agent of its own. */
	agent?: Pick<CompiledAgent, "name" | "file" | "roles" | "maxRuntimeMs" | "tools">;
};

export const SKIPPED_BY_CONDITION = "skipped_by_condition";

export function outputOf(
	task: Pick<Task, "status" | "output"> | undefined,
): StageTaskOutput | undefined {
	return task?.status === "completed" ? (task.output as StageTaskOutput) : undefined;
}

export function dataOf(task: Pick<Task, "data">): TaskData {
	return (task.data ?? {}) as TaskData;
}

export function isPassedOver(task: Task): boolean {
	return task.status === "skipped" && task.statusDetail === SKIPPED_BY_CONDITION;
}

export function succeeded(task: Task): boolean {
	return task.status === "completed" || isPassedOver(task);
}

/** Whether a resume should give the task another try. */
export function fellShort(task: Task): boolean {
	return !succeeded(task) && task.status !== "pending" && task.status !== "superseded";
}

export function isLive(task: Task | undefined): task is Task {
	return task !== undefined && task.status !== "superseded";
}

export type TaskBranch = {
	key: string;
	branch: string;
	/** A checkout that was kept, since it holds a nested repository that a commit cannot carry. */
	keptAt?: string;
};

/** Each branch that holds completed work, in task order, with the last task that wrote to it. */
export function branchesOf(tasks: Iterable<Pick<Task, "key" | "status" | "output">>): TaskBranch[] {
	const branches = new Map<string, TaskBranch>();
	for (const task of tasks) {
		const { branch, keptAt } = outputOf(task)?.worktree ?? {};
		if (branch) branches.set(branch, { key: task.key, branch, ...(keptAt && { keptAt }) });
	}
	return [...branches.values()];
}
