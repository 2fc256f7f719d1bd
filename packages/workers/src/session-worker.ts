import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { SettingsManager } from "@earendil-works/pi-coding-agent";
import { remember } from "./base/waiting.ts";
import { askChild } from "./bridge/child.ts";
import { directLauncher } from "./bridge/direct-launcher.ts";
import { importPi, locatePi, type PiLocation, piAt } from "./pi/locate.ts";
import { joinHost, type PiRuntime, startRuntime } from "./pi/runtime.ts";
import { inheritanceOf, type PiSdk, type WorkerOptions } from "./pi/sdk.ts";
import { createProcessWorker } from "./process-worker.ts";
import type { Backend } from "./session/access.ts";
import { type Agents, createAgents } from "./session/agents.ts";

const PROXY_VARIABLES = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/**
 * The `pi` program sets up proxies and idle timeouts, and its SDK does not. The set-up replaces
 * this process's `fetch`, so it is done only for those who have configured either.
 */
async function configureNetwork(packageDir: string, settings: SettingsManager): Promise<void> {
	const { httpProxy, httpIdleTimeoutMs } = settings.getGlobalSettings();
	const proxied = httpProxy || PROXY_VARIABLES.some((name) => process.env[name]);
	if (!proxied && httpIdleTimeoutMs === undefined) return;
	const network: {
		applyHttpProxySettings(proxy: string | undefined): void;
		configureHttpDispatcher(idleTimeoutMs: number): void;
	} = await import(pathToFileURL(join(packageDir, "dist/core/http-dispatcher.js")).href);
	network.applyHttpProxySettings(httpProxy);
	network.configureHttpDispatcher(settings.getHttpIdleTimeoutMs());
}

/** A `pi` that a version or package manager put on PATH is a script. Pi knows where it is. */
async function behindLauncher(location: PiLocation, options: WorkerOptions): Promise<PiLocation> {
	if (location.manifest) return location;
	const launch = directLauncher(location, options);
	const { packageDir } = await askChild(launch, (child) => child.call("identify", null));
	return piAt(packageDir) ?? location;
}

/** Brings Pi into this process: the host's, or the installed one, unless that is a compiled program. */
async function loadRuntime(options: WorkerOptions): Promise<PiRuntime | undefined> {
	if (options.host) return joinHost(options.host, inheritanceOf(options));
	const { manifest } = await behindLauncher(locatePi(options), options);
	if (!manifest) return undefined;
	const runtime = await startRuntime(await importPi(manifest), inheritanceOf(options));
	await configureNetwork(manifest.dir, runtime.settings);
	return runtime;
}

/** Pi's SDK alone, for its tools. A compiled Pi has none to lend to another process. */
export async function loadSdk(options: WorkerOptions): Promise<PiSdk | undefined> {
	if (options.host) return options.host.sdk;
	const { manifest } = await behindLauncher(locatePi(options), options);
	return manifest && importPi(manifest);
}

function inThisProcess(agents: Agents): Backend {
	return {
		check: agents.check,
		clearCommand: agents.clearCommand,
		async open(settings, host, access) {
			const conversation = await agents.open(settings, {
				tools: host.tools,
				history: host.history,
				admit: (quote) => host.admit(quote),
				record: host.record?.bind(host),
				interjections: async () => (await host.interjections?.()) ?? [],
				confirm: async (question) => host.confirm?.(question),
				wasHeld: host.wasHeld,
				onText: (delta) => host.onText(delta),
				onActivity: (...activity) => host.onActivity(...activity),
				onStderr: (text) => host.onStderr(text),
				access,
			});
			return {
				...conversation,
				close: async () => void (await Promise.allSettled([conversation.close(), access.close()])),
			};
		},
	};
}

export function createSessionWorker(options: WorkerOptions): Backend {
	const loaded = new Map<string, Promise<Backend>>();
	const worker = (): Promise<Backend> =>
		remember(loaded, "", async () => {
			const runtime = await loadRuntime(options);
			// Only a compiled Pi itself can run its agents.
			return runtime ? inThisProcess(createAgents(runtime)) : createProcessWorker(options);
		});
	return {
		check: async (settings) => (await worker()).check(settings),
		clearCommand: async (...given) => (await worker()).clearCommand(...given),
		open: async (...given) => (await worker()).open(...given),
	};
}
