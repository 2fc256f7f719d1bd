import type { AgentSettings, AgentWorker } from "@piw/engine/internal";
import type { Permissions } from "./permissions.ts";
import type { Backend } from "./session/access.ts";

const withBash = (settings: AgentSettings): AgentSettings => ({ ...settings, tools: ["bash"] });

/** Runs a workflow's own commands as an agent's `bash` would, with no session and no model. */
export function createShell(
	backend: Backend,
	permissions: Permissions,
): NonNullable<AgentWorker["shell"]> {
	return {
		check: async (settings) =>
			(await permissions.check(withBash(settings))) ? { unconfined: true } : {},
		async run(settings, command, host) {
			const request = await backend.clearCommand(settings, command, async (question) =>
				host.confirm?.(question),
			);
			if (host.remote) return host.remote.run(request.command, host.onOutput);
			const access = await permissions.accessFor(withBash(settings), { ...host, tools: [] });
			try {
				return await access.run(request, host.onOutput, host.signal);
			} finally {
				await access.close();
			}
		},
	};
}
