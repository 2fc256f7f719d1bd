import { conversationOf, type PlanContext, type Task } from "@piw/engine/internal";
import { branchOf } from "@piw/workspace/internal";
import { outputOf } from "./output/result.ts";
import { doneBy, joinUpstreams, type Placement, type Upstream } from "./place/upstream.ts";

/** Where a task left off, for another to go on from. It is plain JSON, and fit for a task's hash. */
type FollowUp = {
	/** It stays the same while that task's result is reused, and only then. */
	conversation: string;
	upstream: Upstream;
};

/**
 * Where a completed or failed task left off, given where it worked and what it started from. Pass
 * the result to the same agent's `run`. Undefined if the task has no stored conversation.
 */
export function followUp(
	{ runId }: Pick<PlanContext, "runId">,
	task: Task,
	{ placement, upstream }: { placement: Placement; upstream: Upstream },
): FollowUp | undefined {
	const output = outputOf(task);
	if (output) {
		const { conversation } = output;
		return conversation
			? { conversation, upstream: joinUpstreams([upstream, doneBy([task])]) }
			: undefined;
	}
	if (task.attempts === 0) return undefined;
	const branch = branchOf(runId, task.taskId);
	const left: Upstream =
		placement.worktree || upstream.changes.length > 0
			? { changes: [{ key: task.key, branch, unfinished: true }], inPlace: [] }
			: doneBy([]);
	return { conversation: conversationOf(runId, task), upstream: joinUpstreams([upstream, left]) };
}
