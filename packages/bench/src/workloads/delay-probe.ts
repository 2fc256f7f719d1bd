import { renameSync, writeFileSync } from "node:fs";
import { monitorEventLoopDelay } from "node:perf_hooks";

interface Pi {
	registerCommand(name: string, command: { handler(path: string): Promise<void> }): void;
}

/** A Pi extension. `/delay FILE` writes the event loop's delays since the last such command. */
export default function delayProbe(pi: Pi): void {
	const delays = monitorEventLoopDelay({ resolution: 1 });
	pi.registerCommand("delay", {
		async handler(path) {
			const report = { p99Ms: delays.percentile(99) / 1e6, longestMs: delays.max / 1e6 };
			writeFileSync(`${path}.tmp`, JSON.stringify(report));
			renameSync(`${path}.tmp`, path);
			delays.reset();
			delays.enable();
		},
	});
}
