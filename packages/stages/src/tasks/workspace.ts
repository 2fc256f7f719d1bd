import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Attempt, type Task, TaskError } from "@piw/engine";
import { leadKey, type Stage, type WorktreeRule, worktreeOf } from "../compile/compiled.ts";
import { waitsFor } from "../compile/outline.ts";
import type { Sections } from "../output/sections.ts";
import { branchesOf, outputOf, type StageTaskOutput } from "../plan/result.ts";
import type { StageRun } from "../plan/stage-run.ts";
import type { SavedWork, TaskOutcome } from "../worktrees/index.ts";

/** A git worktree to work in. */
export interface Workspace {
	/** The id of the task that it is named after. */
	owner: string;
	setup?: string;
	/** Branches whose changes it starts with. */
	from: string[];
	/** Sets an earlier attempt's work aside. */
	fresh: boolean;
	/** Stays checked out for the next task. */
	shared?: boolean;
}

/** Where a task does its work. */
export interface Place {
	cwd: string;
	worktree?: { branch: string; path: string; combined: TaskOutcome[] };
}

/** The tasks with changes that a stage starts from: with `worktreeBase: "upstream"`, all before it. */
export function baseTasks(run: StageRun, stage: Stage): Task[] {
	if (!worktreeOf(stage)?.fromUpstream) return [];
	const wanted = new Set(waitsFor(stage));
	for (const earlier of run.workflow.stages.toReversed()) {
		if (wanted.has(earlier.id)) for (const id of waitsFor(earlier)) wanted.add(id);
	}
	return run.workflow.stages
		.filter(({ id }) => wanted.has(id))
		.flatMap((earlier) =>
			[run.sources.lead(earlier.id) ?? [], run.childrenOf(leadKey(earlier))].flat(),
		)
		.filter((task) => outputOf(task)?.worktree);
}

/** The commits behind `baseTasks`, for a hash. */
export function baseCommits(run: StageRun, stage: Stage): string[] | undefined {
	const commits = baseTasks(run, stage).map((task) => outputOf(task)?.worktree?.commit ?? "");
	return commits.length > 0 ? commits : undefined;
}

/** A worktree for one task. Work that was only cut short is carried on. */
export function ownWorkspace(
	run: StageRun,
	task: Task,
	attempt: Attempt,
	rule: WorktreeRule | undefined,
): Workspace | undefined {
	if (!rule) return undefined;
	const stage = run.sources.stage(task.group);
	const from = branchesOf(stage ? baseTasks(run, stage) : []).map(({ branch }) => branch);
	return { owner: task.taskId, setup: rule.setup, from, fresh: !attempt.resumed };
}

/** Does a task's work in its place. Whatever it changed in a worktree is committed, even on failure. */
export async function workIn(
	run: StageRun,
	attempt: Attempt,
	{ workspace, dir }: { workspace?: Workspace; dir?: string },
	work: (place: Place) => Promise<Sections>,
): Promise<StageTaskOutput> {
	const cwd = dir === undefined ? run.context.cwd : resolve(run.context.cwd, dir);
	if (dir !== undefined && !existsSync(cwd)) {
		throw new TaskError("cwd_missing", `The stage's cwd, ${cwd}, does not exist.`);
	}
	if (!workspace || run.context.dryRun) return work({ cwd });

	const decoder = new TextDecoder();
	const worktree = await run.worktrees.open(workspace.owner, {
		setup: workspace.setup,
		from: workspace.from,
		fresh: workspace.fresh,
		signal: attempt.signal,
		trackProcessGroup: (pid) => attempt.trackProcessGroup(pid),
		onOutput: (chunk) =>
			attempt.appendArtifact("setup.log", decoder.decode(chunk, { stream: true })),
	});
	const { branch, path, combined } = worktree;
	let sections: Sections;
	let saved: SavedWork;
	try {
		sections = await work({
			cwd: await worktree.cwdFor(cwd),
			worktree: { branch, path, combined },
		});
	} finally {
		saved = await (workspace.shared ? worktree.save() : worktree.close());
	}
	const { commit, keptAt } = saved;
	if (saved.branch === undefined && !keptAt) return sections;
	return {
		...sections,
		worktree: { branch, path, ...(commit && { commit }), ...(keptAt && { keptAt }) },
	};
}
