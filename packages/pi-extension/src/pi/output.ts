import { writeSync } from "node:fs";
import { messageOf, type RunReader } from "@piw/engine/internal";
import type { CommandResult } from "@piw/host";
import { renderStatus, safeText } from "@piw/views";
import { ENTRY_TYPES, type OutputEntry, type PiSession } from "./modules.ts";

type Printed = OutputEntry & { isAside?: boolean };

/** Pi sends `process.stdout` to stderr in print mode, and its real stdout may be non-blocking. */
function writeToStdout(text: string): void {
	let bytes = Buffer.from(text);
	while (bytes.length > 0) {
		try {
			bytes = bytes.subarray(writeSync(1, bytes));
		} catch (error) {
			const { code } = error as NodeJS.ErrnoException;
			if (code === "EPIPE") return;
			if (code !== "EAGAIN") throw error;
			Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
		}
	}
}

/**
 * Shows text to the person, in the way that the mode has, and never to the model. In print mode,
 * errors and asides go to stderr.
 */
function show({ pi, ctx }: PiSession, output: Printed): void {
	const { isAside, ...entry } = output;
	if (entry.text === "") return;
	if (ctx.mode === "rpc") ctx.ui.notify(entry.text, entry.isError ? "error" : "info");
	else if (ctx.mode !== "print") pi.appendEntry(ENTRY_TYPES.output, entry);
	else if (entry.isError || isAside) process.stderr.write(`${entry.text}\n`);
	else writeToStdout(`${entry.text}\n`);
}

/** What one session tells the person, its own errors included. Once closed, it is silent. */
export class Output {
	/** Aborts when the session closes. */
	readonly closed: AbortSignal;
	readonly #inPi: PiSession;
	readonly #runs: RunReader;
	#lastPrinted = "";

	constructor(inPi: PiSession, runs: RunReader, closed: AbortSignal) {
		this.#inPi = inPi;
		this.#runs = runs;
		this.closed = closed;
	}

	/**
	 * Says nothing twice in a row: `stop` and the end of its run report the same status, and a store
	 * that stays broken fails on every tick.
	 */
	print(output: Printed): void {
		const printed = JSON.stringify(output);
		if (this.closed.aborted || printed === this.#lastPrinted) return;
		this.#lastPrinted = printed;
		show(this.#inPi, output);
	}

	/** A new command gets its answer, even if that is the same as the last. */
	allowRepeat(): void {
		this.#lastPrinted = "";
	}

	printResult({ text, error }: CommandResult): void {
		this.print({ text, ...(error && { isError: true }) });
	}

	printStatus(runId: string): void {
		const { mode, ui } = this.#inPi.ctx;
		const theme = mode === "tui" ? ui.theme : undefined;
		this.print({
			text: renderStatus(this.#runs.view(runId), { commandPrefix: "/workflow", theme }),
		});
	}

	/** Does the work unless the session has closed, and prints its error. Never rejects. */
	async attempt(work: () => unknown): Promise<void> {
		if (this.closed.aborted) return;
		try {
			await work();
		} catch (error) {
			this.print({ text: safeText(messageOf(error)), isError: true });
		}
	}

	/** For work that nobody awaits. An error that escaped from it would end Pi. */
	guard(work: () => unknown): void {
		void this.attempt(work);
	}
}
