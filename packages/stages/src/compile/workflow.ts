import { basename, dirname } from "node:path";
import type { Spec } from "../spec/shape.ts";
import { findAgent } from "./agent.ts";
import type { CompiledWorkflow } from "./compiled.ts";
import type { CompileContext } from "./context.ts";
import { compileLevel } from "./graph.ts";
import { type CompiledRole, compileRole } from "./roles.ts";

const WIDTH = 16;

function compileRoles(context: CompileContext, spec: Spec): CompiledRole[] {
	return Object.entries(spec.roles ?? {}).map(([name, role]) => {
		const at = ["roles", name];
		const agent = role.fromAgent
			? findAgent(context, role.fromAgent, [...at, "fromAgent"])
			: undefined;
		const compiled = compileRole(name, role, agent?.systemPrompt);
		if (compiled.truncated) context.warn(at, `is cut to ${compiled.maxChars} characters.`);
		if (agent && compiled.sections.length === 0) {
			context.warn([...at, "fromAgent"], 'gives no section. Name some in "includeSections".');
		}
		return compiled;
	});
}

function compileWidth(context: CompileContext, spec: Spec): number {
	const owner = spec.artifactGraph.maxConcurrency ? "artifactGraph" : "defaults";
	const { usual = WIDTH, most = WIDTH } = context.width ?? {};
	const width = spec[owner]?.maxConcurrency ?? usual;
	if (width > most) context.warn([owner, "maxConcurrency"], `is capped at ${most}.`);
	return Math.min(width, most);
}

function compileFailFast(context: CompileContext, spec: Spec): CompiledWorkflow["failFast"] {
	const {
		failFast,
		cancelSiblingsOnFailure: siblings,
		cancelDescendantsOnParentFailure: descendants,
	} = spec.artifactGraph;
	if (!failFast) {
		const key = siblings ? "cancelSiblingsOnFailure" : "cancelDescendantsOnParentFailure";
		if (siblings || descendants) context.warn(["artifactGraph", key], 'needs "failFast": true.');
		return undefined;
	}
	// Naming one companion as true narrows failFast to it.
	const scope = { siblings: siblings ?? !descendants, descendants: descendants ?? !siblings };
	if (scope.siblings || scope.descendants) return scope;
	context.warn(["artifactGraph", "failFast"], "has no effect, since both companions are false.");
	return undefined;
}

export async function compileWorkflow(
	outer: CompileContext,
	spec: Spec,
	specPath: string,
): Promise<CompiledWorkflow> {
	const roles = compileRoles(outer, spec);
	const context = { ...outer, roles };
	await compileLevel(context, {
		specs: spec.artifactGraph.stages,
		at: ["artifactGraph", "stages"],
		layers: [{ settings: spec.defaults ?? {}, at: ["defaults"] }],
	});
	const fileName = basename(specPath).replace(/(\.spec)?\.json$/i, "");
	return {
		format: 1,
		name: spec.name ?? (fileName === "spec" ? basename(dirname(specPath)) : fileName),
		description: spec.description,
		defaultTask: spec.defaultTask,
		specPath,
		input: spec.input,
		width: compileWidth(context, spec),
		failFast: compileFailFast(context, spec),
		roles,
		stages: [...context.stages.values()],
		dags: context.dags,
	};
}
