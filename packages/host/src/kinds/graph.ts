import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
	isJsonObject,
	type JsonValue,
	type Outline,
	type ResumeOptions,
	type RunView,
	type ThinkingLevel,
	WorkflowError,
} from "@piw/engine/internal";
import { type Context, notesOf } from "../project/context.ts";
import { noEffect, usageError } from "../project/errors.ts";
import { type Project, shownPath } from "../project/folders.ts";
import { sourceOf } from "../project/sources.ts";
import type { GraphWorkflow } from "./graph-loader.ts";
import type { Find, InputRequest, Kind, Launch, PreviewTask, Source, Workflow } from "./kind.ts";
import { layOver } from "./kind.ts";

const SUFFIX = /\.workflow\.(ts|js|mts|mjs)$/;
const STRUCTURAL = ["include", "exit"];

/** The first paragraph of the doc comment above `export default`. */
function describe(source: string): string | undefined {
	const before = source.slice(0, Math.max(0, source.search(/^export default/m))).trimEnd();
	const start = before.lastIndexOf("/**");
	if (start < 0 || before.indexOf("*/", start) !== before.length - 2) return undefined;
	const comment = before.slice(start + 3, -2).replaceAll(/^[ \t]*\*/gm, "");
	const [paragraph = ""] = comment.trim().split(/\n\s*\n/);
	return paragraph.replaceAll(/\s+/g, " ") || undefined;
}

export function inputFor({ task, input }: InputRequest): JsonValue {
	if (task === undefined) return input === undefined ? {} : input;
	if (input === undefined || isJsonObject(input)) return { ...input, task };
	throw usageError("With a task, --input-json must be an object, since the task is added to it.");
}

/** What each owner of a run lends to it. */
function lentTo(
	context: Context,
	{ resolveWorkflow }: GraphWorkflow,
): Pick<ResumeOptions, "resolveWorkflow" | "worktrees"> {
	return {
		resolveWorkflow,
		worktrees: async (...run) =>
			(await import("./graph-worktree.ts")).openGraphWorktree(context, ...run),
	};
}

function programOf(
	context: Context,
	loaded: GraphWorkflow,
	{ input, chosen, options: { parked, model, thinking } }: Launch,
): Awaited<ReturnType<Workflow["program"]>> {
	const { caller, log } = context;
	const { definition, outline, hashes, needsWorker } = loaded;
	if (!outline.groups.some(({ kind }) => kind === "agent")) {
		for (const [name, value] of Object.entries(chosen)) {
			if (value) log(`--${name} has no effect: this workflow has no agent step.`);
		}
	}
	const isApart = parked || model || thinking || chosen.worker || needsWorker;
	const conversation = isApart ? undefined : caller.worker;
	// A supervisor cannot know which model Pi has now.
	const current = parked && !model ? caller.pi : undefined;
	const options = {
		...(current?.model && {
			model: `${current.model.provider}/${current.model.id}`,
			thinking: thinking ?? (current.thinking as ThinkingLevel | undefined),
		}),
		...lentTo(context, loaded),
		worker: conversation,
		metadata: {
			hashes,
			input,
			...(definition.worktree && { worktree: true as const }),
			...(conversation && { inConversation: true as const }),
		},
	};
	return { program: definition, options };
}

/** Of a graph, only the next step is sure. The others depend on the routes that it takes. */
function stepsAhead({ groups, edges }: Outline, from: string | undefined): PreviewTask[] {
	const routes = Map.groupBy(edges, (edge) => edge.from);
	const ahead = new Set(routes.get(from ?? "")?.map(({ to }) => to));
	for (const id of ahead) for (const { to } of routes.get(id) ?? []) ahead.add(to);
	return groups
		.filter(({ id, kind }) => ahead.has(id) && !STRUCTURAL.includes(kind))
		.map(({ id }) => ({
			key: id,
			group: id,
			action: "unknown",
			why: "it runs if a route leads to it",
			unexpanded: true,
		}));
}

function planRerun(outline: Outline): PreviewTask[] {
	const group = outline.groups[0]?.id ?? "";
	const why = "a graph runs again from its start";
	return [{ key: `${group}#1`, group, action: "run", why }, ...stepsAhead(outline, group)];
}

function planResume({ tasks, outline }: RunView, why?: string): PreviewTask[] {
	const last = tasks.at(-1);
	const steps = tasks
		.filter(({ structural }) => !structural)
		.map(({ key, group, status, attempts }): PreviewTask => {
			if (key !== last?.key || status === "completed") {
				return { key, group, action: "reuse", why: "it is finished" };
			}
			const unfinished = attempts > 0 ? "it was cut short" : "it has not run yet";
			return {
				key,
				group,
				action: "run",
				why: why ?? (status === "failed" ? "it failed" : unfinished),
			};
		});
	return [...steps, ...stepsAhead(outline, last?.group)];
}

async function load(context: Context, source: Source): Promise<Workflow> {
	const { project } = context;
	const loaded = await (await import("./graph-loader.ts")).loadGraph(project, source);
	const { definition, outline } = loaded;
	return {
		name: definition.name,
		outline,
		inputFor: async (request) => inputFor(request),
		hasNoFanOut: "on a graph, which has no fan-out",
		async rerunOf(runId, { from, fromTask, keep = [], ...asked }) {
			if (keep.length > 0)
				throw noEffect("keep", "on a graph, which reuses steps only before --from");
			if (from !== undefined)
				throw usageError(`--from: the run has no step "${from.slice(0, 80)}".`);
			const input = inputFor({
				task: asked.task,
				input: layOver(notesOf(project, runId).input, asked.input),
			});
			if (fromTask === undefined) return { input, preview: async () => planRerun(outline) };
			if ((asked.task ?? asked.input) !== undefined) {
				throw usageError(
					"Every step of a graph sees its input, so a new one cannot go with --from.",
				);
			}
			const view = project.engine.runs.view(runId);
			const kept = view.tasks.slice(0, view.tasks.findIndex(({ key }) => key === fromTask) + 1);
			const again = kept.map((task) =>
				task.key === fromTask ? { ...task, status: "pending" as const } : task,
			);
			return {
				input,
				followUp: { action: "retry", task: fromTask },
				preview: async () => planResume({ ...view, outline, tasks: again }, "it is forced to run"),
			};
		},
		program: async (launch) => programOf(context, loaded, launch),
	};
}

/** Refuses a changed file before any of its code has run. */
async function reload(project: Project, runId: string, find: Find): Promise<GraphWorkflow> {
	const { hashes = [] } = notesOf(project, runId);
	const { loadGraph } = await import("./graph-loader.ts");
	return loadGraph(project, {
		path: sourceOf(project, runId),
		find,
		admit({ path, hash }) {
			if (hashes.includes(hash)) return;
			throw new WorkflowError(
				"workflow_changed",
				`${shownPath(project, path)}, or a file that it imports, has changed since run ${runId} began. Undo the change, or start again: ${project.commandPrefix} rerun ${runId}`,
			);
		},
	});
}

async function isFreeFor(folder: string, runId: string): Promise<boolean> {
	if ((await readdir(folder).catch(() => [])).length === 0) return true;
	const record = await readFile(join(folder, "run.json"), "utf8").catch(() => "");
	return record.includes(`"runId": "${runId}"`);
}

/** The run's view, state and events, which a run of any kind has. */
export const exportRun: Kind["exportRun"] = async (runs, runId, { path, isOwn }) => {
	if (!isOwn && !(await isFreeFor(path, runId))) {
		throw usageError(`${path} is not empty. Give --out a new folder.`);
	}
	const events = runs.events(runId).map((event) => `${JSON.stringify(event)}\n`);
	const files = {
		".gitignore": "*\n",
		"run.json": `${JSON.stringify(runs.view(runId), null, 2)}\n`,
		"state.json": `${JSON.stringify(runs.state(runId), null, 2)}\n`,
		"events.jsonl": events,
	};
	await mkdir(path, { recursive: true, mode: 0o700 });
	for (const [name, content] of Object.entries(files)) {
		await writeFile(join(path, name), content, { mode: 0o600 });
	}
};

/** A TypeScript module of nodes and edges. Loading one runs its code. */
export const graph: Kind = {
	name: "graph",
	runNoun: "a graph run",
	hasWorktrees: false,
	postsResult: false,
	keepsFolder: false,
	fileOf: (item) =>
		SUFFIX.test(item) ? { name: item.replace(SUFFIX, ""), fileName: item } : undefined,
	fileNames: (name) => [`${name}.workflow.ts`],
	takesPath: (path) => /\.[cm]?[jt]s$/.test(path),
	describe,
	load,
	starterHelp: "A graph workflow in TypeScript, with a test",
	starter: async (name, options) => (await import("./graph-starter.ts")).starter(name, options),
	async reopen(context, runId, find) {
		const loaded = await reload(context.project, runId, find);
		return { program: loaded.definition, options: lentTo(context, loaded) };
	},
	async answer(context, runId, find, { value, options }) {
		const loaded = await reload(context.project, runId, find);
		const all = { ...options, ...lentTo(context, loaded) };
		return context.project.engine.answer(runId, loaded.definition, value, all);
	},
	previewResume: async ({ project }, runId) => planResume(project.engine.runs.view(runId)),
	exportRun,
};
