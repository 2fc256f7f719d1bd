import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Worker } from "node:worker_threads";

export interface FetchedPage {
	url: string;
	title: string;
	content: string;
	error: string | null;
}

/** A result as pi-web-access stores it for `get_search_content`. */
export interface StoredResult {
	id: string;
	type: "search" | "fetch";
	urls?: FetchedPage[];
	queries?: { error: string | null; results: { url: string; title: string; snippet: string }[] }[];
}

export interface ProviderCall {
	tool: "web_search" | "fetch_content" | "get_search_content";
	params: object;
	/** The result that `get_search_content` is to read. The thread keeps none between calls. */
	restore?: StoredResult;
}

export interface ProviderReply {
	text: string;
	isError: boolean;
	stored: StoredResult[];
	/** Why the call was not made at all. */
	refusal?: "disabled" | "offline";
}

export interface ProviderThread {
	call(call: ProviderCall, signal?: AbortSignal): Promise<ProviderReply>;
	/** How much of a page pi-web-access itself would show at once. */
	inlineChars(): Promise<number>;
	close(): Promise<void>;
}

// pi-web-access has a core that needs no Pi, but ships it only as TypeScript. A thread keeps the
// compiling, the page parsing and its patch of the global fetch away from the host. The script is
// text so that it runs alike from a bundle, from source and through jiti.
const SCRIPT = `
const { parentPort, workerData } = require("node:worker_threads");
for (const level of ["log", "info", "debug", "warn", "error"]) console[level] = () => {};
if (workerData.undici) {
	const undici = require(workerData.undici);
	undici.setGlobalDispatcher(new undici.EnvHttpProxyAgent());
	undici.install();
}
const jiti = require(workerData.jiti).createJiti(workerData.manifest, { fsCache: workerData.fsCache });
const library = jiti("./web-tool-core.ts");
const storage = jiti("./storage.ts");
const core = library.createStandaloneWebToolCore();
const METHODS = { web_search: "webSearch", fetch_content: "fetchContent", get_search_content: "getSearchContent" };
const aborts = new Map();
let mayHaveClones = false;

function refusalOf(tool) {
	if (!core.enabledToolNames.includes(tool)) return "disabled";
	if (tool !== "web_search" || !workerData.offline) return undefined;
	const config = library.loadConfig();
	const provider = config.searchProvider ?? config.provider;
	const chosen = provider === undefined ? config.searchRouting : library.resolveRequestedProvider() !== "auto";
	return chosen ? undefined : "offline";
}

const operations = {
	async call({ tool, params, restore }, signal) {
		const refusal = refusalOf(tool);
		if (refusal) return { text: "", isError: true, stored: [], refusal };
		mayHaveClones ||= tool === "fetch_content" || params.includeContent === true;
		if (restore) storage.storeResult(restore.id, { ...restore, timestamp: Date.now() });
		const result = await core[METHODS[tool]](params, signal).finally(() => restore && storage.deleteResult(restore.id));
		const ids = [result.structuredContent?.responseId, result.structuredContent?.fetchId].filter(Boolean);
		const stored = ids.map(storage.getResult).filter(Boolean);
		ids.forEach(storage.deleteResult);
		const text = result.content.flatMap((part) => part.text ?? []).join("\\n");
		return { text, isError: result.isError === true, stored };
	},
	inlineChars: async () => library.getMaxInlineContentChars(),
	async close() {
		for (const abort of aborts.values()) abort.abort();
		if (mayHaveClones) jiti("./github-extract.ts").clearCloneCache();
	},
};

parentPort.on("message", ({ id, operation, input }) => {
	if (operation === "abort") return aborts.get(id)?.abort();
	aborts.set(id, new AbortController());
	operations[operation](input, aborts.get(id).signal)
		.then((value) => ({ value }), (error) => ({ error: String(error?.message ?? error) }))
		.then((reply) => parentPort.postMessage({ id, ...reply }))
		.finally(() => aborts.delete(id));
});
`;

/** How long closing waits for the provider to remove the repositories that it cloned. */
const CLEAN_UP_MS = 5_000;

/** The thread starts with the first call, and again after a crash. Idle, it holds nothing open. */
export function createProviderThread(env: NodeJS.ProcessEnv, agentDir?: string): ProviderThread {
	const pending = new Map<number, PromiseWithResolvers<unknown>>();
	let worker: Worker | undefined;
	let closed = false;
	let lastId = 0;

	function start(): Worker {
		const started = spawn(env, agentDir);
		let cause = "its thread ended";
		started.on("message", ({ id, value, error }) => {
			if (error === undefined) pending.get(id)?.resolve(value);
			else pending.get(id)?.reject(new Error(error));
		});
		started.on("error", (error: Error) => {
			// The parser's own words quote the file, which holds API keys.
			cause = error.message.replace(
				/^Failed to parse (.*?web-search\.json):.*/s,
				"$1 must be valid JSON, saved without a byte order mark.",
			);
		});
		started.on("exit", () => {
			worker = undefined;
			for (const call of pending.values())
				call.reject(new Error(`pi-web-access stopped: ${cause}`));
		});
		return started;
	}

	async function ask<T>(operation: string, input?: ProviderCall, signal?: AbortSignal): Promise<T> {
		signal?.throwIfAborted();
		if (closed) throw new Error("The run's web access is closed.");
		worker ??= start();
		const id = ++lastId;
		const call = Promise.withResolvers<unknown>();
		const abort = (): void => {
			worker?.postMessage({ id, operation: "abort" });
			call.reject(signal?.reason);
		};
		pending.set(id, call);
		signal?.addEventListener("abort", abort);
		worker.ref();
		worker.postMessage({ id, operation, input });
		try {
			return (await call.promise) as T;
		} finally {
			signal?.removeEventListener("abort", abort);
			pending.delete(id);
			if (pending.size === 0) worker?.unref();
		}
	}

	return {
		call: (call, signal) => ask("call", call, signal),
		inlineChars: () => ask("inlineChars"),
		async close() {
			const cleaning = worker && ask("close", undefined, AbortSignal.timeout(CLEAN_UP_MS));
			closed = true;
			await cleaning?.catch(() => {});
			await worker?.terminate();
		},
	};
}

function spawn(env: NodeJS.ProcessEnv, agentDir: string | undefined): Worker {
	const { resolve: locate } = createRequire(import.meta.url);
	const home = env.HOME ?? homedir();
	// Told nothing, pi-web-access also looks in the older places for its settings.
	const moved = agentDir !== undefined && resolve(agentDir) !== join(home, ".pi", "agent");
	// Node's fetch ignores the proxy variables, and Bun's reads them itself.
	const hasProxy = Object.keys(env).some((name) => /^https?_proxy$/i.test(name) && env[name]);
	return new Worker(SCRIPT, {
		eval: true,
		execArgv: [],
		env: moved ? { ...env, PI_CODING_AGENT_DIR: agentDir } : env,
		workerData: {
			jiti: locate("jiti"),
			undici: hasProxy && !process.versions.bun && locate("undici"),
			manifest: locate("pi-web-access/package.json"),
			fsCache: join(env.XDG_CACHE_HOME || join(home, ".cache"), "piw", "jiti"),
			offline: Boolean(env.PI_OFFLINE),
		},
	});
}
