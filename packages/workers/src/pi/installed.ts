import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isPiwExtension, loaderOf, type PackageIndex } from "./extensions.ts";
import type { Inheritance, PiSdk, Sdk } from "./sdk.ts";

// Which of the user's installed extensions matter to agents. The rest only serve the chat.

const FILE_TOOLS = {
	read: "createReadToolDefinition",
	write: "createWriteToolDefinition",
	edit: "createEditToolDefinition",
	grep: "createGrepToolDefinition",
	find: "createFindToolDefinition",
	ls: "createLsToolDefinition",
} as const;

export interface Guards {
	/** The extensions that judge tool calls or their results, or that wrap a file tool. */
	paths: string[];
	wrappedTools: string[];
}

export async function installedPaths(
	packages: PackageIndex,
	{ extensions = [], noExtensions, needed }: Inheritance,
): Promise<string[]> {
	if (needed) return needed;
	return [
		...(await Promise.all(extensions.map(packages.resolve))).flat(),
		...(noExtensions ? [] : await packages.installed("extensions")),
	].filter((path) => isAbsolute(path) && !isPiwExtension(path));
}

/** One that takes other arguments could name files that no bound is checked for. */
function wrappedBy(sdk: PiSdk, { tools }: Sdk.Extension): string[] {
	const namesOf = ({ parameters }: { parameters: unknown }): string[] =>
		Object.keys(Object(parameters).properties ?? {});
	return Object.entries(FILE_TOOLS).flatMap(([name, create]) => {
		const own = tools.get(name)?.definition;
		const known = own ? namesOf(sdk[create](".")) : [];
		return own && namesOf(own).every((key) => known.includes(key)) ? name : [];
	});
}

export function guardsAmong(sdk: PiSdk, extensions: Sdk.Extension[]): Guards {
	const judges = ({ handlers, resolvedPath }: Sdk.Extension): boolean =>
		handlers.has("tool_call") ||
		handlers.has("tool_result") ||
		// It may subscribe only once its session has started.
		/\bon\(\s*["'`]tool_call/.test(readFileSync(resolvedPath, "utf8"));
	const guards = extensions.filter((one) => judges(one) || wrappedBy(sdk, one).length > 0);
	return {
		paths: guards.map(({ resolvedPath }) => resolvedPath),
		wrappedTools: guards.flatMap((one) => wrappedBy(sdk, one)),
	};
}

/** Inside Pi, which does not say what its extensions have registered. They hear no event here. */
export async function findGuards(sdk: PiSdk, cwd: string, paths: string[]): Promise<Guards> {
	if (paths.length === 0) return { paths: [], wrappedTools: [] };
	// A second load empties Pi's cache of modules. The chat's own copies must keep their state.
	const empty = loaderOf(sdk, cwd, []);
	await empty.reload();
	await empty.reload();
	const loader = loaderOf(sdk, cwd, paths);
	await loader.reload();
	return guardsAmong(sdk, loader.getExtensions().extensions);
}
