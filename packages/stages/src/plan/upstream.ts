import type { Task } from "@piw/engine";
import { leadKey, type Placement, type Stage } from "../compile/compiled.ts";
import { stagesBefore } from "../compile/outline.ts";
import { changesOf, outputOf, type TaskBranch } from "./result.ts";
import type { StageRun } from "./stage-run.ts";

/** What the tasks before a task have done to the files. */
export type Upstream = {
	changes: TaskBranch[];
	/** One mark for each task that edited the project itself. */
	inPlace: string[];
};

export function doneBy(tasks: Task[]): Upstream {
	return {
		changes: changesOf(tasks),
		inPlace: tasks.flatMap((task) => outputOf(task)?.editedInPlace ?? []),
	};
}

export function joinUpstreams(parts: Upstream[]): Upstream {
	return {
		changes: parts.flatMap(({ changes }) => changes),
		inPlace: parts.flatMap(({ inPlace }) => inPlace),
	};
}

/** Of all the stages that this one follows, and of the run that it is nested in. Ask once those have ended. */
export function upstreamOf(run: StageRun, stage: Stage): Upstream {
	let upstream = run.upstreams.get(stage.id);
	if (!upstream) {
		const tasks = stagesBefore(run.workflow.stages, stage).flatMap((earlier) =>
			[run.childrenOf(leadKey(earlier)), run.sources.lead(earlier.id) ?? []].flat(),
		);
		upstream = joinUpstreams([
			{ changes: run.request.outerChanges ?? [], inPlace: [] },
			doneBy(tasks),
		]);
		run.upstreams.set(stage.id, upstream);
	}
	return upstream;
}

/** What a task in this place starts from. */
export function seenFrom({ worktree, follows }: Placement, upstream: Upstream): Upstream {
	return follows || worktree?.fromUpstream ? upstream : doneBy([]);
}

/** For the hash of a task that starts from them. */
export function commitsOf({ changes }: Upstream): string[] | undefined {
	return changes.length > 0 ? changes.map(({ commit = "" }) => commit) : undefined;
}
