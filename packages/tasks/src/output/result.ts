import type { JsonObject, JsonValue, Task } from "@piw/engine/internal";

/** A source, as a task's key or with a name of its own. */
export type Member = string | { name: string; key: string };

export type TaskBranch = {
	key: string;
	branch: string;
	commit?: string;
	/** The files that it wrote to paths that git ignores. */
	ignored?: string[];
	/** A checkout that was kept, since it has work that no branch can hold. */
	keptAt?: string;
	/** Its task failed, so the branch exists only if that changed something first. */
	unfinished?: true;
};

/** What a task did to the project's own files. */
export type InPlaceEdits = {
	/** The hash of each as the task left it, by its path from the project. */
	files: Record<string, string>;
	/** The hash of the whole tree before and after, if all that differs is the task's doing. */
	trees?: [before: string, after: string];
	at: number;
};

/** The output of a completed task that answers in sections. This is a stored format. */
export type StageTaskOutput = {
	control: JsonObject;
	analysis: string;
	refs: JsonValue[];
	/** The branch that holds the task's changes, if it made any. */
	worktree?: Omit<TaskBranch, "key"> & { path: string };
	/** Changes made on its behalf: by a nested run's tasks, or by a controller's helpers. */
	branches?: TaskBranch[];
	/** The branches of its own earlier work that conflicted with other changes, and that it did again. */
	replaces?: string[];
	/** It changed the project's own files, so later worktrees need a newer snapshot. */
	editedInPlace?: string;
	edits?: InPlaceEdits;
	/** Names its agent's stored conversation, for a task that follows it up. */
	conversation?: string;
	/** On a task that stands for many: those that later tasks receive. */
	members?: Member[];
};

export function outputOf(
	task: Pick<Task, "status" | "output"> | undefined,
): StageTaskOutput | undefined {
	return task?.status === "completed" ? (task.output as StageTaskOutput) : undefined;
}
