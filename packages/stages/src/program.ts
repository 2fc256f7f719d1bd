import { resolve } from "node:path";
import {
	type JsonValue,
	messageOf,
	type Plan,
	type PlanContext,
	type Program,
	type ProgramSetup,
	type RunReader,
} from "@piw/engine";
import { worktreeOf } from "./compile/compiled.ts";
import { Mirror } from "./folder/mirror.ts";
import { RunFolder } from "./folder/run-folder.ts";
import { createBundleFiles, readCompiled } from "./folder/snapshot.ts";
import { preparePlan } from "./plan/prepare.ts";
import type { StageHost } from "./plan/stage-run.ts";
import { findKit } from "./spec/kit.ts";
import type { StageWorkflow } from "./spec/load.ts";

// A new run and a resumed one both work from the stored snapshot, so they cannot differ.
async function createPlan(
	setup: ProgramSetup,
	host: StageHost,
	rootRunId: string = setup.run.runId,
): Promise<Plan> {
	const { run: stored } = setup;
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
	const bundle = createBundleFiles(context, folder, host.kitDir ?? findKit(workflow.specPath));
	const web = host.web?.(context);
	try {
		const createNestedPlan = (nested: ProgramSetup) => createPlan(nested, host, rootRunId);
		const parts = { host, web, folder, journal, createNestedPlan, bundlePath: bundle.path };
		const { plan, run } = await preparePlan(workflow, { ...setup, run: context }, parts);
		const mayIsolate = workflow.stages.some(
			(stage) => stage.kind === "dynamic" || worktreeOf(stage),
		);
		return {
			...plan,
			committed: mirror ? (tasks) => mirror.committed(tasks) : undefined,
			async close() {
				const closing = [
					mayIsolate && run.worktrees.closeAll(),
					web?.close(),
					bundle.close(),
					mirror?.close(),
				];
				for (const result of await Promise.allSettled(closing)) {
					if (result.status === "rejected") warn(messageOf(result.reason));
				}
			},
		};
	} catch (error) {
		await Promise.allSettled([web?.close(), bundle.close()]);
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
		: ["web-source-cache/", "source-cache/", "files/"];
	const names = prefixes.flatMap((prefix) => runs.documentNames(runId, prefix));
	const inherited = Object.fromEntries(
		names.map((name) => [name, runs.document(runId, name) ?? ""]),
	);
	return stageProgram({ ...workflow, documents: { ...inherited, ...workflow.documents } }, host);
}

/** A program for `engine.resume`. It needs none of the workflow's files. */
export function storedStageProgram(name: string, host: StageHost = {}): Program {
	return { name, kind: "stages", createPlan: (setup) => createPlan(setup, host) };
}
