import type { Attempt, RemoteTask, RunnerRequest, Runners } from "@piw/engine/internal";
import type { RunWorktrees, Worktree } from "@piw/workspace/internal";
import type { ProjectFiles } from "./project-files.ts";
import { hashOfTree, type ReadRecord } from "./reads.ts";
import type { Placement } from "./upstream.ts";

// Which tasks go to other machines.

/** What a host lends to a run about other machines. */
export interface Machines {
	/** Absent unless the user has named runners. */
	runners?: Runners<Worktree>;
	/** Tells the person something, once however often it is said. */
	warn(message: string): void;
}

export interface RemoteHost {
	readonly files: ProjectFiles;
	readonly machines?: Machines;
	worktrees(): RunWorktrees;
}

/** What an agent's or a command's task would do on a runner. A helper's code stays with the owner. */
export interface Travel {
	hasShell: boolean;
	/** Why it cannot go, if it cannot. */
	stays?: string;
}

export const whyWritesStay = (writable: string[] = []): string | undefined =>
	writable.length > 0 ? "they ask to write outside their worktrees" : undefined;

interface Traveller {
	placement: Placement;
	travel?: Travel;
}

type Departure = Pick<RunnerRequest<Worktree>, "label" | "hasShell"> & {
	runners: Runners<Worktree>;
};

const labelOf = ({ runsOn }: Placement): string | undefined => runsOn?.toLowerCase();

/** For a task that stays here. Only one that asks for a label is expected to go. */
export function sayWhyLocal(
	{ machines }: RemoteHost,
	{ placement, travel }: Traveller,
	why: string,
): void {
	const runsOn = labelOf(placement) ?? "local";
	if (travel && runsOn !== "local")
		machines?.warn(`A task with runsOn "${runsOn}" runs on this machine, since ${why}.`);
}

/** Gives nothing if the task stays on this machine. */
export async function planDeparture(
	run: RemoteHost,
	task: Traveller,
	{ snapshot, setup }: { snapshot?: string; setup?: string },
): Promise<Departure | undefined> {
	const { placement, travel } = task;
	const { runners, warn } = run.machines ?? {};
	if (!travel || labelOf(placement) === "local") return undefined;
	if (!runners) return void sayWhyLocal(run, task, "your settings name no runners");
	const { hasShell, stays } = travel;
	const why = stays ?? (await run.worktrees().whyLocal({ snapshot, packages: hasShell && !setup }));
	if (why) return void warn?.(`Some tasks run on this machine and not on a runner, since ${why}.`);
	return { runners, label: labelOf(placement), hasShell };
}

type Site = Pick<
	RunnerRequest<Worktree>,
	"worktree" | "cwd" | "setup" | "mayWrite" | "readsProject"
>;

/** Does work with a runner at hand. It ends there and then if no runner can go on with it. */
export async function onRunner<T>(
	{ runners, ...needs }: Departure,
	site: Site & { attempt: Attempt; reads?: ReadRecord },
	work: (remote: RemoteTask) => Promise<T>,
): Promise<T> {
	const { reads, ...request } = site;
	const remote = await runners.open({
		...needs,
		...request,
		onRead: ({ path = "", input }, hash) => reads?.file(path, input, { hash }),
	});
	return Promise.race([remote.failed, work(remote)]).finally(() => remote.close());
}

/**
 * For a task that only reads the user's files: a worktree with those files as they are now, which
 * all such tasks share. Gives nothing if the task stays on this machine, as it does outside git.
 */
export async function planReading(
	run: RemoteHost,
	task: Traveller,
	cwd: string,
): Promise<[Departure, Site] | undefined> {
	const mayGo = run.machines?.runners && task.travel && labelOf(task.placement) !== "local";
	const state = mayGo ? await run.files.look() : undefined;
	const snapshot = state && `read-${hashOfTree(state).slice(0, 24)}`;
	const worktree =
		snapshot &&
		(await run
			.worktrees()
			.open(snapshot, { snapshot })
			.catch(() => {}));
	const inside = worktree && (await worktree.cwdFor(cwd).catch(() => {}));
	if (!worktree || !inside) {
		const why = mayGo ? "git does not hold its folder" : "your settings name no runners";
		return void sayWhyLocal(run, task, why);
	}
	await worktree.makeScratch();
	const departure = await planDeparture(run, task, { snapshot });
	return departure && [departure, { worktree, cwd: inside, mayWrite: false, readsProject: true }];
}
