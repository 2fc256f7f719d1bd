import { resolve } from "node:path";
import { type AgentSettings, type AgentWorker, WorkflowError } from "@piw/engine/internal";
import pLimit from "p-limit";
import { textOf } from "./base/setup-error.ts";
import { createPermissions, type Permissions } from "./permissions.ts";
import type { WorkerOptions } from "./pi/sdk.ts";
import { createProcessWorker } from "./process-worker.ts";
import type { Backend } from "./session/access.ts";
import { expandAlias } from "./session/models.ts";
import { searchAgain } from "./session/searches.ts";
import { createSessionWorker, loadSdk } from "./session-worker.ts";
import { createSubagentWorker } from "./subagent-worker.ts";

const SEARCHES_AT_ONCE = 8;

const WORKERS = {
	session: createSessionWorker,
	process: createProcessWorker,
	"pi-subagent": createSubagentWorker,
};

export type WorkerName = keyof typeof WORKERS;
export const WORKER_NAMES = Object.keys(WORKERS) as readonly WorkerName[];

function unavailable(cause: unknown): never {
	throw new WorkflowError("agent_unavailable", textOf(cause), { cause });
}

const withBash = (settings: AgentSettings): AgentSettings => ({ ...settings, tools: ["bash"] });

/** Runs a workflow's own commands as an agent's `bash` would, with no session and no model. */
function createShell(
	backend: Backend,
	permissions: Permissions,
): NonNullable<AgentWorker["shell"]> {
	return {
		check: async (settings) =>
			(await permissions.check(withBash(settings)).catch(unavailable)) ? { unconfined: true } : {},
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

/** Loads nothing until first used. It then keeps what it read of Pi's settings: make one a run. */
export function createWorker(name: WorkerName, options: WorkerOptions): AgentWorker {
	if (!WORKER_NAMES.includes(name)) {
		const choices = WORKER_NAMES.join(", ");
		throw new WorkflowError("no_worker", `There is no worker "${name}". Choose one of ${choices}.`);
	}
	const withModel = (settings: AgentSettings): AgentSettings =>
		settings.model
			? { ...settings, model: expandAlias(settings.model, options.modelAliases) }
			: settings;
	const own = { ...options, projectDir: resolve(options.projectDir) };
	const backend = WORKERS[name](own);
	const permissions = createPermissions(own);
	const check: AgentWorker["check"] = async (settings) => {
		const resolved = await backend.check(settings);
		return (await permissions.check(settings)) ? { ...resolved, unconfined: true } : resolved;
	};
	const open: AgentWorker["open"] = async (settings, host) =>
		backend.open(settings, host, await permissions.accessFor(settings, host));
	let sdk: ReturnType<typeof loadSdk> | undefined;
	const limit = pLimit(SEARCHES_AT_ONCE);
	return {
		name,
		rateLimitDir: options.rateLimitDir,
		async search(use) {
			sdk ??= loadSdk(own);
			const loaded = await sdk;
			return loaded && limit(searchAgain, loaded, use);
		},
		shell: createShell(backend, permissions),
		check: (settings) => check(withModel(settings)).catch(unavailable),
		open: (settings, host) => open(withModel(settings), host).catch(unavailable),
	};
}
