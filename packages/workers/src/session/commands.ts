import { randomUUID } from "node:crypto";
import { constants } from "node:os";
import { type ConversationHost, type OwnedProcess, spawnOwned } from "@piw/engine/internal";

export interface CommandRequest {
	argv: string[];
	cwd: string;
	env?: NodeJS.ProcessEnv;
	/** The variables from which this Pi takes its providers' keys. */
	keys?: string[];
}

/** Runs the commands of one conversation's `bash` tool, always in the process that owns the run. */
export interface CommandRunner {
	/** Gives the exit code once the command ends, even if it left jobs in the background. */
	run(
		request: CommandRequest,
		onOutput: (chunk: Buffer) => unknown,
		signal: AbortSignal,
	): Promise<number>;
	/** Ends whatever is still running, background jobs included. */
	close(): Promise<void>;
}

// Both of the command's streams go to one pipe, where a mark and the exit code follow them. The
// other pipe moves to descriptor 9, which background jobs inherit, so the process group counts as
// running, and stays guarded, until the last of them has gone.
const WRAPPER = `mark=$1; shift; "$@" </dev/null 9>&2 2>&1; printf '%s%03d' "$mark" $?`;
const CODE_BYTES = 3;
/** Text does not have it, so no line is held back in case it is the start of the mark. */
const MARK_START = "\x1e";

/** Passes output on up to the mark, and gives the code after it, or nothing if the pipe ends. */
async function relay(
	{ stdout }: OwnedProcess,
	mark: string,
	onOutput: (chunk: Buffer) => unknown,
): Promise<number | undefined> {
	const trailerBytes = mark.length + CODE_BYTES;
	let held: Buffer = Buffer.alloc(0);
	try {
		for await (const chunk of stdout.iterator({ destroyOnReturn: false })) {
			held = Buffer.concat([held, chunk]);
			const at = held.indexOf(mark);
			if (at >= 0 && held.length >= at + trailerBytes) {
				const code = Number(held.toString("latin1", at + mark.length, at + trailerBytes));
				held = held.subarray(0, at);
				return code;
			}
			const start = held.indexOf(MARK_START, Math.max(0, held.length - trailerBytes));
			const safe = start < 0 ? held : held.subarray(0, start);
			held = held.subarray(safe.length);
			if (safe.length > 0) await onOutput(safe);
		}
		return undefined;
	} finally {
		if (held.length > 0) await onOutput(held);
	}
}

export function createCommandRunner(
	host: Pick<ConversationHost, "trackProcessGroup">,
): CommandRunner {
	const live = new Set<OwnedProcess>();
	return {
		async run({ argv, cwd, env }, onOutput, signal) {
			signal.throwIfAborted();
			const mark = MARK_START + randomUUID();
			const command = spawnOwned("/bin/sh", ["-c", WRAPPER, "piw", mark, ...argv], {
				cwd,
				env,
				trackProcessGroup: (pid) => host.trackProcessGroup(pid),
			});
			live.add(command);
			const forget = (): boolean => live.delete(command);
			command.closed.then(forget, forget);
			command.stdin.end();
			command.stderr.resume();
			// Only for as long as the command runs: its background jobs outlive the call's timeout.
			signal.addEventListener("abort", command.terminate);
			try {
				const code = await relay(command, mark, onOutput);
				signal.throwIfAborted();
				if (code !== undefined) return code;
				const ended = await command.closed;
				return ended.exitCode ?? 128 + constants.signals[ended.signal ?? "SIGKILL"];
			} finally {
				signal.removeEventListener("abort", command.terminate);
				command.stdout.resume();
			}
		},
		async close() {
			for (const command of live) command.terminate();
			await Promise.allSettled([...live].map(({ closed }) => closed));
		},
	};
}
