import { constants } from "node:os";
import { createHost, printNotifications } from "./host.ts";

// The process behind --detach. Its output is the run's supervise.log.

const host = createHost({ cwd: process.cwd() });
const log = (text: string): void => console.log(`${new Date().toISOString()}  ${text}`);

async function leave(exitCode: number): Promise<never> {
	await host.close();
	process.exit(exitCode);
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
	process.once(signal, () => leave(128 + constants.signals[signal]));
}

printNotifications(host.engine, log);
const { text, exitCode } = await host.execute(process.argv.slice(2), { by: "person", log });
log(text);
await leave(exitCode);
