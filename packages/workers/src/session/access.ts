import type {
	AgentSettings,
	AgentWorker,
	Conversation,
	ConversationHost,
	RemoteWorkspace,
	ToolUse,
} from "@piw/engine/internal";
import type { Clearance, Confinement } from "@piw/workspace/internal";
import { type CommandRequest, type CommandRunner, createCommandRunner } from "./commands.ts";
import type { Confirm } from "./dialogs.ts";

/** What a task's tools may do on this machine. It stays in the process that owns the run. */
export interface Access {
	/** Await it before each tool call, wherever that will act. */
	before(use: ToolUse): Promise<void>;
	/** It rejects, in words for the model, if the call may not run here. */
	clear(use: ToolUse): Promise<Clearance>;
	searched(use: ToolUse, hash: string): void;
	/** Present if the task works on another machine. */
	callRemote?: RemoteWorkspace["call"];
	writeFile(path: string, content: string): Promise<void>;
	run: CommandRunner["run"];
	/** Ends the commands that are still running. Never rejects. */
	close(): Promise<void>;
}

export type ClearedCommand = CommandRequest & { command: string };

/** A worker, less what `createWorker` adds to each. */
export interface Backend {
	check: AgentWorker["check"];
	/** What Pi's `bash` would start for a command, as the guards leave it. Rejects if a guard refuses it. */
	clearCommand(settings: AgentSettings, command: string, confirm: Confirm): Promise<ClearedCommand>;
	open(settings: AgentSettings, host: ConversationHost, access: Access): Promise<Conversation>;
}

/** How a sandbox, or a program inside one, says that a write was refused. */
const REFUSED = /read-only file system|EROFS|operation not permitted|EPERM/i;

export type AccessHost = Pick<
	ConversationHost,
	"tools" | "hidden" | "remote" | "beforeTool" | "onSearched" | "trackProcessGroup"
>;

export function openAccess(
	host: AccessHost,
	confinement: Confinement,
	isSandboxed: boolean,
): Access {
	const commands = createCommandRunner(host);
	return {
		before: async (use) => host.beforeTool?.(use),
		async clear({ name, path }) {
			// The run's own tools may have a `path` that is no file's.
			if (path === undefined || host.tools.some((tool) => tool.name === name))
				return { hidden: [] };
			return confinement.clear(path, name === "write" || name === "edit" ? "write" : "read");
		},
		searched: (use, hash) => host.onSearched?.(use, hash),
		callRemote: host.remote?.call.bind(host.remote),
		writeFile: async (path, content) => confinement.writeFile(path, content),
		async run(request, onOutput, signal) {
			let wasRefused = false;
			const watch = (chunk: Buffer): unknown => {
				wasRefused ||= isSandboxed && REFUSED.test(chunk.toString("latin1"));
				return onOutput(chunk);
			};
			let restored: string[] = [];
			const exitCode = await commands
				.run(confinement.command(request), watch, signal)
				.finally(() => {
					restored = confinement.restore();
				});
			for (const link of restored) {
				wasRefused = true;
				await onOutput(Buffer.from(`\n[${link} may not be changed, and was put back.]`));
			}
			if (wasRefused)
				await onOutput(Buffer.from(`\n[Commands run in a sandbox. ${confinement.advice}]\n`));
			return exitCode;
		},
		close: () => commands.close().finally(() => confinement.close()),
	};
}
