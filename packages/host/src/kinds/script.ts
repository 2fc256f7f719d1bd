import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { isJsonObject, type JsonValue, type ThinkingLevel } from "@piw/engine/internal";
import type { PreviewOptions, Script, ScriptHost, ScriptInput } from "@piw/scripts/internal";
import { safeLine } from "@piw/views";
import { type Context, notesOf, settingsOf } from "../project/context.ts";
import { noEffect } from "../project/errors.ts";
import { shownPath } from "../project/folders.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import { machinesFor, widthFor } from "../project/runners.ts";
import { exportRun, inputFor as withTask } from "./graph.ts";
import type { Find, InputRequest, Kind, PreviewTask, Workflow } from "./kind.ts";
import { layOver } from "./kind.ts";
import type { ScriptCalls } from "./script-calls.ts";
import { agentFoldersOf, groupsToRedo, previewWorker, tellOfChangedFiles } from "./stages.ts";

const MARKER = /(^|[;/])[^\w\n]*export\s+const\s+meta\b/m;
const MAX_LOGGED_CHARS = 2_000;

const isNamedAsOne = (name: string): boolean => /(?<!\.workflow)\.js$/.test(name);

/** One that exports nothing is no graph either, and is best told what a script opens with. */
function takesPath(path: string): boolean {
	try {
		if (!isNamedAsOne(path.toLowerCase())) return false;
		const text = readFileSync(path, "utf8").replaceAll("\0", "");
		return MARKER.test(text) || !/\b(default|exports)\b/.test(text);
	} catch {
		return false;
	}
}

/** Read by pattern, so that a listing loads no parser. */
function describe(source: string): string | undefined {
	const meta = source.slice(Math.max(0, source.search(MARKER)));
	const [, , text] = /\bdescription["']?\s*:\s*(["'`])((?:\\.|[^\\]){0,2000}?)\1/s.exec(meta) ?? [];
	return text?.replaceAll("\\n", " ").replaceAll(/\\(["'`\\])/g, "$1");
}

/** Gives a script's faults the form that those of every kind have. */
async function reword(error: unknown): Promise<never> {
	const { ScriptError } = await import("@piw/scripts/internal");
	if (!(error instanceof ScriptError)) throw error;
	const { WorkflowValidationError } = await import("@piw/stages");
	throw new WorkflowValidationError(error.issues.map((issue) => ({ ...issue, path: "$" })));
}

async function read({ project }: Context, path: string): Promise<Script> {
	const { loadScript } = await import("@piw/scripts/internal");
	return loadScript(path, shownPath(project, path)).catch(reword);
}

async function hostFor(context: Context, find: Find): Promise<ScriptHost & ScriptCalls> {
	const { project, log } = context;
	const { ScriptCalls } = await import("./script-calls.ts");
	return Object.assign(new ScriptCalls(context, find, read), {
		runs: project.engine.runs,
		agents: agentFoldersOf(project),
		worktreesDir: () => worktreesDirOf(project),
		width: (await widthFor(context)).usual,
		machines: await machinesFor(context, await settingsOf({ ...context, log: () => {} })),
		onLog: (line: string) => log(safeLine(line, MAX_LOGGED_CHARS)),
	});
}

/** A script's calls need consent as its starter did, whoever resumes it or reruns its text. */
function asStarter(context: Context, runId: string): Context {
	const { caller, project } = context;
	const { mayRunCode: hasShell, approved = [] } = notesOf(project, runId);
	const by = caller.by === "person" && !hasShell ? "model" : caller.by;
	const approves = (hash: string): boolean => approved.includes(hash) || !!caller.approves?.(hash);
	return { ...context, caller: { ...caller, by, hasShell, approves } };
}

function argsOf({ task, input }: InputRequest): JsonValue | undefined {
	if (input === undefined) return task || undefined;
	return task ? withTask({ task, input }) : input;
}

/** Earlier `args` that are a string were the task. */
function changedInput(earlier: ScriptInput, { task, input }: InputRequest): JsonValue {
	if (task === undefined && input === undefined) return earlier as JsonValue;
	const wasTask = typeof earlier.args === "string" && (input === undefined || isJsonObject(input));
	const args = wasTask
		? argsOf({ task: task ?? (earlier.args as string), input })
		: argsOf({ task, input: layOver(earlier.args, input) });
	return { ...earlier, args } as JsonValue;
}

function inputFor({ caller }: Context, { task, input, dryRun }: InputRequest): JsonValue {
	if (dryRun?.fixtures) throw noEffect("fixtures", "on a script");
	const { model, thinking } = caller.pi ?? {};
	const args = argsOf({ task, input });
	const current = {
		...(model && { model: `${model.provider}/${model.id}` }),
		...(thinking && { thinking: thinking as ThinkingLevel }),
	};
	return { ...(args !== undefined && { args }), current } satisfies ScriptInput;
}

async function preview(
	context: Context,
	runId: string,
	find: Find,
	rerun?: PreviewOptions["rerun"],
): Promise<PreviewTask[]> {
	const { previewScriptRun } = await import("@piw/scripts/internal");
	const worker = await previewWorker(context, runId);
	return previewScriptRun(await hostFor(context, find), runId, { worker, rerun });
}

async function workflowOf(context: Context, script: Script, find: Find): Promise<Workflow> {
	const { runs } = context.project.engine;
	const { outlineOf, phasesOf, scriptProgram, snapshotOf } = await import("@piw/scripts/internal");
	const outline = outlineOf(phasesOf(script));
	return {
		name: script.meta.name,
		outline,
		inputFor: async (request) => inputFor(context, request),
		...(!/\b(parallel|pipeline|workflow)\s*\(/.test(script.source) && {
			hasNoFanOut: "on a script that calls neither parallel() nor pipeline()",
		}),
		async rerunOf(runId, asked, mayReuse) {
			const earlier = runs.view(runId).outline;
			const groups = await groupsToRedo(earlier, asked, mayReuse);
			const { total } = snapshotOf({ document: (name) => runs.document(runId, name) });
			const snapshot = { script, total, follows: runId };
			return {
				input: changedInput(runs.setup(runId).input as ScriptInput, asked),
				...groups,
				preview: (choices) => preview(context, runId, find, { ...choices, ...groups, snapshot }),
			};
		},
		async program({ options: { budget, rerun, limit, dryRun = false } }) {
			if (limit && /\bPromise\.all/.test(script.source))
				context.log("--limit holds for parallel() and pipeline(), and not for Promise.all.");
			const host = await hostFor(context, find);
			await host.check(script, dryRun);
			const snapshot = { script, total: budget?.tokens ?? null, follows: rerun?.runId };
			const { by, hasShell } = context.caller;
			const metadata = { ...((by === "person" || hasShell) && { mayRunCode: true as const }) };
			return { program: scriptProgram(snapshot, host), options: { metadata } };
		},
	};
}

const starter: Kind["starter"] = async (name, { scaffold, commandPrefix }) => {
	if (scaffold) throw noEffect("scaffold", "with --script");
	const { starterScript } = await import("@piw/scripts/internal");
	const { LOCAL, SCRIPT_TYPES } = await import("../project/local-files.ts");
	return {
		files: { [`${name}.js`]: starterScript(name, `./${LOCAL}/${SCRIPT_TYPES}`) },
		nextSteps: [
			["To check it", `${commandPrefix} validate ${name}`],
			["To try it with no model", `${commandPrefix} run ${name} --dry-run`],
			["To run it", `${commandPrefix} run ${name} "what to look for" --budget-usd 2`],
		],
	};
};

/** JavaScript that calls `agent()`. It runs in a sandbox, so it needs no consent, and goes on from its snapshot. */
export const script: Kind = {
	name: "script",
	runNoun: "a script's run",
	hasWorktrees: true,
	postsResult: true,
	keepsFolder: false,
	fileOf: (item) =>
		isNamedAsOne(item)
			? { name: basename(item, ".js"), fileName: item, marker: MARKER }
			: undefined,
	sharedFolders: [".claude/workflows", ".agents/workflows"],
	fileNames: (name) => [`${name}.js`],
	takesPath,
	describe,
	load: async (context, { path, find }) => workflowOf(context, await read(context, path), find),
	asText: {
		async load(given, text, find, runId) {
			const context = runId ? asStarter(given, runId) : given;
			const parsed = import("@piw/scripts/internal").then(({ parseScript }) =>
				parseScript(text, "script"),
			);
			return workflowOf(context, await parsed.catch(reword), find);
		},
		async ofRun(runs, runId) {
			const { snapshotOf } = await import("@piw/scripts/internal");
			return snapshotOf({ document: (name) => runs.document(runId, name) }).script.source;
		},
	},
	async validate(context, { path }) {
		const { missingAgents } = await import("@piw/scripts/internal");
		const loaded = await read(context, path);
		const found = await missingAgents(loaded, agentFoldersOf(context.project));
		const issues = found.map((issue) => ({ ...issue, path: "$" }));
		return { issues, warnings: [], ...(issues.length === 0 && { name: loaded.meta.name }) };
	},
	starterHelp: "A script in JavaScript, with types for an editor",
	starter,
	async reopen(context, runId, find) {
		await tellOfChangedFiles(context, runId);
		const { storedScriptProgram } = await import("@piw/scripts/internal");
		const { workflow } = context.project.engine.runs.summary(runId);
		return {
			program: storedScriptProgram(workflow, await hostFor(asStarter(context, runId), find)),
		};
	},
	previewResume: preview,
	exportRun,
	async reportDryRun(runs, runId) {
		const prompts = runs.view(runId).tasks.flatMap(({ key, taskId }) => {
			const { data, artifacts } = runs.task(runId, taskId);
			const prompt = Object(data).prompt && artifacts["task.md"];
			return prompt ? { key, chars: prompt.length } : [];
		});
		return { prompts, warnings: [] };
	},
};
