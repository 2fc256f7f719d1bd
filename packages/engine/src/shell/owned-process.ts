import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";

export interface OwnedProcessOptions {
	cwd: string;
	env?: NodeJS.ProcessEnv;
	/** Runs the command line in a shell: the system's, or the one named. */
	shell?: boolean | string;
	/** Ends the whole process group: SIGTERM, then SIGKILL a second later. */
	signal?: AbortSignal;
	trackProcessGroup?(pid: number): () => void;
}

export interface OwnedProcess {
	pid: number | undefined;
	stdin: Writable;
	stdout: Readable;
	stderr: Readable;
	/** Resolves once the command has exited and its output has closed. Rejects if it never ran. */
	closed: Promise<{ exitCode: number | null; signal: NodeJS.Signals | null }>;
	/** Does what aborting `signal` does. */
	terminate(): void;
}

const KILL_GRACE_MS = 1_000;

// Descriptor 3 is a lifeline to the owner. A watcher inside the new process group reads it: a line
// dismisses the watcher, and the end of the stream means that the owner died, so the group goes
// too. The watcher starts before the command, so there is no moment at which the command is
// unguarded. The command and its arguments arrive as parameters and are never parsed by the shell.
const GUARD = `
command -v -- "$1" >/dev/null || { echo >&3; exit 127; }
( (trap '' TERM; read -r _ <&3 || kill -KILL 0) </dev/null >/dev/null 2>&1 & )
exec "$@" 3<&-`;

function launch(command: string, args: string[], options: OwnedProcessOptions): ChildProcess {
	const { cwd, env, shell } = options;
	if (process.platform === "win32") return spawn(command, args, { cwd, env, shell });
	// As in Node's own `shell` option, the arguments join the command line.
	const argv = shell
		? [shell === true ? "/bin/sh" : shell, "-c", [command, ...args].join(" ")]
		: [command, ...args];
	return spawn("/bin/sh", ["-c", GUARD, "piw", ...argv], {
		cwd,
		env,
		detached: true,
		stdio: ["pipe", "pipe", "pipe", "pipe"],
	});
}

function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
	try {
		if (process.platform === "win32" || child.pid === undefined) child.kill(signal);
		else process.kill(-child.pid, signal);
	} catch {
		// The group has already gone.
	}
}

/** Starts a command in a process group of its own, which dies if this process does. */
export function spawnOwned(
	command: string,
	args: string[],
	options: OwnedProcessOptions,
): OwnedProcess {
	options.signal?.throwIfAborted();
	const child = launch(command, args, options);
	if (!child.stdin) {
		child.once("error", () => {});
		throw new Error(`Cannot run ${command}: this process has too many open files.`);
	}
	const { stdin } = child;
	const stdout = child.stdout as Readable;
	const stderr = child.stderr as Readable;
	const lifeline = child.stdio[3] as Socket | undefined;
	const untrack = child.pid === undefined ? undefined : options.trackProcessGroup?.(child.pid);
	let killTimer: NodeJS.Timeout | undefined;
	let finished = false;

	const terminate = (): void => {
		if (killTimer || finished) return;
		signalGroup(child, "SIGTERM");
		killTimer = setTimeout(() => {
			signalGroup(child, "SIGKILL");
			// A process that left the group could keep the pipes open for ever.
			stdout.destroy();
			stderr.destroy();
		}, KILL_GRACE_MS);
	};
	options.signal?.addEventListener("abort", terminate, { once: true });

	// A command may exit without reading its input, and the watcher may be gone when dismissed.
	stdin.on("error", () => {});
	lifeline?.on("error", () => {});

	const whenClosed = (stream: Readable): Promise<void> =>
		new Promise((resolve) => stream.once("close", resolve));
	let missing = false;
	lifeline?.on("data", () => {
		missing = true;
	});
	const lifelineClosed = lifeline && whenClosed(lifeline);
	const exited = new Promise<Awaited<OwnedProcess["closed"]>>((resolve, reject) => {
		child.once("exit", (exitCode, signal) => resolve({ exitCode, signal }));
		child.once("error", (cause) => {
			// Node blames the program when it is the folder that is missing.
			const why = existsSync(options.cwd) ? cause.message : "there is no such folder";
			reject(new Error(`Cannot run ${command} in ${options.cwd}: ${why}`, { cause }));
		});
	});

	const closed = Promise.all([exited, whenClosed(stdout), whenClosed(stderr)])
		.then(async ([result]) => {
			// After a termination, whatever ignored SIGTERM keeps the rest of its grace, and the
			// watcher stays on guard until then.
			if (killTimer) return result;
			lifeline?.end("\n");
			await lifelineClosed;
			if (missing) throw new Error(`Command not found: ${command}`);
			return result;
		})
		.finally(() => {
			finished = true;
			options.signal?.removeEventListener("abort", terminate);
			untrack?.();
		});
	return { pid: child.pid, stdin, stdout, stderr, closed, terminate };
}
