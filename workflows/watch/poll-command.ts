import { runCommandBatch } from "@piw/engine";

const MAX_OUTPUT_CHARS = 1_000_000;

/** Runs the command once, and returns what it printed on both streams. Throws if it failed. */
export async function pollCommand(
	command: string,
	options: { cwd: string; timeoutSeconds: number; signal: AbortSignal },
): Promise<string> {
	const { cwd, timeoutSeconds, signal } = options;
	const item = {
		id: "check",
		command: "sh",
		args: ["-c", command],
		cwd,
		timeoutMs: Math.ceil(timeoutSeconds * 1000),
		maxOutputChars: MAX_OUTPUT_CHARS,
	};
	const { items } = await runCommandBatch({ items: [item], maxConcurrency: 1 }, { signal });
	const [result] = items as [(typeof items)[number]];
	const { outcome, exitCode, stdout, stderr } = result;
	if (outcome === "timedOut") throw new Error(`the command did not exit in ${timeoutSeconds}s`);
	if (outcome !== "succeeded") {
		const cause = exitCode === null ? (result.error ?? outcome) : `exit code ${exitCode}`;
		const complaint = stderr.trim().split("\n").at(-1);
		throw new Error(complaint ? `${cause}, ${complaint}` : cause);
	}
	if (result.stdoutTruncated || result.stderrTruncated)
		throw new Error("the command printed over 1,000,000 characters; pipe it through tail");
	return `${stderr}\n${stdout}`;
}
