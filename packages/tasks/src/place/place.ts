import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import {
	type Attempt,
	messageOf,
	type PlanContext,
	type RemoteTask,
	runSetup,
	TaskError,
	type ToolUse,
} from "@piw/engine/internal";
import {
	inheritedEnv,
	isInside,
	listTaskBranches,
	type SavedWork,
	type Setup,
	type TaskOutcome,
	type TreeState,
	type Worktree,
} from "@piw/workspace/internal";
import type { StageTaskOutput } from "../output/result.ts";
import { clip, untrusted } from "../values/text.ts";
import { type ReadPlace, ReadRecord, SEARCHES } from "./reads.ts";
import {
	onRunner,
	planDeparture,
	planReading,
	type RemoteHost,
	sayWhyLocal,
	type Travel,
} from "./remote.ts";
import { lastOfEach, type Placement, snapshotFor, type Upstream } from "./upstream.ts";

const MAX_LISTED_CHARS = 4000;

/** What a task's place takes from its run. */
export interface PlaceHost extends RemoteHost {
	readonly context: Pick<PlanContext, "cwd" | "dryRun">;
	/** Some task of the run may get a worktree, so edits to the project itself must be noticed. */
	readonly mayIsolate: boolean;
}

export interface PlaceOptions {
	/** What the task starts from. */
	upstream: Upstream;
	/** One worktree for several tasks, named after `owner`. It stays checked out for the next. */
	shared?: {
		owner: string;
		placement: Placement;
		/** It may hold the changes of an attempt that did not complete. */
		mayBeStale: boolean;
		/** The commit of what its completed tasks changed, if anything. */
		done?: string;
	};
}

interface PlaceRequest extends PlaceOptions {
	/** The id that the task's branch is named after. */
	owner: string;
	placement: Placement;
	/** An earlier attempt's changes stay. Work that runs again from its start would make them twice. */
	carriesOn?: boolean;
	/** Its folder, from the project. */
	dir?: string;
	canWrite: boolean;
	/** It awaits the `ToolGuard` before anything that could change a file. */
	guardsEachTool?: boolean;
	/** Whatever it does in a worktree is discarded. */
	isScratch?: boolean;
	/** Keeps a record of what it reads, after `earlier` if it goes on. */
	records?: { earlier?: string };
	/** With this, it works on a runner if it can. It must then act through `Workplace.remote`. */
	travel?: Travel;
}

/** Where a task does its work. */
export interface Workplace {
	cwd: string;
	reads?: ReadRecord;
	remote?: RemoteTask;
	worktree?: {
		branch: string;
		path: string;
		/** The folder of the user's that it is a copy of, and the folders that its git reads. */
		original: string;
		borrowed: string[];
		/** The variables to set for a command here, so that no search path leads to the user's files. */
		env: Record<string, string>;
		/** What became of each earlier task's changes. Those in conflict are not in the worktree. */
		combined: (TaskOutcome & { key: string })[];
		/** The changed files that call for other packages than the worktree's node_modules has. */
		outdatedDependencies: string[];
	};
	/** It is a worktree that holds nothing of the task's earlier attempts. */
	isBlank?: boolean;
}

/** Await it before each tool call or command. It rejects if the task's worktree is of no more use. */
export type ToolGuard = (use: ToolUse) => Promise<void>;

type Work<T> = (place: Workplace, beforeTool?: ToolGuard) => Promise<T>;
export type Changes = Pick<
	StageTaskOutput,
	"worktree" | "branches" | "editedInPlace" | "edits" | "conversation"
>;

function failed(cause: unknown): never {
	throw cause instanceof TaskError
		? cause
		: new TaskError("worktree_failed", messageOf(cause), { cause, keepsConversation: true });
}

function setupFor(command: string, attempt: Attempt): Setup {
	const { signal } = attempt;
	const trackProcessGroup = (pid: number): (() => void) => attempt.trackProcessGroup(pid);
	const log = (text: string): void => attempt.appendArtifact("setup.log", text);
	return {
		command,
		run: (cwd, own) =>
			runSetup(
				command,
				{ cwd, env: { ...inheritedEnv(), ...own }, signal, trackProcessGroup },
				log,
			),
	};
}

/** A rerun must know what this work does to the project, and so must a worktree that is made later. */
async function inProject<T>(
	run: PlaceHost,
	attempt: Attempt,
	cwd: string,
	request: PlaceRequest,
	work: Work<T>,
): Promise<[T, Changes]> {
	const { context, files, mayIsolate } = run;
	const { canWrite, records } = request;
	if (context.dryRun) return [await work({ cwd }), {}];
	let before: Promise<TreeState | undefined> | undefined;
	function tree(): Promise<TreeState | undefined> {
		if (canWrite) before ??= files.enter();
		return before ?? files.tree();
	}
	// Many agents that could write only read, and a look at a large project is slow.
	if (canWrite && (!request.guardsEachTool || attempt.resumed || records?.earlier)) await tree();
	const reads = records && new ReadRecord(attempt, { folder: context.cwd, tree }, records.earlier);
	if (canWrite) sayWhyLocal(run, request, "it works in the project itself");
	const [departure, site] = (canWrite ? undefined : await planReading(run, request, cwd)) ?? [];
	if (departure && site) {
		const there = { ...site, attempt, reads };
		return [await onRunner(departure, there, (remote) => work({ cwd, reads, remote })), {}];
	}
	const guard: ToolGuard = async ({ name }) => {
		if (canWrite && name !== "read" && !SEARCHES.includes(name)) await tree();
	};
	const result = await work({ cwd, reads }, guard).finally(() => before?.then(() => files.leave()));
	if (!before) return [result, {}];
	const did = { written: reads?.written ?? [], hadCommands: reads?.hasTree ?? true };
	const edits = await files.editsSince(await before, did);
	const isNews = mayIsolate && (edits || attempt.resumed);
	return [result, { ...(edits && { edits }), ...(isNews && { editedInPlace: attempt.attemptId }) }];
}

async function inWorktree<T>(
	worktree: Worktree,
	cwd: string,
	keys: Map<string, string>,
	work: Work<T>,
): Promise<T> {
	const { branch, path, original, borrowed, env } = worktree;
	const combined = worktree.combined.map((one) => ({ key: keys.get(one.branch) ?? "", ...one }));
	const [inside, outdatedDependencies] = await Promise.all([
		worktree.cwdFor(cwd),
		worktree.outdatedDependencies(),
	]).catch(failed);
	// The task ends there and then, rather than pay for more work that cannot be kept.
	const broken = Promise.withResolvers<never>();
	const beforeTool: ToolGuard = (use) =>
		worktree.beforeTool(use).catch((error: unknown) => {
			broken.reject(error);
			throw error;
		});
	const place = {
		cwd: inside,
		worktree: { branch, path, original, borrowed, env, combined, outdatedDependencies },
		isBlank: !worktree.hasEarlierWork,
	};
	return Promise.race([broken.promise.catch(failed), work(place, beforeTool)]);
}

function recordIn(
	run: PlaceHost,
	attempt: Attempt,
	worktree: Worktree,
	{ records, upstream }: PlaceRequest,
): ReadRecord | undefined {
	const { cwd: folder, path: root, combined } = worktree;
	const changed = new Set(combined.flatMap(({ files }) => files.map((file) => join(root, file))));
	const place: ReadPlace = {
		folder,
		root,
		tree: async () => run.files.withoutOwn(await worktree.snapshotState().catch(failed)),
		isApart: (path) => changed.has(path) || (upstream.commit !== undefined && isInside(root, path)),
	};
	return records && new ReadRecord(attempt, place, records.earlier);
}

/** All the tasks that only read a commit share one checkout of it, which stays until the run stops. */
async function atCommit<T>(
	run: PlaceHost,
	attempt: Attempt,
	cwd: string,
	request: PlaceRequest,
	work: Work<T>,
): Promise<[T, Changes]> {
	const snapshot = snapshotFor(request.upstream);
	sayWhyLocal(run, request, "it reads a commit under review");
	const worktree = await run.worktrees().open(`read-${snapshot}`, { snapshot }).catch(failed);
	await worktree.makeScratch().catch(failed);
	const reads = recordIn(run, attempt, worktree, request);
	const read: Work<T> = (at, guard) => work({ ...at, reads }, guard);
	return [await inWorktree(worktree, cwd, new Map(), read), {}];
}

/** Does work in its place, and says what it changed. A worktree's changes are saved even on failure. */
export async function workIn<T>(
	run: PlaceHost,
	attempt: Attempt,
	request: PlaceRequest,
	work: Work<T>,
): Promise<[T, Changes]> {
	const { upstream, dir, shared, carriesOn } = request;
	const { owner, placement } = shared ?? request;
	const cwd = dir === undefined ? run.context.cwd : resolve(run.context.cwd, dir);
	const follows = upstream.changes.length > 0 || upstream.commit !== undefined;
	// An earlier task may have made the folder.
	if (dir !== undefined && !follows && !existsSync(cwd)) {
		throw new TaskError("cwd_missing", `The stage's cwd, ${cwd}, does not exist.`);
	}
	if (run.context.dryRun || !(follows || placement.worktree)) {
		return inProject(run, attempt, cwd, request, work);
	}

	const needsOwn = placement.worktree ?? placement.worktreeFiles ?? placement.follows?.setup;
	if (upstream.commit && !needsOwn) return atCommit(run, attempt, cwd, request, work);
	const mayBeEmpty = upstream.changes.some(({ unfinished }) => unfinished);
	const existing = mayBeEmpty ? await listTaskBranches(run.context.cwd).catch(failed) : undefined;
	const from = lastOfEach(upstream.changes).filter(
		({ branch, unfinished }) => !unfinished || existing?.has(branch),
	);
	const keys = new Map(from.map(({ branch, key }) => [branch, key]));
	const command = (placement.worktree ?? placement.follows)?.setup;
	// What a task did before it started afresh is taken out, or it would be done twice.
	const startsOver = !carriesOn && (shared?.mayBeStale ?? true);
	const backTo = startsOver ? shared?.done : undefined;
	const snapshot = snapshotFor(upstream);
	const departure = await planDeparture(run, request, { snapshot, setup: command }).catch(failed);
	const open = async (): Promise<Worktree> => {
		const worktrees = run.worktrees();
		if (startsOver && shared) await worktrees.close(owner);
		return worktrees.open(owner, {
			setup: command ? setupFor(command, attempt) : undefined,
			from: [...keys.keys()],
			fresh: startsOver && !backTo,
			backTo,
			snapshot,
			files: placement.worktreeFiles,
			mirror: departure,
		});
	};
	const worktree = await open().catch(failed);
	let result: T;
	let saved: SavedWork;
	let reuse = false;
	try {
		if (request.isScratch) await worktree.makeScratch().catch(failed);
		const reads = recordIn(run, attempt, worktree, request);
		// The steps that share a branch can only be reused together.
		if (shared) await reads?.wholeTree({ alone: true });
		const mayWrite = request.canWrite || request.isScratch === true;
		result = await inWorktree(worktree, cwd, keys, (at, guard) => {
			if (!departure) return work({ ...at, reads }, guard);
			const there = { worktree, cwd: at.cwd, setup: command, mayWrite, attempt, reads };
			return onRunner(departure, there, (remote) => work({ ...at, reads, remote }, guard));
		});
		reuse = !attempt.signal.aborted;
	} finally {
		const stays = shared && !request.isScratch;
		saved = await (stays ? worktree.save() : worktree.close({ reuse })).catch((error) => {
			if (error?.code === "checkout_damaged") attempt.dropConversations();
			return failed(error);
		});
	}
	// No completed task stands for what a failed one left, so the task that finishes it does.
	const branches = from.flatMap(({ unfinished, ...left }) => (unfinished ? left : []));
	const taken = branches.length > 0 && !request.isScratch ? { branches } : {};
	if (!saved.branch && !saved.keptAt) return [result, taken];
	return [
		result,
		{ ...taken, worktree: { branch: worktree.branch, path: worktree.path, ...saved } },
	];
}

/** The earlier changes that a worktree should have had, and lacks. */
export function leftOutOf({
	worktree,
}: Pick<Workplace, "worktree">): (TaskOutcome & { key: string })[] {
	return (
		worktree?.combined.filter(({ status }) => status === "conflict" || status === "missing") ?? []
	);
}

/** What an agent must be told about its worktree, in paragraphs. */
export function describePlace({ worktree }: Workplace): string[] {
	const { combined = [], outdatedDependencies: outdated = [] } = worktree ?? {};
	const left = leftOutOf({ worktree });
	const rows = left.map(({ key, status, conflicts }) => ({ task: key, status, files: conflicts }));
	const list = (items: unknown[]): string =>
		untrusted(clip(JSON.stringify(items), MAX_LISTED_CHARS));
	return [
		combined.length > 0 && "Your working directory holds the changes of the tasks before yours.",
		left.length > 0 &&
			`It lacks all the changes of ${left.length} of them, which conflict with the others or are gone. Take that into account, and say so in your answer:\n${list(rows)}`,
		outdated.length > 0 &&
			`node_modules was copied from before these files changed. Install the dependencies before you trust a test:\n${list(outdated)}`,
	].filter((text) => text !== false);
}
