import { readFile } from "node:fs/promises";
import type { Outline, WorkflowKind } from "@piw/engine/internal";
import type { AgentDefinition, StageWorkflow } from "@piw/stages/internal";
import type { Kind, Source, Validation } from "../kinds/kind.ts";
import { discoverWorkflows, finderOf, findWorkflow, type WorkflowEntry } from "../kinds/lookup.ts";
import { agentFoldersOf } from "../kinds/stages.ts";
import { requireConsent } from "../project/consent.ts";
import type { Context } from "../project/context.ts";

/** A name or a path. */
export interface WorkflowRef {
	workflow: string;
}

export type ListedAgent = Omit<AgentDefinition, "systemPrompt">;

/** A workflow's file, whose code runs only with consent. `hasTask` shapes the hint in a refusal. */
export function sourceAt(context: Context, path: string, hasTask = false): Source {
	const admit: Source["admit"] = (file) => requireConsent(context, file, path, hasTask);
	return { path, admit, find: finderOf(context) };
}

export async function locate(
	context: Context,
	{ workflow, task }: WorkflowRef & { task?: string },
): Promise<{ kind: Kind; source: Source }> {
	const { definition, specPath } = await finderOf(context)(workflow, context.project.cwd);
	return { kind: definition, source: sourceAt(context, specPath, Boolean(task)) };
}

export function listWorkflows({ project }: Context): Promise<WorkflowEntry[]> {
	return discoverWorkflows(project);
}

export async function listAgents({ project }: Context): Promise<ListedAgent[]> {
	const found = await (await import("@piw/stages")).listAgents(agentFoldersOf(project));
	return found.map(({ systemPrompt: _, ...agent }) => agent);
}

/** A fault in the workflow is an issue in the result, and no rejection. */
export async function validate(context: Context, ref: WorkflowRef): Promise<Validation> {
	const { WorkflowValidationError } = await import("@piw/stages");
	try {
		const { kind, source } = await locate(context, ref);
		if (kind.validate) return await kind.validate(context, source);
		return { issues: [], warnings: [], name: (await kind.load(context, source)).name };
	} catch (error) {
		if (error instanceof WorkflowValidationError) return { issues: error.issues, warnings: [] };
		throw error;
	}
}

export async function readSource(
	{ project }: Context,
	{ workflow }: WorkflowRef,
): Promise<{ kind: WorkflowKind; specPath: string; source: string }> {
	const { kind, specPath } = await findWorkflow(project, workflow);
	return { kind, specPath, source: new TextDecoder().decode(await readFile(specPath)) };
}

export async function outline(context: Context, ref: WorkflowRef): Promise<Outline> {
	const { kind, source } = await locate(context, ref);
	return (await kind.load(context, source)).outline;
}

export async function roles(context: Context, ref: WorkflowRef): Promise<StageWorkflow["roles"]> {
	const { kind, source } = await locate(context, ref);
	return kind.roles?.(context, source) ?? [];
}
