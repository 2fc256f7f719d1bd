import { rm } from "node:fs/promises";
import { join } from "node:path";
import {
	createRunWorktrees,
	listRunsInGit,
	pruneRunBranches,
	type RunWorktrees,
} from "@piw/workspace";
import { type PrunePlan, type PruneRequest, planPrune } from "../operations/prune.ts";
import { type Project, runsDirOf } from "../project/folders.ts";
import { worktreesDirOf } from "../project/project-id.ts";

// Run folders lie among the project's own workflows, and a foreign store can hold any id.
const RUN_FOLDER = /^workflow_[a-z\d]+_[a-f\d]{6}$/;

/** Removes what `shown` listed, but for what has come into use since. Gives what it did. */
export async function pruneRuns(
	project: Project,
	request: PruneRequest,
	shown: PrunePlan,
): Promise<PrunePlan> {
	const { cwd, engine } = project;
	const worktreesOf = (runId: string, create: boolean, isOwner?: () => boolean): RunWorktrees =>
		createRunWorktrees({ cwd, runId, isOwner, directory: worktreesDirOf(project, { create }) });
	for (const runId of shown.abandoned) {
		await worktreesOf(
			runId,
			true,
			() => engine.runs.summary(runId).status !== "running",
		).closeAll();
	}
	const only = new Set(shown.remove.map(({ runId }) => runId));
	const plan = await planPrune(project, { ...request, only });
	const runIds = plan.remove.map(({ runId }) => runId);
	// The store goes first, since it refuses them all if one has just been claimed.
	if (runIds.length > 0) await engine.deleteRuns(runIds);
	const inGit = new Set(await listRunsInGit(cwd).catch(() => []));
	for (const runId of runIds) {
		await worktreesOf(runId, false).discard();
		if (inGit.has(runId)) await pruneRunBranches(cwd, runId);
		if (RUN_FOLDER.test(runId))
			await rm(join(runsDirOf(cwd), runId), { recursive: true, force: true });
	}
	return { ...plan, abandoned: shown.abandoned };
}
