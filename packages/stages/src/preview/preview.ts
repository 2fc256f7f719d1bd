import {
	type AgentWorker,
	type JsonValue,
	type PlanContext,
	type RunReader,
	type Task,
	type ThinkingLevel,
	WorkflowError,
} from "@piw/engine";
import { readCompiled } from "../folder/snapshot.ts";
import { preparePlan } from "../plan/prepare.ts";
import { isLive, isPassedOver } from "../plan/result.ts";
import type { StageHost } from "../plan/stage-run.ts";
import type { StageWorkflow } from "../spec/load.ts";
import { readRun } from "../stored-run.ts";
import { HASH_PARTS } from "../tasks/step.ts";
import { type Draft, type Judge, rehearse } from "./rehearsal.ts";

export interface PreviewTask {
	key: string;
	/** The id of its stage. */
	group: string;
	/** `unknown` depends on work that is still to be done. */
	action: "reuse" | "run" | "unknown";
	why: string;
	/** Stands for a fan-out, a loop or a controller whose tasks are not known yet. */
	unexpanded?: true;
}

export interface PreviewOptions {
	/** Resolves models, as for the run itself. It is sent no request. */
	worker: Pick<AgentWorker, "check">;
	web?: StageHost["web"];
	/** Previews a rerun of this workflow. Without it, previews a resume. */
	rerun?: {
		workflow: StageWorkflow;
		force?: readonly string[];
		/** These default to the earlier run's. */
		input?: JsonValue;
		model?: string;
		thinking?: ThinkingLevel;
	};
}

const isForced = (force: readonly string[], group: string): boolean =>
	force.some((id) => group === id || group.startsWith(`${id}.`));

/** Each key's results in a run and, for a rerun, in the runs that it was rerun from. Newest first. */
function earlierTasks(runs: RunReader, runId: string, wholeLine: boolean): Map<string, Task[]> {
	const byKey = new Map<string, Task[]>();
	const stale: string[] = [];
	for (let id: string | undefined = runId; id !== undefined; ) {
		const { dryRun, relation, parentRunId } = runs.summary(id);
		for (const task of dryRun && wholeLine ? [] : readRun(runs, id).tasks()) {
			if (!isForced(stale, task.group)) byKey.set(task.key, [...(byKey.get(task.key) ?? []), task]);
		}
		stale.push(...(runs.setup(id).force ?? []));
		const older: string | undefined = wholeLine && relation === "rerun" ? parentRunId : undefined;
		id = older !== undefined && exists(runs, older) ? older : undefined;
	}
	return byKey;
}

function exists(runs: RunReader, runId: string): boolean {
	try {
		return runs.resolve(runId) === runId;
	} catch (error) {
		if (error instanceof WorkflowError && error.code === "run_not_found") return false;
		throw error;
	}
}

function createJudge(earlier: Map<string, Task[]>, force: readonly string[]): Judge {
	return ({ key, group, inputHash: ownHash, output: own }, inputHash) => {
		if (ownHash === inputHash && own !== undefined) return { output: own };
		if (isForced(force, group)) return { why: "its stage is forced to run" };
		const tasks = earlier.get(key) ?? [];
		const output = tasks.find((task) => task.inputHash === inputHash)?.output;
		if (output !== undefined) return { output };
		const [last] = tasks;
		const before = last?.inputHash?.split(".");
		if (before)
			return { why: HASH_PARTS.filter((_, i) => before[i] !== inputHash.split(".")[i]).join("; ") };
		if (!last) return { why: "it is new" };
		if (last.status === "failed") return { why: "it failed" };
		return { why: last.attempts > 0 ? "it was cut short" : "it has not run yet" };
	};
}

function describe(task: Task, why: string | undefined, force: readonly string[]): PreviewTask[] {
	const { key, group, status, structural } = task;
	if (isPassedOver(task) || (structural && status === "completed")) return [];
	if (status === "completed")
		return [{ key, group, action: "reuse", why: "its inputs are unchanged" }];
	if (status === "running" && key.endsWith(".controller")) {
		const why = isForced(force, group)
			? "its stage is forced to run, with the tasks that its controller asks for"
			: "its controller runs again, and reuses each task whose request is unchanged";
		return [{ key, group, action: "unknown", why, unexpanded: true }];
	}
	if (status === "running")
		return [{ key, group, action: "run", why: why ?? "it has not finished" }];
	const waits =
		status === "pending"
			? "it depends on work still to be done"
			: `it will be ${status}: ${task.error?.message}`;
	return [{ key, group, action: "unknown", why: waits, ...(structural && { unexpanded: true }) }];
}

/** Says what a resume or a rerun would reuse and what it would run. It starts and writes nothing. */
export async function previewStageRun(
	runs: RunReader,
	runId: string,
	options: PreviewOptions,
): Promise<PreviewTask[]> {
	const { rerun, worker, web } = options;
	const setup = runs.setup(runId);
	const earlier = earlierTasks(
		runs,
		runId,
		rerun !== undefined || runs.summary(runId).relation === "rerun",
	);
	const tasks = new Map<string, Draft>();
	for (const task of rerun ? [] : readRun(runs, runId).tasks()) {
		const wasCutShort = task.status === "running" || task.status === "interrupted";
		tasks.set(task.key, { ...task, status: wasCutShort ? "pending" : task.status });
	}
	// A plan that only decides uses no more of its context than this.
	const context = {
		runId: rerun ? `rerun of ${runId}` : runId,
		cwd: setup.cwd,
		input: rerun?.input ?? setup.input,
		model: rerun?.model ?? setup.model,
		thinking: rerun?.thinking ?? setup.thinking,
		dryRun: !rerun && runs.summary(runId).dryRun === true,
		task: (key) => tasks.get(key),
		tasks: () => tasks.values(),
		document: (name) => (rerun ? rerun.workflow.documents[name] : runs.document(runId, name)),
		documentNames: () => [],
	} satisfies Partial<PlanContext> as Partial<PlanContext> as PlanContext;
	const tools = web?.(context);
	try {
		const { plan } = await preparePlan(
			readCompiled(context),
			{ run: context, checkAgent: (settings) => worker.check(settings) },
			{
				host: {},
				web: tools,
				isPreview: true,
				journal: [],
				createNestedPlan: () => Promise.reject(new Error("A preview starts no run.")),
				bundlePath: (ref) => ref,
			},
		);
		const first = rerun
			? ({ type: "start" } as const)
			: { type: "resume" as const, journal: runs.journal(runId) };
		const reasons = rehearse(
			plan,
			tasks,
			first,
			createJudge(earlier, (rerun ?? setup).force ?? []),
		);
		const live = [...tasks.values()].filter(isLive);
		const parents = new Set(live.map(({ parent }) => parent));
		const isExpanded = ({ key }: Task): boolean => parents.has(key) && key.endsWith(".item");
		return live
			.filter((task) => !isExpanded(task))
			.flatMap((task) => describe(task, reasons.get(task.key), rerun?.force ?? []));
	} finally {
		await tools?.close();
	}
}
