import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { SetupError } from "../base/setup-error.ts";
import { remember } from "../base/waiting.ts";
import { nearestManifest } from "./manifest.ts";
import type { PiSdk, Sdk } from "./sdk.ts";

type LoaderOptions = ConstructorParameters<PiSdk["DefaultResourceLoader"]>[0];

/** Keeps Pi's loader to the files that it is given. */
export const NO_DISCOVERY = {
	noExtensions: true,
	noSkills: true,
	noPromptTemplates: true,
	noThemes: true,
	noContextFiles: true,
} satisfies Partial<LoaderOptions>;

const OWN_PACKAGES = new Set(["@piw/pi-extension", "@piw/source-entry"]);

/** An agent that loaded piw could start runs of its own, outside every limit. */
export function isPiwExtension(path: string): boolean {
	return isAbsolute(path) && OWN_PACKAGES.has(nearestManifest(realpathSync(path))?.name ?? "");
}

/** Where extensions and skills are on disk. It runs none of their code. */
export interface PackageIndex {
	/** The enabled files of a kind in the user's settings, and the project's if it is trusted. */
	installed(kind: "extensions" | "skills"): Promise<string[]>;
	/** The extension files of a path or package source: none if it does not exist. */
	resolve(source: string): Promise<string[]>;
}

export function createPackageIndex(
	sdk: PiSdk,
	projectDir: string,
	settingsManager: Sdk.SettingsManager,
): PackageIndex {
	const packages: Sdk.DefaultPackageManager = new sdk.DefaultPackageManager({
		cwd: projectDir,
		agentDir: sdk.getAgentDir(),
		settingsManager,
		commandOutput: "capture",
	});
	const sources = new Map<string, Promise<string[]>>();
	let configured: Promise<Sdk.ResolvedPaths> | undefined;
	const settingsPaths = (): Promise<Sdk.ResolvedPaths> =>
		(configured ??= packages.resolve(async () => "skip"));

	async function resolve(source: string): Promise<string[]> {
		// A package that the user has installed needs no second, temporary copy.
		let files = /^(npm|git):/.test(source)
			? (await settingsPaths()).extensions.filter(({ metadata }) => metadata.source === source)
			: [];
		if (files.length === 0) {
			const found = await packages.resolveExtensionSources([source], { temporary: true });
			const [failure] = found.installFailures ?? [];
			if (failure) {
				throw new SetupError(
					`The extension ${source} could not be installed: ${failure.message}`,
					`Try \`pi install ${source}\`.`,
				);
			}
			files = found.extensions;
		}
		return files.map(({ path }) => path);
	}

	return {
		installed: async (kind) =>
			(await settingsPaths())[kind].filter(({ enabled }) => enabled).map(({ path }) => path),
		async resolve(source) {
			const files = await remember(sources, source, () => resolve(source));
			if (files.length === 0) sources.delete(source);
			return files;
		},
	};
}

/** A loader of these extensions, and of nothing that Pi would find by itself. */
export function loaderOf(
	sdk: PiSdk,
	cwd: string,
	paths: string[],
	withMcp = false,
): Sdk.DefaultResourceLoader {
	return new sdk.DefaultResourceLoader({
		...NO_DISCOVERY,
		cwd,
		agentDir: sdk.getAgentDir(),
		settingsManager: sdk.SettingsManager.inMemory({}, { projectTrusted: false }),
		additionalExtensionPaths: paths,
		extensionFactories: withMcp ? [sdk.createMcpExtension()] : [],
	});
}

/** Runs the extensions' factories. A result serves one session only. */
export async function loadExtensions(
	sdk: PiSdk,
	cwd: string,
	paths: string[],
	withMcp = false,
): Promise<Sdk.LoadExtensionsResult> {
	if (paths.length === 0 && !withMcp) {
		return { extensions: [], errors: [], runtime: sdk.createExtensionRuntime() };
	}
	const loader = loaderOf(sdk, cwd, paths, withMcp);
	await loader.reload();
	const loaded = loader.getExtensions();
	const [broken] = loaded.errors;
	if (broken) {
		throw new SetupError(
			`The extension ${broken.path} did not load: ${broken.error}.`,
			"Fix it, or take it out of the workflow.",
		);
	}
	return loaded;
}
