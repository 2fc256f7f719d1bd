import { dirname, resolve } from "node:path";
import { type PlanContext, WorkflowError } from "@piw/engine";
import { hashOf } from "@piw/tasks/internal";
import type { CompiledWorkflow } from "../compile/compiled.ts";

export const COMPILED_DOCUMENT = "compiled.json";

export function readCompiled(documents: Pick<PlanContext, "document">): CompiledWorkflow {
	const compiled = JSON.parse(documents.document(COMPILED_DOCUMENT) ?? "null");
	if (compiled?.format === 1) return compiled;
	throw new WorkflowError(
		"invalid_workflow",
		compiled
			? "A newer piw started this run. Update piw to work with it."
			: "This is not a stage run.",
	);
}

// A run stores every spec that it can reach, each once, so specs may use one another or themselves.
export const NESTED_PREFIX = "nested/";
const PATH_KEYS = ["specPath", "file"];

export const prefixFor = (specPath: string): string => `${NESTED_PREFIX}${hashOf(specPath)}/`;

/** The name that a document has in its own spec's snapshot. */
export function withoutPrefix(name: string): string {
	return name.startsWith(NESTED_PREFIX) ? name.split("/").slice(2).join("/") : name;
}

/** Leaves out the paths of the spec and its agents, so that a project can move. */
export function hashDocument([name, text]: readonly [string, string]): string {
	const own = withoutPrefix(name);
	if (own !== COMPILED_DOCUMENT) return hashOf([own, text]);
	return hashOf(JSON.parse(text, (key, value) => (PATH_KEYS.includes(key) ? undefined : value)));
}

/** What a run of the nested spec at `uses` starts with, and a hash of all the specs that it can reach. */
export function nestedSnapshot(
	context: Pick<PlanContext, "document" | "documentNames">,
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
	const { name, stages } = readCompiled({ document: (name) => documents[name] });
	const nests = stages.some((stage) => stage.kind === "dynamic" && stage.dynamic.workflows);
	const entries = nests ? [...own, ...all] : own;
	const hash = hashOf(entries.map(hashDocument).sort());
	return { name, documents: Object.fromEntries(entries), hash };
}
