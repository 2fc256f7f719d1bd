import { constants } from "node:os";
import { inspect } from "node:util";
import { safeText } from "@piw/views";

export interface Interrupts {
	signal: AbortSignal;
	/** Set once `signal` has aborted. */
	exitCode?: number;
}

/**
 * Turns a signal, or an error that workflow code left uncaught, into an orderly end. A second
 * signal ends the process at once, which loses no finished work either.
 */
export function watchInterrupts(log: (text: string) => void): Interrupts {
	const controller = new AbortController();
	const interrupts: Interrupts = { signal: controller.signal };
	const interrupt = (exitCode: number): void => {
		interrupts.exitCode ??= exitCode;
		controller.abort();
	};
	let signals = 0;
	for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
		process.on(name, () => {
			const exitCode = 128 + constants.signals[name];
			if (++signals > 1 && name !== "SIGHUP") process.exit(exitCode);
			interrupt(exitCode);
		});
	}
	// Node turns a write past `ulimit -f` into an error, but a library of Pi's would die of the signal.
	process.on("SIGXFSZ", () => {});
	process.on("uncaughtException", (error) => {
		log(safeText(`An error was thrown outside any task: ${inspect(error)}`));
		interrupt(1);
	});
	return interrupts;
}
