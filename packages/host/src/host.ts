import { setMaxListeners } from "node:events";
import { type AgentWorker, WorkflowEngine } from "@piw/engine";
import { safeText } from "@piw/views";
import type { CommandPrefix } from "@piw/views/internal";
import { type CommandInput, execute } from "./commands/execute.ts";
import { COMMANDS } from "./commands/table.ts";
import { type Embedding, embedding } from "./embedding.ts";
import { type DueRun, dueRuns } from "./operations/continue.ts";
import { startHosting, stopHosting } from "./operations/hosting.ts";
import { type Operations, operationsOf } from "./operations/table.ts";
import type { Caller } from "./project/context.ts";
import type { GraphListener, Project } from "./project/folders.ts";
import { keepNotifying } from "./project/notify.ts";
import type { Settings } from "./project/settings.ts";
import { projectStore, storeFoldersOf } from "./project/store.ts";
import type { CommandResult } from "./syntax/command.ts";
import { type Completion, completeLine } from "./syntax/complete.ts";
import { feedTraces } from "./traces/feed.ts";

export interface HostOptions {
	cwd: string;
	/** The default is Pi's: `$PI_CODING_AGENT_DIR`, or `~/.pi/agent`. */
	agentDir?: string;
	/** The front door's syntax, for reading commands and for hints. The default is `piw`. */
	commandPrefix?: CommandPrefix;
	/** With it, a graph's code runs in a child process. Without it, it runs in this one. */
	graphListener?: GraphListener;
	/** Runs every agent and command, in place of Pi. */
	worker?: AgentWorker;
}

/** One project's workflows, runs and commands. */
export interface Host extends Embedding {
	/** Its `runs` is the source of the board and the report. */
	readonly engine: WorkflowEngine;
	/** Takes a typed line, the words that a shell made of one, or an invocation. Never rejects. */
	execute(input: CommandInput, caller: Caller): Promise<CommandResult>;
	/** What the commands call, for a front door that has typed arguments and no words. */
	operations(caller: Caller): Operations;
	complete(line: string): Promise<Completion[]>;
	/** The runs that may go on without being asked for, oldest first. */
	dueRuns(options?: { conversationId?: string }): DueRun[];
	/**
	 * Hosts the project's schedules and controllers until it closes. While the project has none, it
	 * does nothing, so call it again when that may have changed.
	 */
	hostControllers(caller: Caller): Promise<void>;
	settings(): Promise<Settings>;
	/** Calls the user's `notify` command for whatever a crash left untold. `close` does so too. */
	notify(): Promise<void>;
	/** Parks the runs that it drives. */
	close(): Promise<void>;
}

/** Reads nothing and writes nothing until it is used. */
export function createHost(options: HostOptions): Host {
	const folders = storeFoldersOf(options.cwd, options.agentDir);
	const store = projectStore(folders);
	const engine = new WorkflowEngine({ cwd: folders.cwd, storePath: store });
	const commandPrefix = options.commandPrefix ?? "piw";
	const closer = new AbortController();
	// Each graph that is loaded listens to it.
	setMaxListeners(0, closer.signal);
	const { graphListener: listener } = options;
	const graphHosting = listener && { listener, closed: closer.signal };
	const project: Project = {
		...folders,
		store,
		commandPrefix,
		engine,
		graphHosting,
		worker: options.worker,
	};
	const endTraces = feedTraces(engine, store.path);
	let log: Caller["log"];
	const notify = keepNotifying(project, (text) => log?.(text));
	/** The latest caller hears of a `notify` command that fails. */
	const heard = (caller: Caller): Caller => {
		log = caller.log ?? log;
		return caller;
	};
	const closeEngine = (): Promise<void> => engine.close({ last: notify });
	const operations: Host["operations"] = (caller) => operationsOf(project, heard(caller));
	return {
		...embedding(operations),
		engine,
		execute: (input, caller) => execute(project, input, heard(caller)),
		operations,
		notify,
		complete: (line) => completeLine(COMMANDS, project, line),
		dueRuns: (filter) => dueRuns(project, filter),
		async hostControllers(caller) {
			await startHosting({ project, caller, log: (text) => caller.log?.(safeText(text)) });
		},
		settings: async () => (await import("./project/settings.ts")).readSettings(project),
		close: () =>
			(stopHosting(project, { forGood: true })?.then(closeEngine) ?? closeEngine())
				.finally(() => closer.abort())
				.finally(endTraces),
	};
}

/**
 * Prints the notifications of the runs that an engine drives, for a front door that has no
 * conversation. They stay undelivered, so a run that began in Pi still has them for its own.
 */
export function printNotifications(engine: WorkflowEngine, print: (text: string) => void): void {
	engine.subscribe(({ type, runId, payload }) => {
		if (type !== "notification_queued") return;
		const id = `${runId}:${payload.key}`;
		const found = engine.outbox.forRun(runId).findLast((each) => each.notificationId === id);
		if (found) print(safeText(found.message));
	});
}
