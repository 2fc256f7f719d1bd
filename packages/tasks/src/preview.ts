import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type {
	AgentWorker,
	Plan,
	PlannedWork,
	ProgramSetup,
	RehearsedTask,
	RunReader,
} from "@piw/engine/internal";
import { createRunWorktrees, type RunWorktrees } from "@piw/workspace/internal";
import { HASH_PARTS } from "./reuse.ts";

export type PreviewTask = PlannedWork & { key: string; why: string };

export interface Rehearsal {
	/** Resolves models, as for the run itself. It is sent no request. */
	worker: Pick<AgentWorker, "check" | "search">;
	/** Without it, a resume is played. */
	rerun?: Parameters<RunReader["rehearse"]>[2];
	createPlan(setup: ProgramSetup, worktrees: () => RunWorktrees): Promise<Plan>;
}

/** Plays a resume or a rerun as far as stored results go. It leaves nothing behind. */
export async function rehearseRun(
	runs: Pick<RunReader, "rehearse">,
	runId: string,
	{ worker, rerun, createPlan }: Rehearsal,
): Promise<RehearsedTask[]> {
	// What a task read in a worktree can only be checked in one.
	const scratchId = `preview-${randomUUID()}`;
	const directory = join(tmpdir(), `piw-${scratchId}`);
	let checkouts: RunWorktrees | undefined;
	const lent = { checkAgent: worker.check.bind(worker), search: worker.search?.bind(worker) };
	try {
		return await runs.rehearse(
			runId,
			(run) =>
				createPlan(
					{ run, ...lent },
					() => (checkouts ??= createRunWorktrees({ cwd: run.cwd, runId: scratchId, directory })),
				),
			rerun,
		);
	} finally {
		await checkouts?.closeAll().then(checkouts.discard);
		await rm(directory, { recursive: true, force: true });
	}
}

export function whyItRuns({ inputHash, isForced, staleBecause, last }: RehearsedTask): string {
	if (inputHash === undefined) return "it has not finished";
	if (isForced) return "its stage is forced to run";
	if (staleBecause) return staleBecause;
	if (!last) return "it is new";
	const before = last.inputHash?.split(".");
	if (before) return HASH_PARTS.filter((_, i) => before[i] !== inputHash.split(".")[i]).join("; ");
	if (last.status === "failed") return "it failed";
	return last.attempts > 0 ? "it was cut short" : "it has not run yet";
}
