import { setTimeout as sleep } from "node:timers/promises";
import type { AgentSession, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { AgentSettings } from "@piw/engine/internal";
import { SetupError } from "../base/setup-error.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import { askingUi, type Confirm, withDialogs } from "./dialogs.ts";
import { callsOf } from "./history.ts";
import { endSession, startSession } from "./pi-session.ts";
import { rewritePaths } from "./steady-prompt.ts";

// The user's guard extensions and MCP servers run in one session, which all of a worker's agents
// share and which never talks to a model. So none of them is started once for each agent.

const LINGER_MS = 5_000;
const MCP_WAIT_MS = 30_000;
/** They only talk to the run, and a guard that allows known tools alone would cut that off. */
const OWN_TOOLS = ["workflow", "workflow_artifact", "workflow_diff"];

export const isMcpTool = (name: string): boolean => name.startsWith("mcp__");

/** A session that starts when it is first held, and ends a moment after the last holder lets go. */
export class SharedSession {
	readonly #start: () => Promise<AgentSession>;
	#session: Promise<AgentSession> | undefined;
	#holders = 0;
	#timer: NodeJS.Timeout | undefined;

	constructor(runtime: PiRuntime, parts: { extensionPaths: string[]; withMcp?: boolean }) {
		this.#start = () =>
			startSession(runtime, {
				...parts,
				cwd: runtime.projectDir,
				ui: (silent) => askingUi(runtime.sdk, silent),
				onExtensionError: () => {},
			});
	}

	async hold(): Promise<{ session: AgentSession; release(): void }> {
		this.#holders++;
		clearTimeout(this.#timer);
		const release = (): void => {
			if (--this.#holders === 0) this.#timer = setTimeout(() => this.end(), LINGER_MS).unref();
		};
		try {
			this.#session ??= this.#start();
			return { session: await this.#session, release };
		} catch (error) {
			this.#session = undefined;
			release();
			throw error;
		}
	}

	async end(): Promise<void> {
		const session = this.#session;
		this.#session = undefined;
		await session?.then(endSession, () => {});
	}
}

/** Servers connect in the background. Gives those of the tools that have appeared in time. */
export async function findMcpTools(session: AgentSession, names: string[]): Promise<string[]> {
	const found = (): string[] =>
		names.filter((name) => {
			const tool = session.getToolDefinition(name);
			return tool && tool.exposure !== "hidden";
		});
	const isAwaited = (name: string): boolean =>
		!session.getAllTools().some((tool) => name.startsWith(`${tool.namespace?.name}__`));
	for (let waited = 0; waited < MCP_WAIT_MS && names.some(isAwaited); waited += 20) await sleep(20);
	return found();
}

/** A call in full, since a person's approval covers exactly what they were shown. */
function describe(name: string, input: unknown): string {
	const { command, timeout: _timeout, ...others } = Object(input);
	const isCommand = typeof command === "string" && Object.keys(others).length === 0;
	return `${name} ${isCommand ? command : JSON.stringify(input)}`;
}

/** A tool of the shared session, for an agent's. `place` makes its `path` absolute first. */
export function borrowTool(
	shared: AgentSession,
	name: string,
	confirm: Confirm,
	place?: (path: string) => string,
): ToolDefinition {
	const tool = shared.getToolDefinition(name);
	if (!tool) throw new SetupError(`The tool ${name} has gone.`, 'Check it with "pi mcp list".');
	const { exposure: _exposure, namespace: _namespace, ...rest } = tool;
	return {
		...rest,
		async execute(callId, input, signal, onUpdate) {
			const placed = place ? { ...Object(input), path: place(Object(input).path ?? ".") } : input;
			const context = shared.extensionRunner.createToolContext(callId, signal);
			const about = { call: describe(name, input), position: callId, isMidCall: true };
			const run = async () => tool.execute(callId, placed, signal, onUpdate, context);
			return (await withDialogs(confirm, about, run)).result;
		},
	};
}

/** Guards are shown the paths of the user's own project, since those are what their rules name. */
function shown(input: unknown, { checkout, original }: AgentSettings): Record<string, unknown> {
	const copy = structuredClone(Object(input));
	if (checkout && original) rewritePaths(copy, [checkout], original);
	return copy;
}

/** Has the guards judge a call. What they change in it is written into `args`. */
export async function judgeCall(
	{ extensionRunner: guards }: AgentSession,
	settings: AgentSettings,
	{ name: toolName, id: toolCallId }: { name: string; id: string },
	args: unknown,
	confirm: Confirm,
	position = "",
): Promise<{ block?: boolean; reason?: string } | undefined> {
	const { checkout, original } = settings;
	const [input, given] = [shown(args, settings), shown(args, settings)];
	const event = { type: "tool_call", toolName, toolCallId, input } as const;
	const about = { call: describe(toolName, given), position };
	const { result: verdict, unanswered } = await withDialogs(confirm, about, () =>
		guards.emitToolCall(event),
	);
	if (unanswered !== undefined) {
		const reason = `This call needs a person's approval, and nobody can be asked here. Do without it, and say so in your answer. The question was: ${unanswered}`;
		return { block: true, reason };
	}
	if (verdict?.block) return verdict;
	for (const key of Object.keys({ ...given, ...input })) {
		if (JSON.stringify(input[key]) === JSON.stringify(given[key])) continue;
		const changed = { [key]: input[key] };
		if (checkout && original) rewritePaths(changed, [original], checkout);
		Object.assign(Object(args), changed);
	}
	return undefined;
}

/** Has the guards judge each of an agent's calls, and see each result. */
export function applyGuards(
	{ agent }: AgentSession,
	session: AgentSession,
	settings: AgentSettings,
	{ confirm, tools }: { confirm: Confirm; tools: readonly { name: string }[] },
): void {
	const isOwn = (name: string): boolean =>
		OWN_TOOLS.includes(name) || (name === "ask" && tools.some((tool) => tool.name === name));
	const { beforeToolCall, afterToolCall } = agent;
	const guards = session.extensionRunner;
	agent.beforeToolCall = async (context, signal) => {
		const { toolCall, args, assistantMessage } = context;
		const position = String(callsOf(assistantMessage).indexOf(toolCall));
		const refusal = isOwn(toolCall.name)
			? undefined
			: await judgeCall(session, settings, toolCall, args, confirm, position);
		return refusal ?? beforeToolCall?.(context, signal);
	};
	if (!guards.hasHandlers("tool_result")) return;
	agent.afterToolCall = async (context, signal) => {
		const own = await afterToolCall?.(context, signal);
		const { toolCall, args, result, isError } = context;
		if (isOwn(toolCall.name)) return own;
		const changed = await guards.emitToolResult({
			type: "tool_result",
			toolName: toolCall.name,
			toolCallId: toolCall.id,
			input: shown(args, settings),
			content: own?.content ?? result.content,
			details: own?.details ?? result.details,
			isError: own?.isError ?? isError,
		});
		return changed ? { ...own, ...changed } : own;
	};
}
