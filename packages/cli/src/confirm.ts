import type { Caller } from "@piw/host/internal";
import { safeText } from "@piw/views";
import type { Progress } from "./progress.ts";
import { isTerminal } from "./terminal.ts";

async function ask(question: string, signal?: AbortSignal): Promise<boolean> {
	const { createInterface } = await import("node:readline/promises");
	// The terminal's own line editing leaves Ctrl-C a signal.
	const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
	const ended = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
	try {
		if (process.stdin.readableEnded) return false;
		const reply = await Promise.race([lines.question(question, { signal }), ended]);
		return /^y(es)?$/i.test(reply.trim());
	} finally {
		lines.close();
	}
}

/** Asks one question at a time at the terminal. Undefined where there is none. */
export function terminalConfirm(progress: Progress, interrupt: AbortSignal): Caller["confirm"] {
	if (!isTerminal(process.stderr) || !process.stdin.isTTY) return undefined;
	let previous: Promise<unknown> = Promise.resolve();
	return ({ title, message }, signal) => {
		const question = `${safeText(`${message}\n${title}`)} [y/N] `;
		const until = AbortSignal.any(signal ? [signal, interrupt] : [interrupt]);
		const answer = previous.then(() => progress.hold(() => ask(question, until)));
		previous = answer.catch(() => {});
		return answer;
	};
}
