import type { Outline } from "../kernel/outline.ts";
import { compileGraph, outlineOf, type ResolveWorkflow } from "./compile.ts";
import type { AnyWorkflow } from "./types.ts";

/** Makes every check that starting the workflow would, runs no node, and gives its outline. */
export async function validateWorkflow(
	workflow: AnyWorkflow,
	options: { resolveWorkflow?: ResolveWorkflow } = {},
): Promise<Outline> {
	return outlineOf(await compileGraph(workflow, options.resolveWorkflow));
}
