import { readFileSync, statSync } from "node:fs";
import { access as checkAccess, constants, readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { JsonObject, ToolUse, Workspace, WorkspaceResult } from "@piw/engine/internal";
import { withHome } from "../base/paths.ts";
import { textOf } from "../base/setup-error.ts";
import { untilAborted } from "../base/waiting.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import { isOlderThan, type PiSdk, type Sdk } from "../pi/sdk.ts";
import type { Access } from "./access.ts";
import type { CommandRequest } from "./commands.ts";
import { hashOfSearch, isSearch, withoutHidden } from "./searches.ts";

// Pi's built-in tools behind the `Workspace` port. They are the same in a session and on a runner.

const MAX_TIMER_MS = 2 ** 31 - 1;
const SMALL_BYTES = 256_000;
const READS = ["read", "workflow_artifact"];

/** A runner has no models, and so no keys of theirs. */
type Pi = Pick<PiRuntime, "sdk" | "settings"> & Partial<Pick<PiRuntime, "models">>;
type Acting = Pick<Access, "clear" | "writeFile" | "run">;

/** Where Pi's file tools take a path to lead. Pi does not export its own rule. */
export function resolveAsPi(sdk: PiSdk, path: string, cwd: string): string {
	const spelled = isOlderThan(sdk, "1.11") ? path.replace(/\p{Zs}/gu, " ").replace(/^@/, "") : path;
	const plain = withHome(spelled);
	return resolve(cwd, plain.startsWith("file://") ? fileURLToPath(plain) : plain);
}

export function useOf(sdk: PiSdk, name: string, input: JsonObject, cwd: string): ToolUse {
	const path = isSearch(name) ? input.path || "." : input.path;
	return {
		name,
		...(typeof path === "string" && { path: resolveAsPi(sdk, path, cwd) }),
		...((isSearch(name) || READS.includes(name)) && { input: { ...input } }),
	};
}

/** How Pi would start a command, and which variables hold its keys. */
export function commandRequest(
	{ sdk, settings, models }: Pi,
	command: string,
	cwd: string,
): CommandRequest {
	const { shell, args } = sdk.getShellConfig(settings.getShellPath());
	const statuses = models?.getProviders().map(({ id }) => models.getProviderAuthStatus(id)) ?? [];
	const keys = statuses.flatMap(({ source, label = "" }) =>
		source === "environment" ? label.split(", ") : [],
	);
	return { argv: [shell, ...args, command], cwd, keys };
}

/** Commands are started by `run`. Pi's own would outlive a killed owner. */
function bashOperations(pi: Pi, run: Access["run"]): Sdk.BashOperations {
	return {
		async exec(command, cwd, { onData, signal, timeout, env }) {
			if (timeout !== undefined && !(timeout > 0)) {
				throw new Error("The timeout must be a positive number of seconds.");
			}
			const deadline = timeout
				? AbortSignal.timeout(Math.min(Math.ceil(timeout * 1000), MAX_TIMER_MS))
				: undefined;
			const stop = AbortSignal.any([signal, deadline].filter((given) => given !== undefined));
			const request = { ...commandRequest(pi, command, cwd), env };
			try {
				return { exitCode: await run(request, onData, stop) };
			} catch (error) {
				// Pi recognises these two messages, and shows the output so far with them.
				if (signal?.aborted) throw new Error("aborted");
				throw deadline?.aborted ? new Error(`timeout:${timeout}`) : error;
			}
		},
	};
}

/** Pi's own tools, with their files written and their commands started within the task's bounds. */
export function builtInTools(
	pi: Pi,
	cwd: string,
	{ writeFile, run }: Acting,
): Sdk.ToolDefinition[] {
	const { sdk, settings } = pi;
	const access = (path: string): Promise<void> => checkAccess(path, constants.R_OK);
	const tools = [
		sdk.createReadToolDefinition(cwd, { autoResizeImages: settings.getImageAutoResize() }),
		sdk.createGrepToolDefinition(cwd),
		sdk.createFindToolDefinition(cwd),
		sdk.createLsToolDefinition(cwd),
		sdk.createWriteToolDefinition(cwd, { operations: { writeFile, mkdir: async () => {} } }),
		sdk.createEditToolDefinition(cwd, { operations: { writeFile, readFile, access } }),
		sdk.createBashToolDefinition(cwd, {
			commandPrefix: settings.getShellCommandPrefix(),
			shellPath: settings.getShellPath(),
			// Windows has no process groups, and so nothing to add to Pi's own.
			operations: process.platform === "win32" ? undefined : bashOperations(pi, run),
		}),
	];
	return tools as Sdk.ToolDefinition[];
}

/** The parts of Pi's context that its built-in tools read. A model's headers may hold a key. */
export function packContext(context: Sdk.ExtensionToolContext): JsonObject {
	const { model, thinkingLevel, sessionManager } = context;
	const { id, provider, input, inputLimits } = Object(model);
	const sessionId = sessionManager.getSessionId();
	const known = { model: model && { id, provider, input, inputLimits }, thinkingLevel, sessionId };
	return known as JsonObject;
}

function unpackContext({ sessionId, ...rest }: JsonObject): Sdk.ExtensionToolContext {
	const sessionManager = { getSessionId: () => sessionId, getSessionFile: () => undefined };
	return { ...rest, sessionManager } as Sdk.ExtensionToolContext;
}

/** Pi's `read` goes to the thread pool ten times, which costs more than a small file's bytes do. */
function smallText(path: string): Buffer | undefined {
	try {
		const stats = statSync(path);
		if (!stats.isFile() || stats.size === 0 || stats.size > SMALL_BYTES) return undefined;
		const bytes = readFileSync(path);
		// Every format of image that Pi knows has one.
		return bytes.includes(0) ? undefined : bytes;
	} catch {
		return undefined;
	}
}

function readerOf({ sdk }: Pi, cwd: string, bytes: Buffer): Sdk.ToolDefinition {
	const operations = { access: async () => {}, readFile: async () => bytes };
	return sdk.createReadToolDefinition(cwd, { operations }) as Sdk.ToolDefinition;
}

/** The workspace in a folder of this machine. */
export function localWorkspace(pi: Pi, cwd: string, access: Acting): Workspace {
	const tools = builtInTools(pi, cwd, access);
	const failure = (error: unknown): WorkspaceResult => ({
		content: [{ type: "text", text: textOf(error) }],
		details: {},
		isError: true,
	});
	return {
		async call({ name, input, context = {} }, signal) {
			try {
				const tool = tools.find((one) => one.name === name);
				if (!tool) throw new Error(`There is no built-in tool named ${name}.`);
				const use = useOf(pi.sdk, name, input, cwd);
				const { path, hidden } = await untilAborted(access.clear(use), signal);
				const small = name === "read" && use.path && smallText(path ?? use.path);
				const { content, details, isError } = (await (small ? readerOf(pi, cwd, small) : tool)
					.execute(
						"",
						{ ...input, ...(path && { path }) },
						signal,
						undefined,
						unpackContext(context),
					)
					.catch(failure)) as WorkspaceResult;
				if (!isSearch(name)) return { content, details, isError };
				const searched = hashOfSearch(isError ? "failed" : content);
				return { content: withoutHidden(content, hidden), details, isError, searched };
			} catch (error) {
				return failure(error);
			}
		},
	};
}
