import type { AgentWorker, Budget } from "@piw/engine";
import type { StageHost } from "@piw/stages";
import type { WorkerName } from "@piw/workers";
import { BUNDLED_KIT_DIR } from "@piw/workflows";
import type { CommandContext, Flags } from "../commands/command.ts";
import { runsDirOf } from "../project/folders.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import type { Settings } from "../project/settings.ts";
import { readNumber, textFlag } from "../syntax/flags.ts";
import type { RunNotes } from "./notes.ts";

// What a run is lent each time that it starts or goes on.

export async function settingsOf({ project, log }: CommandContext): Promise<Settings> {
	return (await import("../project/settings.ts")).readSettings(project, log);
}

/** A run that ignored the project at its start does so for good. */
export function withNotes(context: CommandContext, notes: RunNotes): CommandContext {
	const ignoreProject = context.project.ignoreProject || notes.ignoreProject;
	return { ...context, project: { ...context.project, ignoreProject } };
}

/** The caps that flags give, with `fallback` for each kind that they leave out. */
export function budgetOf(flags: Flags, fallback: Budget = {}): Budget | undefined {
	const usd =
		readNumber(textFlag(flags, "budget-usd"), "--budget-usd", { whole: false }) ?? fallback.usd;
	const tokens = readNumber(textFlag(flags, "budget-tokens"), "--budget-tokens") ?? fallback.tokens;
	if (usd === undefined && tokens === undefined) return undefined;
	return { ...(usd && { usd }), ...(tokens && { tokens }) };
}

export async function workerFor(
	{ project, caller }: CommandContext,
	name: WorkerName = "session",
): Promise<AgentWorker> {
	const { createWorker } = await import("@piw/workers");
	const { cwd, ignoreProject } = project;
	return createWorker(name, { projectDir: cwd, ignoreProject, host: caller.pi });
}

export async function stageHostFor(
	{ project, caller, log }: CommandContext,
	{ allowPrivateHosts, trustCustomFetch }: Settings,
): Promise<StageHost> {
	const { createRunWeb } = await import("@piw/workers");
	const { cwd, agentDir } = project;
	return {
		runsDir: runsDirOf(cwd),
		worktreesDir: () => worktreesDirOf(project),
		kitDir: BUNDLED_KIT_DIR,
		web: (documents) => createRunWeb({ documents, agentDir, allowPrivateHosts, trustCustomFetch }),
		confirm: caller.confirm,
		onWarning: log,
	};
}
