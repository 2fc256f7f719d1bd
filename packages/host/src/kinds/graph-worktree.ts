import {
	BRANCHES_DOCUMENT,
	type GraphWorktrees,
	type PlanContext,
	TaskError,
} from "@piw/engine/internal";
import { lazyWorktrees, ProjectFiles, workIn } from "@piw/tasks/internal";
import type { Context } from "../project/context.ts";
import { worktreesDirOf } from "../project/project-id.ts";

const OWNER = "steps";

/** Gives all the steps of a run one worktree, which holds the changes of the runs that it continues. */
export async function openGraphWorktree(
	{ project, log }: Context,
	context: PlanContext,
	setup: string | undefined,
): ReturnType<GraphWorktrees> {
	const { relation, parentRunId = "" } = context.summary();
	const changes =
		relation === "continuation" || context.isFollowUp
			? (project.engine.runs.view(parentRunId).branches ?? [])
			: [];
	const worktrees = lazyWorktrees(context, () => worktreesDirOf(project), true);
	await worktrees.get().snapshot();
	const files = new ProjectFiles(context, []);
	const host = { context, files, worktrees: worktrees.get, mayIsolate: true };
	const placement = { worktree: { setup, fromUpstream: true } };
	const request = {
		owner: OWNER,
		placement,
		canWrite: true,
		carriesOn: true,
		upstream: { changes, inPlace: [] },
		shared: { owner: OWNER, placement, mayBeStale: false },
	};
	let noted = context.document(BRANCHES_DOCUMENT);
	return {
		async run(attempt, work) {
			const [outcome, { worktree }] = await workIn(host, attempt, request, async (place, guard) => {
				const { cwd, worktree: { path, original, env, borrowed, combined = [] } = {} } = place;
				const lost = combined.find(({ status }) => status === "conflict" || status === "missing");
				if (lost) {
					const why =
						lost.status === "missing"
							? "are gone"
							: `conflict with your edits to ${lost.conflicts.join(", ")}`;
					throw new TaskError("worktree_failed", `The changes of the earlier steps ${why}.`);
				}
				const bounds = { root: path, readable: borrowed };
				const settings = { cwd, checkout: path, original, env, bounds };
				// What a failed step leaves is the run's too, since an edge may lead on from it.
				return (await Promise.allSettled([work({ settings, beforeTool: guard })]))[0];
			});
			const own = worktree?.commit
				? { key: `${OWNER}-${changes.length + 1}`, branch: worktree.branch }
				: [];
			const branches = JSON.stringify(changes.concat(own));
			if (branches !== noted && !attempt.ended) {
				noted = branches;
				await context.saveDocument(BRANCHES_DOCUMENT, branches);
			}
			if (outcome.status === "rejected") throw outcome.reason;
			return outcome.value;
		},
		close: () =>
			worktrees
				.close(() => ["completed", "cancelled", "waiting"].includes(context.summary().status))
				.catch((error: Error) => log(error.message)),
	};
}
