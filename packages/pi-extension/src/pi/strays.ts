import { format, inspect } from "node:util";
import { safeText } from "@piw/views";
import type { PiSession } from "./modules.ts";
import type { Output } from "./output.ts";

const CONSOLE_METHODS = ["log", "info", "debug", "warn", "error"] as const;
const SHOWN_LINES = 10;
const LINE_CHARS = 500;
const STACK_LINES = 4;

interface StrayOptions {
	/** The open session, if there is one. */
	session(): { inPi: PiSession; output: Output } | undefined;
	/** Whether workflow code may be running. At other times the console is left alone. */
	isBusy(): boolean;
}

/**
 * Workflow code shares Pi's process, where a forgotten `await` would end Pi and `console.log` would
 * write over the editor. This shows both in the transcript, until the function it gives is called.
 */
export function catchStrays({ session, isBusy }: StrayOptions): () => void {
	const onRejection = (reason: unknown): void => {
		const error = inspect(reason).split("\n").slice(0, STACK_LINES).join("\n");
		const text = safeText(`A promise failed and nothing awaited it: ${error}`);
		const open = session();
		if (open) open.output.print({ text, isError: true });
		else process.stderr.write(`${text}\n`);
	};

	let recent: string[] = [];
	let isReleased = false;
	const originals = CONSOLE_METHODS.map((method) => {
		const original = console[method];
		const divert = (...args: unknown[]): void => {
			const ctx = !isReleased && isBusy() ? session()?.inPi.ctx : undefined;
			if (ctx?.mode !== "tui") {
				recent = [];
				original.apply(console, args);
				return;
			}
			const lines = format(...args).split("\n");
			recent = [...recent, ...lines.slice(-SHOWN_LINES)].slice(-SHOWN_LINES);
			// Pi replaces a notice with the next and saves none, so a flood takes no room.
			ctx.ui.notify(recent.map((line) => safeText(line.slice(0, LINE_CHARS))).join("\n"));
		};
		console[method] = divert;
		return { method, original, divert };
	});

	const release = (): void => {
		isReleased = true;
		process.off("unhandledRejection", onRejection).off("uncaughtExceptionMonitor", release);
		for (const { method, original, divert } of originals) {
			if (console[method] === divert) console[method] = original;
		}
	};
	// Pi explains a crash through the console.
	process.on("unhandledRejection", onRejection).on("uncaughtExceptionMonitor", release);
	return release;
}
