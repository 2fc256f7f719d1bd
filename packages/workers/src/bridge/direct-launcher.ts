import { spawnOwned } from "@piw/engine";
import type { PiLocation } from "../pi/locate.ts";
import type { WorkerOptions } from "../pi/sdk.ts";
import type { Launcher } from "./child.ts";

/** Starts Pi as a child of this process. */
export function directLauncher(
	{ command }: PiLocation,
	{ projectDir, ignoreProject }: Pick<WorkerOptions, "projectDir" | "ignoreProject">,
): Launcher {
	return async ({ entry, prompt, signal, host, onStderr }) => {
		const [program, ...args] = command;
		if (ignoreProject) args.push("--no-approve");
		args.push("--print", "--no-session", "--no-extensions", "--extension", entry, prompt);
		const child = spawnOwned(program, args, {
			cwd: projectDir,
			signal,
			trackProcessGroup: host && ((pid) => host.trackProcessGroup(pid)),
		});
		child.stdin.end();
		for (const output of [child.stdout, child.stderr]) {
			output.setEncoding("utf8").on("data", onStderr);
		}
		const { exitCode, signal: killedBy } = await child.closed;
		return killedBy ?? `exit code ${exitCode}`;
	};
}
