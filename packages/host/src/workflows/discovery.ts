import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { WorkflowKind } from "@piw/engine";
import { BUNDLED_WORKFLOWS_DIR } from "@piw/workflows";
import { defaultAgentDir, type Folders, realPath, runsDirOf } from "../project/folders.ts";

export type Scope = "project" | "user" | "bundled";

export interface WorkflowEntry {
	name: string;
	kind: WorkflowKind;
	scope: Scope;
	description?: string;
	/** From its root. */
	fileName: string;
	/** The refs that find it. */
	aliases: string[];
	/** The spec, or a graph's module. */
	specPath: string;
	workflowRoot: string;
	/** Another file has the same name, so only a path finds either. */
	ambiguous?: true;
}

const GRAPH_SUFFIX = /\.workflow\.(ts|js|mts|mjs)$/;

const NOT_A_WORKFLOW = /^(\.|workflow_[a-z\d]+_[a-f\d]{6}$|index\.json$|package\.json$)/;
const MAX_LISTED_BYTES = 16 * 1024 * 1024;

export function looksLikePath(ref: string): boolean {
	return /[\\/]|\.(json|ya?ml|[cm]?[jt]s)$/i.test(ref);
}

export function rootsOf({ cwd, agentDir, ignoreProject }: Folders): [Scope, string][] {
	const bundled = realPath(BUNDLED_WORKFLOWS_DIR);
	const own = ignoreProject ? [] : [runsDirOf(cwd), join(cwd, "workflows")];
	return [
		...own.flatMap((root): [Scope, string][] =>
			realPath(root) === bundled ? [] : [["project", root]],
		),
		["bundled", BUNDLED_WORKFLOWS_DIR],
		["user", join(agentDir, "workflows")],
	];
}

/** Undefined for what is missing, unreadable, huge or no regular file, such as a pipe. */
async function readText(path: string): Promise<string | undefined> {
	try {
		const file = await stat(path);
		if (!file.isFile() || file.size > MAX_LISTED_BYTES) return undefined;
		return new TextDecoder().decode(await readFile(path));
	} catch {
		return undefined;
	}
}

/** The first paragraph of the doc comment above `export default`. */
function describeGraph(source: string): string | undefined {
	const before = source.slice(0, Math.max(0, source.search(/^export default/m))).trimEnd();
	const start = before.lastIndexOf("/**");
	if (start < 0 || before.indexOf("*/", start) !== before.length - 2) return undefined;
	const comment = before.slice(start + 3, -2).replaceAll(/^[ \t]*\*/gm, "");
	const [paragraph = ""] = comment.trim().split(/\n\s*\n/);
	return paragraph.replaceAll(/\s+/g, " ") || undefined;
}

function describeSpec(source: string): string | undefined {
	try {
		const { description } = JSON.parse(source);
		return typeof description === "string" ? description : undefined;
	} catch {
		return undefined;
	}
}

async function readEntry(
	scope: Scope,
	workflowRoot: string,
	item: string,
): Promise<WorkflowEntry | undefined> {
	const isGraph = GRAPH_SUFFIX.test(item);
	const isBundle = !isGraph && !item.endsWith(".json");
	const fileName = isBundle ? join(item, "spec.json") : item;
	const specPath = join(workflowRoot, fileName);
	const source = await readText(specPath);
	if (source === undefined) return undefined;
	// A spec that is broken, or saved as UTF-16, is still found, so that validation can say why.
	const isSpec = isBundle || /\b(artifactGraph|schemaVersion)\b/.test(source.replaceAll("\0", ""));
	if (!isGraph && !isSpec) return undefined;
	const name = item.replace(isGraph ? GRAPH_SUFFIX : /\.json$/, "").normalize();
	const description = isGraph ? describeGraph(source) : describeSpec(source);
	return {
		name,
		kind: isGraph ? "graph" : "stages",
		scope,
		...(description && { description }),
		fileName,
		aliases: isBundle ? [name] : [item.normalize(), name],
		specPath,
		workflowRoot,
	};
}

/** By name. It reads files as text, and imports none. */
export async function discoverWorkflows(folders: Folders): Promise<WorkflowEntry[]> {
	const byFile = new Map<string, WorkflowEntry>();
	for (const [scope, root] of rootsOf(folders)) {
		for (const item of await readdir(root).catch(() => [])) {
			const entry = NOT_A_WORKFLOW.test(item) ? undefined : await readEntry(scope, root, item);
			const identity = entry && `${entry.name}\0${realPath(entry.specPath)}`;
			if (entry && identity && !byFile.has(identity)) byFile.set(identity, entry);
		}
	}
	return [...Map.groupBy(byFile.values(), ({ name }) => name)]
		.sort(([a], [b]) => (a < b ? -1 : 1))
		.flatMap(([, same]) =>
			same.length === 1 ? same : same.map((entry) => ({ ...entry, ambiguous: true as const })),
		);
}

export interface LookupOptions {
	/** The default is Pi's agent folder. */
	agentDir?: string;
	/** Leaves out the project's own workflows. */
	ignoreProject?: boolean;
}

export function foldersOf(cwd: string, { agentDir, ignoreProject }: LookupOptions): Folders {
	return { cwd: resolve(cwd), agentDir: agentDir ?? defaultAgentDir(), ignoreProject };
}

/** The workflows of both kinds that a project can run by name. It runs none of their code. */
export function listWorkflows(
	cwd: string = process.cwd(),
	options: LookupOptions = {},
): Promise<WorkflowEntry[]> {
	return discoverWorkflows(foldersOf(cwd, options));
}
