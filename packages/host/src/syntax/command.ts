import type { CommandPrefix, TextOptions } from "@piw/views/internal";
import type { Operations } from "../operations/table.ts";
import type { Caller } from "../project/context.ts";

export const EXIT = { ok: 0, failed: 1, refused: 2, unfinished: 3, findings: 4 } as const;

export interface Argument {
	name: string;
	optional?: true;
	/** A run that a conversation may leave out, to mean its own. */
	implied?: true;
	/** Takes all the remaining words. */
	rest?: true;
	completes?: "workflow" | "run" | readonly { label: string; description: string }[];
}

export interface Flag {
	name: string;
	/** What help calls its value. A flag without one is a switch. */
	value?: string;
	choices?: readonly string[];
	/** It may be given more than once. Its values are joined by NUL, which no word holds. */
	repeats?: true;
	help: string;
}

export type Flags = Readonly<Record<string, string | true | undefined>>;

/** A command with its arguments and flags, by name. */
export interface Invocation {
	command: string;
	args?: Readonly<Record<string, string | undefined>>;
	flags?: Flags;
}

export interface CommandResult {
	/** What `--json` prints. */
	data: unknown;
	/** Safe for a terminal. With `--json`, it is `data` as JSON. */
	text: string;
	/** What a file or a pipe gets in place of `text`, byte for byte. Never for a terminal. */
	bytes?: Uint8Array;
	exitCode: number;
	/** Present when the command could not be carried out. */
	error?: { code: string; message: string };
	/** A run that goes on. `done` never rejects, and gives the result to end with. */
	handle?: { runId: string; done: Promise<CommandResult> };
	/** Asks for the board. `text` is for front doors that cannot show it. */
	board?: { runId?: string };
	/** Asks the front door to serve MCP on its standard streams. */
	servesMcp?: true;
	/** Lines to print as they come, in place of `text`. */
	lines?: AsyncIterable<string>;
	/** A signal is how it is meant to end, so `exitCode` holds after one. */
	endsOnSignal?: true;
}

/** How the front door shows text. */
export type Style = TextOptions & { commandPrefix: CommandPrefix };

export interface CommandContext {
	operations: Operations;
	caller: Caller;
	/** Every command, this one included. */
	commands: readonly Command[];
	args: NonNullable<Invocation["args"]>;
	flags: Flags;
	style: Style;
	/** A path as it is shown: from the project, if it is in it. */
	shown(path: string): string;
	/** Tells the caller of something beside the result. The text may be untrusted. */
	log(text: string): void;
}

/** One row of the table behind `piw` and `/workflow`. It turns words into a call, and data into text. */
export interface Command {
	name: string;
	/** One line for the list of commands. */
	summary: string;
	arguments?: readonly Argument[];
	flags?: readonly Flag[];
	/** For a command with several forms: each one's words, and what it does. */
	forms?: readonly (readonly [words: string, help: string])[];
	/** Required arguments are present, and flags are known and among their choices. */
	run(context: CommandContext): Promise<CommandResult>;
}

export function ok(data: unknown, text: string): CommandResult {
	return { data, text, exitCode: EXIT.ok };
}
