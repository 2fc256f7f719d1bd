import type { Readable } from "node:stream";
import type { Clock } from "../model/clock.ts";
import type { ShellResult } from "../model/run-state.ts";
import { spawnOwned } from "./owned-process.ts";

const DEFAULT_MAX_OUTPUT_CHARS = 1_000_000;
const TRUNCATION_MARK = "\n…[output truncated]";

type StreamName = "stdout" | "stderr";

/** To end a command, piw sends SIGTERM to its process group, and SIGKILL a second later. */
export interface ShellCommand {
	command: string;
	/** They reach the command untouched, unless `shell` is set. */
	args?: string[];
	/** Relative to the run's working directory. */
	cwd?: string;
	/** Added to this process's environment. */
	env?: Record<string, string | undefined>;
	stdin?: string;
	/** Has a shell parse `command` and `args`, so neither may hold untrusted text. */
	shell?: boolean | string;
	/** Without it, a non-zero exit or a signal fails the node. */
	allowNonZeroExit?: boolean;
	timeoutMs?: number;
	/** Each stream keeps this much of its start, and says if it was cut. The default is 1,000,000. */
	maxOutputChars?: number;
}

interface CommandHooks {
	clock: Clock;
	signal?: AbortSignal;
	trackProcessGroup?(pid: number): () => void;
	/** Hears the text that is captured, as it arrives. */
	onText?(stream: StreamName, text: string): void;
	/** Reads whole streams at its own pace. If it throws, the command is ended. */
	readers?: {
		streams: readonly StreamName[];
		read(stream: StreamName, bytes: AsyncIterable<Uint8Array>): Promise<void>;
	};
}

export interface CommandOutcome {
	result: ShellResult;
	ending: "exited" | "timedOut" | "aborted";
	truncated: Record<StreamName, boolean>;
}

/** Keeps the start of a stream as text. Once it is full, further bytes cost nothing. */
class Capture {
	text = "";
	truncated = false;
	readonly #decoder = new TextDecoder();
	readonly #maxChars: number;
	readonly #onText: (text: string) => void;

	constructor(maxChars: number, onText: (text: string) => void) {
		this.#maxChars = maxChars;
		this.#onText = onText;
	}

	async *tee(stream: Readable): AsyncGenerator<Uint8Array> {
		for await (const chunk of stream) {
			this.#add(chunk);
			yield chunk;
		}
		this.#add();
	}

	#add(chunk?: Uint8Array): void {
		if (this.truncated) return;
		let text = this.#decoder.decode(chunk, { stream: chunk !== undefined });
		const room = this.#maxChars - this.text.length;
		if (text.length > room) {
			this.truncated = true;
			text = text.slice(0, room).replace(/[\ud800-\udbff]$/, "") + TRUNCATION_MARK;
		}
		this.text += text;
		if (text) this.#onText(text);
	}
}

/** Runs a command to its end. Rejects only if it could not start, or a reader threw. */
export async function runCommand(
	spec: ShellCommand & { cwd: string },
	hooks: CommandHooks,
): Promise<CommandOutcome> {
	const { command, args = [], cwd, timeoutMs, maxOutputChars = DEFAULT_MAX_OUTPUT_CHARS } = spec;
	const { clock, signal, trackProcessGroup, readers } = hooks;
	const startedAt = clock.now();
	const env = { ...process.env, ...spec.env };
	const child = spawnOwned(command, args, {
		cwd,
		env,
		shell: spec.shell,
		signal,
		trackProcessGroup,
	});
	child.stdin.end(spec.stdin);
	let timedOut = false;
	const onTimeout = (): void => {
		timedOut = true;
		child.terminate();
	};
	const cancelTimeout = timeoutMs === undefined ? undefined : clock.after(timeoutMs, onTimeout);
	const failures: unknown[] = [];
	const consume = async (name: StreamName): Promise<Capture> => {
		const capture = new Capture(maxOutputChars, (text) => hooks.onText?.(name, text));
		const bytes = capture.tee(child[name]);
		try {
			if (readers?.streams.includes(name)) await readers.read(name, bytes);
			else for await (const _ of bytes);
		} catch (error) {
			// Ending a command can cut a stream short, which is no failure of its own.
			if (!timedOut && !signal?.aborted) failures.push(error);
			child.terminate();
		}
		return capture;
	};
	const [exit, stdout, stderr] = await Promise.all([
		child.closed.finally(cancelTimeout),
		consume("stdout"),
		consume("stderr"),
	]);
	if (failures.length > 0) throw failures[0];
	const durationMs = Math.max(0, clock.now() - startedAt);
	return {
		result: { command, args, cwd, stdout: stdout.text, stderr: stderr.text, ...exit, durationMs },
		ending: timedOut ? "timedOut" : signal?.aborted ? "aborted" : "exited",
		truncated: { stdout: stdout.truncated, stderr: stderr.truncated },
	};
}

export function describeExit({
	command,
	exitCode,
	signal,
}: Pick<ShellResult, "command" | "exitCode" | "signal">): string {
	return signal ? `${command} was ended by ${signal}` : `${command} exited with ${exitCode}`;
}
