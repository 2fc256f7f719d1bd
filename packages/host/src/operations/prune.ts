import { rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, type RunSummary } from "@piw/engine/internal";
import { plural } from "@piw/views/internal";
import {
	createRunWorktrees,
	inspectCheckouts,
	inspectRunBranches,
	isDiscarded,
	listRunsInGit,
	pruneRunBranches,
	type RunBranch,
	type RunWorktrees,
	WorktreeError,
} from "@piw/workspace/internal";
import { requirePerson } from "../project/consent.ts";
import type { Context } from "../project/context.ts";
import { type Project, realPath, runsDirOf } from "../project/folders.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import {
	listChanges,
	mayHaveBranches,
	type NestedRuns,
	nestedRunsOf,
	replacedIn,
} from "./run-changes.ts";

export interface PruneRequest {
	/** Only this run, whatever its status, with what is nested in it or continues it. */
	run?: string;
	/** Also the runs that could go on, or that have news for a conversation. */
	unfinished?: boolean;
	/** Only runs that last changed before this time. */
	beforeMs?: number;
	/** The runs that a person has seen listed. Any other stays. */
	only?: ReadonlySet<string>;
}

type Row = Pick<RunSummary, "runId" | "workflow" | "status">;
type Reason = { why: string; branches?: string[] };

export interface PrunePlan {
	remove: (Row & { branches: string[] })[];
	keep: (Row & { why: string; branches: string[] })[];
	/** Runs that could go, whose dead owner left checkouts to commit and remove. */
	abandoned: string[];
}

const isFinal = ({ status }: RunSummary): boolean => ["completed", "cancelled"].includes(status);

/** Which runs each run cannot do without: a rerun its parent, and the parts of a run each other. */
function linksOf(all: RunSummary[], { reruns }: { reruns: boolean }): Map<string, string[]> {
	const links = new Map(all.map(({ runId }): [string, string[]] => [runId, []]));
	for (const { runId, parentRunId, relation } of all) {
		if (parentRunId === undefined || !links.has(parentRunId)) continue;
		if (relation !== "rerun" || reruns) links.get(runId)?.push(parentRunId);
		if (relation !== "rerun") links.get(parentRunId)?.push(runId);
	}
	return links;
}

/** The parts of a run. With `reruns`, also every run that could share results with it. */
export function familyOf(all: RunSummary[], runId: string, { reruns = false } = {}): Set<string> {
	const links = linksOf(all, { reruns });
	for (const run of reruns ? all : []) links.get(run.parentRunId ?? "")?.push(run.runId);
	const family = new Set([runId]);
	for (const member of family) for (const other of links.get(member) ?? []) family.add(other);
	return family;
}

function whyInUse(project: Project, run: RunSummary, request: PruneRequest): string | undefined {
	const { runs, outbox } = project.engine;
	if (run.status === "running") return "it is running";
	if (Date.parse(run.updatedAt) >= (request.beforeMs ?? Infinity)) return "it is too recent";
	// A nested run stays or goes with its parent.
	if (request.run || run.relation === "nested") return undefined;
	// Projects can share a store, and this one's git knows nothing of another's branches.
	const { cwd } = runs.setup(run.runId);
	if (realPath(cwd) !== realPath(project.cwd)) return `it ran in ${cwd}; name it to remove it`;
	if (request.unfinished || run.dryRun) return undefined;
	const wayOut = "name it, or add --unfinished";
	if (!isFinal(run)) return `it can still go on; ${wayOut}`;
	const hasNews = outbox
		.forRun(run.runId)
		.some(({ conversationId, deliveredAt }) => conversationId !== undefined && !deliveredAt);
	return hasNews ? `its conversation has not had the result; ${wayOut}` : undefined;
}

/** Each run's own branches, or why git cannot say. */
async function readBranches(
	{ cwd }: Project,
	runIds: Set<string>,
): Promise<Map<string, RunBranch[]> | string> {
	const found = new Map<string, RunBranch[]>();
	try {
		for (const runId of await listRunsInGit(cwd)) {
			if (runIds.has(runId)) found.set(runId, await inspectRunBranches(cwd, runId));
		}
		return found;
	} catch (error) {
		const hasNoRepository = error instanceof WorktreeError && error.code === "not_a_repository";
		return hasNoRepository ? found : messageOf(error);
	}
}

/** The branches that keep a run: its own, and those of the tasks that it reused. */
function branchJudge(
	{ engine }: Project,
	own: Map<string, RunBranch[]>,
	nested: NestedRuns,
): (run: RunSummary) => RunBranch[] {
	const byName = new Map([...own.values()].flat().map((one) => [one.branch, one]));
	return ({ runId, relation }) => {
		const mayReuse = (relation === "rerun" || relation === "continuation") && byName.size > 0;
		const used = mayReuse ? listChanges(engine.runs, runId, nested) : [];
		const all = [
			...(own.get(runId) ?? []),
			...used.flatMap(({ branch }) => byName.get(branch) ?? []),
		];
		const replaced = all.length > 0 ? replacedIn(engine.runs, runId) : [];
		return [...new Set(all)].filter(
			({ status, branch }) => status !== "merged" && !replaced.includes(branch),
		);
	};
}

function describeHeld(held: RunBranch[]): string {
	const inUse = held.filter(({ status }) => status === "checked_out").length;
	return inUse > 0
		? `it has ${plural(inUse, "branch", "branches")} checked out; see git worktree list`
		: `it has ${plural(held.length, "unmerged branch", "unmerged branches")}`;
}

/** Keeps each run that has a kept checkout, and gives those whose dead owner left some open. */
async function judgeCheckouts(
	project: Project,
	runs: RunSummary[],
	kept: Map<string, Reason>,
): Promise<string[]> {
	if (runs.length === 0) return [];
	const inspect = await inspectCheckouts(project.cwd, worktreesDirOf(project, { create: false }));
	const abandoned: string[] = [];
	for (const { runId } of runs) {
		const left = await inspect(runId);
		if (left.isAbandoned) abandoned.push(runId);
		if (left.kept.length === 0) continue;
		const why = `it has work that no branch holds; take what you need, and delete ${left.kept.join(", ")}`;
		kept.set(runId, { ...kept.get(runId), why });
	}
	return abandoned;
}

// A map's iterator reaches what is added on the way, so this follows chains of any length.
function keepNeeded(kept: Map<string, Reason>, links: Map<string, string[]>): void {
	for (const runId of kept.keys()) {
		for (const needed of links.get(runId) ?? []) {
			if (!kept.has(needed)) kept.set(needed, { why: `${runId} depends on it` });
		}
	}
}

/** Decides what may go. It changes nothing. */
export async function planPrune({ project }: Context, request: PruneRequest): Promise<PrunePlan> {
	const all = project.engine.runs.list();
	const family =
		request.run === undefined ? undefined : familyOf(all, project.engine.runs.resolve(request.run));
	const asked = all.filter(({ runId }) => family?.has(runId) ?? true);
	const kept = new Map<string, Reason>();
	for (const run of all) {
		const why = family?.has(run.runId) === false ? "not named" : whyInUse(project, run, request);
		if (why) kept.set(run.runId, { why });
	}

	const free = asked.filter(({ runId }) => !kept.has(runId));
	const branching = free.filter((run) => mayHaveBranches(project.engine.runs, run));
	const links = linksOf(all, { reruns: true });
	const related = new Set(branching.map(({ runId }) => runId));
	for (const runId of related) for (const other of links.get(runId) ?? []) related.add(other);
	const own =
		related.size > 0 ? await readBranches(project, related) : new Map<string, RunBranch[]>();
	if (typeof own === "string") {
		for (const { runId } of branching) kept.set(runId, { why: `its branches are unknown. ${own}` });
	} else {
		const heldBy = branchJudge(project, own, nestedRunsOf(all));
		for (const run of branching) {
			const held = heldBy(run);
			// What a discarded run has left is another's, which it keeps by being that one's parent.
			if (held.length > 0 && (await isDiscarded(project.cwd, run.runId))) continue;
			const branches = held.map(({ branch }) => branch);
			if (held.length > 0) kept.set(run.runId, { why: describeHeld(held), branches });
		}
	}
	const abandoned = typeof own === "string" ? [] : await judgeCheckouts(project, branching, kept);
	keepNeeded(kept, links);
	for (const { runId } of free) {
		if (request.only?.has(runId) !== false || kept.has(runId)) continue;
		kept.set(runId, { why: "it has only just come free; prune again" });
	}
	keepNeeded(kept, links);

	const plan: PrunePlan = { remove: [], keep: [], abandoned };
	for (const { runId, workflow, status } of asked) {
		const reason = kept.get(runId);
		const merged = (typeof own === "string" ? undefined : own.get(runId)) ?? [];
		if (reason) plan.keep.push({ runId, workflow, status, branches: [], ...reason });
		else
			plan.remove.push({ runId, workflow, status, branches: merged.map(({ branch }) => branch) });
	}
	return plan;
}

// Run folders lie among the project's own workflows, and a store from elsewhere can hold any id.
const RUN_FOLDER = /^workflow_[a-z\d]+_[a-f\d]{6}$/;

/** Removes what `shown` listed, but for what has come into use since. Gives what it did. */
export async function prune(
	context: Context,
	{ shown, ...request }: PruneRequest & { shown: PrunePlan },
): Promise<PrunePlan> {
	requirePerson(context, "prune", "remove runs");
	const { project } = context;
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
	const plan = await planPrune(context, { ...request, only });
	const runIds = plan.remove.map(({ runId }) => runId);
	const inGit = new Set(await listRunsInGit(cwd).catch(() => []));
	const replaced = runIds.flatMap((runId) =>
		inGit.has(runId) ? replacedIn(engine.runs, runId) : [],
	);
	// The store goes first, since it refuses them all if one has just been claimed.
	if (runIds.length > 0) await engine.deleteRuns(runIds);
	for (const runId of runIds) {
		await worktreesOf(runId, false).discard();
		if (inGit.has(runId)) await pruneRunBranches(cwd, runId, replaced);
		if (RUN_FOLDER.test(runId))
			await rm(join(runsDirOf(cwd), runId), { recursive: true, force: true });
	}
	return { ...plan, abandoned: shown.abandoned };
}
