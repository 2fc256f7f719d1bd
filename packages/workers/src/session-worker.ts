import type { AgentWorker } from "@piw/engine";
import { createCommandRunner } from "./commands.ts";
import { loadRuntime } from "./load-runtime.ts";
import type { WorkerOptions } from "./pi/sdk.ts";
import { type Agents, createAgents } from "./session/agents.ts";
import { remember } from "./waiting.ts";

export function createSessionWorker(options: WorkerOptions): Omit<AgentWorker, "name"> {
	const loaded = new Map<string, Promise<Agents>>();
	const agents = (): Promise<Agents> =>
		remember(loaded, "", async () => createAgents(await loadRuntime(options)));
	return {
		check: async (settings) => (await agents()).check(settings),
		async open(settings, host) {
			const commands = createCommandRunner(host);
			const conversation = await (await agents()).open(settings, {
				tools: host.tools,
				admit: () => host.admit(),
				beforeTool: async (use) => host.beforeTool?.(use),
				onText: (delta) => host.onText(delta),
				onActivity: (text) => host.onActivity(text),
				onStderr: (text) => host.onStderr(text),
				runCommand: commands.run,
			});
			return {
				...conversation,
				close: async () =>
					void (await Promise.allSettled([conversation.close(), commands.close()])),
			};
		},
	};
}
