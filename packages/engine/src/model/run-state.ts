import type { WorkflowUpdateRecord } from "@piw/updates-core";
import type { RunStatus } from "./run-view.ts";

export type WorkflowNodeType = "agent" | "compute" | "action" | "notify" | "checkpoint";
export type WorkflowNodeOutcome = "ok" | "failed" | "timed_out" | "cancelled" | "skipped";

export interface WorkflowNodeResult {
	attemptId: string;
	nodeId: string;
	nodeType: WorkflowNodeType;
	outcome: WorkflowNodeOutcome;
	startedAt: string;
	finishedAt: string;
	durationMs: number;
	output?: unknown;
	error?: string;
}

export interface ShellResult {
	command: string;
	args: string[];
	cwd: string;
	stdout: string;
	stderr: string;
	exitCode: number | null;
	signal: string | null;
	durationMs: number;
}

export type WorkflowActionReceipt =
	{ actionType: "function" } | ({ actionType: "shell" } & Omit<ShellResult, "stdout" | "stderr">);

export interface WorkflowStepRecord extends Omit<WorkflowNodeResult, "durationMs"> {
	/** What an agent node sent. Null for other nodes. */
	prompt: string | null;
	action?: WorkflowActionReceipt;
}

export interface WorkflowRunState {
	schema: "pi-workflows.run-state.v1";
	runId: string;
	workflowName: string;
	runTitle?: string;
	status: RunStatus;
	input: unknown;
	outputs: Record<string, unknown>;
	results: Record<string, WorkflowNodeResult>;
	steps: WorkflowStepRecord[];
	updates: WorkflowUpdateRecord[];
	startedAt: string;
	updatedAt: string;
	finishedAt?: string;
	currentNode?: string;
	currentAttemptId?: string;
	/** In a running node, says that a pause waits for it. A long action may return early. */
	paused?: boolean;
	/** The id of the checkpoint that needs an answer. */
	waitingOn?: string;
	finalOutput?: unknown;
	error?: string;
	parentRunId?: string;
}
