import { existsSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Writes to where the command's result goes. Resolves to false once the reader has left. */
export type ResultOutput = (text: string | Uint8Array) => Promise<boolean>;

const SHELL = "/bin/sh";
const MARKER = "PIW_RESULT_ON_FD3";

/** These run no workflow's code, so they need not pay for a second start. */
const READERS = ["status", "inspect", "events", "logs", "list", "show", "view", "wait"];

function isBrokenPipe(error: unknown): boolean {
	return ["EPIPE", "ECONNRESET", "ERR_STREAM_DESTROYED"].includes(Object(error).code);
}

function toStream(stream: NodeJS.WriteStream): ResultOutput {
	const write = stream.write.bind(stream);
	return (text) =>
		new Promise((resolve, reject) => {
			write(text, (error) => (error && !isBrokenPipe(error) ? reject(error) : resolve(!error)));
		});
}

function toDescriptor(fd: number): ResultOutput {
	return async (text) => {
		for (let bytes = Buffer.from(text); bytes.length > 0; ) {
			try {
				bytes = bytes.subarray(writeSync(fd, bytes));
			} catch (error) {
				if (isBrokenPipe(error)) return false;
				if (Object(error).code !== "EAGAIN") throw error;
				await sleep(5);
			}
		}
		return true;
	};
}

/**
 * Node cannot move a file descriptor, so a shell does: this same process starts again with its
 * stdout on 3, and stderr in its place. Then not even a child process can write into the JSON.
 */
function restartWithStdoutMoved(): void {
	if (!process.execve || process.platform === "win32" || !existsSync(SHELL)) return;
	// Some shells drop the variables whose names they could not use.
	const odd = Object.entries(process.env).filter(([name]) => !/^[A-Za-z_]\w*$/.test(name));
	const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
	process.execve(SHELL, ["sh", "-c", 'exec "$@" 3>&1 1>&2', "sh", ...command], {
		...process.env,
		[MARKER]: JSON.stringify(Object.fromEntries(odd)),
	});
}

/** With `--json`, it also sends whatever else is printed to stderr. Call it before anything else. */
export function openResultOutput(argv: readonly string[]): ResultOutput {
	const carried = process.env[MARKER];
	const needsGuard = argv.includes("--json") && !READERS.includes(argv[0] ?? "");
	if (needsGuard && carried === undefined) restartWithStdoutMoved();
	// A reader that leaves, as `head` does, must not end a run.
	for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
	if (carried !== undefined) {
		delete process.env[MARKER];
		Object.assign(process.env, JSON.parse(carried));
		return toDescriptor(3);
	}
	const output = toStream(process.stdout);
	if (needsGuard) process.stdout.write = process.stderr.write.bind(process.stderr);
	return output;
}
