import type { OpenRunnerTools } from "@piw/engine/internal";
import { SetupError } from "./base/setup-error.ts";
import { createPermissions } from "./permissions.ts";
import { INSTALL_PI } from "./pi/locate.ts";
import type { WorkerOptions } from "./pi/sdk.ts";
import { rewritePaths } from "./session/steady-prompt.ts";
import { commandRequest, localWorkspace } from "./session/workspace.ts";
import { loadSdk } from "./session-worker.ts";

export interface RunnerTools {
	isUnconfined: boolean;
	open: OpenRunnerTools;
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
		async open(settings, { hidden, knownAs }) {
			const { cwd, checkout } = settings;
			const host = { tools: [], hidden, trackProcessGroup: () => () => {} };
			const access = await permissions.accessFor(settings, host);
			const workspace = localWorkspace(pi, cwd, access);
			return {
				async call({ path, ...call }, signal) {
					// Only the owner knows where its own "~" leads.
					const isPlain = !path || !/^@?(~|file:)/.test(String(call.input.path));
					const input = { ...call.input, ...(!isPlain && { path }) };
					rewritePaths(input, [knownAs], checkout);
					const result = await workspace.call({ ...call, input }, signal);
					// What a file holds is given as it is, or an edit would not find it.
					for (const part of call.name === "read" && !result.isError ? [] : result.content)
						if (part.type === "text") part.text = part.text.split(checkout).join(knownAs);
					return result;
				},
				run(command, onOutput, signal) {
					const input = { command };
					rewritePaths(input, [knownAs], checkout);
					return access.run(commandRequest(pi, input.command, cwd), onOutput, signal);
				},
				close: access.close,
			};
		},
	};
}
