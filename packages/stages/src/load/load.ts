import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { findModuleFault } from "@piw/code/internal";
import { type JsonSchema, messageOf, type Outline } from "@piw/engine/internal";
import { KIT_DIR } from "@piw/kit";
import type { Place } from "@piw/tasks/internal";
import {
	type AgentFolders,
	hashOf,
	inspectSchema,
	listAgents,
	problemsWith,
} from "@piw/tasks/internal";
import { blockOf, type CompiledWorkflow } from "../compile/compiled.ts";
import type { CompileContext } from "../compile/context.ts";
import { compileOutline } from "../compile/outline.ts";
import type { CompiledRole } from "../compile/roles.ts";
import { compileWorkflow } from "../compile/workflow.ts";
import { formatIssue, type SpecIssue, WorkflowValidationError } from "../spec/issues.ts";
import { specShape } from "../spec/shape.ts";
import { Bundle, TEXT_PREFIX } from "./bundle.ts";
import { compileDirect, DIRECT_DYNAMIC_SPEC } from "./direct.ts";
import { readJsonFile } from "./json-file.ts";
import { salvage } from "./salvage.ts";
import { COMPILED_DOCUMENT, prefixFor, readCompiled } from "./snapshot.ts";

const MAX_ISSUES = 200;

/** Where a spec's agents and kit are. With `cwd` alone, only the project's agents are found. */
export interface StageFolders extends AgentFolders {
	/** The folder of `@piw/workflows/kit`. The default is that of `@piw/kit`. */
	kitDir?: string;
	/** The default and the limit of `maxConcurrency`, which are otherwise 16. */
	width?: CompileContext["width"];
}

/** A valid spec, compiled, with a snapshot of the files that it uses. */
export interface StageWorkflow {
	name: string;
	description?: string;
	/** The task of a run that is given none. */
	defaultTask?: string;
	specPath: string;
	roles: CompiledRole[];
	outline: Outline;
	/** Stages whose tools need a review or an approval before they can run. */
	blocked: { stage: string; detail: string; message: string }[];
	warnings: SpecIssue[];
	/** Whether running it runs the bundle's own code, or extensions or commands that it names. */
	hasCode: boolean;
	/** Of the spec and the snapshot of its bundle. */
	sourceHash: string;
	/** The kit that its code was hashed with. */
	kitDir?: string;
	/** What a run stores in its first commit. */
	documents: Readonly<Record<string, string>>;
}

export interface StageValidation {
	ok: boolean;
	issues: SpecIssue[];
	warnings: SpecIssue[];
	/** Present when `ok`. */
	workflow?: StageWorkflow;
}

function inFileOrder(issues: SpecIssue[]): SpecIssue[] {
	const files = [...new Set(issues.map(({ file }) => file))];
	return [...new Map(issues.map((issue) => [formatIssue(issue), issue])).values()]
		.sort(
			(a, b) =>
				files.indexOf(a.file) - files.indexOf(b.file) ||
				(a.line ?? 0) - (b.line ?? 0) ||
				(a.column ?? 0) - (b.column ?? 0),
		)
		.slice(0, MAX_ISSUES);
}

/** A folder that exists for this workflow is kept whole. A spec among other files takes only its own. */
function ownsFolder(specPath: string, cwd: string): boolean {
	const folder = dirname(specPath);
	const isShared =
		!relative(folder, cwd).startsWith("..") ||
		basename(folder) === "workflows" ||
		existsSync(join(folder, ".git"));
	return /(^|\.)spec\.json$/.test(basename(specPath)) && !isShared;
}

function describe(
	compiled: CompiledWorkflow,
	bundle: Pick<Bundle, "documents">,
	text: string,
): Omit<StageWorkflow, "warnings"> {
	const { name, description, defaultTask, specPath, roles, stages } = compiled;
	const json = JSON.stringify(compiled, null, "\t");
	const files = Object.entries(bundle.documents).sort(([a], [b]) => (a < b ? -1 : 1));
	return {
		name,
		description,
		defaultTask,
		specPath,
		roles,
		outline: compileOutline(compiled),
		blocked: stages.flatMap((stage) => {
			const block = blockOf(stage);
			return block ? { stage: stage.id, ...block } : [];
		}),
		hasCode: /^\t*"(codeHash|extensions|setup)": /m.test(json),
		sourceHash: hashOf(files),
		documents: { ...bundle.documents, "spec.json": text, [COMPILED_DOCUMENT]: json },
	};
}

async function validateSpec(path: string, folders: StageFolders): Promise<StageValidation> {
	const specPath = resolve(folders.cwd, path);
	const shown = (file: string): string =>
		relative(folders.cwd, file).startsWith("..") ? file : relative(folders.cwd, file);
	const json = await readJsonFile(specPath, shown(specPath));
	if (json.value === undefined) return { ok: false, issues: json.issues, warnings: [] };
	const problems = problemsWith(specShape, json.value).slice(0, MAX_ISSUES);
	const issues = [...json.issues, ...problems.map(json.locate)];
	const warnings: SpecIssue[] = [];
	const salvaged = salvage(json.value, problems);
	if (!salvaged) return { ok: false, issues: inFileOrder(issues), warnings };

	const report = (list: SpecIssue[]) => (at: Place, message: string) => {
		const isEcho = salvaged.removed.some((cut) => cut.every((key, index) => key === at[index]));
		if (!isEcho && list.length < MAX_ISSUES) list.push(json.locate({ at, message }));
	};
	const error = report(issues);
	const kitDir = folders.kitDir ?? KIT_DIR;
	const bundle = new Bundle(dirname(specPath), kitDir);
	const gather = <T>(at: Place, add: () => T): T | undefined => {
		try {
			return add();
		} catch (cause) {
			error(at, messageOf(cause));
			return undefined;
		}
	};
	if (ownsFolder(specPath, folders.cwd)) gather([], () => bundle.addFolder());
	const modules: string[] = [];
	const context: CompileContext = {
		agents: await listAgents(folders),
		roles: [],
		width: folders.width,
		stages: new Map(),
		dags: [],
		error,
		warn: report(warnings),
		code(ref, at) {
			const hash = gather(at, () => bundle.addCode(ref));
			if (hash) modules.push(join(dirname(specPath), ref));
			return hash ?? "";
		},
		file: (ref, at) => void gather(at, () => bundle.add(ref)),
		async schema(ref, at) {
			if (!gather(at, () => bundle.add(ref))) return undefined;
			const schemaPath = join(dirname(specPath), ref);
			const file = await readJsonFile(schemaPath, shown(schemaPath));
			issues.push(...file.issues);
			if (file.value === undefined) return undefined;
			const found = inspectSchema(file.value, at.at(-1) === "controlSchema");
			issues.push(...found.errors.slice(0, MAX_ISSUES).map(file.locate));
			warnings.push(...found.warnings.slice(0, MAX_ISSUES).map(file.locate));
			return file.value as JsonSchema | undefined;
		},
	};
	const compiled = await compileWorkflow(context, salvaged.spec, specPath);
	const fault = findModuleFault(modules);
	if (fault) issues.push({ ...fault, file: shown(fault.file), path: "$" });
	bundle.documents[TEXT_PREFIX + basename(specPath)] = json.text;
	const found = { issues: inFileOrder(issues), warnings: inFileOrder(warnings) };
	if (issues.length > 0) return { ok: false, ...found };
	const workflow = { ...describe(compiled, bundle, json.text), kitDir, warnings: found.warnings };
	return { ok: true, ...found, workflow };
}

async function validateDirect(folders: AgentFolders): Promise<StageValidation> {
	const { compiled, documents, text, issues } = await compileDirect(folders);
	if (issues.length > 0) return { ok: false, issues, warnings: [] };
	const workflow = { ...describe(compiled, { documents }, text), hasCode: false, warnings: [] };
	return { ok: true, issues, warnings: [], workflow };
}

function nestedPaths({ specPath, documents }: StageWorkflow): string[] {
	const { stages } = readCompiled({ document: (name) => documents[name] });
	return stages
		.flatMap((stage) =>
			stage.kind === "dynamic" ? Object.values(stage.dynamic.workflows ?? {}) : [],
		)
		.map(({ uses }) => resolve(dirname(specPath), uses));
}

/** Validates the specs that a valid one nests, and adds their snapshots to its own. */
async function withNestedSpecs(
	root: StageValidation,
	validate: (path: string) => Promise<StageValidation>,
): Promise<StageValidation> {
	const paths = new Set(root.workflow && nestedPaths(root.workflow));
	if (!root.workflow || paths.size === 0) return root;
	const issues = [...root.issues];
	const warnings = [...root.warnings];
	const documents = { ...root.workflow.documents };
	const hashes = [root.workflow.sourceHash];
	for (const path of paths) {
		const nested =
			path === root.workflow.specPath ? { ...root, warnings: [] } : await validate(path);
		issues.push(...nested.issues);
		warnings.push(...nested.warnings);
		if (!nested.workflow) continue;
		for (const next of nestedPaths(nested.workflow)) paths.add(next);
		for (const [name, text] of Object.entries(nested.workflow.documents)) {
			documents[prefixFor(path) + name] = text;
		}
		hashes.push(nested.workflow.sourceHash);
	}
	if (issues.length > 0) return { ok: false, issues, warnings };
	const workflow = { ...root.workflow, documents, warnings, sourceHash: hashOf(hashes) };
	return { ok: true, issues, warnings, workflow };
}

/**
 * Reports every problem with a spec and those that it nests. It runs none of the bundle's code, and
 * needs no model.
 */
export async function validateStageWorkflow(
	path: string,
	folders: StageFolders,
): Promise<StageValidation> {
	if (path === DIRECT_DYNAMIC_SPEC) return validateDirect(folders);
	const validate = (specPath: string) => validateSpec(specPath, folders);
	return withNestedSpecs(await validate(path), validate);
}

/** Like `validateStageWorkflow`, but throws a `WorkflowValidationError` for an invalid spec. */
export async function loadStageWorkflow(
	path: string,
	folders: StageFolders,
): Promise<StageWorkflow> {
	const { workflow, issues } = await validateStageWorkflow(path, folders);
	if (!workflow) throw new WorkflowValidationError(issues);
	return workflow;
}
