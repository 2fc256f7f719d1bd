import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CodeProcess } from "@piw/code/internal";
import type {
	AgentWorker,
	JsonValue,
	Plan,
	PlanContext,
	RehearsedTask,
	RunReader,
	ThinkingLevel,
} from "@piw/engine/internal";
import { HASH_PARTS } from "@piw/tasks/internal";
import { createRunWorktrees, type RunWorktrees } from "@piw/workspace/internal";
import type { StageWorkflow } from "./load/load.ts";
import { readCompiled } from "./load/snapshot.ts";
import { preparePlan } from "./plan/prepare.ts";
import type { RunWeb, StageHost } from "./steps/stage-run.ts";
import { isLive, isPassedOver } from "./steps/task-state.ts";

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
	worker: Pick<AgentWorker, "check" | "search">;
	web?: StageHost["web"];
	/** Previews a rerun of this workflow. Without it, previews a resume. */
	rerun?: {
		workflow: StageWorkflow;
		force?: readonly string[];
		keep?: readonly string[];
		/** These default to the earlier run's. */
		input?: JsonValue;
		model?: string;
		thinking?: ThinkingLevel;
	};
}

function whyItRuns({ inputHash, isForced, staleBecause, last }: RehearsedTask): string {
	if (inputHash === undefined) return "it has not finished";
	if (isForced) return "its stage is forced to run";
	if (staleBecause) return staleBecause;
	if (!last) return "it is new";
	const before = last.inputHash?.split(".");
	if (before) return HASH_PARTS.filter((_, i) => before[i] !== inputHash.split(".")[i]).join("; ");
	if (last.status === "failed") return "it failed";
	return last.attempts > 0 ? "it was cut short" : "it has not run yet";
}

function describe(rehearsed: RehearsedTask, isRerun: boolean): PreviewTask[] {
	const { task, runs, isForced } = rehearsed;
	const { key, group, status, structural } = task;
	if (isPassedOver(task) || (structural && status === "completed")) return [];
	if (status === "completed")
		return [{ key, group, action: "reuse", why: "its inputs are unchanged" }];
	if (runs && key.endsWith(".controller")) {
		const why =
			isRerun && isForced
				? "its stage is forced to run, with the tasks that its controller asks for"
				: "its controller runs again, and reuses each task whose request is unchanged";
		return [{ key, group, action: "unknown", why, unexpanded: true }];
	}
	if (runs) return [{ key, group, action: "run", why: whyItRuns(rehearsed) }];
	const waits =
		status === "pending"
			? "it depends on work still to be done"
			: `it will be ${status}: ${task.error?.message}`;
	return [{ key, group, action: "unknown", why: waits, ...(structural && { unexpanded: true }) }];
}

/** Says what a resume or a rerun would reuse and what it would run. It starts nothing, and leaves nothing behind. */
export async function previewStageRun(
	runs: RunReader,
	runId: string,
	options: PreviewOptions,
): Promise<PreviewTask[]> {
	const { rerun, worker, web } = options;
	// What a task read in a worktree can only be checked in one.
	const scratchId = `preview-${randomUUID()}`;
	const directory = join(tmpdir(), `piw-${scratchId}`);
	let checkouts: RunWorktrees | undefined;
	let tools: RunWeb | undefined;
	async function createPlan(run: PlanContext): Promise<Plan> {
		tools = web?.(run);
		return preparePlan(
			readCompiled(run),
			{
				run,
				checkAgent: (settings) => worker.check(settings),
				search: worker.search?.bind(worker),
			},
			{
				host: {},
				web: tools,
				code: new CodeProcess(),
				isPreview: true,
				journal: [],
				createNestedPlan: () => Promise.reject(new Error("A preview starts no run.")),
				bundlePath: () => "",
				worktrees: () =>
					(checkouts ??= createRunWorktrees({ cwd: run.cwd, runId: scratchId, directory })),
			},
		);
	}
	try {
		const changes = rerun && { ...rerun, documents: rerun.workflow.documents };
		const live = (await runs.rehearse(runId, createPlan, changes)).filter(({ task }) =>
			isLive(task),
		);
		const parents = new Set(live.map(({ task }) => task.parent));
		return live
			.filter(({ task: { key } }) => !(parents.has(key) && key.endsWith(".item")))
			.flatMap((rehearsed) => describe(rehearsed, rerun !== undefined));
	} finally {
		await tools?.close();
		await checkouts?.closeAll().then(checkouts.discard);
		await rm(directory, { recursive: true, force: true });
	}
}
