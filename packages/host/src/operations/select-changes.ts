import { describeCuts, type TaskView } from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import { asWord, nameSome, taskTitle } from "@piw/views/internal";
import { KINDS } from "../kinds/table.ts";
import { requirePerson } from "../project/consent.ts";
import type { Context } from "../project/context.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import { movedWorktree } from "../project/old-store.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import { findTask, tasksCalled } from "./find-task.ts";
import { type Change, listChanges, mayHaveBranches } from "./run-changes.ts";
import { type RunRef, selectRun } from "./runs.ts";

// Which of a run's changes a person means, and which they have chosen to leave.

/** `task` names a task or a stage. An item stands for its tasks in every stage. */
export type ChangesRef = RunRef & { task?: string };

interface Selection {
	runId: string;
	changes: Change[];
	/** What the person should know is not among them. */
	notes: string[];
}

/** One of a run's changes, and whether `diff` and `apply` take it. */
export interface Choice {
	key: string;
	title: string;
	/** The keys, ids and stages of the tasks that made it. */
	names: string[];
	taken: boolean;
	/** The title of the left change whose files this one went on to edit. */
	leftWith?: string;
}

const MAX_NAMED_TASKS = 10;

/** Every change of a run. It refuses one that cannot have any. */
export function changesOfRun({ project }: Context, runId: string): Change[] {
	const { runs } = project.engine;
	const run = runs.summary(runId);
	const { kind, dryRun } = run;
	if (!mayHaveBranches(runs, run)) {
		const why = dryRun
			? "a dry run, which edits nothing"
			: `${KINDS[kind].runNoun}, which edits files in place`;
		throw usageError(`Run ${runId} is ${why}, so it has no branches.`);
	}
	const worktreesDir = (): string => worktreesDirOf(project, { create: false });
	return listChanges(runs, runId).map((change) =>
		change.keptAt ? { ...change, keptAt: movedWorktree(change.keptAt, worktreesDir) } : change,
	);
}

async function changesNamed(
	{ project }: Context,
	runId: string,
	all: Change[],
	name: string,
): Promise<Change[]> {
	const { runs } = project.engine;
	const madeBy = (keys: string[]): Change[] =>
		all.filter(({ names }) => names.some((own) => keys.includes(own.normalize())));
	const own = madeBy([name.normalize()]);
	if (own.length > 0) return own;
	const called = madeBy(tasksCalled(runs.results(runId), name).map(({ key }) => key.normalize()));
	if (called.length > 0) return called;
	const keys = all.map(({ key }) => key);
	const hint = await didYouMean(name, keys);
	let task: TaskView;
	try {
		task = findTask(runs, runId, name);
	} catch (error) {
		if (!hint || Object(error).code !== "task_not_found") throw error;
		throw usageError(`There is no task or stage "${name.slice(0, 80)}".${hint}`);
	}
	const found = madeBy([task.key.normalize()]);
	if (found.length > 0) return found;
	const why = task.status === "completed" ? "changed no file" : `is ${task.status}, not completed`;
	throw usageError(`The task ${taskTitle(task)} ${why}.`);
}

async function choicesAmong(cwd: string, all: Change[]): Promise<Choice[]> {
	if (all.length === 0) return [];
	const { leftBranches } = await import("@piw/workspace/internal");
	const titles = new Map(all.map(({ branch, title }) => [branch, title]));
	const left = await leftBranches(cwd, [...titles.keys()]);
	return all.map(({ key, title, names, branch }) => {
		const cause = left.get(branch);
		return {
			key,
			title,
			names,
			taken: !cause,
			...(cause && cause !== branch && { leftWith: titles.get(cause) }),
		};
	});
}

export async function wasDiscarded({ project }: Context, runId: string): Promise<boolean> {
	const { isDiscarded } = await import("@piw/workspace/internal");
	return isDiscarded(project.cwd, runId);
}

/** In the order in which they are applied. Empty for a run that has no changes, or can have none. */
export async function choices(context: Context, ref: RunRef): Promise<Choice[]> {
	const { cwd, engine } = context.project;
	const runId = selectRun(context, ref);
	const all = listChanges(engine.runs, runId);
	return all.length === 0 || (await wasDiscarded(context, runId)) ? [] : choicesAmong(cwd, all);
}

/** Takes or leaves a task's changes, in this run and in each rerun that reuses them. */
export async function choose(
	context: Context,
	{ task, take, ...ref }: RunRef & { task: string; take: boolean },
): Promise<Choice[]> {
	requirePerson(context, "view", "take or leave changes");
	const runId = selectRun(context, ref);
	const changes = await changesNamed(context, runId, changesOfRun(context, runId), task);
	const { chooseBranches } = await import("@piw/workspace/internal");
	const branches = changes.map(({ branch }) => branch);
	await chooseBranches(context.project.cwd, branches, take);
	return choices(context, { run: runId });
}

function describeKept({ title, keptAt }: Change): string[] {
	if (!keptAt) return [];
	return [
		`${title} also left work that no branch holds: in a nested repository, a stash or a branch of its own. It is in ${keptAt}`,
	];
}

function describeLeft(left: Choice[]): string[] {
	if (left.length === 0) return [];
	const named = new Set(
		left.map(({ title, leftWith = title }) =>
			leftWith === title ? title : `${title} (it builds on ${leftWith})`,
		),
	);
	return [
		`Left out, as you chose: ${nameSome([...named], MAX_NAMED_TASKS)}. To have one anyway, name it with --task.`,
	];
}

function describeShortfall({ project }: Context, runId: string, all: Change[]): string[] {
	const { status, counts, reason, pilot } = project.engine.runs.view(runId);
	const state =
		counts.completed < counts.total
			? `The run is ${status}, with ${counts.completed} of ${counts.total} tasks completed. Only those count here.`
			: `The run is ${status}. ${reason?.message ?? ""}`;
	return [
		...(status === "completed" ? [] : [state]),
		...(pilot?.cuts.length ? [`The run is a pilot, which ran only ${describeCuts(pilot)}.`] : []),
		...all
			.filter(({ unfinished }) => unfinished)
			.map(
				({ key, title }) =>
					`The work of ${title} has not ended, so it is left out. To take it as it is: --task ${asWord(key, project.commandPrefix)}`,
			),
		...all
			.filter(({ heldBy }) => heldBy)
			.map(
				({ title }) =>
					`${title} has not passed its gate, so it is left out. To take it anyway, name it with --task.`,
			),
	];
}

/** The changes that `diff` and `apply` are asked about. A task that is named counts though it was left. */
export async function selectChanges(
	context: Context,
	{ task: name, ...ref }: ChangesRef,
): Promise<Selection> {
	const runId = selectRun(context, ref);
	const all = changesOfRun(context, runId);
	if (all.length > 0 && (await wasDiscarded(context, runId))) {
		return { runId, changes: [], notes: ["Its changes were discarded."] };
	}
	const asked =
		name === undefined
			? all.filter(({ unfinished, heldBy }) => !unfinished && !heldBy)
			: await changesNamed(context, runId, all, name);
	const { groups } = context.project.engine.runs.view(runId).outline;
	const isMany = name === undefined || (asked.length > 1 && groups.some(({ id }) => id === name));
	const chosen = isMany ? await choicesAmong(context.project.cwd, asked) : [];
	const changes = asked.filter((_change, at) => chosen[at]?.taken !== false);
	const notes = [
		...(name === undefined ? describeShortfall(context, runId, all) : []),
		...describeLeft(chosen.filter(({ taken }) => !taken)),
		...changes.flatMap(describeKept),
	];
	return { runId, changes, notes: notes.map((note) => safeLine(note, 1000)) };
}
