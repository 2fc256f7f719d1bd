import type { AgentSession, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type {
	AgentTool,
	JsonObject,
	RemoteCall,
	ToolUse,
	WorkspaceResult,
} from "@piw/engine/internal";
import { untilAborted } from "../base/waiting.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import type { PiSdk } from "../pi/sdk.ts";
import type { Access } from "./access.ts";
import { hashOfSearch, isSearch, withoutHidden } from "./searches.ts";
import { builtInTools, localWorkspace, packContext, useOf } from "./workspace.ts";

export function toPiTool(tool: AgentTool): ToolDefinition {
	return {
		name: tool.name,
		label: tool.name,
		description: tool.description,
		parameters: tool.parameters,
		...(tool.runsAlone && { executionMode: "sequential" }),
		async execute(callId, input, signal) {
			const running = tool.execute(input as JsonObject, { callId, signal });
			const { text, details, isError, terminate } = await untilAborted(running, signal);
			return { content: [{ type: "text", text }], details, isError, terminate };
		},
	};
}

/** Pi's built-in tools as the model knows them, with each call made through the `Workspace` port. */
export function portedTools(
	runtime: PiRuntime,
	cwd: string,
	access: Omit<Access, "close">,
): ToolDefinition[] {
	const workspace = localWorkspace(runtime, cwd, access);
	async function make(call: RemoteCall, signal?: AbortSignal): Promise<WorkspaceResult> {
		const there = await access.callRemote?.(call, signal);
		if (there && !there.mayBeHere) return there;
		const here = await workspace.call(call, signal);
		return here.isError ? (there ?? here) : here;
	}
	return builtInTools(runtime, cwd, access).map((tool) => ({
		...tool,
		async execute(_callId, given, signal, _onUpdate, context) {
			const [{ name }, input] = [tool, given as JsonObject];
			const use = useOf(runtime.sdk, name, input, cwd);
			const call = { name, input, path: use.path, context: packContext(context) };
			const { content, details, isError, searched } = await make(call, signal);
			if (searched) access.searched(use, searched);
			return { content, details, isError };
		},
	}));
}

/**
 * Tells the owner of each tool call that no extension has blocked. A throw fails the call. The tools
 * that are not `ported` are held to the task's bounds here, as far as their `path` tells.
 */
export function clearCalls(
	sdk: PiSdk,
	{ agent }: AgentSession,
	cwd: string,
	{ before, clear, searched }: Pick<Access, "before" | "clear" | "searched">,
	ported: string[],
): void {
	const { beforeToolCall: askExtensions, afterToolCall } = agent;
	const searches = new WeakMap<object, { use: ToolUse; hidden: string[] }>();
	agent.beforeToolCall = async (context, signal) => {
		const verdict = await askExtensions?.(context, signal);
		if (verdict?.block) return verdict;
		const input = Object(context.args);
		const use = useOf(sdk, context.toolCall.name, input, cwd);
		await untilAborted(before(use), signal);
		if (ported.includes(use.name)) return verdict;
		const cleared = await untilAborted(clear(use), signal);
		if (cleared.path) input.path = cleared.path;
		if (isSearch(use.name)) searches.set(context.toolCall, { use, hidden: cleared.hidden });
		return verdict;
	};
	agent.afterToolCall = async (context, signal) => {
		const { result, isError, toolCall } = context;
		const search = searches.get(toolCall);
		if (search) {
			searched(search.use, hashOfSearch(isError ? "failed" : result.content));
			result.content = withoutHidden(result.content, search.hidden);
		}
		return afterToolCall?.(context, signal);
	};
}

/** Whether a call of this tool can be made twice with no harm. */
export function onlyReads(session: AgentSession, name: string): boolean {
	return (
		session.getToolDefinition(name)?.annotations?.readOnlyHint ??
		["read", "grep", "find", "ls"].includes(name)
	);
}
