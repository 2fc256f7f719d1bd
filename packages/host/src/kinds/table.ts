import type { RunSummary, WorkflowKind } from "@piw/engine/internal";
import { graph } from "./graph.ts";
import type { Kind } from "./kind.ts";
import { script } from "./script.ts";
import { stages } from "./stages.ts";

/** A file is of the first kind that takes it. Every start loads these, so they import what is heavy lazily. */
export const KINDS: Readonly<Record<WorkflowKind, Kind>> = { script, graph, stages };

/** What `init` writes unless it is told otherwise, and what a dynamic run is. */
export const DEFAULT_KIND: Kind = stages;

/** The kind of a workflow that is given as text. */
export const TEXT_KIND: Kind = script;

/** Whether a run sends its own result to its conversation, so that a front door need not. */
export function postsResult({ kind }: RunSummary): boolean {
	return KINDS[kind].postsResult;
}
