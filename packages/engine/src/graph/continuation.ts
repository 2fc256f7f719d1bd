import type { RunRow, Store } from "@piw/store-sqlite/internal";
import type { TaskRecord } from "../kernel/task-record.ts";
import { WorkflowError } from "../model/errors.ts";
import type { JsonValue } from "../model/json.ts";
import { storedMemory } from "../read/graph-state.ts";
import { readInput } from "./callbacks.ts";
import type { Graph, Stop } from "./compile.ts";
import { type OpenDecision, readResponse } from "./human-decision.ts";
import type { Answered } from "./plan.ts";

/** Without `value`, asks for a decision's default answer. */
export type Answer = { value: unknown; by: "person" | "model" } | undefined;

/** Works out what an answer changes: the run's input, an include's input, or a decision's output. */
export async function applyAnswer(
	graph: Graph,
	waiting: { store: Store; row: RunRow; nowMs: number },
	answer: Answer,
): Promise<Answered & { input: JsonValue }> {
	const { memory, last } = storedMemory(waiting.store, waiting.row);
	const { key, group, output } = last as TaskRecord;
	const stop = graph.stops.get(group) as Stop | undefined;
	if (!stop || !("node" in stop) || stop.node.nodeType !== "checkpoint") {
		throw new WorkflowError(
			"workflow_changed",
			`The workflow no longer has the checkpoint "${group}".`,
		);
	}
	const input = memory.frames[0].input as JsonValue;
	if (stop.node.humanDecision) {
		const response = decide(output as unknown as OpenDecision, waiting, answer);
		return { input, replace: { key, output: response as JsonValue } };
	}
	if (!answer) throw needsAnswer(waiting.row);
	const mount = stop.mount === undefined ? undefined : graph.stops.get(stop.mount);
	const { entryKey } = memory.current;
	if (mount?.kind !== "include" || !entryKey)
		return { input: await readInput(graph.workflow, answer.value) };
	// An included workflow sees nothing but its own input, so that is where its answer must go.
	return { input, replace: { key: entryKey, output: await readInput(mount.child, answer.value) } };
}

function needsAnswer({ runId }: RunRow): WorkflowError {
	return new WorkflowError(
		"wrong_status",
		`Run ${runId} is waiting at a checkpoint. Answer it instead.`,
	);
}

function decide(
	decision: OpenDecision,
	{ row, nowMs }: { row: RunRow; nowMs: number },
	answer: Answer,
): unknown {
	const isPast = (time: string | undefined): boolean =>
		time !== undefined && Date.parse(time) <= nowMs;
	if (!answer) {
		if (isPast(decision.defaultsAt)) return decision.defaultResponse;
		throw needsAnswer(row);
	}
	if (answer.by !== "person") {
		throw new WorkflowError(
			"human_required",
			`Only a person can answer the decision in run ${row.runId}.`,
		);
	}
	if (isPast(decision.expiresAt)) {
		throw new WorkflowError("invalid_answer", `The decision expired at ${decision.expiresAt}.`);
	}
	if (isPast(decision.defaultsAt)) {
		throw new WorkflowError(
			"invalid_answer",
			`The time to decide ran out at ${decision.defaultsAt}. Resume the run to apply the default answer.`,
		);
	}
	return readResponse(decision.choices, answer.value, "The answer");
}
