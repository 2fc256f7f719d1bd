import { statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { WorkflowKind } from "@piw/engine";
import type { DIRECT_DYNAMIC_SPEC } from "@piw/stages";
import { BUNDLED_WORKFLOWS_DIR } from "@piw/workflows";
import { didYouMean } from "../project/errors.ts";
import { type Folders, isInside, realPath, resolveTyped, shownPath } from "../project/folders.ts";
import {
	discoverWorkflows,
	foldersOf,
	type LookupOptions,
	looksLikePath,
	rootsOf,
	type Scope,
} from "../workflows/discovery.ts";

export interface ResolvedWorkflowRef {
	inputRef: string;
	/** The spec, or a graph's module. */
	specPath: string;
	kind: WorkflowKind;
	/** These two are present when it was found by name. */
	workflowName?: string;
	workflowRoot?: string;
}

const BUILTIN = "builtin:";
/** The one workflow that has no file. Named here so that finding a workflow does not load stages. */
export const DIRECT_DYNAMIC: typeof DIRECT_DYNAMIC_SPEC = "builtin:dynamic";
const YAML_FORMS = [".yaml", ".yml", "/spec.yaml", "/spec.yml"];

function isFile(path: string): boolean {
	try {
		return statSync(path).isFile();
	} catch {
		return false;
	}
}

/** The error of a workflow that cannot be found or loaded. */
export async function invalidWorkflow(
	file: string,
	message: string,
	place: { line?: number; column?: number } = {},
): Promise<Error> {
	const { WorkflowValidationError } = await import("@piw/stages");
	return new WorkflowValidationError([{ file, path: "$", message, ...place }]);
}

/** Whose file it is. Anything that is not bundled or the user's counts as the project's. */
export function scopeOf({ agentDir }: Folders, path: string): Scope {
	if (isInside(realPath(BUNDLED_WORKFLOWS_DIR), realPath(path))) return "bundled";
	return isInside(join(agentDir, "workflows"), path) ? "user" : "project";
}

/** A path to store with a run: it still holds after the project or piw itself has moved. */
export function toStoredPath(folders: Folders, path: string): string {
	if (path === DIRECT_DYNAMIC) return path;
	if (scopeOf(folders, path) !== "bundled") return shownPath(folders, path);
	return BUILTIN + relative(realPath(BUNDLED_WORKFLOWS_DIR), realPath(path));
}

export function fromStoredPath({ cwd }: Folders, stored: string): string {
	if (stored === DIRECT_DYNAMIC) return stored;
	return stored.startsWith(BUILTIN)
		? join(BUNDLED_WORKFLOWS_DIR, stored.slice(BUILTIN.length))
		: resolveTyped(cwd, `${stored.startsWith("~") ? "./" : ""}${stored}`);
}

function findFile(folders: Folders, ref: string, base: string): string | undefined {
	const path = ref.startsWith(BUILTIN) ? fromStoredPath(folders, ref) : resolveTyped(base, ref);
	// Otherwise a checkout could replace a workflow with a file of the same name.
	if (folders.ignoreProject && !/[\\/]/.test(ref)) return undefined;
	const asSource = path.replace(/\.(m?)js$/, ".$1ts");
	const asBundle = looksLikePath(ref) ? [join(path, "spec.json")] : [];
	return [path, asSource, ...asBundle].find(isFile);
}

/** An existing file wins over a name. A path starts from `base`. */
export async function findWorkflow(
	folders: Folders,
	inputRef: string,
	base: string = folders.cwd,
): Promise<ResolvedWorkflowRef> {
	const file = findFile(folders, inputRef, base);
	if (file) {
		return { inputRef, specPath: file, kind: /\.[cm]?[jt]s$/.test(file) ? "graph" : "stages" };
	}
	const isBuiltin = inputRef.startsWith(BUILTIN);
	const name = inputRef.slice(isBuiltin ? BUILTIN.length : 0).normalize();
	const known = (await discoverWorkflows(folders)).filter(
		({ scope }) => !isBuiltin || scope === "bundled",
	);
	const matches = known.filter(({ aliases }) => aliases.includes(name));
	const [match] = matches;
	if (match && matches.length === 1) {
		const { specPath, kind, workflowRoot } = match;
		return { inputRef, specPath, kind, workflowName: match.name, workflowRoot };
	}
	const shown = inputRef.slice(0, 200);
	if (match) {
		const refs = matches.map(({ scope, specPath }) => {
			const path = shownPath(folders, specPath);
			return scope === "bundled" ? BUILTIN + match.name : path;
		});
		throw await invalidWorkflow(shown, `The name is ambiguous. Use one of: ${refs.join(", ")}`);
	}
	if (/[\\/]/.test(inputRef)) {
		const folder = dirname(resolveTyped(base, inputRef));
		throw await invalidWorkflow(shown, `There is no such workflow file in ${folder}.`);
	}
	const roots = isBuiltin ? [] : rootsOf(folders);
	const asYaml = roots.flatMap(([, root]) => YAML_FORMS.map((form) => join(root, name + form)));
	const yaml = asYaml.find(isFile);
	if (yaml)
		throw await invalidWorkflow(
			shownPath(folders, yaml),
			"A spec cannot be YAML. Write it as JSON.",
		);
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
