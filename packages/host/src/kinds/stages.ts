import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { AgentWorker, JsonValue, Outline, ThinkingLevel } from "@piw/engine/internal";
import type {
	PreviewOptions,
	StageFolders,
	StageHost,
	StageRunInput,
	StageWorkflow,
} from "@piw/stages/internal";
import { nameSome, plural } from "@piw/views/internal";
import { BUNDLED_AGENTS_DIR, BUNDLED_KIT_DIR, BUNDLED_SCAFFOLDS_DIR } from "@piw/workflows";
import { type Context, type Grants, notesOf, settingsOf } from "../project/context.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import { type Folders, resolveTyped, runsDirOf } from "../project/folders.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import { machinesFor, widthFor } from "../project/runners.ts";
import type { Settings } from "../project/settings.ts";
import { workerFor } from "../project/worker.ts";
import {
	type InputRequest,
	type Kind,
	layOver,
	type PreviewTask,
	type RerunChanges,
	type Source,
	type Workflow,
} from "./kind.ts";

const MAX_NAMED_FILES = 10;
const DEFAULT_SCAFFOLD = "foreach-reduce";

function describe(source: string): string | undefined {
	try {
		const { description } = JSON.parse(source);
		return typeof description === "string" ? description : undefined;
	} catch {
		return undefined;
	}
}

export function agentFoldersOf({ cwd, agentDir, ignoreProject }: Folders): StageFolders {
	const userAgentsDir = join(agentDir, "agents");
	return {
		cwd,
		ignoreProject,
		userAgentsDir,
		bundledAgentsDir: BUNDLED_AGENTS_DIR,
		claudeAgentsDir: join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "agents"),
		kitDir: BUNDLED_KIT_DIR,
	};
}

/** What a run is lent each time that it starts or goes on. */
async function hostFor(context: Context, settings: Settings): Promise<StageHost> {
	const { project, caller, log } = context;
	const { allowPrivateHosts, trustCustomFetch } = settings;
	const { createRunWeb } = await import("@piw/workers");
	const { cwd, agentDir } = project;
	return {
		runsDir: runsDirOf(cwd),
		worktreesDir: () => worktreesDirOf(project),
		machines: await machinesFor(context, settings),
		kitDir: BUNDLED_KIT_DIR,
		web: (documents) => createRunWeb({ documents, agentDir, allowPrivateHosts, trustCustomFetch }),
		confirm: caller.confirm,
		onWarning: log,
	};
}

async function inputFor(
	{ caller, project }: Context,
	workflow: StageWorkflow,
	{ task: given, input, dryRun }: InputRequest,
): Promise<JsonValue> {
	const task = given?.trim() ? given : workflow.defaultTask;
	if (!task && !dryRun) {
		const example = `${project.commandPrefix} run <workflow> "what it should do"`;
		throw usageError(`${workflow.name} needs a task: ${example}`);
	}
	const { model, thinking } = caller.pi ?? {};
	const fixtures = dryRun?.fixtures && resolveTyped(project.cwd, dryRun.fixtures);
	const { loadFixtures } = await import("@piw/stages");
	const request: StageRunInput = {
		task: task ?? "Dry run.",
		...(input !== undefined && { input }),
		...(model && { hostModel: `${model.provider}/${model.id}` }),
		...(thinking && { hostThinking: thinking as ThinkingLevel }),
		...(dryRun && { fixtures: await loadFixtures(workflow, fixtures) }),
	};
	return request;
}

/** The stage that a flag names, and those inside it. */
async function stagesNamed(flag: string, name: string, outline: Outline): Promise<string[]> {
	const ids = outline.groups.map(({ id }) => id);
	if (!ids.includes(name)) {
		const hint = (await didYouMean(name, ids)) || ` The stages are ${ids.join(", ")}.`;
		throw usageError(
			`--${flag}: there is no stage${flag === "from" ? " or task" : ""} "${name.slice(0, 80)}".${hint}`,
		);
	}
	return ids.filter((id) => id === name || id.startsWith(`${name}.`));
}

/** The groups that a rerun does again, and those that it reuses unchecked. */
export async function groupsToRedo(
	outline: Outline,
	{ from, fromTask, keep: kept = [] }: RerunChanges,
	mayReuse: boolean,
): Promise<{ force: string[]; keep: string[] }> {
	const named = from === undefined ? [] : await stagesNamed("from", from, outline);
	const keep = (await Promise.all(kept.map((name) => stagesNamed("keep", name, outline)))).flat();
	const both = keep.find((id) => named.includes(id));
	if (both) throw usageError(`The stage ${both} cannot be both redone and kept.`);
	return {
		force: mayReuse ? named.concat(fromTask ?? []) : outline.groups.map(({ id }) => id),
		keep,
	};
}

/** A resume keeps what is finished. What a task read after another's changes is not in the project. */
export async function tellOfChangedFiles({ project, log }: Context, runId: string): Promise<void> {
	const { runs } = project.engine;
	const done = runs
		.view(runId)
		.tasks.filter(({ status, model }) => status === "completed" && model);
	if (done.length === 0) return;
	const { changedSince } = await import("@piw/stages/internal");
	const { paths, tasks } = changedSince(
		project.cwd,
		done.map(({ taskId }) => runs.task(runId, taskId)),
	);
	if (paths.length === 0) return;
	log(
		`Keeping ${plural(tasks, "finished result")}, although files that they read have changed: ${nameSome(paths, MAX_NAMED_FILES)}. To redo them: ${project.commandPrefix} rerun ${runId}`,
	);
}

/** Nothing runs in a preview, so nobody need be asked. */
export function previewWorker(context: Context, runId: string): Promise<AgentWorker> {
	const anything: Grants = { writable: ["/"], unconfined: true };
	return workerFor(context, notesOf(context.project, runId).worker, anything);
}

async function preview(
	context: Context,
	runId: string,
	rerun?: PreviewOptions["rerun"],
): Promise<PreviewTask[]> {
	const { previewStageRun } = await import("@piw/stages");
	const { web } = await hostFor(context, await settingsOf(context));
	const worker = await previewWorker(context, runId);
	return previewStageRun(context.project.engine.runs, runId, { worker, web, rerun });
}

async function load(context: Context, { path, admit }: Source): Promise<Workflow> {
	const { project, log } = context;
	const { runs } = project.engine;
	const { formatIssue, loadStageWorkflow, rerunStageProgram, stageProgram } = await import(
		"@piw/stages"
	);
	const width = await widthFor(context);
	const workflow = await loadStageWorkflow(path, { ...agentFoldersOf(project), width });
	return {
		name: workflow.name,
		outline: workflow.outline,
		inputFor: (request) => inputFor(context, workflow, request),
		async rerunOf(runId, asked, mayReuse) {
			const { force, keep } = await groupsToRedo(workflow.outline, asked, mayReuse);
			const earlier = runs.setup(runId).input as StageRunInput;
			const input = layOver(earlier.input, asked.input);
			return {
				input: {
					...earlier,
					task: asked.task ?? earlier.task,
					...(input !== undefined && { input }),
				},
				force,
				keep,
				preview: (choices) => preview(context, runId, { ...choices, workflow, force, keep }),
			};
		},
		...(!workflow.outline.groups.some(({ kind }) => kind === "foreach" || kind === "dynamic") && {
			hasNoFanOut: "on a workflow with no foreach stage",
		}),
		async program({ options: { rerun, limit }, settings }) {
			for (const { id, kind } of limit ? workflow.outline.groups : []) {
				if (kind === "dynamic") log(`--limit does not hold for the agents that ${id} asks for.`);
			}
			if (workflow.hasCode) await admit({ path: workflow.specPath, hash: workflow.sourceHash });
			for (const warning of workflow.warnings) log(`Warning: ${formatIssue(warning)}`);
			const host = await hostFor(context, settings);
			const program = rerun
				? rerunStageProgram(workflow, runs, rerun.runId, host)
				: stageProgram(workflow, host);
			return { program };
		},
	};
}

/** A scaffold's files under a new name. */
const starter: Kind["starter"] = async (name, { scaffold = DEFAULT_SCAFFOLD, commandPrefix }) => {
	const known = (await readdir(BUNDLED_SCAFFOLDS_DIR)).filter((item) => !item.includes("."));
	if (!known.includes(scaffold)) {
		const hint = await didYouMean(scaffold, known);
		throw usageError(
			`--scaffold: there is no "${scaffold.slice(0, 80)}".${hint} The scaffolds are ${known.join(", ")}.`,
		);
	}
	const { copyBundle } = await import("./copy.ts");
	return {
		files: await copyBundle(join(BUNDLED_SCAFFOLDS_DIR, scaffold), name),
		scaffold,
		nextSteps: [
			["To check it", `${commandPrefix} validate ${name}`],
			["To try it with no model", `${commandPrefix} run ${name} --dry-run`],
			["To run it", `${commandPrefix} run ${name} "what it should do" --budget-usd 2`],
		],
	};
};

/** A JSON spec, alone or in a bundle. Loading one runs nothing, and a run goes on from its snapshot. */
export const stages: Kind = {
	name: "stages",
	runNoun: "a stage run",
	hasWorktrees: true,
	postsResult: true,
	keepsFolder: true,
	fileOf: (item) =>
		item.endsWith(".json")
			? {
					name: basename(item, ".json"),
					fileName: item,
					marker: /\b(artifactGraph|schemaVersion)\b/,
				}
			: { name: item, fileName: join(item, "spec.json") },
	fileNames: (name) => [`${name}.json`, `${name}/spec.json`],
	// Whatever no other kind takes is read as a spec, whose errors then say what is wrong with it.
	takesPath: () => true,
	describe,
	load,
	async validate(context, { path }) {
		const { validateStageWorkflow } = await import("@piw/stages");
		const { issues, warnings, workflow } = await validateStageWorkflow(path, {
			...agentFoldersOf(context.project),
			width: await widthFor(context),
		});
		return { issues, warnings, name: workflow?.name };
	},
	async roles({ project }, { path }) {
		const { loadStageWorkflow } = await import("@piw/stages");
		return (await loadStageWorkflow(path, agentFoldersOf(project))).roles;
	},
	starter,
	async reopen(context, runId) {
		await tellOfChangedFiles(context, runId);
		const { storedStageProgram } = await import("@piw/stages");
		const host = await hostFor(context, await settingsOf(context));
		return {
			program: storedStageProgram(context.project.engine.runs.summary(runId).workflow, host),
		};
	},
	previewResume: (context, runId) => preview(context, runId),
	async exportRun(runs, runId, { path }) {
		await (await import("@piw/stages")).exportStageRun(runs, runId, path);
	},
	reportDryRun: async (runs, runId) => (await import("@piw/stages")).reportDryRun(runs, runId),
};
