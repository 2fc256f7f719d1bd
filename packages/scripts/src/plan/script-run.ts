import type { JsonValue, Outline, PlanContext, RunReader } from "@piw/engine/internal";
import type { AgentFolders, Machines, ModelChoice, WorktreesDir } from "@piw/tasks/internal";
import { tidyName } from "../calls/call.ts";
import type { Nest } from "../calls/work.ts";
import type { Script } from "../source/script.ts";

/** The key and the group of the task that runs the script itself. */
export const LEAD = "script";
/** The group of the calls that have no phase. */
const NO_PHASE = "agents";
export const SNAPSHOT = "script.json";
const WIDTH = 16;

/** This is a stored format. */
export type Called = { script: Script } | { name: string; path: string };

/** What a run of a script is lent each time that it starts or goes on. */
export interface ScriptHost {
	runs: Pick<RunReader, "turns" | "journal" | "rehearse" | "view">;
	agents: AgentFolders;
	worktreesDir?: WorktreesDir;
	machines?: Machines;
	/** How many tasks run at once. */
	width?: number;
	/** Finds what `workflow()` names: a script, or the path of another kind. The script can catch a rejection. */
	find(ref: string): Promise<Called>;
	nest: Nest;
	/** A line for the person. It is a script's or a model's text, so it may hold anything. */
	onLog?(line: string): void;
}

/** A run's input. */
export type ScriptInput = { args?: JsonValue; current?: ModelChoice & Record<string, string> };

/** All that a run needs to go on without the script's file. This is a stored format. */
export interface Snapshot {
	script: Script;
	/** `budget.total`, which a later change of the run's budget must not move. */
	total: number | null;
	/** The run whose order of answers a rerun follows. */
	follows?: string;
}

/** The output of the lead task. This is a stored format. */
export type ScriptOutput = {
	result: JsonValue;
	/** The throws that `parallel` and `pipeline` turned into `null`. */
	dropped?: { count: number; first: string };
};

export function snapshotOf(context: Pick<PlanContext, "document">): Snapshot {
	return JSON.parse(context.document(SNAPSHOT) as string);
}

export function groupOf(phase: string | undefined): string {
	const title = tidyName(phase ?? "") || NO_PHASE;
	return title === LEAD ? `${title} (phase)` : title;
}

export function phasesOf({ meta }: Script): string[] {
	return [...new Set(meta.phases?.map(({ title }) => groupOf(title)))];
}

/** Only the script knows how many calls are to come, until it `isOver`. */
export function outlineOf(
	phases: Iterable<string>,
	{ width = WIDTH }: Pick<ScriptHost, "width"> = {},
	isOver = false,
): Outline {
	const grows = isOver ? "none" : "open";
	const groups = Array.from(phases, (id) => ({ id, kind: "phase", grows }) as const);
	return { width, groups: [{ id: LEAD, kind: "script" }, ...groups], edges: [] };
}
