import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import type { Command } from "./commands.ts";
import { waitFor } from "./wait-for.ts";

export interface CommandOptions {
	cwd?: string;
	/** Added to the sandbox's environment. `undefined` removes a variable. */
	env?: NodeJS.ProcessEnv;
	/** The whole of standard input, which is otherwise empty. `null` leaves it open. */
	input?: string | null;
}

export interface CommandResult {
	exitCode: number | null;
	signal: NodeJS.Signals | null;
	stdout: string;
	stderr: string;
}

export interface RunningCommand {
	pid: number;
	stdin: Writable;
	stdout: Readable;
	/** What the command has printed so far. */
	output: { stdout: string; stderr: string };
	done: Promise<CommandResult>;
	/** Waits for text on either stream, and fails at once if the command ends without it. */
	waitForOutput(pattern: string | RegExp): Promise<void>;
	/** Signals this one process, not its children. The default is SIGKILL. */
	kill(signal?: NodeJS.Signals): Promise<CommandResult>;
}

export function contains(text: string, pattern: string | RegExp): boolean {
	return typeof pattern === "string" ? text.includes(pattern) : pattern.test(text);
}

export function startCommand(
	[program, ...args]: Command,
	{ cwd, env, input = "" }: CommandOptions,
): RunningCommand {
	const child = spawn(program, args, { cwd, env });
	const output = { stdout: "", stderr: "" };
	for (const name of ["stdout", "stderr"] as const) {
		child[name].setEncoding("utf8").on("data", (text: string) => {
			output[name] += text;
		});
	}
	// The command may end without reading its input.
	child.stdin.on("error", () => {});
	if (input !== null) child.stdin.end(input);
	let ended = false;
	const done = new Promise<CommandResult>((resolve, reject) => {
		child.once("error", reject);
		child.once("close", (exitCode, signal) => {
			ended = true;
			resolve({ exitCode, signal, ...output });
		});
	});
	return {
		pid: child.pid as number,
		stdin: child.stdin,
		stdout: child.stdout,
		output,
		done,
		async waitForOutput(pattern) {
			const describe = (): string => `${pattern} in:\n${output.stdout}\n${output.stderr}`;
			await waitFor(() => {
				if (contains(output.stdout, pattern) || contains(output.stderr, pattern)) return true;
				if (ended) throw new Error(`The command ended without ${describe()}`);
				return false;
			}, describe);
		},
		kill(signal = "SIGKILL") {
			child.kill(signal);
			return done;
		},
	};
}

/** A zombie counts as gone: in a container, nothing may ever reap an orphan. */
export function isAlive(pid: number): boolean {
	try {
		process.kill(pid, 0);
		return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
	} catch {
		return false;
	}
}
