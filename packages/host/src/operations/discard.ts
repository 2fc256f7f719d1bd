import type { RunSummary } from "@piw/engine/internal";
import {
	createRunWorktrees,
	type Discarded,
	discardBranches,
	inspectCheckouts,
	listTaskBranches,
	removeAll,
} from "@piw/workspace/internal";
import { requirePerson } from "../project/consent.ts";
import type { Context } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import { familyOf } from "./prune.ts";
import { type Change, listChanges } from "./run-changes.ts";
import { type RunRef, selectRun } from "./runs.ts";
import { changesOfRun, wasDiscarded } from "./select-changes.ts";

export interface DiscardPlan {
	runId: string;
	/** The keys of the completed tasks whose changes go. */
	tasks: string[];
	/** Changes that stay, since a rerun has them too, or the run that this one repeats. */
	shared: { key: string; runId: string }[];
}

const UNFINISHED: RunSummary["status"][] = ["paused", "blocked", "interrupted", "waiting"];

async function survey(
	context: Context,
	ref: RunRef,
): Promise<{ plan: DiscardPlan; own: RunSummary[]; changes: Change[]; spared: Change[] }> {
	const { cwd, commandPrefix, engine } = context.project;
	const runId = selectRun(context, ref);
	const listed = changesOfRun(context, runId);
	const all = engine.runs.list();
	const [parts, kin] = [false, true].map((reruns) => familyOf(all, runId, { reruns }));
	const { relation, parentRunId } = engine.runs.summary(runId);
	if (relation === "nested") {
		throw usageError(`Run ${runId} is nested in ${parentRunId}. Discard that run instead.`);
	}
	const live = all.find(
		(run) => kin?.has(run.runId) && run.status === "running" && run.relation !== "nested",
	);
	if (live) {
		throw usageError(
			`Run ${live.runId} is running, and may need these changes. Wait for it, or: ${commandPrefix} stop ${live.runId}`,
		);
	}
	// It also refuses a project that is no repository.
	const existing = await listTaskBranches(cwd);
	const users = new Map<string, Change & { runId: string }>();
	for (const { runId: other, relation } of all) {
		if (!kin?.has(other) || parts?.has(other) || relation === "nested") continue;
		if (await wasDiscarded(context, other)) continue;
		for (const one of listChanges(engine.runs, other))
			users.set(one.branch, { ...one, runId: other });
	}
	const changes = listed.filter(({ branch }) => existing.has(branch));
	const plan = {
		runId,
		tasks: changes.flatMap(({ key, branch }) => (users.has(branch) ? [] : key)),
		shared: changes.flatMap(({ key, branch }) => {
			const user = users.get(branch);
			return user ? { key, runId: user.runId } : [];
		}),
	};
	const own = all.filter((run) => parts?.has(run.runId));
	return { plan, own, changes, spared: [...users.values()] };
}

/** What `discard` would drop. It changes nothing. */
export async function planDiscard(context: Context, ref: RunRef): Promise<DiscardPlan> {
	return (await survey(context, ref)).plan;
}

/** Deletes a run's branches and worktrees, and ends it. Its record and the user's files stay. */
export async function discard(
	context: Context,
	ref: RunRef,
): Promise<DiscardPlan & { branches: Discarded[] }> {
	requirePerson(context, "discard");
	const { project } = context;
	const { cwd, engine } = project;
	const { plan, own, changes, spared } = await survey(context, ref);
	for (const { runId, status, relation } of own) {
		if (relation !== "nested" && UNFINISHED.includes(status)) await engine.cancel(runId);
	}
	const directory = worktreesDirOf(project);
	const inspect = await inspectCheckouts(cwd, directory);
	const needed = new Set(spared.map(({ keptAt }) => keptAt));
	for (const { runId } of own) {
		const isOwner = (): boolean => engine.runs.summary(runId).status !== "running";
		const worktrees = createRunWorktrees({ cwd, runId, directory, isOwner });
		if ((await inspect(runId)).isAbandoned) await worktrees.closeAll();
		for (const folder of (await inspect(runId)).kept)
			if (!needed.has(folder)) await removeAll(folder);
		await worktrees.discard();
	}
	const branchesOf = (some: Change[]): Set<string> => new Set(some.map(({ branch }) => branch));
	const branches = await discardBranches(
		cwd,
		own.map(({ runId }) => runId),
		{ reused: branchesOf(changes), spared: branchesOf(spared) },
	);
	return { ...plan, branches };
}
