import { existsSync, statSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { WorkflowKind } from "@piw/engine/internal";
import { requireConsentToHide } from "../project/consent.ts";
import type { Context } from "../project/context.ts";
import { didYouMean, invalidWorkflow } from "../project/errors.ts";
import {
	defaultAgentDir,
	type Folders,
	realPath,
	resolveTyped,
	shownPath,
} from "../project/folders.ts";
import { BUILTIN, fromStoredPath, rootsOf, type Scope } from "../project/sources.ts";
import type { Find, Kind } from "./kind.ts";
import { KINDS } from "./table.ts";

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
	/** Another file of its root has the same name, so only a path finds either. */
	ambiguous?: true;
	/** The file in a nearer root that has its name, so that only a path or `builtin:` finds this one. */
	hiddenBy?: string;
}

export interface ResolvedWorkflowRef {
	inputRef: string;
	/** The spec, or a graph's module. */
	specPath: string;
	kind: WorkflowKind;
	/** These two are present when it was found by name. */
	workflowName?: string;
	workflowRoot?: string;
	/** It is the project's, and hides the user's own or a bundled workflow, which this finds. */
	hides?: string;
}

const YAML_FORMS = [".yaml", ".yml", "/spec.yaml", "/spec.yml"];
const NOT_A_WORKFLOW = /^(\.|workflow_[a-z\d]+_[a-f\d]{6}$|index\.json$|package\.json$)/;
const MAX_LISTED_BYTES = 16 * 1024 * 1024;

export function looksLikePath(ref: string): boolean {
	return /[\\/]|\.(json|ya?ml|[cm]?[jt]s)$/i.test(ref);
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

async function readEntry(
	scope: Scope,
	workflowRoot: string,
	item: string,
	kinds: Kind[],
): Promise<WorkflowEntry | undefined> {
	for (const kind of kinds) {
		const file = kind.fileOf(item);
		if (!file) continue;
		const { fileName, marker } = file;
		const specPath = join(workflowRoot, fileName);
		const text = await readText(specPath);
		// A file that is broken, or saved as UTF-16, is still found, so that validation can say why.
		if (text === undefined || marker?.test(text.replaceAll("\0", "")) === false) continue;
		const name = file.name.normalize();
		const description = kind.describe(text);
		return {
			name,
			kind: kind.name,
			scope,
			...(description && { description }),
			fileName,
			aliases: fileName === item ? [item.normalize(), name] : [name],
			specPath,
			workflowRoot,
		};
	}
	return undefined;
}

/** By name. It reads files as text, and imports none. */
export async function discoverWorkflows(folders: Folders): Promise<WorkflowEntry[]> {
	const byFile = new Map<string, WorkflowEntry>();
	const all = Object.values(KINDS);
	const shared = (folders.ignoreProject ? [] : all).flatMap((kind) =>
		(kind.sharedFolders ?? []).map((path): [Scope, string, Kind[]] => [
			"project",
			join(folders.cwd, path),
			[kind],
		]),
	);
	const roots = rootsOf(folders);
	const own = roots.filter(([scope]) => scope === "project");
	for (const [scope, root, kinds = all] of [...own, ...shared, ...roots.slice(own.length)]) {
		for (const item of await readdir(root).catch(() => [])) {
			const entry = NOT_A_WORKFLOW.test(item)
				? undefined
				: await readEntry(scope, root, item, kinds);
			const identity = entry && `${entry.name}\0${realPath(entry.specPath)}`;
			if (entry && identity && !byFile.has(identity)) byFile.set(identity, entry);
		}
	}
	return [...Map.groupBy(byFile.values(), ({ name }) => name)]
		.sort(([a], [b]) => (a < b ? -1 : 1))
		.flatMap(([, same]) => {
			const nearest = nearestOf(same);
			return same.map((entry) => {
				if (!nearest.includes(entry)) return { ...entry, hiddenBy: nearest[0]?.specPath };
				return nearest.length > 1 ? { ...entry, ambiguous: true as const } : entry;
			});
		});
}

function nearestOf(entries: WorkflowEntry[]): WorkflowEntry[] {
	return entries.filter(({ workflowRoot }) => workflowRoot === entries[0]?.workflowRoot);
}

interface LookupOptions {
	/** The default is Pi's agent folder. */
	agentDir?: string;
	/** Leaves out the project's own workflows. */
	ignoreProject?: boolean;
}

function foldersOf(cwd: string, { agentDir, ignoreProject }: LookupOptions): Folders {
	return { cwd: resolve(cwd), agentDir: agentDir ?? defaultAgentDir(), ignoreProject };
}

/** The workflows of every kind that a project can run by name. It runs none of their code. */
export function listWorkflows(
	cwd: string = process.cwd(),
	options: LookupOptions = {},
): Promise<WorkflowEntry[]> {
	return discoverWorkflows(foldersOf(cwd, options));
}

function isFile(path: string): boolean {
	try {
		return statSync(path).isFile();
	} catch {
		return false;
	}
}

function findFile(folders: Folders, ref: string, base: string): string | undefined {
	const path = ref.startsWith(BUILTIN) ? fromStoredPath(folders, ref) : resolveTyped(base, ref);
	// Otherwise a checkout could replace a workflow with a file of the same name.
	if (folders.ignoreProject && !/[\\/]/.test(ref)) return undefined;
	const asSource = path.replace(/\.(m?)js$/, ".$1ts");
	const asBundle = looksLikePath(ref) ? [join(path, "spec.json")] : [];
	// A bundled workflow's variant has no name, and goes by the path that it would have in a project.
	const inProject = relative(folders.cwd, path).replaceAll(sep, "/");
	const variant = /^workflows\/([^/]+\/[^/]+\.spec\.json)$/.exec(inProject)?.[1];
	const asVariant =
		variant && !existsSync(dirname(path)) ? [fromStoredPath(folders, BUILTIN + variant)] : [];
	return [path, asSource, ...asBundle, ...asVariant].find(isFile);
}

/** Why an item that has a workflow's name cannot be one. */
async function faultOf(path: string, name: string): Promise<string> {
	const found = await stat(path).catch((error: NodeJS.ErrnoException) => error);
	if (found instanceof Error) {
		return found.code === "ENOENT"
			? "It is a link that leads nowhere."
			: `It cannot be read (${found.code}).`;
	}
	const forms = Object.values(KINDS).flatMap((kind) => kind.fileNames(name));
	return `It is not a workflow's file. Those are named ${forms.join(", ")}.`;
}

/**
 * A file that has this name and is not listed, as an empty or a huge one is not. Loading it says
 * what is wrong. Rejects if there is only something that nearly has the name.
 */
async function findUnlisted(
	folders: Folders,
	name: string,
): Promise<Omit<ResolvedWorkflowRef, "inputRef"> | undefined> {
	const stemOf = (item: string): string => item.normalize().toLowerCase().replace(/\..*/s, "");
	const roots = rootsOf(folders).flatMap(([scope, root]) => (scope === "bundled" ? [] : root));
	let near: string | undefined;
	for (const workflowRoot of roots) {
		for (const item of await readdir(workflowRoot).catch(() => [])) {
			if (NOT_A_WORKFLOW.test(item) || stemOf(item) !== stemOf(name)) continue;
			near ??= join(workflowRoot, item);
			for (const kind of Object.values(KINDS)) {
				const file = kind.fileOf(item);
				if (!file || ![file.name, item].some((each) => each.normalize() === name)) continue;
				const specPath = join(workflowRoot, file.fileName);
				if (isFile(specPath))
					return { specPath, kind: kind.name, workflowName: file.name, workflowRoot };
			}
		}
	}
	const yaml = roots
		.flatMap((root) => YAML_FORMS.map((form) => join(root, name + form)))
		.find(isFile);
	if (yaml)
		throw await invalidWorkflow(
			shownPath(folders, yaml),
			"A spec cannot be YAML. Write it as JSON.",
		);
	if (near) throw await invalidWorkflow(shownPath(folders, near), await faultOf(near, name));
	return undefined;
}

/** An existing file wins over a name. A path starts from `base`. */
export async function findWorkflow(
	folders: Folders,
	inputRef: string,
	base: string = folders.cwd,
): Promise<ResolvedWorkflowRef> {
	const file = findFile(folders, inputRef, base);
	const owner = file && Object.values(KINDS).find((kind) => kind.takesPath(file));
	const byPath = owner && { inputRef, specPath: file, kind: owner.name };
	if (byPath && looksLikePath(inputRef)) return byPath;
	const isBuiltin = inputRef.startsWith(BUILTIN);
	const name = inputRef.slice(isBuiltin ? BUILTIN.length : 0).normalize();
	const known = (await discoverWorkflows(folders)).filter(
		({ scope }) => !isBuiltin || scope === "bundled",
	);
	const matches = known.filter(({ aliases }) => aliases.includes(name));
	const refOf = ({ scope, name, specPath }: WorkflowEntry): string =>
		scope === "bundled" ? BUILTIN + name : shownPath(folders, specPath);
	const hidden = matches.find(({ scope }) => scope !== "project");
	if (byPath) return { ...byPath, ...(hidden && { hides: refOf(hidden) }) };
	const nearest = nearestOf(matches);
	const [match] = nearest;
	if (match && nearest.length === 1) {
		const { specPath, kind, workflowRoot } = match;
		const hides = hidden && match.scope === "project" && { hides: refOf(hidden) };
		return { inputRef, specPath, kind, workflowName: match.name, workflowRoot, ...hides };
	}
	const shown = inputRef.slice(0, 200);
	if (match) {
		const refs = matches.map(refOf);
		throw await invalidWorkflow(shown, `The name is ambiguous. Use one of: ${refs.join(", ")}`);
	}
	if (/[\\/]/.test(inputRef)) {
		const folder = dirname(resolveTyped(base, inputRef));
		throw await invalidWorkflow(shown, `There is no such workflow file in ${folder}.`);
	}
	const isMistyped = known.some((entry) => entry.name.toLowerCase() === name.toLowerCase());
	const unlisted = isBuiltin || isMistyped ? undefined : await findUnlisted(folders, name);
	if (unlisted) return { inputRef, ...unlisted };
	const names = [...new Set(known.map((entry) => entry.name))];
	const some =
		names.length > 0 ? ` The workflows here include ${names.slice(0, 12).join(", ")}.` : "";
	const hint = (await didYouMean(name, names)) || some;
	throw await invalidWorkflow(shown, `No workflow has this name.${hint}`);
}

/** Finds a workflow by name or path, or rejects with a `WorkflowValidationError`. */
export function resolveWorkflowRef(
	ref: string,
	cwd: string = process.cwd(),
	options: LookupOptions = {},
): Promise<ResolvedWorkflowRef> {
	return findWorkflow(foldersOf(cwd, options), ref);
}

/** Finds a workflow in order to load it, which a name that a project has taken over needs consent for. */
export function finderOf(context: Context): Find {
	return async (ref, base) => {
		const { kind, specPath, hides } = await findWorkflow(context.project, ref, base);
		if (hides) await requireConsentToHide(context, specPath, hides);
		return { kind, definition: KINDS[kind], specPath };
	};
}
