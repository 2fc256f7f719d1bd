import { rm } from "node:fs/promises";
import { type Command, fromSource, type PiOptions, piCommand, piwCommand } from "./commands.ts";
import type { ModelScript } from "./model-script.ts";
import { type ModelServer, startModelServer } from "./model-server.ts";
import { borrowResident, type Resident } from "./resident.ts";
import { connectRpc, type PiRpc } from "./rpc.ts";
import {
	type CommandOptions,
	type CommandResult,
	type RunningCommand,
	startCommand,
} from "./running-command.ts";
import { createScratch, type Files, type Scratch, writeFiles } from "./scratch.ts";
import { openTerminal, type Terminal, type TerminalOptions } from "./terminal.ts";

export interface SandboxOptions {
	script?: ModelScript;
	/** The project's first files. */
	files?: Files;
	/** Added to Pi's `settings.json`, which selects the priced model and turns retries off. */
	piSettings?: object;
	/**
	 * `piw` and `piwJson` give their commands to one process, which saves a second on each. Every
	 * command still opens the project anew. `startPiw` always starts a process. Sandboxes that
	 * follow one another share the process if they give the same name here.
	 */
	resident?: string | false;
}

/** A scratch home and project with a scripted model. Commands start in the project. */
export interface Sandbox extends Scratch {
	model: ModelServer;
	/** Relative paths are in the project. */
	write(files: Files): Promise<void>;
	start(command: Command, options?: CommandOptions): RunningCommand;
	/** Resolves whatever the exit code. */
	run(command: Command, options?: CommandOptions): Promise<CommandResult>;
	terminal(command: Command, options?: TerminalOptions): Promise<Terminal>;
	piw(args: string[], options?: CommandOptions): Promise<CommandResult>;
	/** Adds `--json` and parses what is printed. */
	piwJson<T = unknown>(
		args: string[],
		options?: CommandOptions,
	): Promise<CommandResult & { json: T }>;
	startPiw(args: string[], options?: CommandOptions): RunningCommand;
	piPrint(prompt: string, options?: PiOptions & CommandOptions): Promise<CommandResult>;
	/** Resolves once Pi has loaded its extensions and answers commands. */
	piRpc(options?: PiOptions & CommandOptions): Promise<PiRpc>;
	/** Resolves once Pi takes input. */
	piTerminal(options?: PiOptions & TerminalOptions): Promise<Terminal>;
	/** Ends the commands that the sandbox started and removes its files. */
	close(): Promise<void>;
}

export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
	const scratch = await createScratch();
	const model = await startModelServer(options.script);
	await writeFiles(scratch.project, options.files ?? {});
	await writeFiles(scratch.agentDir, {
		"models.json": { providers: { scripted: model.provider } },
		"settings.json": {
			defaultProvider: "scripted",
			defaultModel: "paid",
			retry: { enabled: false },
			...options.piSettings,
		},
	});

	const endings: (() => unknown)[] = [];
	const residents = new Map<string, Resident>();
	const inside = <T extends CommandOptions>(given?: T): T & CommandOptions => ({
		...(given as T),
		cwd: given?.cwd ?? scratch.project,
		env: { ...scratch.env, ...given?.env },
	});
	const piWith = (mode: string[], given: PiOptions = {}): Command =>
		piCommand({ ...given, args: [...(given.args ?? []), ...mode] });

	function residentFor(env: CommandOptions["env"]): Resident {
		const kind = JSON.stringify([options.resident, env]).replaceAll(scratch.root, "");
		const known = residents.get(kind);
		if (known) return known;
		const [resident, giveBack] = borrowResident(kind, env);
		endings.push(giveBack);
		residents.set(kind, resident);
		return resident;
	}

	const sandbox: Sandbox = {
		...scratch,
		model,
		write: (files) => writeFiles(scratch.project, files),
		start(command, given) {
			const running = startCommand(command, inside(given));
			// Not awaited: a surviving child of the command could hold its output open.
			endings.push(() => void running.kill().catch(() => {}));
			return running;
		},
		run: (command, given) => sandbox.start(command, given).done,
		async terminal(command, given) {
			const terminal = await openTerminal(command, inside(given));
			endings.push(terminal.close);
			return terminal;
		},
		piw(args, given) {
			const isPlain = !given?.env && given?.input === undefined;
			if (!options.resident || !isPlain || fromSource())
				return sandbox.run(piwCommand(args), given);
			const where = inside(given);
			const resident = residentFor(where.env);
			return resident.isBusy ? sandbox.run(piwCommand(args), given) : resident.run(args, where);
		},
		async piwJson(args, given) {
			const result = await sandbox.piw([...args, "--json"], given);
			try {
				return { ...result, json: JSON.parse(result.stdout) };
			} catch (cause) {
				throw new Error(`piw printed no JSON:\n${result.stdout}${result.stderr}`, { cause });
			}
		},
		startPiw: (args, given) => sandbox.start(piwCommand(args), given),
		piPrint: (prompt, given) => sandbox.run(piWith(["--print", prompt], given), given),
		async piRpc(given) {
			const command = piWith(["--mode", "rpc"], given);
			const rpc = connectRpc(sandbox.start(command, { ...given, input: null }));
			await rpc.request({ type: "get_state" });
			return rpc;
		},
		async piTerminal(given) {
			const terminal = await sandbox.terminal(piWith([], given), given);
			// The footer's context meter, such as "0.0%/1.0M".
			await terminal.waitFor(/[%?]\/\d/);
			return terminal;
		},
		async close() {
			await Promise.all(endings.splice(0).map((end) => end()));
			await model
				.close()
				.finally(() => rm(scratch.root, { recursive: true, force: true, maxRetries: 10 }));
		},
	};
	return sandbox;
}

/**
 * A sandbox that closes when the current Vitest test ends. A concurrent test gives its context.
 * Only the tests of one file share a `resident`, since the order of files varies.
 */
export async function useSandbox(
	options?: SandboxOptions,
	test?: { onTestFinished(end: () => Promise<void>): void },
): Promise<Sandbox> {
	const vitest = await import("vitest");
	const sandbox = await createSandbox({ resident: vitest.expect.getState().testPath, ...options });
	(test ?? vitest).onTestFinished(sandbox.close);
	return sandbox;
}
