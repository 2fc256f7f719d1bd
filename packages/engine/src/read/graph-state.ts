import type { RunRow, Store } from "@piw/store-sqlite/internal";
import { foldArtifacts } from "../kernel/artifacts.ts";
import { readKernelDocument, readSetup } from "../kernel/documents.ts";
import { TaskRecord } from "../kernel/task-record.ts";
import type {
	WorkflowNodeOutcome,
	WorkflowNodeResult,
	WorkflowNodeType,
	WorkflowRunState,
	WorkflowStepRecord,
} from "../model/run-state.ts";
import type { RunSummary } from "../model/run-view.ts";
import { hasEnded, type Task } from "../model/task.ts";
import { toTime, toUpdateRecord } from "../model/trace.ts";

export const PROMPT_ARTIFACT = "task.md";
export const RECEIPT_ARTIFACT = "command.json";

/** Begins the key of a task that presents the result. No node's id can start like this. */
export const PRESENTATION_PREFIX = "(presentation)#";

export function isPresentation({ key }: Task): boolean {
	return key.startsWith(PRESENTATION_PREFIX);
}

/** What one invocation of a workflow has seen: the run itself, or a visit to an include. */
export interface Frame {
	/** Empty for the run, and otherwise the include's id with a slash. */
	prefix: string;
	/** The key of the task that entered it. */
	entryKey?: string;
	input: unknown;
	outputs: Record<string, unknown>;
	results: Record<string, WorkflowNodeResult>;
	steps: WorkflowStepRecord[];
}

function outcomeOf({ status, statusDetail }: Task): WorkflowNodeOutcome {
	if (status === "completed") return "ok";
	if (status === "cancelled" || status === "skipped") return status;
	return statusDetail === "timed_out" ? "timed_out" : "failed";
}

/** A graph run's outputs, results and steps, folded from its settled tasks in order. */
export class GraphMemory {
	readonly frames: [Frame, ...Frame[]];

	constructor(input: unknown) {
		this.frames = [{ prefix: "", input, outputs: {}, results: {}, steps: [] }];
	}

	get current(): Frame {
		return this.frames.at(-1) as Frame;
	}

	/** `kind` is that of the task's group in the outline. */
	record(task: Task, kind: string, artifacts: () => Record<string, string>): WorkflowNodeResult {
		const result = toResult(task, kind);
		const ok = result.outcome === "ok";
		if (kind === "include") {
			const prefix = `${task.group}/`;
			const frame = {
				prefix,
				entryKey: task.key,
				input: task.output,
				outputs: {},
				results: {},
				steps: [],
			};
			if (ok) this.frames.push(frame);
		} else if (kind === "exit") {
			if (ok)
				this.#remember({ ...result, nodeId: (this.frames.pop() as Frame).prefix.slice(0, -1) });
		} else {
			this.#remember(result, toStep(result, kind, artifacts));
		}
		return result;
	}

	#remember(result: WorkflowNodeResult, step?: WorkflowStepRecord): void {
		for (const { prefix, outputs, results, steps } of this.frames) {
			const nodeId = result.nodeId.slice(prefix.length);
			results[nodeId] = prefix ? { ...result, nodeId } : result;
			if (result.outcome === "ok") outputs[nodeId] = result.output;
			else delete outputs[nodeId];
			if (step) steps.push(prefix ? { ...step, nodeId } : step);
		}
	}
}

const NODE_TYPES: Readonly<Record<string, WorkflowNodeType>> = {
	agent: "agent",
	assistant: "agent",
	action: "action",
	shell: "action",
	notify: "notify",
	checkpoint: "checkpoint",
};

function toResult(task: Task, kind: string): WorkflowNodeResult {
	const { startedAt = 0, finishedAt = startedAt } = task;
	const result: WorkflowNodeResult = {
		attemptId: task.attemptId ?? "",
		nodeId: task.group,
		nodeType: NODE_TYPES[kind] ?? "compute",
		outcome: outcomeOf(task),
		startedAt: toTime(startedAt),
		finishedAt: toTime(finishedAt),
		durationMs: finishedAt - startedAt,
	};
	if (result.outcome === "ok") result.output = task.output;
	else result.error = task.error?.message ?? result.outcome;
	return result;
}

function toStep(
	{ durationMs: _, ...result }: WorkflowNodeResult,
	kind: string,
	artifacts: () => Record<string, string>,
): WorkflowStepRecord {
	const step = result as WorkflowStepRecord;
	step.prompt = result.nodeType === "agent" ? (artifacts()[PROMPT_ARTIFACT] ?? null) : null;
	if (kind === "action") step.action = { actionType: "function" };
	const receipt = kind === "shell" && artifacts()[RECEIPT_ARTIFACT];
	if (receipt) step.action = { actionType: "shell", ...JSON.parse(receipt) };
	return step;
}

/** Folds a run's stored tasks, with no need of its workflow. */
export function storedMemory(
	store: Store,
	row: RunRow,
): { memory: GraphMemory; last?: TaskRecord } {
	const groups = readKernelDocument(store, row.id, "outline")?.groups ?? [];
	const kinds = new Map(groups.map(({ id, kind }) => [id, kind]));
	const memory = new GraphMemory(readSetup(store, row.id).input);
	const rows = row.kind === "graph" ? store.read.tasks(row.id, { values: true }) : [];
	const tasks = rows.map(TaskRecord.fromRow).filter((task) => !isPresentation(task));
	for (const task of tasks) {
		if (!hasEnded(task.status) || (task.attempts === 0 && task.status !== "skipped")) continue;
		const artifacts = (): Record<string, string> =>
			foldArtifacts(store.read.artifactChunks(row.id, task.number));
		memory.record(task, kinds.get(task.group) ?? "", artifacts);
	}
	return { memory, last: tasks.at(-1) };
}

/** The `pi-workflows.run-state.v1` document. A stage run has no nodes, so no outputs or steps. */
export function storedState(store: Store, row: RunRow, summary: RunSummary): WorkflowRunState {
	const { memory, last } = storedMemory(store, row);
	const { input, outputs, results, steps } = memory.frames[0];
	const { runId, status, title, reason, parentRunId, updatedAt } = summary;
	const { finalOutput } = readKernelDocument(store, row.id, "result") ?? {};
	const failed = status === "failed" || status === "timed_out" || status === "cancelled";
	return {
		schema: "pi-workflows.run-state.v1",
		runId,
		workflowName: summary.workflow,
		...(title !== undefined && { runTitle: title }),
		status,
		input,
		outputs,
		results,
		steps,
		updates: store.read.currentUpdates(row.id).map((update) => toUpdateRecord(runId, update)),
		startedAt: summary.createdAt,
		updatedAt,
		...((failed || status === "completed" || status === "waiting") && { finishedAt: updatedAt }),
		...(last && !hasEnded(last.status) && { currentNode: last.group }),
		...(last?.status === "running" && { currentAttemptId: last.attemptId }),
		...(status === "paused" && { paused: true }),
		...(status === "waiting" && last && { waitingOn: last.group }),
		...(finalOutput !== undefined && { finalOutput }),
		...(failed && reason && { error: reason.message }),
		...(parentRunId !== undefined && { parentRunId }),
	};
}
