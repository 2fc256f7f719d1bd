import type { AgentWorker } from "@piw/engine";
import { createCommandRunner } from "./commands.ts";
import { loadRuntime } from "./load-runtime.ts";
import type { WorkerOptions } from "./pi/sdk.ts";
import { createProcessWorker } from "./process-worker.ts";
import { type Agents, createAgents } from "./session/agents.ts";
import { remember } from "./waiting.ts";

type Worker = Omit<AgentWorker, "name">;

function inThisProcess(agents: Agents): Worker {
	return {
		check: agents.check,
		async open(settings, host) {
			const commands = createCommandRunner(host);
			const conversation = await agents.open(settings, {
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

export function createSessionWorker(options: WorkerOptions): Worker {
	const loaded = new Map<string, Promise<Worker>>();
	const worker = (): Promise<Worker> =>
		remember(loaded, "", async () => {
			const runtime = await loadRuntime(options);
			// Only a compiled Pi itself can run its agents.
			return runtime ? inThisProcess(createAgents(runtime)) : createProcessWorker(options);
		});
	return {
		check: async (settings) => (await worker()).check(settings),
		open: async (settings, host) => (await worker()).open(settings, host),
	};
}
