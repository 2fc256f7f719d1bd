import type { JsonValue } from "@piw/engine/internal";
import { hashOf } from "@piw/tasks/internal";
import { COMPILED_DOCUMENT, hashDocument } from "../load/snapshot.ts";
import type { StageRun } from "./stage-run.ts";

// What a run's helpers hand on to its reruns.

/** A rerun starts with a copy of this document. It is a stored format. */
export const MEMORY = "memory.json";

type MemoryHost = Pick<StageRun, "context" | "request" | "models">;

/** What was remembered holds only for the same workflow, task and models. */
function termsOf({ context, request, models }: MemoryHost): string {
	const workflow = hashDocument([COMPILED_DOCUMENT, context.document(COMPILED_DOCUMENT) ?? ""]);
	return hashOf([workflow, request.task, [...models], context.thinking, request.hostThinking]);
}

export function recall(run: MemoryHost): JsonValue | undefined {
	const { terms, value } = JSON.parse(run.context.document(MEMORY) ?? "{}");
	return terms === termsOf(run) ? value : undefined;
}

export function remember(run: MemoryHost, value: JsonValue): Promise<void> {
	return run.context.saveDocument(MEMORY, JSON.stringify({ terms: termsOf(run), value }));
}
