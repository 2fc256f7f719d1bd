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
	worktree?: Omit<TaskBranch, "key"> & { path: string };
	/** Changes made on its behalf: by a nested run's tasks, or by a controller's helpers. */
	branches?: TaskBranch[];
	/** It changed the project's own files, so later worktrees need a newer snapshot. */
	editedInPlace?: string;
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
	commit?: string;
	/** The files that it wrote to paths that git ignores. */
	ignored?: string[];
	/** A checkout that was kept, since it has work that no branch can hold. */
	keptAt?: string;
};

/** Each completed task's changes, in task order. The steps of a loop repeat one branch. */
export function changesOf(tasks: Iterable<Pick<Task, "key" | "status" | "output">>): TaskBranch[] {
	return Array.from(tasks).flatMap((task) => {
		const { worktree, branches = [] } = outputOf(task) ?? {};
		const others = branches.map((one) => ({ ...one, key: `${task.key}/${one.key}` }));
		if (!worktree) return others;
		const { path: _path, ...own } = worktree;
		return [...others, { key: task.key, ...own }];
	});
}

/** Each branch once, with the last task that wrote to it. */
export function lastOfEach(changes: TaskBranch[]): TaskBranch[] {
	return [...new Map(changes.map((change) => [change.branch, change])).values()];
}
