import { type OwnedProcessOptions, spawnOwned } from "./owned-process.ts";
import { describeExit } from "./run-command.ts";

const QUOTED_OUTPUT_CHARS = 2_000;

/** Runs a worktree's set-up command. If it fails, the error quotes the end of its output. */
export async function runSetup(
	command: string,
	options: OwnedProcessOptions,
	onOutput: (text: string) => void,
): Promise<void> {
	const child = spawnOwned(command, [], { ...options, shell: true });
	child.stdin.end();
	let tail = "";
	for (const stream of [child.stdout, child.stderr]) {
		stream.setEncoding("utf8").on("data", (text: string) => {
			tail = (tail + text).slice(-QUOTED_OUTPUT_CHARS);
			onOutput(text);
		});
	}
	const result = await child.closed;
	options.signal?.throwIfAborted();
	if (result.exitCode === 0) return;
	const ending = describeExit({ ...result, command: "The worktree's set-up command" });
	throw new Error(`${ending}.\n${tail.toWellFormed().trim()}`.trim());
}
