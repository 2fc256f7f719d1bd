import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { JsonValue, RunView, ThinkingLevel } from "@piw/engine/internal";
import type { Script, ScriptHost, ScriptInput } from "@piw/scripts/internal";
import { safeLine } from "@piw/views";
import type { Context } from "../project/context.ts";
import { noEffect, usageError } from "../project/errors.ts";
import { shownPath } from "../project/folders.ts";
import { worktreesDirOf } from "../project/project-id.ts";
import { exportRun } from "./graph.ts";
import type { Find, InputRequest, Kind, PreviewTask, Workflow } from "./kind.ts";
import { agentFoldersOf, groupsToRedo, tellOfChangedFiles } from "./stages.ts";

const MARKER = /(^|[;/])[^\w\n]*export\s+const\s+meta\b/m;
const MAX_LOGGED_CHARS = 2_000;

const isNamedAsOne = (name: string): boolean => /(?<!\.workflow)\.js$/.test(name);

function takesPath(path: string): boolean {
	try {
		return isNamedAsOne(path) && MARKER.test(readFileSync(path, "utf8").replaceAll("\0", ""));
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

function hostFor(context: Context, find: Find): ScriptHost {
	const { project, log } = context;
	return {
		runs: project.engine.runs,
		agents: agentFoldersOf(project),
		worktreesDir: () => worktreesDirOf(project),
		onLog: (line) => log(safeLine(line, MAX_LOGGED_CHARS)),
		async load(ref) {
			const { kind, specPath } = await find(ref, project.cwd);
			if (kind === "script") return read(context, specPath);
			throw usageError(
				`workflow() runs only scripts, and ${shownPath(project, specPath)} is not one.`,
			);
		},
	};
}

function inputFor({ caller }: Context, { task, input, dryRun }: InputRequest): JsonValue {
	if (dryRun?.fixtures) throw noEffect("fixtures", "on a script");
	if (task && input !== undefined) {
		throw usageError("A script's args is either the task or --input-json. Give one of them.");
	}
	const { model, thinking } = caller.pi ?? {};
	const args = input === undefined ? task || undefined : input;
	const current = {
		...(model && { model: `${model.provider}/${model.id}` }),
		...(thinking && { thinking: thinking as ThinkingLevel }),
	};
	return { ...(args !== undefined && { args }), current } satisfies ScriptInput;
}

/** Only running a script shows which calls it makes. */
function unknownCalls(groups: RunView["outline"]["groups"]): PreviewTask[] {
	const why = "the script runs again, and reuses each call that is unchanged";
	return groups.map(({ id }) => ({ key: id, group: id, action: "unknown", why, unexpanded: true }));
}

async function previewResume({ project }: Context, runId: string): Promise<PreviewTask[]> {
	const { tasks, outline } = project.engine.runs.view(runId);
	const calls = tasks.flatMap(({ key, group, status, structural }): PreviewTask[] => {
		if (structural) return [];
		if (status === "completed") return [{ key, group, action: "reuse", why: "it has finished" }];
		return [
			{ key, group, action: "run", why: status === "failed" ? "it failed" : "it has not finished" },
		];
	});
	return [...calls, ...unknownCalls(outline.groups.slice(0, 1))];
}

async function workflowOf(context: Context, script: Script, find: Find): Promise<Workflow> {
	const { runs } = context.project.engine;
	const { outlineOf, phasesOf, scriptProgram } = await import("@piw/scripts/internal");
	const outline = outlineOf(phasesOf(script));
	return {
		name: script.meta.name,
		outline,
		inputFor: async (request) => inputFor(context, request),
		async rerunOf(runId, asked, mayReuse) {
			const earlier = runs.view(runId).outline;
			return {
				input: runs.setup(runId).input,
				...(await groupsToRedo(earlier, asked, mayReuse)),
				preview: async () => unknownCalls(earlier.groups),
			};
		},
		async program({ options: { budget, rerun } }) {
			const isDefault = budget?.tokens === budget?.unpricedTokens;
			const snapshot = {
				script,
				total: isDefault ? null : (budget?.tokens ?? null),
				follows: rerun?.runId,
			};
			return { program: scriptProgram(snapshot, hostFor(context, find)) };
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
		async load(context, text, find) {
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
		return { program: storedScriptProgram(workflow, hostFor(context, find)) };
	},
	previewResume,
	exportRun,
	async reportDryRun(runs, runId) {
		const prompts = runs.view(runId).tasks.flatMap(({ key, taskId }) => {
			const prompt = runs.task(runId, taskId).artifacts["task.md"];
			return prompt ? { key, chars: prompt.length } : [];
		});
		return { prompts, warnings: [] };
	},
};
