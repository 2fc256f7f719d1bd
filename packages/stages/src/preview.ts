import { CodeProcess } from "@piw/code/internal";
import type { JsonValue, RehearsedTask, RunReader, ThinkingLevel } from "@piw/engine/internal";
import { type PreviewTask, type Rehearsal, rehearseRun, whyItRuns } from "@piw/tasks/internal";
import type { StageWorkflow } from "./load/load.ts";
import { readCompiled } from "./load/snapshot.ts";
import { preparePlan } from "./plan/prepare.ts";
import type { RunWeb, StageHost } from "./steps/stage-run.ts";
import { isLive, isPassedOver } from "./steps/task-state.ts";

export type { PreviewTask };

export interface PreviewOptions extends Pick<Rehearsal, "worker"> {
	web?: StageHost["web"];
	/** Previews a rerun of this workflow. Without it, previews a resume. */
	rerun?: {
		workflow: StageWorkflow;
		force?: readonly string[];
		keep?: readonly string[];
		/** These default to the earlier run's. */
		input?: JsonValue;
		limit?: number;
		model?: string;
		thinking?: ThinkingLevel;
	};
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
	let tools: RunWeb | undefined;
	const createPlan: Rehearsal["createPlan"] = (setup, worktrees) => {
		tools ??= web?.(setup.run);
		return preparePlan(readCompiled(setup.run), setup, {
			host: {},
			web: tools,
			code: new CodeProcess(),
			isPreview: true,
			journal: [],
			createNestedPlan: () => Promise.reject(new Error("A preview starts no run.")),
			bundlePath: () => "",
			worktrees,
		});
	};
	try {
		const changes = rerun && { ...rerun, documents: rerun.workflow.documents };
		const played = await rehearseRun(runs, runId, { worker, rerun: changes, createPlan });
		const live = played.filter(({ task }) => isLive(task));
		const parents = new Set(live.map(({ task }) => task.parent));
		return live
			.filter(({ task: { key } }) => !(parents.has(key) && key.endsWith(".item")))
			.flatMap((rehearsed) => describe(rehearsed, rerun !== undefined));
	} finally {
		await tools?.close();
	}
}
