import { isPartial } from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import { asWord } from "@piw/views/internal";
import type {
	BranchDiff,
	BranchResult,
	FileCounts,
	FileStat,
	Head,
	TaskOutcome,
	Undone,
} from "@piw/workspace/internal";
import { requirePerson } from "../project/consent.ts";
import type { Context } from "../project/context.ts";
import { HostError, noEffect, usageError } from "../project/errors.ts";
import { describeWork } from "./commit-message.ts";
import type { Change } from "./run-changes.ts";
import { type RunRef, selectRun } from "./runs.ts";
import { type ChangesRef, changesOfRun, selectChanges } from "./select-changes.ts";

/** `exclude` are files, folders or wildcards whose changes are left out. */
type ChangesRequest = ChangesRef & { exclude?: string[] };

type Named = Pick<Change, "key" | "title" | "keptAt">;

export type AppliedTask = TaskOutcome & Named;

export interface Applied extends FileCounts {
	runId: string;
	/** These two are present when a commit was made. */
	branch?: string;
	commit?: string;
	tasks: AppliedTask[];
	notes: string[];
}

export interface Diff {
	runId: string;
	/** What the tasks did together, as `git apply` reads it. */
	patch: Uint8Array;
	/** The same for a person, with encrypted files in plain text. Nothing in it is escaped. */
	text: string;
	stat: FileStat[];
	/** Each task's own patch. */
	tasks: (BranchDiff & Named)[];
	notes: string[];
}

/** The net change. With `ignored`, the patches are of the files that git ignores, one after another. */
export async function diff(
	context: Context,
	{ ignored, exclude, ...ref }: ChangesRequest & { ignored?: boolean },
): Promise<Diff> {
	const { cwd, commandPrefix } = context.project;
	const { runId, changes, notes } = await selectChanges(context, ref);
	if (changes.length === 0)
		return { runId, patch: Buffer.of(), text: "", stat: [], tasks: [], notes };
	const { diffBranches, netDiff } = await import("@piw/workspace/internal");
	const branches = changes.map(({ branch }) => branch);
	const own = await diffBranches(cwd, branches, { ignored, exclude }).catch(asRefusal);
	const tasks = named(own, changes);
	const decoder = new TextDecoder();
	if (ignored) {
		const patch = Buffer.concat(tasks.map((task) => task.patch));
		return { runId, patch, text: decoder.decode(patch), stat: [], tasks, notes };
	}
	const { patch, readable, stat, outcomes } = await netDiff(cwd, branches, { exclude });
	for (const { key, title, status, conflicts, why } of named(outcomes, changes)) {
		if (status !== "conflict") continue;
		const cause = why ?? `it conflicts with an earlier task in ${conflicts.join(", ")}`;
		const word = asWord(key, commandPrefix);
		notes.push(safeLine(`${title} is left out, since ${cause}. To see it: --task ${word}`, 1000));
	}
	return { runId, patch, text: decoder.decode(readable), stat, tasks, notes };
}

/** Gives each branch's result the names of its change. */
function named<T extends { branch: string }>(results: T[], changes: Change[]): (T & Named)[] {
	const byBranch = new Map(changes.map((change) => [change.branch, change]));
	return results.map((result) => {
		const { key = "", title = "", keptAt } = byBranch.get(result.branch) ?? {};
		return { key, title, ...result, keptAt };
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
const REFUSALS = ["unresolved_merge", "nothing_to_undo", "edited_since"];

function asRefusal(error: unknown): never {
	const { code, message } = Object(error);
	if (code === "invalid_branch" || code === "nothing_to_exclude") throw usageError(message);
	throw REFUSALS.includes(code) ? new HostError(code, message) : error;
}

function refuseFailed({ project }: Context, runId: string): void {
	const view = project.engine.runs.view(runId);
	const { status, reason, counts } = view;
	// A block, a pause or a stop can come after a failure, and hide it.
	const hasFailedTask = status !== "completed" && counts.failed > 0;
	const states: Record<string, string> = {
		failed: "failed",
		timed_out: "timed out",
		blocked: "is blocked",
	};
	const state =
		states[status] ?? (hasFailedTask ? "has a task that failed" : isPartial(view) && "is a pilot");
	if (!state) return;
	const command = (verb: string): string => `${project.commandPrefix} ${verb} ${runId}`;
	const lines = [
		`Run ${runId} ${state}, so its changes may be broken or incomplete, and nothing was applied.`,
		reason?.message ?? "",
		`To see them: ${command("diff")}`,
		isPartial(view) ? `To run the rest: ${command("rerun")}` : "",
		`To take one task's: ${command("apply")} --task <key>`,
		`To take them all the same: ${command("apply")} --force`,
	];
	throw new HostError("run_failed", lines.filter(Boolean).join("\n"));
}

async function applyChanges(
	context: Context,
	{ branch: name, force, exclude, message: given, ...ref }: Parameters<typeof apply>[1],
): Promise<Applied> {
	const { project } = context;
	const { cwd } = project;
	if (given !== undefined && name === undefined) {
		throw noEffect("message", "without --branch, since no commit is made");
	}
	if (given?.trim() === "")
		throw usageError("--message is empty. Leave it out to have one written.");
	const { runId, changes, notes } = await selectChanges(context, ref);
	if (!force && !ref.task) refuseFailed(context, runId);
	if (changes.length === 0) return { runId, ...netCounts([]), tasks: [], notes };
	const workspace = await import("@piw/workspace/internal");
	const branches = changes.map(({ branch }) => branch);
	const recovered = await workspace.recoverApply(cwd);
	if (recovered) context.log(describeRecovery(recovered));
	const moved = await workspace.findHeadMove(cwd, branches);
	if (moved) notes.unshift(describeHeadMove(moved));
	const message = (outcomes: TaskOutcome[]): string => {
		const landed = named(outcomes, changes).filter(({ status }) => status === "applied");
		return given?.trim() ?? describeWork(project.engine.runs, runId, landed);
	};
	const { outcomes, commit }: BranchResult =
		name === undefined
			? { outcomes: await workspace.applyToWorkingTree(cwd, branches, { exclude }) }
			: await workspace.applyToBranch(cwd, branches, { name, message, exclude });
	const tasks = named(outcomes, changes);
	return { runId, ...(commit && { branch: name, commit }), ...netCounts(tasks), tasks, notes };
}

/** Into the working tree, or as a commit on `branch`. A run that failed needs `force` or a `task`. */
export async function apply(
	context: Context,
	request: ChangesRequest & { branch?: string; message?: string; force?: boolean },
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
	const changes =
		run === undefined ? undefined : changesOfRun(context, selectRun(context, { run }));
	const recovered = await workspace.recoverApply(cwd).catch(asRefusal);
	if (recovered?.wasUndo) context.log(describeRecovery(recovered));
	else if (recovered) return { ...netCounts([]), replaced: [], note: describeRecovery(recovered) };
	const branches = changes?.map(({ branch }) => branch);
	return workspace.undoApply(cwd, { branches, force }).catch(asRefusal);
}
