import { rm } from "node:fs/promises";
import { join } from "node:path";
import { createRunWorktrees, listRunsInGit, pruneRunBranches } from "@piw/stages";
import { type Project, runsDirOf } from "../project.ts";
import { type PrunePlan, type PruneRequest, planPrune } from "./prune-plan.ts";

// Run folders lie among the project's own workflows, and a foreign store can hold any id.
const RUN_FOLDER = /^workflow_[a-z\d]+_[a-f\d]{6}$/;

/** Removes what `shown` listed, but for what has come into use since. Gives what it did. */
export async function pruneRuns(
	project: Project,
	request: PruneRequest,
	shown: PrunePlan,
): Promise<PrunePlan> {
	const { cwd, engine, stateDir } = project;
	for (const runId of shown.abandoned) {
		await createRunWorktrees({ cwd, runId, directory: join(stateDir, "worktrees") }).closeAll();
	}
	const only = new Set(shown.remove.map(({ runId }) => runId));
	const plan = await planPrune(project, { ...request, only });
	const runIds = plan.remove.map(({ runId }) => runId);
	// The store goes first, since it refuses them all if one has just been claimed.
	if (runIds.length > 0) await engine.deleteRuns(runIds);
	const inGit = new Set(await listRunsInGit(cwd).catch(() => []));
	for (const runId of runIds) {
		if (inGit.has(runId)) await pruneRunBranches(cwd, runId);
		if (RUN_FOLDER.test(runId))
			await rm(join(runsDirOf(cwd), runId), { recursive: true, force: true });
	}
	return { ...plan, abandoned: shown.abandoned };
}
