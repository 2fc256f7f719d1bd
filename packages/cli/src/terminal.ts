import type { Caller } from "@piw/host/internal";
import { ansiTheme, plainTheme, safeText, type Theme } from "@piw/views";

export function isTerminal(stream: { isTTY?: boolean }): boolean {
	return stream.isTTY === true && process.env.TERM !== "dumb";
}

export function themeFor(stream: NodeJS.WriteStream): Theme {
	return isTerminal(stream) && !process.env.NO_COLOR ? ansiTheme : plainTheme;
}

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
export function terminalConfirm(
	progress: { hold<T>(work: () => Promise<T>): Promise<T> },
	interrupt: AbortSignal,
): Caller["confirm"] {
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
