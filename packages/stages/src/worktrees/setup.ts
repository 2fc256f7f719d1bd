import { spawnOwned } from "@piw/engine";
import { WorktreeError } from "./errors.ts";
import { inheritedEnv } from "./git.ts";

export interface SetupOptions {
	/** Stops the set-up command. */
	signal?: AbortSignal;
	trackProcessGroup?(pid: number): () => void;
	/** Gets the set-up command's stdout and stderr. */
	onOutput?(chunk: Uint8Array): void;
}

const QUOTED_OUTPUT_BYTES = 2_000;

export async function runSetup(command: string, cwd: string, options: SetupOptions): Promise<void> {
	const { signal, trackProcessGroup } = options;
	const env = inheritedEnv();
	const child = spawnOwned(command, [], { cwd, env, shell: true, signal, trackProcessGroup });
	child.stdin.end();
	let tail = Buffer.alloc(0);
	for (const stream of [child.stdout, child.stderr]) {
		stream.on("data", (chunk: Buffer) => {
			tail = Buffer.concat([tail, chunk]).subarray(-QUOTED_OUTPUT_BYTES);
			options.onOutput?.(chunk);
		});
	}
	const result = await child.closed;
	signal?.throwIfAborted();
	if (result.exitCode === 0) return;
	const ending = result.signal ? `was ended by ${result.signal}` : `exited with ${result.exitCode}`;
	const message = `The worktree's set-up command ${ending}.\n${tail.toString().trim()}`;
	throw new WorktreeError("setup_failed", message.trim());
}
