import type { TaskView } from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import type {
	BranchDiff,
	BranchResult,
	FileCounts,
	Head,
	TaskOutcome,
	Undone,
} from "@piw/workspace/internal";
import { KINDS } from "../kinds/table.ts";
import { requirePerson } from "../project/consent.ts";
import type { Context } from "../project/context.ts";
import { didYouMean, HostError, usageError } from "../project/errors.ts";
import { movedWorktree } from "../project/old-store.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import { findTask } from "./find-task.ts";
import { type Change, listChanges } from "./run-changes.ts";
import { type RunRef, selectRun } from "./runs.ts";

/** `task` is one task's key or id, or a stage. */
type ChangesRef = RunRef & { task?: string };

export type AppliedTask = TaskOutcome & Pick<Change, "key" | "keptAt">;

export interface Applied extends FileCounts {
	runId: string;
	/** These two are present when a commit was made. */
	branch?: string;
	commit?: string;
	tasks: AppliedTask[];
	notes: string[];
}

interface Selection {
	runId: string;
	changes: Change[];
	/** What the person should know is not among them. */
	notes: string[];
}

async function changesNamed(
	context: Context,
	runId: string,
	all: Change[],
	name: string,
): Promise<Change[]> {
	const wanted = name.normalize();
	const found = all.filter(({ names }) => names.some((own) => own.normalize() === wanted));
	if (found.length > 0) return found;
	const changesOf = ({ key }: TaskView): Change[] => all.filter(({ names }) => names.includes(key));
	const keys = all.map(({ key }) => key);
	const hint = await didYouMean(name, keys);
	let task: TaskView;
	try {
		task = findTask(context.project.engine.runs, runId, name, (one) => changesOf(one).length > 0);
	} catch (error) {
		if (!hint || Object(error).code !== "task_not_found") throw error;
		throw usageError(`There is no task or stage "${name.slice(0, 80)}".${hint}`);
	}
	if (changesOf(task).length > 0) return changesOf(task);
	const why = task.status === "completed" ? "changed no file" : `is ${task.status}, not completed`;
	throw usageError(`The task ${task.key} ${why}.`);
}

function describeKept({ key, keptAt }: Change): string[] {
	if (!keptAt) return [];
	return [
		`${key} also left work that no branch holds: in a nested repository, a stash or a branch of its own. It is in ${keptAt}`,
	];
}

/** The changes that `diff` and `apply` are asked about. `all` takes in loops that have not ended. */
async function selectChanges(
	context: Context,
	{ task: name, ...ref }: ChangesRef,
	options: { all?: boolean } = {},
): Promise<Selection> {
	const { runs } = context.project.engine;
	const runId = selectRun(context, ref);
	const { kind, dryRun, status, counts, reason } = runs.summary(runId);
	if (dryRun || !KINDS[kind].hasWorktrees) {
		const why = dryRun
			? "a dry run, which edits nothing"
			: `${KINDS[kind].runNoun}, which edits files in place`;
		throw usageError(`Run ${runId} is ${why}, so it has no branches.`);
	}
	const worktreesDir = (): string => worktreesDirOf(context.project, { create: false });
	const all = listChanges(runs, runId).map((change) =>
		change.keptAt ? { ...change, keptAt: movedWorktree(change.keptAt, worktreesDir) } : change,
	);
	const notes: string[] = [];
	let changes = all.filter(({ unfinished }) => options.all || !unfinished);
	if (name !== undefined) changes = await changesNamed(context, runId, all, name);
	else {
		if (status !== "completed" && counts.completed < counts.total) {
			notes.push(
				`The run is ${status}, with ${counts.completed} of ${counts.total} tasks completed. Only those count here.`,
			);
		} else if (status !== "completed") notes.push(`The run is ${status}. ${reason?.message ?? ""}`);
		for (const { key } of all.filter(({ unfinished }) => unfinished)) {
			notes.push(
				`The loop ${key} has not ended, so it is left out. To take it as it is: --task ${key}`,
			);
		}
	}
	notes.push(...changes.flatMap(describeKept));
	return { runId, changes, notes: notes.map((note) => safeLine(note, 1000)) };
}

/** Each task's patch. With `ignored`, that of the files which git ignores. A `readable` one may not apply. */
export async function diff(
	context: Context,
	{ ignored, readable, ...ref }: ChangesRef & { ignored?: boolean; readable?: boolean },
): Promise<{
	runId: string;
	tasks: (BranchDiff & Pick<Change, "key" | "keptAt">)[];
	notes: string[];
}> {
	const { runId, changes, notes } = await selectChanges(context, ref);
	const { diffBranches } = await import("@piw/workspace");
	const branches = changes.map(({ branch }) => branch);
	const diffs =
		branches.length > 0
			? await diffBranches(context.project.cwd, branches, { ignored, readable })
			: [];
	return { runId, tasks: named(diffs, changes), notes };
}

/** Gives each branch's result the key of its change. */
function named<T extends { branch: string }>(
	results: T[],
	changes: Change[],
): (T & Pick<Change, "key" | "keptAt">)[] {
	const byBranch = new Map(changes.map((change) => [change.branch, change]));
	return results.map((result) => {
		const { key = "", keptAt } = byBranch.get(result.branch) ?? {};
		return { key, ...result, keptAt };
	});
}

/** What the tasks did together. A file that one added and a later one changed is added. */
export function netCounts(tasks: FileCounts[]): FileCounts {
	const files = new Map<string, { existed: boolean; exists: boolean }>();
	for (const task of tasks) {
		for (const kind of ["added", "changed", "deleted"] as const) {
			for (const path of task[kind]) {
				files.set(path, {
					existed: files.get(path)?.existed ?? kind !== "added",
					exists: kind !== "deleted",
				});
			}
		}
	}
	const where = (existed: boolean, exists: boolean): string[] =>
		[...files].flatMap(([path, file]) =>
			file.existed === existed && file.exists === exists ? path : [],
		);
	return { added: where(false, true), changed: where(true, true), deleted: where(true, false) };
}

function describeHeadMove({ from, to }: { from: Head; to: Head }): string {
	const short = ({ commit }: Head): string => commit?.slice(0, 8) ?? "no commit";
	const place = (head: Head): string =>
		head.branch ? `branch ${head.branch}` : `a detached HEAD at ${short(head)}`;
	const change =
		from.branch && from.branch === to.branch
			? `Branch ${from.branch} has changed since the run began: it was at ${short(from)} and is now at ${short(to)}.`
			: `The branch has changed: the run began on ${place(from)}, and you are now on ${place(to)}.`;
	return `${change} The tasks, and any tests that they ran, did not see what differs.`;
}

function describeRecovery({ keptAt, wasUndo }: { keptAt?: string; wasUndo: boolean }): string {
	const copy = keptAt ? ` What it had written, with any edits of yours since, is in ${keptAt}` : "";
	return `An earlier ${wasUndo ? "undo" : "apply"} was cut short, and its files have been put back.${copy}`;
}

/** The codes of what is refused before anything is touched. */
const REFUSALS = ["invalid_branch", "unresolved_merge", "nothing_to_undo", "edited_since"];

function asRefusal(error: unknown): never {
	const { code, message } = Object(error);
	if (!REFUSALS.includes(code)) throw error;
	throw new HostError(code === "invalid_branch" ? "usage" : code, message);
}

function refuseFailed({ project }: Context, runId: string): void {
	const { status, reason, counts } = project.engine.runs.summary(runId);
	// A block, a pause or a stop can come after a failure, and hide it.
	const hasFailedTask = status !== "completed" && counts.failed > 0;
	const states: Record<string, string> = {
		failed: "failed",
		timed_out: "timed out",
		blocked: "is blocked",
	};
	const state = states[status] ?? (hasFailedTask && "has a task that failed");
	if (!state) return;
	const command = (verb: string): string => `${project.commandPrefix} ${verb} ${runId}`;
	const lines = [
		`Run ${runId} ${state}, so its changes may be broken or incomplete, and nothing was applied.`,
		reason?.message ?? "",
		`To see them: ${command("diff")}`,
		`To take one task's: ${command("apply")} --task <key>`,
		`To take them all the same: ${command("apply")} --force`,
	];
	throw new HostError("run_failed", lines.filter(Boolean).join("\n"));
}

async function applyChanges(
	context: Context,
	{ branch: name, force, ...ref }: Parameters<typeof apply>[1],
): Promise<Applied> {
	const { project } = context;
	const { cwd } = project;
	const { runId, changes, notes } = await selectChanges(context, ref);
	if (!force && !ref.task) refuseFailed(context, runId);
	if (changes.length === 0) return { runId, ...netCounts([]), tasks: [], notes };
	const workspace = await import("@piw/workspace/internal");
	const branches = changes.map(({ branch }) => branch);
	const recovered = await workspace.recoverApply(cwd);
	if (recovered) context.log(describeRecovery(recovered));
	const moved = await workspace.findHeadMove(cwd, branches);
	if (moved) notes.unshift(describeHeadMove(moved));
	const message = `Apply ${project.engine.runs.summary(runId).workflow}\n\nFrom run ${runId}.`;
	const { outcomes, commit }: BranchResult =
		name === undefined
			? { outcomes: await workspace.applyToWorkingTree(cwd, branches) }
			: await workspace.applyToBranch(cwd, branches, { name, message });
	const tasks = named(outcomes, changes);
	return { runId, ...(commit && { branch: name, commit }), ...netCounts(tasks), tasks, notes };
}

/** Into the working tree, or as a commit on `branch`. A run that failed needs `force` or a `task`. */
export async function apply(
	context: Context,
	request: ChangesRef & { branch?: string; force?: boolean },
): Promise<Applied> {
	requirePerson(context, "apply");
	return applyChanges(context, request).catch(asRefusal);
}

/** Takes back the latest apply, or the latest of `run`. `note` is set if that one had been cut short. */
export async function undoApply(
	context: Context,
	{ run, force = false }: RunRef & { force?: boolean },
): Promise<Undone & { note?: string }> {
	requirePerson(context, "apply");
	const { cwd } = context.project;
	const workspace = await import("@piw/workspace/internal");
	const selection =
		run === undefined ? undefined : await selectChanges(context, { run }, { all: true });
	const recovered = await workspace.recoverApply(cwd).catch(asRefusal);
	if (recovered?.wasUndo) context.log(describeRecovery(recovered));
	else if (recovered) return { ...netCounts([]), replaced: [], note: describeRecovery(recovered) };
	const branches = selection?.changes.map(({ branch }) => branch);
	return workspace.undoApply(cwd, { branches, force }).catch(asRefusal);
}
