import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type AgentTool, WorkflowError } from "@piw/engine/internal";
import {
	createWebSources,
	type RunDocuments,
	type Sources,
	WEB_TOOL_NAMES,
} from "@piw/web-sources/internal";
import { createLegacyResults } from "./legacy-results.ts";
import { LEGACY_TOOL_NAMES, legacyTools } from "./legacy-tools.ts";
import { createProviderThread } from "./provider-thread.ts";
import { searchThrough } from "./search.ts";

export interface RunWebOptions {
	documents: RunDocuments;
	/** Pi's agent folder, which holds pi-web-access's `web-search.json`. */
	agentDir?: string;
	/** Private hosts that the `workflow_web_*` tools and `sources` may fetch. */
	allowPrivateHosts?: readonly string[];
	/** Lets a workflow's own extension provide `fetch_content`, outside any address guard. */
	trustCustomFetch?: boolean;
	/** The default is `process.env`. */
	env?: NodeJS.ProcessEnv;
}

/** An entry of a task's tool list. */
export interface ToolRequest {
	name: string;
	extensions?: readonly string[];
}

export interface RunWeb {
	/**
	 * The web tools among those that one task asks for, with a fresh visible budget. A tool that
	 * names its own extensions is left to them. Throws for a `fetch_content` that is not trusted.
	 */
	tools(requests: readonly ToolRequest[]): AgentTool[];
	readonly sources: Sources;
	close(): Promise<void>;
}

const DEFAULT_INLINE_CHARS = 12_000;

/** Pi's `httpProxy` setting stands in for each proxy variable that is not set, as it does in Pi. */
function withPiProxy(env: NodeJS.ProcessEnv, agentDir: string | undefined): NodeJS.ProcessEnv {
	if (agentDir === undefined) return env;
	try {
		const text = new TextDecoder().decode(readFileSync(join(agentDir, "settings.json")));
		const proxy: string = JSON.parse(text).httpProxy.trim();
		return { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, ...env };
	} catch {
		// There is no such setting. A file that cannot be read is Pi's to report.
		return env;
	}
}

/** One run's web access. Its tools run in this process, so they work alike on every worker. */
export function createRunWeb(options: RunWebOptions): RunWeb {
	const { documents, allowPrivateHosts } = options;
	const env = withPiProxy(options.env ?? process.env, options.agentDir);
	const thread = createProviderThread(env, options.agentDir);
	const web = createWebSources({
		documents,
		allowPrivateHosts,
		env,
		search: searchThrough(thread),
	});
	const cached = !/^(0|false|no|off)$/i.test(env.PI_WORKFLOW_FETCH_CONTENT_CACHE?.trim() ?? "");
	const results = createLegacyResults(thread, cached ? documents : undefined);
	return {
		tools(requests) {
			const isCustom = ({ extensions = [] }: ToolRequest): boolean =>
				extensions.some((source) => !/^(npm:)?pi-web-access(@.+)?$/.test(source));
			const custom = requests.filter(isCustom).map(({ name }) => name);
			if (custom.includes("fetch_content") && !options.trustCustomFetch) {
				throw new WorkflowError(
					"agent_unavailable",
					'The workflow takes fetch_content from its own extension, which could reach private hosts unchecked. Remove that tool\'s "extensions" to use the built-in one, or set trustCustomFetch in your own piw.json.',
				);
			}
			const wanted = requests.map(({ name }) => name).filter((name) => !custom.includes(name));
			if (!wanted.some((name) => WEB_TOOL_NAMES.includes(name) || LEGACY_TOOL_NAMES.includes(name)))
				return [];
			const inlineChars = wanted.includes("fetch_content") ? inlineCharsOf(env) : 0;
			return [...web.tools(), ...legacyTools(thread, results, inlineChars)].filter(({ name }) =>
				wanted.includes(name),
			);
		},
		sources: web.sources,
		async close() {
			await Promise.all([web.close(), thread.close()]);
		},
	};
}

function inlineCharsOf(env: NodeJS.ProcessEnv): number {
	const text = env.PI_WORKFLOW_FETCH_CONTENT_INLINE_CHARS?.trim();
	if (!text) return DEFAULT_INLINE_CHARS;
	if (/^\d+$/.test(text)) return Number(text);
	throw new WorkflowError(
		"invalid_input",
		"PI_WORKFLOW_FETCH_CONTENT_INLINE_CHARS must be a whole number of characters, or 0 for no cap.",
	);
}
