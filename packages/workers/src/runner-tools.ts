import type { AgentSettings, Workspace } from "@piw/engine/internal";
import { SetupError } from "./base/setup-error.ts";
import { createPermissions } from "./permissions.ts";
import { INSTALL_PI } from "./pi/locate.ts";
import type { WorkerOptions } from "./pi/sdk.ts";
import { commandRequest, localWorkspace } from "./session/workspace.ts";
import { loadSdk } from "./session-worker.ts";

/** One task's tools on a runner. */
export interface TaskTools extends Workspace {
	run(command: string, onOutput: (chunk: Buffer) => unknown, signal: AbortSignal): Promise<number>;
	/** Ends the commands that are still running. Never rejects. */
	close(): Promise<void>;
}

export interface RunnerTools {
	isUnconfined: boolean;
	open(settings: AgentSettings, hidden: string[]): Promise<TaskTools>;
}

/** Pi's built-in tools with no model, under this user's settings. Rejects if commands may not run. */
export async function loadRunnerTools(options: WorkerOptions): Promise<RunnerTools> {
	const { projectDir } = options;
	const permissions = createPermissions(options);
	const isUnconfined = await permissions.check({ cwd: projectDir });
	const sdk = await loadSdk(options);
	if (!sdk) {
		throw new SetupError(
			"A runner uses Pi's tools, and a compiled Pi cannot lend them.",
			`Run \`${INSTALL_PI}\`.`,
		);
	}
	const own = sdk.SettingsManager.create(projectDir, sdk.getAgentDir(), { projectTrusted: false });
	const pi = { sdk, settings: own };
	return {
		isUnconfined,
		async open(settings, hidden) {
			const host = { tools: [], hidden, trackProcessGroup: () => () => {} };
			const access = await permissions.accessFor(settings, host);
			return {
				...localWorkspace(pi, settings.cwd, access),
				run: (command, ...rest) => access.run(commandRequest(pi, command, settings.cwd), ...rest),
				close: access.close,
			};
		},
	};
}
