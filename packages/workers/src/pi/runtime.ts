import { isAbsolute } from "node:path";
import { SetupError } from "../base/setup-error.ts";
import { createPackageIndex, NO_DISCOVERY, type PackageIndex } from "./extensions.ts";
import { findGuards, type Guards, guardsAmong, installedPaths } from "./installed.ts";
import { INSTALL_PI } from "./locate.ts";
import {
	type Inheritance,
	isOlderThan,
	modelName,
	type PiHost,
	type PiModel,
	type PiSdk,
	type PiThinking,
	providersKeyedInMemory,
	type Sdk,
} from "./sdk.ts";

const OLDEST_PI = "1.10";

/** The user's Pi, as every conversation of one worker sees it. */
export interface PiRuntime {
	sdk: PiSdk;
	projectDir: string;
	ignoreProject?: boolean;
	settings: Sdk.SettingsManager;
	packages: PackageIndex;
	models: Sdk.ModelRuntime;
	defaultModel?: string;
	defaultThinking?: PiThinking;
	/** The installed extension that supplies each tool. */
	toolSources: Map<string, string>;
	guards: Guards;
	/** The installed extensions that register models. */
	providerPaths: string[];
	flags: Inheritance["flags"];
	/** Why some of the user's providers or tools may be missing. */
	loadProblems: string[];
}

/** Pi's own rule for a run with nobody to ask. */
function isTrusted(sdk: PiSdk, projectDir: string): boolean {
	const agentDir = sdk.getAgentDir();
	const decision = new sdk.ProjectTrustStore(agentDir).get(projectDir);
	if (decision !== null) return decision;
	if (!sdk.hasTrustRequiringProjectResources(projectDir)) return true;
	const user = sdk.SettingsManager.create(projectDir, agentDir, { projectTrusted: false });
	return user.getDefaultProjectTrust() === "always";
}

function readSettings(
	sdk: PiSdk,
	inherited: Inheritance,
): Omit<PiRuntime, "models" | "toolSources" | "guards" | "providerPaths" | "loadProblems"> {
	if (isOlderThan(sdk, OLDEST_PI)) {
		throw new SetupError(
			`Agents need Pi ${OLDEST_PI} or newer, and this is ${sdk.VERSION}.`,
			`Run \`${INSTALL_PI}\`.`,
		);
	}
	const { projectDir, ignoreProject, model, thinking } = inherited;
	const projectTrusted = !ignoreProject && (inherited.projectTrusted ?? isTrusted(sdk, projectDir));
	const settings = sdk.SettingsManager.create(projectDir, sdk.getAgentDir(), { projectTrusted });
	const [broken] = settings.drainErrors();
	// Going on would put another model in the place of the one that the file names.
	if (broken && !model) {
		throw new SetupError(
			`Pi's ${broken.scope} settings cannot be read: ${broken.error.message}.`,
			`Correct ${broken.path ?? "settings.json"}.`,
		);
	}
	const [provider, id] = [settings.getDefaultProvider(), settings.getDefaultModel()];
	return {
		sdk,
		projectDir,
		ignoreProject,
		settings,
		packages: createPackageIndex(sdk, projectDir, settings),
		defaultModel: model ?? (provider && id ? modelName({ provider, id }) : undefined),
		defaultThinking: thinking,
		flags: inherited.flags,
	};
}

/** Whether an extension routes this model's requests to other models. */
function isVirtual({ api }: PiModel): boolean {
	return api === "pi-virtual";
}

async function useKeys(
	models: Sdk.ModelRuntime,
	apiKeys: Inheritance["apiKeys"] = {},
): Promise<void> {
	for (const [provider, key] of Object.entries(apiKeys))
		await models.setRuntimeApiKey(provider, key);
}

/** A copy of the host's models and keys. Pi retires its own with the session, as on `/new`. */
async function copyModels(
	{ sdk, modelRegistry: registry }: PiHost,
	inherited: Inheritance,
): Promise<Sdk.ModelRuntime> {
	const apiKeys = { ...inherited.apiKeys };
	for (const provider of providersKeyedInMemory(registry)) {
		const key = await registry.getApiKeyForProvider(provider);
		if (key) apiKeys[provider] = key;
	}
	// Pi does not hand out a virtual model's router. Only its extension can register it again.
	const models = registry.getAll().some(isVirtual)
		? (await startRuntime(sdk, inherited)).models
		: await sdk.ModelRuntime.create({ refreshOnCreate: false });
	for (const id of registry.getRegisteredProviderIds()) {
		const native = registry.getRegisteredNativeProvider(id);
		const config = registry.getRegisteredProviderConfig(id);
		if (native) models.registerNativeProvider(native);
		if (config) models.registerProvider(id, config);
	}
	await useKeys(models, apiKeys);
	await models.refresh({ allowNetwork: false });
	return models;
}

export async function joinHost(host: PiHost, inherited: Inheritance): Promise<PiRuntime> {
	const fromFiles = (host.tools ?? []).filter(({ sourceInfo }) => isAbsolute(sourceInfo.path));
	const base = readSettings(host.sdk, inherited);
	const paths = await installedPaths(base.packages, inherited);
	return {
		...base,
		guards: await findGuards(host.sdk, base.projectDir, paths),
		providerPaths: [],
		models: await copyModels(host, inherited),
		toolSources: new Map(fromFiles.map(({ name, sourceInfo }) => [name, sourceInfo.path])),
		loadProblems: [],
	};
}

/** Reads what Pi would at its start. Installed extensions register, but hear no event. */
export async function startRuntime(
	sdk: PiSdk,
	inherited: Inheritance,
): Promise<PiRuntime & { installed: Sdk.Extension[] }> {
	const base = readSettings(sdk, inherited);
	const paths = await installedPaths(base.packages, inherited);
	let providerPaths: string[] = [];
	function noteProviders(loaded: Sdk.LoadExtensionsResult): Sdk.LoadExtensionsResult {
		const { runtime } = loaded;
		providerPaths = [
			...runtime.pendingProviderRegistrations,
			...runtime.pendingNativeProviderRegistrations,
			...runtime.pendingVirtualModelRegistrations,
		].map(({ extensionPath }) => extensionPath);
		return loaded;
	}
	const services = await sdk.createAgentSessionServices({
		cwd: base.projectDir,
		settingsManager: sdk.SettingsManager.inMemory({}, { projectTrusted: false }),
		resourceLoaderOptions: {
			...NO_DISCOVERY,
			additionalExtensionPaths: paths,
			extensionsOverride: noteProviders,
		},
	});
	const { modelRuntime, resourceLoader, diagnostics } = services;
	await useKeys(modelRuntime, inherited.apiKeys);
	if (modelRuntime.getModels().some(isVirtual)) {
		// A router takes its `ctx` from a session. This one never starts, and so needs no ending.
		const sessionManager = sdk.SessionManager.inMemory(base.projectDir);
		await sdk.createAgentSessionFromServices({ services, sessionManager });
	}

	const { extensions, errors } = resourceLoader.getExtensions();
	return {
		...base,
		models: modelRuntime,
		installed: extensions,
		guards: guardsAmong(sdk, extensions),
		providerPaths,
		toolSources: new Map(
			extensions.flatMap(({ tools, resolvedPath }) =>
				[...tools.keys()].map((name) => [name, resolvedPath] as const),
			),
		),
		loadProblems: [
			...errors.map(({ path, error }) => `${path}: ${error}`),
			...diagnostics.map(({ message }) => message),
		],
	};
}
