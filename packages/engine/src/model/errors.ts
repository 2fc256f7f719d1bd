export type WorkflowErrorCode =
	| "invalid_workflow"
	| "invalid_input"
	| "invalid_answer"
	| "invalid_budget"
	| "run_not_found"
	| "task_not_found"
	| "ambiguous_run"
	| "ambiguous_task"
	| "wrong_status"
	| "workflow_changed"
	| "human_required"
	| "no_worker"
	| "agent_unavailable"
	| "engine_closed";

/** A request that the engine refused. Nothing was started or changed. */
export class WorkflowError extends Error {
	override readonly name: string = "WorkflowError";
	readonly code: WorkflowErrorCode;

	constructor(code: WorkflowErrorCode, message: string, options?: ErrorOptions) {
		super(message, options);
		this.code = code;
	}
}

/** Thrown by a plan's `execute` to give the failed task a `statusDetail`. */
export class TaskError extends Error {
	override readonly name: string = "TaskError";
	readonly detail: string;
	/** A blocked task waits for a person; a failed one does not. */
	readonly status: "failed" | "blocked";
	/** The agent's last reply is not at fault, so the next attempt goes on from it. */
	readonly keepsConversation: boolean;

	constructor(
		detail: string,
		message: string,
		options: ErrorOptions & Partial<Pick<TaskError, "status" | "keepsConversation">> = {},
	) {
		super(message, options);
		this.detail = detail;
		this.status = options.status ?? "failed";
		this.keepsConversation = options.keepsConversation ?? false;
	}
}

export function messageOf(error: unknown): string {
	try {
		return String(error instanceof Error ? error.message : error);
	} catch {
		return "A value with no text form was thrown.";
	}
}
