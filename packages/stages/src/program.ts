import { resolve } from "node:path";
import { CodeProcess } from "@piw/code/internal";
import {
	type JsonValue,
	messageOf,
	type Plan,
	type PlanContext,
	type Program,
	type ProgramSetup,
	type RunReader,
} from "@piw/engine/internal";
import { KIT_DIR } from "@piw/kit";
import { commitsIn, lazyWorktrees, outputOf } from "@piw/tasks/internal";
import { mayIsolate } from "./compile/compiled.ts";
import { createBundleFiles } from "./folder/files.ts";
import { Mirror } from "./folder/mirror.ts";
import { RunFolder } from "./folder/run-folder.ts";
import type { StageWorkflow } from "./load/load.ts";
import { readCompiled } from "./load/snapshot.ts";
import { preparePlan } from "./plan/prepare.ts";
import { FRESH_PREFIX } from "./steps/helper-context.ts";
import { MEMORY } from "./steps/memory.ts";
import type { StageHost } from "./steps/stage-run.ts";

// A new run and a resumed one both work from the stored snapshot, so they cannot differ.
async function createPlan(setup: ProgramSetup, host: StageHost): Promise<Plan> {
	const { run: stored, root } = setup;
	const rootRunId = root?.runId ?? stored.runId;
	const code = root?.share(CodeProcess) ?? new CodeProcess();
	const workflow = readCompiled(stored);
	const warn = (message: string): void => host.onWarning?.(`${stored.runId}: ${message}`);
	const folder =
		host.runsDir === undefined ? undefined : resolve(stored.cwd, host.runsDir, stored.runId);
	const journal: JsonValue[] = [];
	const data = { ...stored, rootRunId, journal: () => journal };
	const owner = { isOwner: stored.isOwner, warn };
	const mirror = folder
		? new Mirror(new RunFolder(folder, data, workflow), data, owner)
		: undefined;
	const context: PlanContext = mirror
		? {
				...stored,
				saveDocument: (name, text) =>
					stored.saveDocument(name, text).then(() => mirror.saved(name)),
			}
		: stored;
	const bundle = createBundleFiles(context, folder, host.kitDir ?? KIT_DIR);
	const web = host.web?.(context);
	const isNew = stored.tasks()[Symbol.iterator]().next().done === true;
	const controls = Array.from(stored.tasks(), (task) => outputOf(task)?.control ?? {});
	const mayHaveSome = workflow.stages.some(mayIsolate) || commitsIn(controls).head !== undefined;
	const worktrees = lazyWorktrees(stored, host.worktreesDir, !isNew && mayHaveSome);
	try {
		const createNestedPlan = (nested: ProgramSetup) => createPlan(nested, host);
		const parts = {
			host,
			web,
			code,
			folder,
			journal,
			createNestedPlan,
			bundlePath: bundle.path,
			worktrees: worktrees.get,
		};
		const plan = await preparePlan(workflow, { ...setup, run: context }, parts);
		const isOver = (): boolean => ["completed", "cancelled"].includes(stored.summary().status);
		return {
			...plan,
			committed: mirror ? (tasks) => mirror.committed(tasks) : undefined,
			async close() {
				// First, since the code may still be at work in a worktree.
				if (rootRunId === stored.runId) await code.close();
				const closing = [worktrees.close(isOver), web?.close(), bundle.close(), mirror?.close()];
				for (const result of await Promise.allSettled(closing)) {
					if (result.status === "rejected") warn(messageOf(result.reason));
				}
			},
		};
	} catch (error) {
		await Promise.allSettled([web?.close(), bundle.close(), isNew && worktrees.close(() => true)]);
		throw error;
	}
}

/** A program for `engine.start`, whose input is a `StageRunInput`. */
export function stageProgram(workflow: StageWorkflow, host: StageHost = {}): Program {
	const { name, documents } = workflow;
	const lent = { ...host, kitDir: workflow.kitDir ?? host.kitDir };
	return { name, kind: "stages", documents, createPlan: (setup) => createPlan(setup, lent) };
}

/**
 * A program for a rerun of `runId`. It starts with that run's fetched pages and saved files, since
 * the results that it reuses refer to them.
 */
export function rerunStageProgram(
	workflow: StageWorkflow,
	runs: RunReader,
	runId: string,
	host: StageHost = {},
): Program {
	const prefixes = runs.summary(runId).dryRun
		? []
		: ["web-source-cache/", "source-cache/", "files/", MEMORY];
	const fresh = new Set(runs.documentNames(runId, FRESH_PREFIX));
	const names = prefixes
		.flatMap((prefix) => runs.documentNames(runId, prefix))
		.filter((name) => !fresh.has(FRESH_PREFIX + name));
	const inherited = Object.fromEntries(
		names.map((name) => [name, runs.document(runId, name) ?? ""]),
	);
	return stageProgram({ ...workflow, documents: { ...inherited, ...workflow.documents } }, host);
}

/** A program for `engine.resume`. It needs none of the workflow's files. */
export function storedStageProgram(name: string, host: StageHost = {}): Program {
	return { name, kind: "stages", createPlan: (setup) => createPlan(setup, host) };
}
