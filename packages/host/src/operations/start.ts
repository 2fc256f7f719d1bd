import { basename, dirname } from "node:path";
import {
	type Budget,
	isJsonObject,
	type JsonValue,
	type RunHandle,
	type StartOptions,
	type ThinkingLevel,
} from "@piw/engine";
import type { StageRunInput, StageWorkflow } from "@piw/stages";
import type { WorkerName } from "@piw/workers";
import type { CommandContext, CommandResult } from "../commands/command.ts";
import { following } from "../commands/outcome.ts";
import type { GraphWorkflow } from "../kinds/graph-loader.ts";
import { toStoredPath } from "../kinds/lookup.ts";
import { requireConsent, requireConsentForInput } from "../project/consent.ts";
import { usageError } from "../project/errors.ts";
import { type Project, resolveTyped } from "../project/folders.ts";
import { makeOriginMark } from "../project/origin.ts";
import type { Settings } from "../project/settings.ts";
import type { RunNotes } from "../runs/notes.ts";
import { budgetOf, settingsOf, stageHostFor, workerFor } from "../runs/wiring.ts";
import { AGENT_FLAGS, BUDGET_FLAGS, FAIL_ON, refuseFlags, textFlag } from "../syntax/flags.ts";
import type { LoadedWorkflow } from "../workflows/load.ts";
import { checkDetachable, detach } from "./detach.ts";

/** What to start. The command's flags win over `model`, `thinking`, `worker` and `budget`. */
export interface StartRequest {
	/** A graph's input, or a `StageRunInput`. */
	input: JsonValue;
	model?: string;
	thinking?: ThinkingLevel;
	worker?: WorkerName;
	budget?: Budget;
	dryRun?: boolean;
	rerun?: StartOptions["rerun"];
}

/** They are allowed, so that adding `--dry-run` to a real command is all that it takes. */
const IDLE_IN_DRY_RUN = [...AGENT_FLAGS, ...BUDGET_FLAGS, FAIL_ON].map(({ name }) => name);

type Options = StartOptions & { metadata: RunNotes };

/** The input of a new run, from what the person typed. */
export async function inputFor(
	{ caller, flags, project }: CommandContext,
	workflow: LoadedWorkflow,
	{ task, input }: { task?: string; input?: JsonValue },
): Promise<JsonValue> {
	if (workflow.kind === "graph") {
		if (task === undefined) return input === undefined ? {} : input;
		if (input === undefined || isJsonObject(input)) return { ...input, task };
		throw usageError("With a task, --input-json must be an object, since the task is added to it.");
	}
	const isDry = flags["dry-run"] === true;
	if (!task?.trim() && !isDry) {
		const example = `${project.commandPrefix} run <workflow> "what it should do"`;
		throw usageError(`${workflow.name} needs a task: ${example}`);
	}
	const { model, thinking } = caller.pi ?? {};
	const named = textFlag(flags, "fixtures");
	const fixtures = named && resolveTyped(project.cwd, named);
	const { loadFixtures } = await import("@piw/stages");
	const request: StageRunInput = {
		task: task?.trim() ? task : "Dry run.",
		...(input !== undefined && { input }),
		...(model && { hostModel: `${model.provider}/${model.id}` }),
		...(thinking && { hostThinking: thinking as ThinkingLevel }),
		...(isDry && { fixtures: await loadFixtures(workflow.stages, fixtures) }),
	};
	return request;
}

/** Leaves out the workflow's own files, since editing them is what a rerun is for. */
export async function fingerprintTree(
	{ cwd }: Project,
	{ specPath }: StageWorkflow,
): Promise<string | undefined> {
	const { fingerprintWorkingTree } = await import("@piw/workspace");
	const own = basename(specPath) === "spec.json" ? [dirname(specPath), specPath] : [specPath];
	// It only feeds a warning, so a tree that cannot be read must not keep a run from starting.
	return fingerprintWorkingTree(cwd, { exclude: own }).catch(() => undefined);
}

async function startGraph(
	context: CommandContext,
	{ definition, outline, resolveWorkflow, hashes }: GraphWorkflow,
	input: JsonValue,
	options: Options,
): Promise<RunHandle> {
	const { caller, flags, project } = context;
	if (!outline.groups.some(({ kind }) => kind === "agent")) {
		for (const { name } of AGENT_FLAGS.filter(({ name }) => flags[name] !== undefined)) {
			context.log(`--${name} has no effect: this workflow has no agent step.`);
		}
	}
	const wantsOwnWorker = options.parked || options.model || options.thinking || flags.worker;
	const conversation = wantsOwnWorker ? undefined : caller.worker;
	// A supervisor cannot know which model Pi has now.
	const current = options.parked && !options.model ? caller.pi : undefined;
	return project.engine.start(definition, input, {
		...options,
		...(current?.model && {
			model: `${current.model.provider}/${current.model.id}`,
			thinking: options.thinking ?? (current.thinking as ThinkingLevel | undefined),
		}),
		resolveWorkflow,
		worker: conversation ?? (await workerFor(context, options.metadata.worker)),
		metadata: { ...options.metadata, hashes, input, ...(conversation && { inConversation: true }) },
	});
}

async function startStages(
	context: CommandContext,
	workflow: StageWorkflow,
	input: JsonValue,
	{ settings, ...options }: Options & { settings: Settings },
): Promise<RunHandle> {
	const { specPath, sourceHash, hasCode, warnings } = workflow;
	if (hasCode) await requireConsent(context, { path: specPath, hash: sourceHash });
	const { formatIssue, rerunStageProgram, stageProgram } = await import("@piw/stages");
	for (const warning of warnings) context.log(`Warning: ${formatIssue(warning)}`);
	const tree = options.dryRun ? undefined : await fingerprintTree(context.project, workflow);
	const { engine } = context.project;
	const host = await stageHostFor(context, settings);
	const program = options.rerun
		? rerunStageProgram(workflow, engine.runs, options.rerun.runId, host)
		: stageProgram(workflow, host);
	return engine.start(program, input, {
		...options,
		worker: await workerFor(context, options.metadata.worker),
		metadata: { ...options.metadata, ...(tree && { tree }) },
	});
}

/** Starts a run as the command's flags say: in this process, or detached. */
export async function startRun(
	context: CommandContext,
	workflow: LoadedWorkflow,
	request: StartRequest,
): Promise<CommandResult> {
	const { project, caller, flags } = context;
	const { input, dryRun, rerun } = request;
	const settings = await settingsOf(context);
	const source = toStoredPath(project, workflow.path);
	await requireConsentForInput(context, source, input);
	const origin = makeOriginMark(project);
	const parked = flags.detach === true;
	if (parked) {
		refuseFlags(flags, ["fail-on"], "with --detach, though it does on the wait command");
		checkDetachable(project, origin);
	}
	const { usd = settings.budgetUsd, tokens = settings.budgetTokens } = request.budget ?? {};
	const budget = budgetOf(flags, { usd, tokens });
	const idle = dryRun ? Object.keys(flags).filter((name) => IDLE_IN_DRY_RUN.includes(name)) : [];
	for (const name of idle) context.log(`--${name} has no effect in a dry run.`);
	const worker = textFlag(flags, "worker") as WorkerName | undefined;
	const options: Options = {
		model: textFlag(flags, "model") ?? request.model,
		thinking: (textFlag(flags, "thinking") as ThinkingLevel | undefined) ?? request.thinking,
		budget: dryRun ? undefined : budget,
		conversationId: caller.conversationId,
		dryRun,
		rerun,
		parked,
		metadata: {
			source,
			worker: worker ?? request.worker ?? settings.worker ?? "session",
			...(origin && { origin }),
			...(project.ignoreProject && { ignoreProject: true }),
		},
	};
	const { runId, done } =
		workflow.kind === "graph"
			? await startGraph(context, workflow.graph, input, options)
			: await startStages(context, workflow.stages, input, { ...options, settings });
	if (!parked) return following(context, runId, done);
	await done;
	return detach(context, runId);
}
