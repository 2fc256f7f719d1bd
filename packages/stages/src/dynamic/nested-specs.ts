import { dirname, resolve } from "node:path";
import type { PlanContext } from "@piw/engine";
import type { CompiledWorkflow } from "../compile/compiled.ts";
import { hashOf } from "../hash.ts";
import type { StageValidation, StageWorkflow } from "../spec/load.ts";

// A run stores every spec that it can reach, each once, so specs may use one another or themselves.
export const NESTED_PREFIX = "nested/";
const PATH_KEYS = ["specPath", "file"];

const prefixFor = (specPath: string): string => `${NESTED_PREFIX}${hashOf(specPath)}/`;

/** The name that a document has in its own spec's snapshot. */
export function withoutPrefix(name: string): string {
	return name.startsWith(NESTED_PREFIX) ? name.split("/").slice(2).join("/") : name;
}

function nestedPaths({ specPath, documents }: StageWorkflow): string[] {
	const { stages } = JSON.parse(documents["compiled.json"] as string) as CompiledWorkflow;
	return stages
		.flatMap((stage) =>
			stage.kind === "dynamic" ? Object.values(stage.dynamic.workflows ?? {}) : [],
		)
		.map(({ uses }) => resolve(dirname(specPath), uses));
}

/** Validates the specs that a valid one nests, and adds their snapshots to its own. */
export async function withNestedSpecs(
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

/** Leaves out the paths of the spec and its agents, so that a project can move. */
function hashDocument([name, text]: readonly [string, string]): string {
	const own = withoutPrefix(name);
	if (own !== "compiled.json") return hashOf([own, text]);
	return hashOf(JSON.parse(text, (key, value) => (PATH_KEYS.includes(key) ? undefined : value)));
}

/** What a run of the nested spec at `uses` starts with, and a hash of all the specs that it can reach. */
export function nestedSnapshot(
	context: PlanContext,
	parent: CompiledWorkflow,
	uses: string,
): { name: string; documents: Record<string, string>; hash: string } {
	const prefix = prefixFor(resolve(dirname(parent.specPath), uses));
	const all = context
		.documentNames(NESTED_PREFIX)
		.sort()
		.map((name) => [name, context.document(name) ?? ""] as const);
	const own = all.flatMap(([name, text]) =>
		name.startsWith(prefix) ? [[name.slice(prefix.length), text] as const] : [],
	);
	const documents = Object.fromEntries(own);
	const { name, stages } = JSON.parse(documents["compiled.json"] as string) as CompiledWorkflow;
	const nests = stages.some((stage) => stage.kind === "dynamic" && stage.dynamic.workflows);
	const entries = nests ? [...own, ...all] : own;
	const hash = hashOf(entries.map(hashDocument).sort());
	return { name, documents: Object.fromEntries(entries), hash };
}
