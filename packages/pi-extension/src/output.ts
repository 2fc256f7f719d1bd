import { writeSync } from "node:fs";
import { ENTRY_TYPES, type OutputEntry, type PiSession } from "./pi.ts";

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
export function print({ pi, ctx }: PiSession, output: OutputEntry & { isAside?: boolean }): void {
	const { isAside, ...entry } = output;
	if (entry.text === "") return;
	if (ctx.mode === "rpc") ctx.ui.notify(entry.text, entry.isError ? "error" : "info");
	else if (ctx.mode !== "print") pi.appendEntry(ENTRY_TYPES.output, entry);
	else if (entry.isError || isAside) process.stderr.write(`${entry.text}\n`);
	else writeToStdout(`${entry.text}\n`);
}
