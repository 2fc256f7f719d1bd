import { dirname, isAbsolute, join } from "node:path";
import type {
	AgentSettings,
	AgentTool,
	Attempt,
	PlanContext,
	ProgramSetup,
	ResolvedModel,
	Task,
	TaskDefinition,
	ToolCall,
	ToolUse,
	Turn,
} from "@piw/engine/internal";
import { Answer, conversationOf } from "@piw/engine/internal";
import { isInside } from "@piw/workspace/internal";
import { type CompiledAgent, type ModelChoice, workerSettings } from "./agents/settings.ts";
import { canWrite, DEFAULT_CEILING, hasShell } from "./agents/tools.ts";
import type { Brief } from "./brief/brief.ts";
import { diffAt, showDiff } from "./brief/diff.ts";
import { OWN_HEADING } from "./brief/prompt.ts";
import { createUpdateTool } from "./brief/update-tool.ts";
import {
	type Changes,
	leftOutOf,
	type PlaceHost,
	type PlaceOptions,
	type Workplace,
	workIn,
} from "./place/place.ts";
import { READS } from "./place/reads.ts";
import type { Recheck, Standpoint } from "./place/recheck.ts";
import { type Travel, whyWritesStay } from "./place/remote.ts";
import type { Identity } from "./reuse.ts";
import { sentBack } from "./sent-back.ts";
import { hashOf } from "./values/hash.ts";

/** They reach an agent in its system prompt, from its folder and from those above it. */
function contextFiles(folder: string, top: string): string[] {
	const above = folder !== top && isInside(top, folder) ? contextFiles(dirname(folder), top) : [];
	return [join(folder, "AGENTS.md"), join(folder, "CLAUDE.md"), ...above];
}

/** What an agent's tasks take from their run, whichever plan it follows. */
export interface TaskHost extends PlaceHost, Pick<ProgramSetup, "checkAgent" | "search" | "shell"> {
	readonly context: PlanContext;
	readonly recheck: Recheck;
	/** The model and thinking level of the chat that started the run. */
	readonly current: ModelChoice;
	/** Those of the requested tools that run in this process. Each call gives them a fresh budget. */
	hostTools?(requests: { name: string; extensions?: string[] }[]): AgentTool[];
}

/** An agent that is known to exist. It runs any number of tasks, each with a brief of its own. */
export interface PreparedAgent {
	/** What its tasks' definitions carry. */
	definition: Pick<TaskDefinition, "model" | "timeoutMs">;
	/** For `inputHash`, given a hash of what the agent is told. */
	identity(briefHash: string): Identity;
	/**
	 * Gives the accepted answer, and what the task changed in the files. With a `followUp` among its
	 * options, the brief's prompt is the next message of that conversation. With `diff`, it ends with
	 * the changes that the task starts from; put that choice in the task's hash.
	 */
	run<T>(
		task: Task,
		attempt: Attempt,
		options: PlaceOptions & Pick<Standpoint, "recall"> & { conversation?: string; diff?: boolean },
		briefFor: (place: Workplace) => Brief<T>,
	): Promise<[T, Changes]>;
}

/** Whether a conversation counts on files that it wrote in its own folder. */
function wroteFiles(turns: readonly Turn[]): boolean {
	let calls: ToolCall[] = [];
	let wrote = false;
	for (const { role, toolCalls, isError } of turns) {
		if (toolCalls) calls = [...toolCalls];
		const { name, input } = (role === "tool" && calls.shift()) || {};
		const path = String(input?.path);
		const isOwn = !isError && !isAbsolute(path) && !/^(~|\.\.)/.test(path);
		if (name === "write" || name === "edit") wrote ||= isOwn;
		// It may have taken them back itself.
		else if (/\b(rm|mv|git)\b/.test(String(input?.command))) wrote = false;
	}
	return wrote;
}

/** An agent with no built-in tool has nothing to do on a runner. */
function travelOf(agent: CompiledAgent, resolved: ResolvedModel | undefined): Travel | undefined {
	const { tools, fallbackTools, writable = [] } = agent;
	if (tools && ![...tools, ...fallbackTools].some(({ name }) => DEFAULT_CEILING.includes(name)))
		return undefined;
	const stays = resolved?.staysLocal && "an extension takes the place of one of their tools";
	return { hasShell: hasShell(agent), stays: stays ?? whyWritesStay(writable) };
}

/** Rejects if the agent's model or one of its tools does not exist. */
export async function prepareAgent(host: TaskHost, agent: CompiledAgent): Promise<PreparedAgent> {
	const { context } = host;
	const hostTools = (): AgentTool[] =>
		host.hostTools?.([...(agent.tools ?? []), ...agent.fallbackTools]) ?? [];
	const hosted = new Set(hostTools().map(({ name }) => name));
	const wanted = workerSettings(context, host.current, agent, hosted);
	const neverRuns = context.dryRun || agent.block?.detail === "needs_attention";
	const resolved = neverRuns ? undefined : await host.checkAgent(wanted);
	const model = resolved?.model;
	// The worker is told of the level that was asked for, so that it can say if the model lacks it.
	const settings = { ...wanted, model, thinking: wanted.thinking ?? resolved?.thinking };
	const { file, pinned, fallback, maxRuntimeMs, block, follows, ...traits } = agent;
	const writes = canWrite(agent) && !agent.readOnly;
	const travel = travelOf(agent, resolved);
	const leaving = new Map<string, Promise<unknown>>();

	/** A read-only agent with a shell may write in its checkout, since nothing there is kept. */
	function settingsIn({ cwd, worktree }: Workplace): AgentSettings {
		const own = worktree?.path ?? context.cwd;
		const root = writes || (worktree && hasShell(agent)) ? own : undefined;
		const bounds = { ...settings.bounds, root, readable: worktree?.borrowed };
		const { path: checkout, original, env } = worktree ?? {};
		return { ...settings, cwd, checkout, original, env, bounds, ownHeading: OWN_HEADING };
	}

	return {
		definition: { model, timeoutMs: maxRuntimeMs },
		identity: (briefHash) => [
			hashOf([briefHash, traits]),
			hashOf([model, resolved?.thinking ?? wanted.thinking]),
		],
		async run(task, attempt, given, briefFor) {
			const owner = given.shared?.owner ?? task.taskId;
			const back = sentBack(attempt.follows, {
				runId: context.runId,
				owner,
				upstream: given.upstream,
			});
			const options = back
				? { ...given, conversation: back.conversation, upstream: back.upstream }
				: given;
			const where = {
				owner: task.taskId,
				placement: agent,
				dir: agent.cwd,
				canWrite: writes,
				guardsEachTool: true,
				travel,
				isScratch: agent.readOnly && hasShell(agent),
				carriesOn: attempt.continues || back?.hasBranch === true,
				records: {
					earlier: attempt.continues || back ? context.artifacts(task.key)[READS] : undefined,
				},
			};
			// An attempt that was just cut short may still be saving the worktree.
			await leaving.get(task.key);
			for (const { key, unfinished } of options.upstream.changes) {
				if (unfinished) await leaving.get(key);
			}
			let lost: string[] = [];
			const work = workIn(host, attempt, { ...where, ...options }, async (place, guard) => {
				lost = leftOutOf(place).map(({ branch }) => branch);
				const { prompt: brief, tools: own = [], onText, rules, standIn } = briefFor(place);
				const changes = options.diff && (await diffAt(context.cwd, place, Boolean(options.shared)));
				const diff = changes ? showDiff(changes, options.upstream.inPlace.length > 0) : undefined;
				const prompt = diff ? `${brief.trimEnd()}\n\n${diff.section}` : brief;
				// Any other run has the prompt in its turns.
				if (context.dryRun) attempt.saveArtifact("task.md", prompt);
				const tools = [
					...(hosted.size > 0 ? hostTools() : []),
					...(agent.progressTool === false ? [] : [createUpdateTool(task, attempt)]),
					...own,
					...(diff?.tools ?? []),
				];
				const { reads } = place;
				if (!host.search) await reads?.wholeTree();
				const top = place.worktree?.path ?? context.cwd;
				if (settings.inheritProjectContext)
					for (const path of contextFiles(place.cwd, top)) reads?.file(path);
				async function beforeTool(use: ToolUse): Promise<void> {
					// Our own tools never touch the worktree.
					if (tools.some(({ name }) => name === use.name)) {
						const hash = use.input && options.recall?.(use.input);
						if (use.input && hash) reads?.source(use.input, hash);
						return;
					}
					if (!DEFAULT_CEILING.includes(use.name)) place.remote?.expectLocalChanges();
					await guard?.(use);
					// Only the runner knows what a file there holds.
					if (!(place.remote && use.name === "read")) await reads?.before(use);
				}
				const conversation = context.dryRun
					? { send: async () => ({ text: standIn() }) }
					: await attempt.openAgent({
							settings: settingsIn(place),
							after: options.conversation,
							tools,
							onText,
							maxTurns: agent.maxTurns,
							canContinue: (turns) => !(place.isBlank && wroteFiles(turns)),
							beforeTool,
							remote: place.remote,
							onSearched: (use, hash) => reads?.searched(use, hash),
						});
				const repairs = context.dryRun ? undefined : rules.repairs;
				return new Answer(attempt, { ...rules, repairs }).obtain(conversation, {
					// Only the whole prompt says which changes its folder lacks.
					text: back && lost.length === 0 ? "" : prompt,
				});
			});
			leaving.set(
				task.key,
				Promise.allSettled([work]).then(() => leaving.delete(task.key)),
			);
			const [answer, changes] = await work;
			return [
				answer,
				{
					...(back?.together(changes, lost) ?? changes),
					conversation: conversationOf(context.runId, task),
				},
			];
		},
	};
}
