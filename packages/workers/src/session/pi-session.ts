import { dirname, join, relative, resolve, sep } from "node:path";
import type {
	AgentSession,
	ExtensionUIContext,
	FileEntry,
	ResourceLoader,
	SettingsManager,
	Skill,
	ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { AgentSettings } from "@piw/engine/internal";
import { settlesWithin } from "../base/waiting.ts";
import { loadExtensions } from "../pi/extensions.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import type { PiModel, PiSdk, PiThinking } from "../pi/sdk.ts";
import { pace } from "./pacing.ts";

const SHUTDOWN_GRACE_MS = 1_000;

interface SessionSetup
	extends Pick<
		AgentSettings,
		| "cwd"
		| "systemPrompt"
		| "systemPromptMode"
		| "inheritProjectContext"
		| "tools"
		| "checkout"
		| "original"
	> {
	model?: PiModel;
	thinking?: PiThinking;
	extensionPaths: string[];
	/** Connects the user's MCP servers. */
	withMcp?: boolean;
	/** Makes a UI for its extensions from the one that does nothing. */
	ui?(silent: ExtensionUIContext): ExtensionUIContext;
	skills?: Skill[];
	/** Of a conversation that goes on, its header first. */
	entries?: FileEntry[];
	customTools?: ToolDefinition[];
	onExtensionError(text: string): void;
}

/** The user's settings in a copy that is never saved, with no request of Pi's own accord. */
function privateSettings(sdk: PiSdk, settings: SettingsManager): SettingsManager {
	const copy = sdk.SettingsManager.inMemory(
		{ ...settings.getGlobalSettings(), cacheWarming: "off" },
		{ projectTrusted: settings.isProjectTrusted() },
	);
	copy.applyOverrides(settings.getProjectSettings());
	copy.applyOverrides({ retry: { enabled: false, provider: { maxRetries: 0 } } });
	return copy;
}

/** Pi reads a project's AGENTS.md whether or not it trusts the project. */
function contextFiles(
	{ sdk, ignoreProject }: Pick<PiRuntime, "sdk" | "ignoreProject">,
	{ cwd, checkout, original }: SessionSetup,
): { path: string; content: string }[] {
	const agentDir = resolve(sdk.getAgentDir());
	const load = (from: string): ReturnType<typeof contextFiles> =>
		sdk.loadProjectContextFiles({ cwd: from, agentDir });
	if (ignoreProject) return load(agentDir).filter(({ path }) => dirname(path) === agentDir);
	if (!checkout || !original) return load(cwd);
	// A checkout lacks the files above the project, and those that git ignores.
	const own = load(cwd).filter(({ path }) => path.startsWith(checkout + sep));
	const copied = new Set(own.map(({ path }) => join(original, relative(checkout, path))));
	const theirs = load(join(original, relative(checkout, cwd)));
	return [...theirs.filter(({ path }) => !copied.has(path)), ...own];
}

/** Stands in for Pi's loader, which would search the disk again for every session. */
async function resourcesFor(runtime: PiRuntime, setup: SessionSetup): Promise<ResourceLoader> {
	const { cwd, systemPrompt, skills = [] } = setup;
	const extensions = await loadExtensions(runtime.sdk, cwd, setup.extensionPaths, setup.withMcp);
	for (const [name, value] of runtime.flags ?? []) extensions.runtime.flagValues.set(name, value);
	const agentsFiles = setup.inheritProjectContext ? contextFiles(runtime, setup) : [];
	const replaces = setup.systemPromptMode === "replace";
	return {
		getExtensions: () => extensions,
		getSkills: () => ({ skills, diagnostics: [] }),
		getPrompts: () => ({ prompts: [], diagnostics: [] }),
		getThemes: () => ({ themes: [], diagnostics: [] }),
		getAgentsFiles: () => ({ agentsFiles }),
		getSystemPrompt: () => (replaces ? systemPrompt : undefined),
		getSystemPromptSource: () => undefined,
		getAppendSystemPrompt: () => (systemPrompt && !replaces ? [systemPrompt] : []),
		getAppendSystemPromptSources: () => [],
		extendResources: () => {},
		reload: async () => {},
	};
}

/** Before each request, Pi copies the whole conversation for its extensions, even if none listens. */
function skipIdleCopies({ extensionRunner: runner }: AgentSession): void {
	const emit = runner.emitContext.bind(runner);
	runner.emitContext = async (messages) =>
		runner.hasHandlers("context") || runner.hasHandlers("context_with_system")
			? emit(messages)
			: messages.slice();
}

/** Starts a Pi session that lives in memory only. End it with `endSession`. */
export async function startSession(runtime: PiRuntime, setup: SessionSetup): Promise<AgentSession> {
	await pace();
	const { session } = await runtime.sdk.createAgentSession({
		cwd: setup.cwd,
		model: setup.model,
		thinkingLevel: setup.thinking,
		tools: setup.tools,
		customTools: setup.customTools,
		modelRuntime: runtime.models,
		settingsManager: privateSettings(runtime.sdk, runtime.settings),
		sessionManager: runtime.sdk.SessionManager.inMemory(
			setup.cwd,
			undefined,
			setup.entries?.slice(),
		),
		resourceLoader: await resourcesFor(runtime, setup),
	});
	skipIdleCopies(session);
	await session.bindExtensions({
		mode: setup.ui ? "rpc" : "print",
		uiContext: setup.ui?.(session.extensionRunner.getUIContext()),
		onError: ({ extensionPath, error }) => setup.onExtensionError(`${extensionPath}: ${error}`),
	});
	return session;
}

export async function endSession(session: AgentSession): Promise<void> {
	if (session.hasExtensionHandlers("session_shutdown")) {
		const shutdown = session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
		await settlesWithin(shutdown, SHUTDOWN_GRACE_MS);
	}
	session.dispose();
}
