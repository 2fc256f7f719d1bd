import { access, constants, readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { AgentSession, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { AgentTool, JsonObject, ToolUse } from "@piw/engine/internal";
import { withHome } from "../base/paths.ts";
import { untilAborted } from "../base/waiting.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import { isOlderThan, type PiSdk } from "../pi/sdk.ts";
import type { CommandRequest } from "./commands.ts";
import { hashOfSearch, isSearch } from "./searches.ts";
import type { Workspace } from "./workspace.ts";

const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_ACTIVITY_CHARS = 100;
const READS = ["read", "workflow_artifact"];

export function toPiTool(tool: AgentTool): ToolDefinition {
	return {
		name: tool.name,
		label: tool.name,
		description: tool.description,
		parameters: tool.parameters,
		async execute(callId, input, signal) {
			const running = tool.execute(input as JsonObject, { callId, signal });
			const { text, details, isError, terminate } = await untilAborted(running, signal);
			return { content: [{ type: "text", text }], details, isError, terminate };
		},
	};
}

/** How Pi would start a command, and which variables hold its keys. */
export function commandRequest(
	{ sdk, settings, models }: Pick<PiRuntime, "sdk" | "settings" | "models">,
	command: string,
	cwd: string,
): CommandRequest {
	const { shell, args } = sdk.getShellConfig(settings.getShellPath());
	const statuses = models.getProviders().map(({ id }) => models.getProviderAuthStatus(id));
	const keys = statuses.flatMap(({ source, label = "" }) =>
		source === "environment" ? label.split(", ") : [],
	);
	return { argv: [shell, ...args, command], cwd, keys };
}

/** Pi's `write` and `edit`, with their files written by the owner, within the task's bounds. */
export function ownedWriters(
	sdk: PiSdk,
	cwd: string,
	writeFile: Workspace["writeFile"],
): ToolDefinition[] {
	const mkdir = async (): Promise<void> => {};
	const operations = {
		writeFile,
		readFile,
		access: (path: string) => access(path, constants.R_OK),
	};
	return [
		sdk.createWriteToolDefinition(cwd, { operations: { writeFile, mkdir } }) as ToolDefinition,
		sdk.createEditToolDefinition(cwd, { operations }) as ToolDefinition,
	];
}

/** Pi's `bash` tool, with its commands started by `run`. Pi's own would outlive a killed owner. */
export function ownedBashTool(
	{ sdk, settings, models }: Pick<PiRuntime, "sdk" | "settings" | "models">,
	sessionCwd: string,
	run: Workspace["run"],
): ToolDefinition {
	return sdk.createBashToolDefinition(sessionCwd, {
		commandPrefix: settings.getShellCommandPrefix(),
		operations: {
			async exec(command, cwd, { onData, signal, timeout, env }) {
				if (timeout !== undefined && !(timeout > 0)) {
					throw new Error("The timeout must be a positive number of seconds.");
				}
				const deadline = timeout
					? AbortSignal.timeout(Math.min(Math.ceil(timeout * 1000), MAX_TIMER_MS))
					: undefined;
				const stop = AbortSignal.any([signal, deadline].filter((given) => given !== undefined));
				const request = { ...commandRequest({ sdk, settings, models }, command, cwd), env };
				try {
					return { exitCode: await run(request, onData, stop) };
				} catch (error) {
					// Pi recognises these two messages, and shows the output so far with them.
					if (signal?.aborted) throw new Error("aborted");
					throw deadline?.aborted ? new Error(`timeout:${timeout}`) : error;
				}
			},
		},
	}) as ToolDefinition;
}

/** Where Pi's file tools take a path to lead. Pi does not export its own rule. */
export function resolveAsPi(sdk: PiSdk, path: string, cwd: string): string {
	const spelled = isOlderThan(sdk, "1.11") ? path.replace(/\p{Zs}/gu, " ").replace(/^@/, "") : path;
	const plain = withHome(spelled);
	return resolve(cwd, plain.startsWith("file://") ? fileURLToPath(plain) : plain);
}

/** Makes each tool call that no extension has blocked wait for `clear`. A throw fails the call. */
export function clearCalls(
	sdk: PiSdk,
	{ agent }: AgentSession,
	cwd: string,
	{ clear, searched }: Pick<Workspace, "clear" | "searched">,
): void {
	const { beforeToolCall: askExtensions, afterToolCall } = agent;
	const searches = new WeakMap<object, { use: ToolUse; hidden: string[] }>();
	agent.beforeToolCall = async (context, signal) => {
		const verdict = await askExtensions?.(context, signal);
		if (verdict?.block) return verdict;
		const { name } = context.toolCall;
		const input = Object(context.args);
		const path = isSearch(name) ? input.path || "." : input.path;
		const use: ToolUse = {
			name,
			...(typeof path === "string" && { path: resolveAsPi(sdk, path, cwd) }),
			...((isSearch(name) || READS.includes(name)) && { input: { ...input } }),
		};
		const cleared = await untilAborted(clear(use), signal);
		if (cleared.path) input.path = cleared.path;
		if (isSearch(name)) searches.set(context.toolCall, { use, hidden: cleared.hidden });
		return verdict;
	};
	agent.afterToolCall = async (context, signal) => {
		const { use, hidden = [] } = searches.get(context.toolCall) ?? {};
		if (use) searched(use, hashOfSearch(context.isError ? "failed" : context.result.content));
		const isShown = (line: string): boolean =>
			!hidden.some(
				(path) => line.startsWith(path) && /^(\/.|[:-]\d|$)/.test(line.slice(path.length)),
			);
		for (const part of hidden.length > 0 ? context.result.content : []) {
			if (part.type === "text")
				part.text = part.text.split("\n").filter(isShown).join("\n") || "No matches found";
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

/** One short line with no control characters, such as `read src/app.ts`. */
export function describeCall(name: string, input: unknown): string {
	const { command, pattern, path, query, url, action } = Object(input);
	const subject = [command, pattern, query, url, action, path].find((v) => typeof v === "string");
	const line = `${name} ${subject ?? ""}`.slice(0, MAX_ACTIVITY_CHARS).toWellFormed();
	return line.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
