// Node starts a program by forking itself. That blocks its event loop for longer than most git
// commands take, and for longer the more memory it holds. So short commands are handed to small
// shells, which stay for a moment in case more follow.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { constants } from "node:os";
import type { Readable } from "node:stream";

const IDLE_MS = 2_000;
/** Some shells read their commands a byte at a time, so longer input is quicker through a pipe. */
export const MAX_INPUT = 16_384;
/** The exit code of a program that the shell cannot find. */
export const NOT_FOUND = 127;

export interface Launch {
	argv: string[];
	/** Commands share a shell when this is the same. */
	env: NodeJS.ProcessEnv;
	/** Set for this command alone. */
	variables: NodeJS.ProcessEnv;
	/** A byte string (latin1). */
	input?: string;
}

export interface Ending {
	exitCode: number | null;
	signal: NodeJS.Signals | null;
	/** A byte string (latin1). */
	stdout: string;
	stderr: string;
}

/** As one word for `sh`. */
export function shellWord(word: string): string {
	if (word.includes("\0")) throw new TypeError("A command's word cannot hold a null byte.");
	return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The braces keep a shell from running half a line, if this process dies while it writes one. */
function lineFor({ argv, variables, input }: Launch, mark: string): string {
	const settings = Object.entries(variables).flatMap(([name, value]) =>
		value === undefined ? [] : `${name}=${shellWord(value)}`,
	);
	const command = [...settings, "command", ...argv.map(shellWord)].join(" ");
	const escaped = input?.replace(
		/[^\w ./]/g,
		(byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`,
	);
	const fed = escaped ? `printf '${escaped}' 2>/dev/null | ${command}` : `${command} </dev/null`;
	return `{ ${fed}; printf '${mark}%03d' $?; printf '${mark}000' >&2; }\n`;
}

/** Gives what comes before `mark`, and the status that follows it, unless the stream ends first. */
function readUpTo(stream: Readable, mark: string): Promise<{ text: string; status?: number }> {
	const ending = new RegExp(`${mark}(\\d{3})`);
	let text = "";
	let recent = "";
	return new Promise((resolve) => {
		const finish = (): void => {
			stream.off("data", hear).off("close", finish);
			const found = ending.exec(text);
			resolve(found ? { text: text.slice(0, found.index), status: Number(found[1]) } : { text });
		};
		const hear = (chunk: string): void => {
			text += chunk;
			recent = recent.slice(-mark.length - 3) + chunk;
			if (ending.test(recent)) finish();
		};
		stream.on("data", hear).on("close", finish);
	});
}

/** A shell reports a signal as 128 plus its number. Git itself exits with 128 and 129. */
function endingOf(status: number): Pick<Ending, "exitCode" | "signal"> {
	const signals = status > 129 ? Object.entries(constants.signals) : [];
	const [signal] = signals.find(([, number]) => number === status - 128) ?? [];
	return signal
		? { exitCode: null, signal: signal as NodeJS.Signals }
		: { exitCode: status, signal: null };
}

const idle = new Set<Shell>();

class Shell {
	readonly key: string;
	readonly #child: ChildProcessWithoutNullStreams;
	readonly #ended: Promise<NodeJS.Signals | Error | null>;
	#timer: NodeJS.Timeout | undefined;

	/** It is outside our process group, so that Ctrl-C cannot stop git halfway through a write. */
	constructor(env: NodeJS.ProcessEnv, key: string) {
		this.key = key;
		// Where `sh` is bash, an exported `set -e` would end it at the first command that fails.
		const options = { env: { ...env, SHELLOPTS: undefined }, cwd: "/", detached: true };
		const child = spawn("/bin/sh", ["-s"], options);
		this.#child = child;
		this.#ended = new Promise((resolve) => {
			child.once("error", resolve).once("exit", (_code, signal) => resolve(signal));
		});
		void this.#ended.then(() => idle.delete(this));
		child.stdin?.on("error", () => {});
		child.stdout?.setEncoding("latin1");
		child.stderr?.setEncoding("utf8");
	}

	/** Gives nothing if it had died while idle, so that the command never began. */
	async run(line: string, mark: string): Promise<Ending | undefined> {
		const { pid, stdin, stdout, stderr } = this.#child;
		if (pid === undefined) throw await this.#ended;
		clearTimeout(this.#timer);
		const wasIdle = idle.delete(this);
		// Its streams may close before its exit is heard of.
		if (wasIdle && !(stdout.readable && stderr.readable)) return undefined;
		if (wasIdle) this.#hold("ref");
		const writing = new Promise((resolve) => stdin.write(line, resolve));
		const [out, errors] = await Promise.all([readUpTo(stdout, mark), readUpTo(stderr, mark)]);
		const output = { stdout: out.text, stderr: errors.text };
		if (out.status === undefined || errors.status === undefined) {
			if (wasIdle && (await writing)) return undefined;
			return { ...output, exitCode: null, signal: (await this.#ended) as NodeJS.Signals | null };
		}
		this.#hold("unref");
		this.#timer = setTimeout(() => idle.delete(this) && stdin.end(), IDLE_MS).unref();
		if (this.#child.signalCode === null) idle.add(this);
		return { ...output, ...endingOf(out.status) };
	}

	/** An idle shell does not keep this process alive, and ends when its input closes. */
	#hold(how: "ref" | "unref"): void {
		this.#child[how]();
		for (const stream of this.#child.stdio) (stream as Partial<Socket> | null)?.[how]?.();
	}
}

/** Runs a program in the root folder. Every word reaches it as it is. Resolves whatever its exit code. */
export async function launch(request: Launch): Promise<Ending> {
	const mark = randomUUID();
	const line = lineFor(request, mark);
	const key = JSON.stringify(request.env);
	for (;;) {
		const shell = idle.values().find((one) => one.key === key) ?? new Shell(request.env, key);
		const ending = await shell.run(line, mark);
		if (ending) return ending;
	}
}
